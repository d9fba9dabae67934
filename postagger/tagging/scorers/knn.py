"""Scoring by the votes of the nearest training words.

A word is a point made of tag profiles: how its form, and each neighbour's, was tagged in
training. Coordinates are small whole numbers, so distances are exact in any batch.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import faiss
import faiss.contrib.ivf_tools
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
_CELLS_SEARCHED = 6


@contextmanager
def faiss_threads(count: int) -> Iterator[None]:
    """The caller's own searches obey the same setting, so it is put back.

    OpenMP keeps it for each thread: enter this in the thread that calls faiss.
    """
    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(count)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)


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
        self.labels = model.array(f"labels-{column}")
        # The index is rebuilt, not stored: faiss's own format can name other files to read.
        centres = model.array(f"centres-{column}").astype(np.float32)
        self.cells = faiss.IndexFlatL2(centres.shape[1])
        self.cells.add(centres)
        self.index: Any = faiss.IndexIVFFlat(self.cells, centres.shape[1], len(centres))
        self.index.nprobe = _CELLS_SEARCHED
        stored, cells = model.array(f"points-{column}"), model.array(f"cells-{column}")
        cells = cells.astype(np.int64).reshape(len(stored))
        if cells.min() < 0 or cells.max() >= len(centres):
            raise ValueError("no such cell")  # faiss would write outside its memory
        faiss.contrib.ivf_tools.add_preassigned(self.index, stored.astype(np.float32), cells)

    def vote(self, queries: np.ndarray, neighbors: int) -> np.ndarray:
        # Small searches stay off faiss's BLAS path, which breaks ties in another order.
        found = [
            self.index.search(queries[at : at + 16], neighbors) for at in range(0, len(queries), 16)
        ]
        distances, nearest = map(np.concatenate, zip(*found, strict=True))
        weights = (nearest >= 0) / (np.sqrt(distances) + 10)
        votes = np.full((len(queries), self.counts.shape[1]), 1e-4, np.float32)
        np.add.at(votes, (np.arange(len(queries))[:, None], self.labels[nearest]), weights)
        return np.log(votes)


class NeighborScorer:
    @faiss_threads(1)
    def __init__(self, model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> None:
        self._neighbors = model.structure(NeighborStructure).neighbors
        self._features = KeyIndex(model.array("features"))
        self._columns = {column: _Column(model, column) for column in {*columns, *consulted}}
        self._vectors = short_vectors(model)
        self._cache = FormCache(self._encode)

    def _encode(self, forms: list[str]) -> list[np.ndarray]:
        found = self._features.find(LEVELS.hash((spelling := Spelling(forms)).attributes()))
        inside = np.array(list(map(bool, forms)))[:, None]
        more = vector_axes(self._vectors, spelling)
        return [
            np.hstack([profiles(each.counts[found], each.axes), more]) * inside
            for each in self._columns.values()
        ]

    def read(self, batch: Batch) -> Reading:
        rows = window_rows(self._cache, batch, REACH)
        tables = dict(zip(self._columns, self._cache.tables, strict=True))

        @faiss_threads(1)
        def score_of(column: str, words: np.ndarray | None) -> np.ndarray:
            windows = tables[column][rows if words is None else rows[words]]
            return self._columns[column].vote(points(windows), self._neighbors)

        return Reading(score_of, batch.numbers)
