"""What the classifiers are told about a gap inside a chunk.

For the gap in `re-do|n't!`, in lower case throughout:

    text-2:0    do         left        re-do      right        n't!
    text0:3     n't        left_run    do         right_run    n
    class-1:1   xx         left_runs   -do        right_runs   n'
                           left_shape  x-x        right_shape  x'x!

A run is a stretch of cased letters, or of characters of one other class. Saved templates name
these attributes, so an attribute keeps its meaning for good.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from postagger.features.hashing import HashedText, KeySet, scramble
from postagger.text.row import CASED, Row, Spans, class_set, stretches

# Stretches of characters, and of their classes, counted from the gap.
_GRAMS = ((-1, 0), (0, 1), (-2, -1), (1, 2), (-2, 0), (0, 2), (-3, 0), (0, 3), (-4, 0), (0, 4))
_CLASS_GRAMS = ((-1, 1), (-2, 2), (-3, 0), (0, 3))
_SIDES = ("left", "right", "left_run", "right_run", "left_runs", "right_runs")
ATTRIBUTES = (
    *(f"text{start}:{stop}" for start, stop in _GRAMS),
    *(f"class{start}:{stop}" for start, stop in _CLASS_GRAMS),
    *_SIDES,
    *("left_shape", "right_shape", "left_length", "right_length"),
    "known",  # which of the sides, and of the stretches across the gap, the corpus has as words
    *("word_before", "word_after", "word_across"),
    "rule",
)
_UNCASED = class_set("Hhkl")
_LONGEST_LOOKED_UP = 4
_LONGEST_COUNTED = 6


class Evidence:
    def __init__(self, row: Row, known_words: KeySet, guess: np.ndarray) -> None:
        self._row, self._known_words, self._guess = row, known_words, guess

    @cached_property
    def _runs(self) -> Spans:
        row = self._row
        kinds = np.where(CASED.take(row.classes), 0, row.runs.classes)
        return stretches(row.edges | (kinds != np.roll(kinds, 1)))

    @cached_property
    def _hashed_classes(self) -> HashedText:
        return HashedText(self._row.runs.classes)

    def attributes(self, gaps: np.ndarray, reach: int) -> np.ndarray:
        """[gaps, ATTRIBUTES]. A gap's attributes cover its surroundings, so `reach` is unused."""
        row, runs, owners = self._row, self._runs, self._row.owners(gaps)
        chunk = Spans(row.chunks.starts[owners], row.chunks.stops[owners])
        one_run = Spans(runs.starts[gaps - 1], runs.stops[gaps])
        two_runs = Spans(
            np.maximum(runs.starts[one_run.starts - 1], chunk.starts),
            np.minimum(runs.stops[one_run.stops], chunk.stops),
        )
        sides = [
            side
            for extent in (chunk, one_run, two_runs)
            for side in ((extent.starts, gaps), (gaps, extent.stops))
        ]
        across = [one_run, (one_run.starts, two_runs.stops)]
        starts, stops = map(np.column_stack, zip(*sides, *across, strict=True))
        hashes = row.folded.spans(starts, stops)
        numbers = [
            np.minimum(gaps - one_run.starts, _LONGEST_COUNTED),
            np.minimum(chunk.stops - gaps, _LONGEST_COUNTED),
            np.packbits(self._known_words.has(hashes), axis=1)[:, 0],
            *self._longest_words(gaps, chunk),
            self._guess[gaps],
        ]
        return np.column_stack(
            [
                _grams(row.folded, gaps, _GRAMS, chunk),
                _grams(self._hashed_classes, gaps, _CLASS_GRAMS, chunk),
                hashes[:, : len(_SIDES)],
                row.runs.shapes(chunk.starts, gaps),
                row.runs.shapes(gaps, chunk.stops),
                scramble(np.column_stack(numbers)),
            ]
        )

    def _longest_words(self, gaps: np.ndarray, chunk: Spans) -> np.ndarray:
        """In scripts without case: the longest known word up to, from and across each gap."""
        row = self._row
        before, after, across = longest = np.zeros((3, len(gaps)), np.int64)
        chosen = np.flatnonzero(_UNCASED.take(row.classes[gaps]))
        if not len(chosen):
            return longest
        for length in range(1, _LONGEST_LOOKED_UP + 1):
            for left in range(length + 1):
                starts = gaps[chosen] - left
                stops = starts + length
                inside = (starts >= chunk.starts[chosen]) & (stops <= chunk.stops[chosen])
                hashes = row.folded.spans(starts.clip(0), stops.clip(0, len(row)))
                side = before if left == length else after if left == 0 else across
                side[chosen[inside & self._known_words.has(hashes)]] = length
        return longest


def _grams(
    text: HashedText, gaps: np.ndarray, extents: Sequence[tuple[int, int]], chunk: Spans
) -> np.ndarray:
    """[gaps, extents]. A stretch reaches at most to the space on either side of its chunk."""
    places = gaps[:, None, None] + np.array(extents)
    places = places.clip(chunk.starts[:, None, None] - 1, chunk.stops[:, None, None] + 1)
    return text.spans(places[..., 0], places[..., 1])
