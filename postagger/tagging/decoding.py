"""From a scorer's scores to tags that agree with each other.

Columns are decided in order, and each takes its best tag among those that training saw with the
tags before it. Where the first column is in doubt, it first hears all the later ones, asked for or
not. So a word gets the likeliest combination, and a column is the same whichever are asked for.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import HashTable, joined, without_repeats
from postagger.model.schema import Agreement, Manifest
from postagger.tagging.scorers import ScoreOf

# The most that the later columns can take from a tag, in units of the margin of doubt. It is
# finite, since only a lexicon may forbid a tag.
_MOST_PENALTY = 50


class Decision(NamedTuple):
    best: np.ndarray  # the number of each word's tag
    scores: np.ndarray  # [words, tags], in which that tag has the highest


class Decoder:
    def __init__(self, manifest: Manifest, columns: Iterable[str]) -> None:
        needed, agreement = set(columns), manifest.agreement
        for column in reversed(manifest.tags):
            if column in needed and column in agreement:
                needed.update(agreement[column].leaders)
        # The columns that it needs all words' scores of, in the order in which they are decided.
        self.reads = [column for column in manifest.tags if column in needed]
        self._followers = {
            column: _Follower(agreement[column], len(manifest.tags[column]))
            for column in needed & agreement.keys()
        }
        self._leader = _Leader(manifest) if agreement and manifest.doubt_margin else None
        # Those that it needs for doubtful words.
        self.consults = self._leader.followers if self._leader else []

    def leaders(self, column: str) -> list[str]:
        """The columns that must be decided before this one."""
        return self._followers[column].leaders if column in self._followers else []

    def decide(self, column: str, score_of: ScoreOf, decided: Mapping[str, np.ndarray]) -> Decision:
        """`decided` has the best tags of the column's leaders."""
        scores = score_of(column, None)
        best = scores.argmax(1)
        if self._leader and column == self._leader.column:
            self._leader.reconsider(scores, best, score_of)
        if follower := self._followers.get(column):
            follower.correct(scores, best, decided)
        return Decision(best, scores)


class _Leader:
    def __init__(self, manifest: Manifest) -> None:
        last, agreement = list(manifest.agreement.items())[-1]
        self.column, *self.followers = *agreement.leaders, last
        self._margin = np.float32(manifest.doubt_margin)
        own, *self._later = np.array(sorted(agreement.combinations)).T
        # The own tags that have any combination, and where those of each begin.
        self._tags, self._firsts = np.unique(own, return_index=True)

    def reconsider(self, scores: np.ndarray, best: np.ndarray, score_of: ScoreOf) -> None:
        """For words with a close runner-up, add to each tag what its best companions score.

        That is zero if the later columns' favourites fit the tag, and otherwise less.
        """
        width = scores.shape[1]
        limits = scores.take(best + np.arange(0, scores.size, width)) - self._margin
        close = (scores > limits[:, None]).ravel().nonzero()[0] // width
        if not len(repeated := close[1:][close[1:] == close[:-1]]):
            return
        doubtful = without_repeats(repeated)
        totals: np.ndarray | int = 0  # [combinations, doubtful words]
        for column, tags in zip(self.followers, self._later, strict=True):
            later = score_of(column, doubtful).T.copy()
            later -= later.max(0)
            totals += later.take(tags, axis=0)
        added = np.maximum(np.maximum.reduceat(totals, self._firsts), -_MOST_PENALTY * self._margin)
        own = scores.take(doubtful, axis=0)
        own[:, self._tags] += added.T
        scores[doubtful], best[doubtful] = own, own.argmax(1)


class _Follower:
    def __init__(self, agreement: Agreement, tags: int) -> None:
        self.leaders = agreement.leaders
        seen = np.array(agreement.combinations, np.uint64).reshape(-1, len(self.leaders) + 1)
        keys, rows = np.unique(joined(*seen.T[:-1]), return_inverse=True)
        self._row_of = HashTable.of(keys, np.arange(1, len(keys) + 1)[:, None])
        # [leading combinations, own tags]. The first row is for one that training never saw.
        self._fits = np.zeros((len(keys) + 1, tags), bool)
        self._fits[rows + 1, seen[:, -1]] = True
        self._fits[:, ~self._fits.any(0)] = self._fits[0] = True

    def correct(
        self, scores: np.ndarray, best: np.ndarray, decided: Mapping[str, np.ndarray]
    ) -> None:
        """Where the best tag does not fit, lift the best that does just above it, in place.

        Its confidence is then under one half, as it should be where the columns disagreed.
        """
        rows = self._row_of.get(joined(*map(decided.__getitem__, self.leaders)))[:, 0]
        misfits = np.flatnonzero(~self._fits[rows, best])
        fitting = np.where(self._fits[rows[misfits]], scores[misfits], -np.inf)
        allowed = np.isfinite(fitting).any(1)  # a lexicon may forbid all that fit
        misfits, chosen = misfits[allowed], fitting[allowed].argmax(1)
        scores[misfits, chosen] = np.nextafter(scores[misfits, best[misfits]], np.inf)
        best[misfits] = chosen
