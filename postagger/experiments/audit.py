"""`corpus audit`: the words whose tag a model that never saw them finds least likely."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import as_corpora, cross_folds
from postagger.corpus.reading import Corpus, read_whole
from postagger.errors import PostaggerError
from postagger.experiments.trials import train_all
from postagger.io.inputs import PathLike
from postagger.io.notices import progress
from postagger.io.workers import usable_cores
from postagger.sentence import Sentence, batched
from postagger.settings import resolve_settings
from postagger.tagging.scorers import probabilities
from postagger.tagging.tagger import Tagger
from postagger.training.examples import tag_numbers
from postagger.training.job import Job
from postagger.training.train import choose_tagsets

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
    corpus: Corpus | Sequence[Corpus],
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
    chosen = resolve_settings(kind, config, settings)
    options = ReadOptions(format, encoding, fields, tag_map)
    sentences = [each for name in as_corpora(corpus) for each in read_whole(name, options)]
    column = next(iter(choose_tagsets(sentences, [column] if column else None)))
    pairs = cross_folds(sentences, folds, chosen.seed)
    jobs = []
    for rest, held in pairs:
        train, dev = ([each.bare() for each in part] for part in (rest, held))
        jobs.append(Job(kind, chosen, train, dev, choose_tagsets(train, [column])))
    found: dict[int, list[Suspect]] = {}
    with progress("Cross-validating", folds) as advance:
        for fold, result in train_all([(job, {}) for job in jobs], usable_cores(threads)):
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
