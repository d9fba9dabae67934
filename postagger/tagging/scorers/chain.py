"""Scoring with `hmm` and `crf`: linear scores for each word, tied together by transitions."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from postagger.features.batch import Batch
from postagger.features.hashing import KeyIndex, joined
from postagger.model.file import ModelFile
from postagger.model.schema import ChainStructure
from postagger.tagging.scorers import Reading
from postagger.tagging.scorers.lattice import Candidates, marginals
from postagger.tagging.scorers.linear import LinearScorer

# A tag is a candidate if its own score is this close to the word's best.
_BEAM = 7.0
# By the chain's order, so that a word has at most about 250 transitions.
_MOST_CANDIDATES = {1: 16, 2: 6}
_WORDS_AT_ONCE = 10_000


class _Transitions:
    """The odds of a pair of tags, plus those of the triple if it is listed."""

    def __init__(self, model: ModelFile, column: str, order: int) -> None:
        self._pairs, self._order = model.array(f"pairs-{column}").astype(float), order
        if order > 1:
            self._triples = KeyIndex(model.array(f"triple_keys-{column}"))
            self._triple_odds = np.pad(model.array(f"triple_odds-{column}"), (0, 1))

    def __call__(self, histories: np.ndarray, tags: np.ndarray) -> np.ndarray:
        if self._order == 1:
            return self._pairs.take(histories * len(self._pairs) + tags)
        odds = self._pairs.take(histories % len(self._pairs) * len(self._pairs) + tags)
        return odds + self._triple_odds.take(self._triples.find(joined(histories, tags)))


class ChainScorer:
    def __init__(self, model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> None:
        needed = list(dict.fromkeys([*columns, *consulted]))
        self._order = model.structure(ChainStructure).order
        self._linear = LinearScorer(model, needed, [])
        self._transitions = {c: _Transitions(model, c, self._order) for c in needed}

    def read(self, batch: Batch) -> Reading:
        scores = cache(partial(self._scores, self._linear.read(batch), batch.lengths))

        def score_of(column: str, words: np.ndarray | None) -> np.ndarray:
            return scores(column).copy() if words is None else scores(column).take(words, axis=0)

        return Reading(score_of, batch.numbers)

    def _scores(self, alone: Reading, lengths: np.ndarray, column: str) -> np.ndarray:
        """A candidate's is its log marginal. Other tags follow them all, in their own order."""
        scores = alone.score_of(column, None)
        scores -= np.take_along_axis(scores, scores.argmax(1)[:, None], axis=1)
        starts = np.append(0, lengths.cumsum())
        cuts = np.diff(starts[:-1] // _WORDS_AT_ONCE).nonzero()[0] + 1
        for own, own_lengths in zip(
            np.split(scores, starts.take(cuts)), np.split(lengths, cuts), strict=True
        ):
            words, tags = _plausible(own, _MOST_CANDIDATES[self._order])
            given = Candidates(np.bincount(words), tags, np.exp(own[words, tags], dtype=float))
            found = marginals(
                given, own_lengths, own.shape[1], self._order, self._transitions[column]
            )
            logarithms = np.log(found.clip(1e-30))
            own += np.minimum.reduceat(logarithms, given.counts.cumsum() - given.counts)[:, None]
            own[words, tags] = logarithms
        return scores


def _plausible(scores: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The word and the tag of each candidate, where each word's best score is zero."""
    is_close = scores > -_BEAM
    crowded = np.flatnonzero(np.bincount(np.flatnonzero(is_close) // scores.shape[1]) > most)
    is_close[crowded[:, None], (-scores[crowded]).argsort(1, kind="stable")[:, most:]] = False
    return np.divmod(np.flatnonzero(is_close), scores.shape[1])
