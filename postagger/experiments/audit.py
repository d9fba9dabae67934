"""`corpus audit`: the words whose tag a model that never saw them finds least likely."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from postagger.batching import batched
from postagger.columns import TAG_COLUMNS, one_column
from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import cross_folds
from postagger.corpus.reading import Corpus, as_corpora, read_whole, refuse_unused_options
from postagger.errors import PostaggerError
from postagger.experiments.trials import Trial, train_all
from postagger.io.inputs import PathLike
from postagger.io.notices import log, progress
from postagger.io.workers import usable_cores
from postagger.kinds import kind_named
from postagger.sentence import Sentence
from postagger.settings import Circumstances, Request
from postagger.tagging.confidence import probabilities
from postagger.tagging.numbering import tag_numbers
from postagger.tagging.tagger import Tagger
from postagger.training.choice import choose_columns
from postagger.training.job import Job

_CONTEXT = 4


class Suspect(NamedTuple):
    """`probability` is that of the corpus's tag, and `confidence` that of the suggested one."""

    file: str | None
    line: int | None
    form: str
    tag: str
    probability: float
    suggested: str
    confidence: float
    before: str
    after: str


def audit(
    corpus: Corpus | Iterable[Corpus],
    *,
    column: str | None = None,
    kind: str = "svm",
    folds: int = 5,
    config: PathLike | None = None,
    threads: int | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    fields: str | None = None,
    tag_map: PathLike | None = None,
    **settings: Any,
) -> list[Suspect]:
    """Every word on which cross-validation disagrees with the corpus, most suspect first."""
    row, request = kind_named(kind), Request(config, settings)
    chosen, circumstances = request.resolve(row), Circumstances(has_dev_set=True)
    for remark in request.check_effect({kind: [chosen]}, circumstances):
        log.info("%s", remark)
    corpora, options = as_corpora(corpus), ReadOptions(format, encoding, fields, tag_map)
    refuse_unused_options(options, corpora)
    sentences = read_whole(corpora, options)
    column = next(iter(choose_columns(sentences, one_column(column, TAG_COLUMNS)).tagsets))
    pairs = cross_folds(sentences, folds, chosen.seed)
    trials = []
    for rest, held in pairs:
        train, dev = ([each.bare() for each in part] for part in (rest, held))
        job = Job(row, chosen, train, dev, choose_columns(train, [column]).tagsets, circumstances)
        trials.append(Trial(job, segmenter={}))
    found: dict[int, list[Suspect]] = {}
    ended = train_all(trials, usable_cores(threads))
    with progress("Cross-validating", folds) as advance, closing(ended):
        for fold, result in ended:
            if result.model is None:
                raise PostaggerError(f"Training failed: {result.error}")
            found[fold] = _suspects(Tagger(result.model), pairs[fold][1], column)
            advance(1)
    suspects = [suspect for fold in sorted(found) for suspect in found[fold]]
    return sorted(suspects, key=lambda each: (each.probability, -each.confidence))


def _suspects(tagger: Tagger, sentences: Sequence[Sentence], column: str) -> list[Suspect]:
    suspects, tags = [], tagger.tagsets[column]
    for batch in batched(sentences, tagger.batch_words):
        chances = probabilities(tagger.scores(batch)[column], tagger.temperature(column))
        chances = np.pad(chances, ((0, 0), (0, 1)))  # for a tag that no other fold has
        own, best = tag_numbers(batch, column, tags), chances.argmax(1)
        places = [(sentence, at) for sentence in batch for at in range(len(sentence))]
        for word in np.flatnonzero((own >= 0) & (own != best)):
            sentence, at = places[word]
            suspects.append(
                Suspect(
                    sentence.path,
                    sentence.lines[at] if sentence.lines else None,
                    sentence.forms[at],
                    sentence.columns[column][at],
                    float(chances[word, own[word]]),
                    tags[best[word]],
                    float(chances[word, best[word]]),
                    " ".join(sentence.forms[max(0, at - _CONTEXT) : at]),
                    " ".join(sentence.forms[at + 1 : at + 1 + _CONTEXT]),
                )
            )
    return suspects
