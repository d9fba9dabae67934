"""Scoring and timing the models of a comparison."""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from statistics import fmean
from typing import NamedTuple

from postagger.errors import PostaggerError
from postagger.evaluation.evaluate import model_outcomes
from postagger.evaluation.scores import Outcome, match_columns
from postagger.experiments.plan import Place, Plan
from postagger.experiments.trials import Trained
from postagger.experiments.variants import Variant
from postagger.io.notices import log
from postagger.io.workers import Worker
from postagger.model.file import ModelFile
from postagger.model.schema import Manifest
from postagger.sentence import Sentence, count_words
from postagger.tagging.tagger import Tagger

# For each seed, a model for each test set.
_Runs = Sequence[Sequence[ModelFile]]
_Tests = Sequence[Sequence[Sentence]]


class Stage(NamedTuple):
    """A point on a learning curve."""

    share: float
    words: int
    outcomes: list[Outcome]


@dataclass
class Entrant:
    """A variant, or a saved model, with an outcome for each seed."""

    name: str
    manifest: Manifest
    outcomes: list[Outcome]
    words_per_second: float
    size_bytes: int
    # A saved model has none of these.
    variant: Variant | None = None
    train_seconds: float | None = None
    dev_accuracy: float | None = None
    curve: list[Stage] = field(default_factory=list)


class Standings(NamedTuple):
    entrants: list[Entrant]
    # The name, kind and error of each that could not be trained.
    failures: list[dict[str, str]]


def own_column(model: ModelFile, test: Sequence[Sentence], column: str) -> str:
    """The saved model's column that has the tags of this one in the test set."""
    matched = match_columns(test, model.manifest.tags, model.name, model.manifest.derived)
    for own, gold in matched.items():
        if gold == column:
            return own
    raise PostaggerError(f"{model.name} does not predict the corpus's {column} tags.")


def score_all(
    plan: Plan,
    trained: Mapping[Place, Trained],
    saved: Sequence[tuple[ModelFile, str]],
    column: str,
) -> Standings:
    """Each `saved` model comes with its own column."""
    log.info("Scoring, and timing each model alone on one core.")
    tests = [[sentence.bare() for sentence in split.test] for split in plan.splits]
    found = Standings([], [])

    def runs_of(variant: Variant, share: float) -> _Runs:
        """Empty if any of them failed."""
        name = variant.name
        places = [[Place(name, share, r, f) for f in range(len(tests))] for r in range(plan.seeds)]
        for place in (place for run in places for place in run):
            if error := trained[place].error:
                name = name if share == plan.shares[-1] else place.described
                found.failures.append({"name": name, "kind": variant.kind.name, "error": error})
                return []
        return [[model for at in run if (model := trained[at].model)] for run in places]

    # In a process that has never trained, which is fair to all.
    with closing(Worker()) as judging:
        for variant in plan.variants:
            name, main = variant.name, plan.shares[-1]
            if not (runs := runs_of(variant, main)):
                continue
            entrant = judging.submit(_entrant, name, runs, tests, column, column).result()
            own = (each for at, each in trained.items() if (at.name, at.share) == (name, main))
            entrant.variant, entrant.train_seconds = variant, fmean(each.seconds for each in own)
            on_dev = [m.manifest.dev[column] for r in runs for m in r if column in m.manifest.dev]
            entrant.dev_accuracy = fmean(on_dev) if on_dev else None
            for share in plan.shares[:-1]:
                if smaller := runs_of(variant, share):
                    outcomes = judging.submit(_outcomes, smaller, tests, column, column).result()
                    entrant.curve.append(Stage(share, _training_words(smaller), outcomes))
            if len(plan.shares) > 1:
                entrant.curve.append(Stage(main, _training_words(runs), entrant.outcomes))
            found.entrants.append(entrant)
        whole = [[sentence for test in tests for sentence in test]]
        for model, its_column in saved:
            taken = {each.name for each in found.entrants}
            names = (
                f"{model.name} ({number})" if number > 1 else model.name for number in count(1)
            )
            name = next(each for each in names if each not in taken)
            scoring = judging.submit(_entrant, name, [[model]], whole, its_column, column)
            found.entrants.append(scoring.result())
    return found


def _training_words(runs: _Runs) -> int:
    return round(fmean(model.manifest.data.words for model in runs[0]))


def _entrant(name: str, runs: _Runs, tests: _Tests, own: str, gold: str) -> Entrant:
    outcomes, model = _outcomes(runs, tests, own, gold), runs[0][0]
    speed = _words_per_second(model, own, outcomes[0].sentences)
    return Entrant(name, model.manifest, outcomes, speed, model.size())


def _outcomes(runs: _Runs, tests: _Tests, own: str, gold: str) -> list[Outcome]:
    """For each seed, how the models' `own` column did against the `gold` one."""
    return [
        Outcome.joined(
            [
                model_outcomes(Tagger(model, [own]), test, {own: gold})[own]
                for model, test in zip(run, tests, strict=True)
            ]
        )
        for run in runs
    ]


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
