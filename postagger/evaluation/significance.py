"""Intervals and paired tests. The unit is the sentence, whose words' errors are not independent."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

LEVEL = 0.05
RESAMPLES, PERMUTATIONS = 2_000, 10_000
_CELLS_AT_ONCE = 4_000_000


def _rounds(total: int, width: int) -> Iterator[int]:
    step = max(1, _CELLS_AT_ONCE // width)
    return (min(step, total - done) for done in range(0, total, step))


def intervals(right: np.ndarray, words: np.ndarray, seed: int) -> np.ndarray:
    """95% bootstrap intervals of accuracy, [models, 2], from [models, sentences] of right words."""
    right, words = right[:, words > 0], words[words > 0]
    rng, count, accuracies = np.random.default_rng(seed), len(words), []
    for size in _rounds(RESAMPLES, count):
        drawn = rng.integers(count, size=(size, count)) + count * np.arange(size)[:, None]
        times = np.bincount(drawn.ravel(), minlength=size * count).reshape(size, count)
        accuracies.append(times @ right.T / (times @ words)[:, None])
    return np.quantile(np.concatenate(accuracies), [LEVEL / 2, 1 - LEVEL / 2], axis=0).T


def paired_p_values(right: np.ndarray, seed: int) -> np.ndarray:
    """Two-sided permutation tests of every pair, with Holm's correction: [models, models].

    Only the pairs with the best model are reported, but the best is picked after the fact, so
    the correction must count them all.
    """
    rng, totals = np.random.default_rng(seed), right.sum(1)
    first, second = np.array(list(combinations(range(len(right)), 2)), int).reshape(-1, 2).T
    observed, as_large = np.abs(totals[first] - totals[second]), np.zeros(len(first))
    rounds = max(PERMUTATIONS, 200 * len(first))
    for size in _rounds(rounds, max(right.shape[1], len(first))):
        sums = rng.choice([-1.0, 1.0], (size, right.shape[1])) @ right.T
        as_large += (np.abs(sums[:, first] - sums[:, second]) >= observed - 1e-6).sum(0)
    raw = (as_large + 1) / (rounds + 1)
    order = raw.argsort()
    corrected = np.empty(len(raw))
    corrected[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1)).clip(max=1)
    table = np.ones((len(right), len(right)))
    table[first, second] = table[second, first] = corrected
    return table
