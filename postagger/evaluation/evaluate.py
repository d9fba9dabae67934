"""`evaluate`: score a model, or another tagger's output, against a corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from postagger.batching import batched
from postagger.columns import TAG_COLUMNS
from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import digest
from postagger.corpus.reading import Corpus, is_named, read_part, refuse_unused_options
from postagger.corpus.spacing import rebuild_text
from postagger.corpus.statistics import count_tags
from postagger.errors import UsageError
from postagger.evaluation.alignment import Aligned, on_one_text, score_pipeline
from postagger.evaluation.mistakes import Mistake, mistakes
from postagger.evaluation.scores import Outcome, flat_tags, gold_labels, match_columns
from postagger.forms import plain_forms
from postagger.io.inputs import PathLike
from postagger.io.notices import log
from postagger.model.catalogue import DEFAULT_MODEL
from postagger.model.file import ModelFile
from postagger.sentence import Sentence, count_words, filled_columns
from postagger.tagging.tagger import Tagger, as_tagger

_FEWEST_TO_TELL_A_COPY = 200


@dataclass
class Evaluation:
    """`columns` holds each column's scores, and `raw` those of a run from raw text."""

    name: str
    words: int
    sentences: int
    digest: str
    columns: dict[str, dict[str, Any]]
    raw: dict[str, dict[str, float]] | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict, repr=False)
    tagger: Tagger | None = field(default=None, repr=False)
    # In place of `outcomes`, where the words were split in another way.
    aligned: dict[str, Outcome] = field(default_factory=dict, repr=False)

    def errors(self) -> Iterator[Mistake]:
        """Column by column, in the corpus's order."""
        return chain.from_iterable(map(mistakes, (self.outcomes or self.aligned).values()))

    def record(self, aligned: Aligned) -> None:
        self.raw, self.aligned = aligned
        self.columns = {c: {"accuracy": self.raw[c]["f1"], **self.raw[c]} for c in self.aligned}

    def to_dict(self) -> dict[str, Any]:
        scores = {"words": self.words, "sentences": self.sentences, "columns": self.columns}
        return scores | ({"raw": self.raw} if self.raw else {})


def evaluate(
    corpus: Corpus,
    model: PathLike | Tagger | None = None,
    *,
    predicted: Corpus | None = None,
    raw: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    fields: str | None = None,
    tag_map: PathLike | None = None,
) -> Evaluation:
    """Score on the whole of a file, or on the test part of a folder."""
    if predicted is not None and (model is not None or raw):
        raise UsageError("--predicted scores tags that exist already: it takes no -m or --raw.")
    options = ReadOptions(format, encoding, fields, tag_map)
    # Only the encoding applies to the predictions too.
    refuse_unused_options(options, [corpus], has_text=is_named(predicted))
    tagger = None if predicted is not None else as_tagger(model or DEFAULT_MODEL)
    gold = read_part(corpus, "test", options)
    result = Evaluation("", count_words(gold), len(gold), digest(gold), {}, tagger=tagger)
    if tagger is None:
        assert predicted is not None
        result.name = str(predicted) if is_named(predicted) else "predictions"
        given = read_part(predicted, "test", ReadOptions(None, encoding))
        tagsets = {c: count_tags(given, c) for c in filled_columns(given, TAG_COLUMNS)}
        columns = match_columns(gold, tagsets, "the predictions", filled_columns(given))
        if not _have_the_same_words(gold, given):
            result.record(score_pipeline(*on_one_text(gold, given), columns))
            log.info("The words are split in another way, so they are scored as --raw does.")
            return result
        result.outcomes = _given_outcomes(gold, given, columns)
    else:
        result.name = tagger.model.name
        columns = match_columns(gold, tagger.tagsets, "the model", tagger.columns)
        tagger = tagger.with_columns(list(columns))
        if leak := training_leak(tagger.model, gold):
            log.warning("%s", leak)
        if raw:
            text, placed = rebuild_text(gold)
            result.record(score_pipeline(placed, list(tagger.tag(text)), columns))
            return result
        result.outcomes = model_outcomes(tagger, gold, columns)
    result.columns = {column: outcome.summary() for column, outcome in result.outcomes.items()}
    return result


def training_leak(model: ModelFile, test: Sequence[Sentence]) -> str | None:
    """A warning if the test words look like the model's own training data, which it cannot list.

    In new text, words that training never saw outnumber those it saw once (Good and Turing).
    """
    forms = list({form for sentence in test for form in sentence.forms})
    times_seen = Counter(model.training_words().times_seen(forms).tolist())
    if times_seen[1] < 2 * times_seen[0] + 20:
        return None
    return f"{model.name} seems to have been trained on these sentences, so it scores too high."


def model_outcomes(
    tagger: Tagger, gold: Sequence[Sentence], columns: Mapping[str, str]
) -> dict[str, Outcome]:
    found: dict[str, list[str]] = {column: [] for column in columns}
    sure: dict[str, list[np.ndarray]] = {c: [] for c in columns if c in tagger.tagsets}
    for batch in batched(gold, tagger.batch_words):
        prediction = tagger.predict(batch)
        for column, tags in found.items():
            tags += prediction.tags(column)
        for column, parts in sure.items():
            parts.append(prediction.confidence_in(column))
    seen, outcomes = tagger.model.training_words(), {}
    places = seen.places([form for each in gold for form in each.forms])
    frequency = seen.counts_at(places)
    for column, gold_column in columns.items():
        predicted = np.fromiter(found[column], object)
        outcome = Outcome(column, gold, gold_labels(gold, gold_column), predicted)
        outcome.confidence = np.concatenate(sure[column]) if column in sure else None
        outcome.frequency = frequency
        outcome.ambiguous = seen.ambiguous_at(places, column)
        outcomes[column] = outcome
    return outcomes


def _have_the_same_words(gold: Sequence[Sentence], given: Sequence[Sentence]) -> bool:
    expected, found = ([form for each in side for form in each.forms] for side in (gold, given))
    return expected == found or plain_forms(expected) == plain_forms(found)


def _given_outcomes(
    gold: Sequence[Sentence], given: Sequence[Sentence], columns: Mapping[str, str]
) -> dict[str, Outcome]:
    outcomes = {
        column: Outcome(column, gold, gold_labels(gold, gold_column), flat_tags(given, column))
        for column, gold_column in columns.items()
    }
    # `tag` keeps a file's own lemmas, and no tagger that errs in tags is right in all lemmas.
    flawless = {column for column, outcome in outcomes.items() if outcome.accuracy() == 1}
    if flawless != outcomes.keys() and count_words(gold) >= _FEWEST_TO_TELL_A_COPY:
        for column in flawless.difference(TAG_COLUMNS):
            del outcomes[column]
            log.warning(
                "%s is not scored: it was copied from the corpus. Name it in tag's --columns.",
                column,
            )
    return outcomes
