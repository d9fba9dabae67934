"""A vector for any form, from those of its pieces in a pretrained encoder's input table.

The encoder's own tokenizer would be slow, and a library more to install. So a form is cut into
the listed pieces that cost least together, where a commoner piece costs less.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from postagger.features.hashing import HashedText, KeyIndex, code_points
from postagger.forms import fold_case

# Stands before a form, and so at the start of each piece that can open one.
OPENING = "\n"
LONGEST_PIECE = 16
# A longer form is cut as if it had only this many characters at each end.
_EACH_END = 16
_SHORTEST_IN_CAPITALS = 5
_SKIP_COST = 30  # of leaving out a character that is no piece
# The byte `b` of a vector stands for `b * STEP`. So coarse a step halves the file.
STEP = 1 / 8


def piece_hashes(pieces: Sequence[str]) -> np.ndarray:
    stops = np.fromiter(map(len, pieces), np.intp).cumsum()
    return HashedText(code_points("".join(pieces))).spans(np.append(0, stops[:-1]), stops)


@dataclass
class PieceTable:
    """The forms that it is given are plain ones."""

    keys: np.ndarray  # the sorted hashes of the pieces
    costs: np.ndarray
    vectors: np.ndarray  # [pieces, size], in bytes
    cased: bool

    @property
    def width(self) -> int:
        return 3 * self.vectors.shape[1]

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    @cached_property
    def _costs(self) -> np.ndarray:
        """With a last one for a stretch that is no piece."""
        return np.append(self.costs, np.float32(np.inf))

    def embed(self, forms: Sequence[str]) -> np.ndarray:
        """[forms, width]: the vector of each form's first piece, their mean, and the last one's."""
        first, total, last = np.zeros((3, len(forms), self.vectors.shape[1]), np.float32)
        counts = np.zeros(len(forms), np.float32)
        for owners, rows in self.cut(forms):
            first[owners] = vectors = self.vectors.take(rows, axis=0)
            total[owners] += vectors
            is_last = counts.take(owners) == 0
            last[owners[is_last]] = vectors[is_last]
            counts[owners] += 1
        total /= counts.clip(min=1)[:, None]
        return np.hstack([first, total, last]) * np.float32(STEP)

    def cut(self, forms: Sequence[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """From the forms' ends backwards: the forms that have one more piece, and its row."""
        spelled = list(map(self._spelled, forms))
        places = np.fromiter(map(len, spelled), np.intp, len(spelled))
        rows, starts = self._cheapest(HashedText(code_points("".join(spelled))), places)
        owners = np.arange(len(spelled))
        # The last step may be an OPENING alone, which says nothing of its form.
        while len(owners := owners[places.take(owners) > len(OPENING)]):
            ends = places.take(owners)
            found, places[owners] = rows[ends, owners], starts[ends, owners]
            is_piece = found < len(self.keys)
            yield owners[is_piece], found[is_piece]

    def _spelled(self, form: str) -> str:
        if len(form) > 2 * _EACH_END:
            form = form[:_EACH_END] + form[-_EACH_END:]
        if not self.cased:
            return OPENING + fold_case(form)
        if len(form) >= _SHORTEST_IN_CAPITALS and form.isupper():  # few such pieces are listed
            return OPENING + form[0] + fold_case(form[1:])
        return OPENING + form

    def _cheapest(self, text: HashedText, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For strings of these lengths, laid end to end, the cheapest cut of each start of each.

        Both results are [characters in that start, strings]: the row of the cut's last piece, and
        where that piece begins.
        """
        origins, shape = lengths.cumsum() - lengths, (lengths.max(initial=0) + 1, len(lengths))
        totals, (rows, starts) = np.zeros(shape, np.float32), np.zeros((2, *shape), np.intp)
        for stop in range(1, shape[0]):
            running, earliest = (lengths >= stop).nonzero()[0], max(0, stop - LONGEST_PIECE)
            origin, tried = origins.take(running), np.arange(earliest, stop)[:, None]
            found = self._index.find(text.spans(origin + tried, origin + stop))  # [tried, running]
            costs = self._costs.take(found)
            costs[-1] = costs[-1].clip(max=_SKIP_COST)
            costs += totals[earliest:stop].take(running, axis=1)
            best = costs.argmin(0), np.arange(len(running))
            totals[stop, running], rows[stop, running] = costs[best], found[best]
            starts[stop, running] = earliest + best[0]
        return rows, starts
