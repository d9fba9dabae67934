"""The `hmm` baseline: tag trigrams, and guesses from suffixes, as in Brants's TnT.

P(word | tag) is in proportion to P(tag | word) / P(tag). So a word's own score is its log
P(tag | word), and each transition is divided by P(tag).
"""

import numpy as np

from postagger.features.hashing import Templates, joined, windows_of
from postagger.features.spelling import ATTRIBUTES
from postagger.model.members import Members, pack
from postagger.model.schema import ChainStructure
from postagger.training.baselines.levels import Levels
from postagger.training.baselines.linear import (
    Weights,
    baseline_examples,
    labels_of,
    most_features,
    pack_weights,
)
from postagger.training.job import Job, ScorerParts

# Each level's feature settles those before it. `initial` tells capitals, digits and the like apart.
_LEVELS = Templates(
    ["initial@0", *(f"initial@0 suffix{size}@0" for size in (1, 2, 3, 4, 5)), "form@0"], ATTRIBUTES
)
# How many words the estimate from the levels before counts for.
_LEVEL_DOUBT = (1, 10, 10, 10, 10, 10, 0.5)


def fit_hmm(job: Job) -> ScorerParts:
    examples = baseline_examples(job)
    levels = Levels(examples, _LEVELS, slice(0, -1), most_features(job.tagsets))
    members = pack(features=levels.keys)
    for (column, tags), labels in zip(job.tagsets.items(), labels_of(examples), strict=True):
        members |= pack_weights(column, _word_scores(levels, labels, len(tags)))
        members |= _transitions(column, labels, levels.batch.lengths, len(tags))
    return ScorerParts(ChainStructure(templates=_LEVELS.names, order=2), members)


def _word_scores(levels: Levels, labels: np.ndarray, tags: int) -> Weights:
    """Weights whose sum, over a word's features, is its log P(tag | word).

    Each level's counts refine the estimate from the level before, and its weight is the log of the
    change. So the sum stops at the longest suffix, or the form, that training saw.
    """
    counts = levels.counts(labels, tags)
    bias = np.log(np.bincount(labels[labels >= 0], minlength=tags) + 0.5, dtype=np.float32)
    bias -= np.logaddexp.reduce(bias)
    weights = np.zeros(counts.shape, np.float32)
    for level, doubt in enumerate(_LEVEL_DOUBT):
        features, words = np.unique(levels.features[:, level], return_index=True)
        before = bias + sum(weights[earlier] for earlier in levels.features[words, :level].T)
        own = counts[features].astype(np.float32)
        weights[features] = np.log(own / np.exp(before) + doubt)
        weights[features] -= np.log(own.sum(1, keepdims=True) + doubt)
    return Weights(weights[:-1], bias)


def _transitions(column: str, labels: np.ndarray, lengths: np.ndarray, tags: int) -> Members:
    """Trigram, bigram and unigram estimates, mixed in shares found by deleted interpolation."""
    size = tags + 1  # the last is for either end of a sentence
    closed = np.insert(np.where(labels < 0, size, labels), lengths.cumsum(), tags)
    windows = windows_of(closed, lengths + 1, 2)[:, :3]
    windows = np.where(windows < 0, tags, windows)[(windows < size).all(1)]
    triples, times = np.unique(windows, axis=0, return_counts=True)
    first, second, third = triples.T
    histories = first * size + second
    pairs = np.bincount(second * size + third, times, size * size).reshape(size, size)
    singles = pairs.sum(0)

    # [3, triples]: for each order, how often the tag followed its history, and how often that came.
    followed = np.array([singles[third], pairs[second, third], times])
    came = np.array(
        [
            np.full(len(times), times.sum()),
            pairs.sum(1)[second],
            np.bincount(histories, times)[histories],
        ]
    )
    winners = ((followed - 1) / (came - 1).clip(1)).argmax(0)
    shares = np.bincount(winners, times, 3) + 1
    shares /= shares.sum()

    prior = (singles + 0.5) / (singles + 0.5).sum()
    pair_odds = shares[0] + shares[1] * pairs / pairs.sum(1, keepdims=True).clip(1) / prior
    triple_odds, keys = shares[2] * times / came[2] / prior[third], joined(histories, third)
    arrays = {
        "pairs": pair_odds.astype(np.float32),
        "triple_keys": np.sort(keys),
        "triple_odds": triple_odds[keys.argsort()].astype(np.float32),
    }
    return pack(**{f"{name}-{column}": array for name, array in arrays.items()})
