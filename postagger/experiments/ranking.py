"""The result of a comparison: each model's figures, and the verdict."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from postagger.evaluation.scores import Outcome
from postagger.evaluation.significance import LEVEL, intervals, paired_p_values
from postagger.experiments.entrants import Entrant, Standings

_AVERAGED = ("accuracy", "unseen_accuracy", "ambiguous_accuracy", "sentence_accuracy", "macro_f1")


@dataclass
class Comparison:
    """`models` is best first. `failures` names those that could not be trained.

    Where settings are varied, only the one that the dev set picks for each kind can be the best.
    """

    column: str
    models: list[dict[str, Any]]
    failures: list[dict[str, str]]
    verdict: str
    data: dict[str, Any]
    entrants: list[Entrant] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        names = ("column", "models", "failures", "verdict", "data")
        return {name: getattr(self, name) for name in names}


def judge(column: str, found: Standings, data: dict[str, Any]) -> Comparison:
    failed = found.failures
    if not found.entrants:
        return Comparison(column, [], failed, "No model could be trained.", data, [])
    picks, seed = _picks(found.entrants), data["seed"]
    ranked = sorted(found.entrants, key=lambda each: -_right(each.outcomes).sum())
    best = next(each.name for each in ranked if picks.get(each.name, each.name) == each.name)
    ranked.sort(key=lambda each: each.name != best)
    right = np.array([_right(each.outcomes) for each in ranked])
    p_values, names = paired_p_values(right, seed).tolist(), [each.name for each in ranked]
    bounds = _intervals([each.outcomes for each in ranked], seed)
    models = []
    for number, entrant in enumerate(ranked):
        p_value = p_values[number][0] if number else None
        is_behind = right[number].sum() < right[0].sum()
        model = {
            "name": entrant.name,
            "kind": entrant.manifest.kind,
            **_averages(entrant.outcomes),
            "interval": bounds[number],
            "p_value": p_value,
            "worse_than_best": bool(is_behind and p_values[number][0] < LEVEL),
            "dev_accuracy": entrant.dev_accuracy,
            "train_seconds": entrant.train_seconds,
            "words_per_second": entrant.words_per_second,
            "size_bytes": entrant.size_bytes,
        }
        if entrant.variant and (pick := picks.get(entrant.name)):
            model["varied"], model["picked"] = entrant.variant.varied, pick == entrant.name
            if not model["picked"]:
                model["p_value_against_pick"] = p_values[number][names.index(pick)]
        if entrant.curve:
            model["curve"] = _curve(entrant, seed)
        models.append(model)
    verdict = _verdict([model for model in models if model.get("picked", True)])
    if picks:
        verdict += _say_picks([each for each in found.entrants if each.name in picks.values()])
        verdict += _say_rivals(models) + "".join(f" {each['name']} failed." for each in failed)
    return Comparison(column, models, failed, verdict, data, ranked)


def _picks(entrants: Sequence[Entrant]) -> dict[str, str]:
    """For each entrant whose settings were varied, the one of its kind that is best on dev."""
    siblings = defaultdict(list)
    for each in entrants:
        if each.variant and each.variant.varied:
            siblings[each.manifest.kind].append(each)
    return {
        each.name: max(own, key=lambda other: other.dev_accuracy or 0).name
        for own in siblings.values()
        for each in own
    }


def _right(outcomes: Sequence[Outcome]) -> np.ndarray:
    """The right words in each sentence, as the mean over seeds."""
    return np.mean([each.by_sentence(each.right) for each in outcomes], 0)


def _intervals(runs: Sequence[Sequence[Outcome]], seed: int) -> list[list[float]]:
    first = runs[0][0]
    right, words = np.array(list(map(_right, runs))), first.by_sentence(first.labelled)
    return intervals(right, words, seed).tolist()


def _curve(entrant: Entrant, seed: int) -> list[dict[str, Any]]:
    bounds = _intervals([stage.outcomes for stage in entrant.curve], seed)
    return [
        {
            "share": stage.share,
            "words": stage.words,
            "accuracy": float(np.mean([each.accuracy() or 0 for each in stage.outcomes])),
            "interval": interval,
        }
        for stage, interval in zip(entrant.curve, bounds, strict=True)
    ]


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
    is_varied = any("picked" in model for model in models)
    among = " of the picks" if is_varied else ""
    opening = f"{best['name']} scores highest{among}, at {best['accuracy']:.2%}"
    if not others:
        alone = "" if "picked" in best else ", with nothing to compare it with"
        return f"{best['name']} scores {best['accuracy']:.2%}{alone}."
    if level := [model["name"] for model in others if not model["worse_than_best"]]:
        return f"{opening}, but this test set cannot tell it apart from {_listed(level, 'or')}."
    lead = 100 * (best["accuracy"] - others[0]["accuracy"])
    rivals = "kind" if is_varied else "model"
    return (
        f"{opening}, and is significantly better than every other {rivals}: "
        f"{lead:.2f} points ahead of {others[0]['name']}."
    )


def _say_picks(picked: Sequence[Entrant]) -> str:
    kinds = defaultdict(list)
    for variant in filter(None, (each.variant for each in picked)):
        kinds[variant.label].append(variant.kind.name)
    listed = "; ".join(f"{label} for {_listed(own, 'and')}" for label, own in kinds.items())
    return f" Settings were picked on the dev set: {listed}."


def _say_rivals(models: Sequence[dict[str, Any]]) -> str:
    """What the test set makes of the picks, against the other settings of their kinds."""
    picks = {model["kind"]: model for model in models if model.get("picked")}
    confirmed, contradicted = set(picks), set()
    for model in models:
        if (p_value := model.get("p_value_against_pick")) is not None:
            is_behind = model["accuracy"] < picks[kind := model["kind"]]["accuracy"]
            if p_value >= LEVEL or not is_behind:
                confirmed.discard(kind)
            if p_value < LEVEL and not is_behind:
                contradicted.add(kind)
    rivalled = {model["kind"] for model in models if model.get("picked") is False}
    groups = {
        "the pick is significantly the best setting": confirmed & rivalled,
        "another setting is significantly better": contradicted,
        "the pick is not significantly the best": rivalled - confirmed - contradicted,
    }
    said = [f"{what} for {_listed(sorted(own), 'and')}" for what, own in groups.items() if own]
    return f" On the test set, {'; '.join(said)}." if said else ""


def _listed(names: Sequence[str], conjunction: str) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} {conjunction} {names[-1]}"
