"""Scoring and timing the models of a comparison."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from postagger.evaluation.evaluate import model_outcomes
from postagger.evaluation.scores import Outcome
from postagger.model.file import ModelFile
from postagger.model.schema import Manifest
from postagger.sentence import Sentence, count_words
from postagger.tagging.tagger import Tagger


@dataclass
class Entrant:
    """A kind, or a saved model, with an outcome for each seed."""

    name: str
    manifest: Manifest
    outcomes: list[Outcome]
    train_seconds: float | None
    words_per_second: float
    size_bytes: int


def score_entrant(
    name: str,
    runs: Sequence[Sequence[ModelFile]],
    tests: Sequence[Sequence[Sentence]],
    columns: dict[str, str],
    train_seconds: float | None,
) -> Entrant:
    """`runs` has, for each seed, a model for each test set. `columns` maps one to the gold one."""
    (own,) = columns
    outcomes = [
        Outcome.joined(
            [
                model_outcomes(Tagger(model, [own]), test, columns)[own]
                for model, test in zip(run, tests, strict=True)
            ]
        )
        for run in runs
    ]
    model = runs[0][0]
    speed = _words_per_second(model, own, outcomes[0].sentences)
    return Entrant(name, model.manifest, outcomes, train_seconds, speed, model.size())


def _words_per_second(model: ModelFile, column: str, sentences: Sequence[Sentence]) -> float:
    """The best of up to three runs, each with a cold cache."""
    words = [sentence.forms for sentence in sentences]
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        tagger = Tagger(model, [column])
        started = time.perf_counter()
        for sentence in tagger.tag_words(words):
            sentence.tags()
        times.append(time.perf_counter() - started)
    return count_words(sentences) / min(times)
