"""The search for a point's nearest neighbours, among points that are grouped in cells.

All the queries that look in one cell share one product of matrices. Coordinates are small whole
numbers, so distances are exact, and no result depends on the batch.
"""

from typing import NamedTuple

import numpy as np

_QUERIES_AT_ONCE = 512  # so that their distances stay in the processor's cache
_NONE = np.iinfo(np.int64).max


class Neighbors(NamedTuple):
    """Each is [queries, count]. Where too few were found, the distance is infinite."""

    points: np.ndarray
    distances: np.ndarray


class Points:
    def __init__(self, coordinates: np.ndarray) -> None:
        self._doubled = np.multiply(coordinates, -2, dtype=np.float32)
        self._squares = _squared_lengths(self._doubled) / 4

    def __len__(self) -> int:
        return len(self._squares)

    def closeness(self, queries: np.ndarray, among: slice = slice(None)) -> np.ndarray:
        """[queries, points]: the squared distance, less the query's own squared length."""
        found: np.ndarray = queries @ self._doubled[among].T
        found += self._squares[among]
        return found

    def nearest(self, queries: np.ndarray, count: int = 1) -> np.ndarray:
        """[queries, count], the nearest first. Of two that are as near, the earlier is taken."""
        found = np.empty((len(queries), min(count, len(self))), np.intp)
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            distances = self.closeness(queries[part := slice(start, start + _QUERIES_AT_ONCE)])
            for rank in range(found.shape[1]):
                found[part, rank] = best = distances.argmin(1)
                distances[np.arange(len(best)), best] = np.inf
        return found


class Cells:
    def __init__(self, centres: np.ndarray, points: np.ndarray, cell_of_point: np.ndarray) -> None:
        """The points are in the order of their cells."""
        self.centres, self._points = Points(centres), Points(points)
        self._starts = np.searchsorted(cell_of_point, np.arange(len(centres) + 1)).tolist()
        covers = (self._starts[0], self._starts[-1]) == (0, len(points))
        if not covers or (np.diff(cell_of_point) < 0).any() or centres[0].shape != points[0].shape:
            raise ValueError("the points do not fit their cells")
        self.largest = int(np.diff(self._starts).max())

    def search(self, queries: np.ndarray, cells: np.ndarray, count: int) -> Neighbors:
        """The nearest points to each query, in its row of `cells`."""
        # A key holds a distance and a point's number, so that one sort orders both.
        keys, total = np.full((cells.size, count), _NONE), len(self._points)
        order = cells.ravel().argsort()
        used, firsts = np.unique(cells.ravel()[order], return_index=True)
        for cell, visits in zip(used.tolist(), np.split(order, firsts[1:]), strict=False):
            start, stop = self._starts[cell], self._starts[cell + 1]
            for at in range(0, len(visits), _QUERIES_AT_ONCE):
                part = visits[at : at + _QUERIES_AT_ONCE]
                found = self._points.closeness(queries[part // cells.shape[1]], slice(start, stop))
                own = found.astype(np.int64)
                own *= total
                own += np.arange(start, stop)
                keys[part, : stop - start] = _least(own, count)
        keys = np.sort(_least(keys.reshape(len(queries), cells.shape[1] * count), count))
        closeness, points = np.divmod(keys, total)
        distances = np.sqrt(closeness + _squared_lengths(queries)[:, None], dtype=np.float32)
        return Neighbors(points, np.where(keys == _NONE, np.inf, distances))


def _least(rows: np.ndarray, count: int) -> np.ndarray:
    if rows.shape[1] > count:
        rows.partition(count - 1)
    return rows[:, :count]


def _squared_lengths(rows: np.ndarray) -> np.ndarray:
    squares: np.ndarray = np.einsum("ij,ij->i", rows, rows)
    return squares
