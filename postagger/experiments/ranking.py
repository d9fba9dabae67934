"""The result of a comparison: each model's figures, and the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from postagger.evaluation.scores import Outcome
from postagger.evaluation.significance import LEVEL, intervals, paired_p_values
from postagger.experiments.entrants import Entrant

_AVERAGED = ("accuracy", "unseen_accuracy", "ambiguous_accuracy", "sentence_accuracy", "macro_f1")


@dataclass
class Comparison:
    """`models` is best first. `failures` names the kinds that could not be trained."""

    column: str
    models: list[dict[str, Any]]
    failures: list[dict[str, str]]
    verdict: str
    data: dict[str, Any]
    entrants: list[Entrant] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        names = ("column", "models", "failures", "verdict", "data")
        return {name: getattr(self, name) for name in names}


def judge(
    column: str, entrants: Sequence[Entrant], failures: dict[str, str], data: dict[str, Any]
) -> Comparison:
    failed = [{"kind": kind, "error": error} for kind, error in failures.items()]
    if not entrants:
        return Comparison(column, [], failed, "No model could be trained.", data, [])
    ranked = sorted(entrants, key=lambda each: -np.mean([o.right.sum() for o in each.outcomes]))
    first = ranked[0].outcomes[0]
    right = np.array([np.mean([o.by_sentence(o.right) for o in e.outcomes], 0) for e in ranked])
    bounds = intervals(right, first.by_sentence(first.labelled), data["seed"])
    p_values = [None, *paired_p_values(right, data["seed"])[0, 1:].tolist()]
    models = [
        {
            "name": entrant.name,
            "kind": entrant.manifest.kind,
            **_averages(entrant.outcomes),
            "interval": interval,
            "p_value": p_value,
            "worse_than_best": p_value is not None and p_value < LEVEL,
            "train_seconds": entrant.train_seconds,
            "words_per_second": entrant.words_per_second,
            "size_bytes": entrant.size_bytes,
        }
        for entrant, interval, p_value in zip(ranked, bounds.tolist(), p_values, strict=True)
    ]
    return Comparison(column, models, failed, _verdict(models), data, ranked)


def _averages(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    summaries = [outcome.summary() for outcome in outcomes]
    names = [*_AVERAGED, *["span_f1"] * ("span_f1" in summaries[0])]
    means: dict[str, Any] = {
        name: None if summaries[0][name] is None else float(np.mean([s[name] for s in summaries]))
        for name in names
    }
    if len(outcomes) > 1:
        means["seed_accuracies"] = [summary["accuracy"] for summary in summaries]
        means["seed_deviation"] = float(np.std(means["seed_accuracies"], ddof=1))
    return means


def _verdict(models: Sequence[dict[str, Any]]) -> str:
    best, *others = models
    opening = f"{best['name']} scores highest, at {best['accuracy']:.2%}"
    if not others:
        return f"{best['name']} scores {best['accuracy']:.2%}, with nothing to compare it with."
    if level := [model["name"] for model in others if not model["worse_than_best"]]:
        listed = level[0] if len(level) == 1 else f"{', '.join(level[:-1])} or {level[-1]}"
        return f"{opening}, but this test set cannot tell it apart from {listed}."
    lead = 100 * (best["accuracy"] - others[0]["accuracy"])
    return (
        f"{opening}, and is significantly better than every other model: "
        f"{lead:.2f} points ahead of {others[0]['name']}."
    )
