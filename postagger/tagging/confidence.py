"""From scores to probabilities: of every tag, of the best one, and of the few likeliest."""

from collections.abc import Callable
from functools import reduce

import numpy as np

Alternatives = list[tuple[str, float]]
_SCORES_AT_ONCE = 1 << 19  # so many stay in a processor's cache


def probabilities(scores: np.ndarray, temperature: float) -> np.ndarray:
    odds: np.ndarray = np.exp((scores - scores.max(1, keepdims=True)) / np.float32(temperature))
    odds /= odds.sum(1, keepdims=True)
    return odds


def best_probabilities(scores: np.ndarray, temperature: float) -> np.ndarray:
    """The probability of each word's best tag, to six places."""
    if len(scores) > (step := _SCORES_AT_ONCE // scores.shape[1]):
        parts = (scores[start : start + step] for start in range(0, len(scores), step))
        return np.concatenate([best_probabilities(part, temperature) for part in parts])
    # With tags down and words across, numpy's inner loops are long ones.
    odds = scores.T.copy()
    odds -= odds.max(0)
    odds *= np.float32(1 / temperature)
    sureness: np.ndarray = (1 / reduce(np.add, np.exp(odds, out=odds)).astype(float)).round(6)
    return sureness


def likeliest(
    scores: np.ndarray, temperature: float, count: int, names: Callable[[np.ndarray], np.ndarray]
) -> list[Alternatives]:
    """Each word's `count` best tags with their probabilities, less any that a lexicon forbids."""
    ranks = np.argsort(-scores, axis=1, kind="stable")[:, :count]
    chances = (
        np.take_along_axis(probabilities(scores, temperature), ranks, 1).astype(float).round(6)
    )
    chances[:, 0] = best_probabilities(scores, temperature)  # the very same number as confidence
    allowed = np.isfinite(np.take_along_axis(scores, ranks, 1)).sum(1).tolist()
    rows = zip(names(ranks).tolist(), chances.tolist(), allowed, strict=True)
    return [list(zip(tags[:kept], row, strict=False)) for tags, row, kept in rows]
