"""Scoring by the votes of the nearest training words.

A word is a point made of tag profiles: how its form, and each neighbour's, was tagged in
training.
"""

from collections.abc import Sequence

import numpy as np

from postagger.features.batch import Batch
from postagger.features.cache import FormCache
from postagger.features.hashing import KeyIndex, Templates
from postagger.features.short_vectors import ShortVectors, row_products
from postagger.features.spelling import ATTRIBUTES, Spelling
from postagger.model.file import ModelFile
from postagger.model.schema import NeighborStructure
from postagger.model.vectors import short_vectors
from postagger.tagging.scorers import Reading
from postagger.tagging.scorers.cells import Cells
from postagger.tagging.scorers.linear import window_rows

# From general to particular: each level's counts refine the estimate from those before it.
LEVELS = Templates(
    ["shape", "shape suffix1", "shape suffix2", "shape suffix3", "shape suffix4", "word", "form"],
    ATTRIBUTES,
)
_LEVEL_DOUBT = np.array([3, 3, 3, 3, 3, 0.7, 0.7], np.float32)
_PLACE_WEIGHTS = np.array([14, 36, 120, 36, 12], np.float32)[:, None]
_VECTOR_AXES, _VECTOR_SCALE = 8, 0.15
REACH = 2
_CELLS_SEARCHED, _CLEAR_SHARE = 6, 0.85
# A form with so many uses, and such a share of them for one tag, takes its own tags as the vote.
_LEAST_SURE_USES, _LEAST_SURE_SHARE = 10, 0.98
_USUAL_VOTES, _LEAST_VOTES = 0.5, 1e-4


def profiles(counts: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """[forms, levels, tags] of counts to [forms, axes]."""
    estimate = np.full(counts[:, 0].shape, 1 / counts.shape[2], np.float32)
    for level, doubt in zip(counts.swapaxes(0, 1), _LEVEL_DOUBT, strict=True):
        estimate = (level + doubt * estimate) / (level.sum(1, keepdims=True) + doubt)
    return row_products(np.sqrt(estimate), axes)


def vector_axes(vectors: ShortVectors | None, spelling: Spelling) -> np.ndarray:
    """What the forms' pretrained vectors add to their profiles, [forms, axes]."""
    if vectors is None:
        return np.zeros((len(spelling), 0), np.float32)
    return (vectors.embed(spelling)[:, :_VECTOR_AXES] * _VECTOR_SCALE).clip(-1, 1)


def points(windows: np.ndarray) -> np.ndarray:
    """[words, places, axes] of profiles to [words, coordinates]."""
    rounded: np.ndarray = np.rint(windows * _PLACE_WEIGHTS).reshape(len(windows), -1)
    return rounded


class _Column:
    def __init__(self, model: ModelFile, column: str) -> None:
        self.counts = model.array(f"counts-{column}").astype(np.float32)
        self.axes = model.array(f"axes-{column}")
        self._labels = model.array(f"labels-{column}")
        self._cells = Cells(*(model.array(f"{n}-{column}") for n in ("centres", "points", "cells")))
        neighbors = model.structure(NeighborStructure).neighbors
        self._neighbors = min(neighbors, _CELLS_SEARCHED * self._cells.largest)
        self._uses = self.counts.sum(1)
        self._is_sure = (self._uses >= _LEAST_SURE_USES) & (
            self.counts.max(1) >= _LEAST_SURE_SHARE * self._uses
        )

    def scores(self, table: np.ndarray, windows: np.ndarray, own: np.ndarray) -> np.ndarray:
        """`windows` are rows of the table of profiles, and `own` each word's row of the counts."""
        votes = self.counts[own] * (_USUAL_VOTES / self._uses[own].clip(1))[:, None]
        if len(open_words := np.flatnonzero(~self._is_sure[own])):
            votes[open_words] = self._search(points(table[windows[open_words]]))
        return np.log(votes + _LEAST_VOTES)

    def _search(self, queries: np.ndarray) -> np.ndarray:
        """The votes in the nearest cell, or in several where that one's are divided."""
        cells = self._cells.centres.nearest(queries, _CELLS_SEARCHED)
        votes = self._votes(queries, cells[:, :1])
        divided = np.flatnonzero(votes.max(1) <= _CLEAR_SHARE * votes.sum(1))
        votes[divided] = self._votes(queries[divided], cells[divided])
        return votes

    def _votes(self, queries: np.ndarray, cells: np.ndarray) -> np.ndarray:
        nearest, distances = self._cells.search(queries, cells, self._neighbors)
        words, tags = len(queries), self.counts.shape[1]
        places = np.arange(words)[:, None] * tags + self._labels[nearest]
        votes = np.bincount(places.ravel(), 1 / (distances.ravel() + 10), words * tags)
        return votes.reshape(words, tags)


class NeighborScorer:
    def __init__(self, model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> None:
        self._features = KeyIndex(model.array("features"))
        self._columns = {column: _Column(model, column) for column in {*columns, *consulted}}
        self._vectors = short_vectors(model)
        self._cache = FormCache(self._encode)

    def _encode(self, forms: list[str]) -> list[np.ndarray]:
        found = self._features.find(LEVELS.hash((spelling := Spelling(forms)).attributes()))
        inside = np.array(list(map(bool, forms)))[:, None]
        more = vector_axes(self._vectors, spelling)
        tables = (
            np.hstack([profiles(each.counts[found], each.axes), more]) * inside
            for each in self._columns.values()
        )
        return [found[:, -1], *tables]

    def read(self, batch: Batch) -> Reading:
        rows = window_rows(self._cache, batch, REACH)
        own_counts, *in_order = self._cache.tables
        tables = dict(zip(self._columns, in_order, strict=True))

        def score_of(column: str, words: np.ndarray | None) -> np.ndarray:
            windows = rows if words is None else rows[words]
            own = own_counts[windows[:, REACH]]
            return self._columns[column].scores(tables[column], windows, own)

        return Reading(score_of, batch.numbers)
