"""Many chunks laid in one row, so that numpy can look at all their characters at once.

    text      ␣ ( d o n ' t ) ␣ D r . ␣
    classes   ␣ ( x x x ' x ) ␣ X x . ␣
    place     0 1 2 3 4 5 6 7 8 9 ...

Place `i` is the gap before character `i`. Unless a comment says otherwise, an array has an item
for each place.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from postagger.features.hashing import HashedText, code_points
from postagger.features.spelling import Runs
from postagger.forms import fold_case

Entry = TypeVar("Entry")


def class_set(classes: str) -> np.ndarray:
    """A table that says of each character class whether it is one of these."""
    table = np.zeros(129, bool)
    table[list(classes.encode())] = True
    return table


# The classes are those of `features.spelling.CLASSES`.
WORDY, CASED, DIGIT = class_set("Xxlhkdm"), class_set("Xx"), class_set("d")


class Spans(NamedTuple):
    starts: np.ndarray
    stops: np.ndarray


def stretches(begins: np.ndarray) -> Spans:
    """For each character, the stretch that holds it, given the places where stretches begin."""
    starts = np.flatnonzero(begins)
    owners = begins.cumsum() - 1
    return Spans(starts.take(owners), np.append(starts[1:], len(begins)).take(owners))


class Row:
    def __init__(self, views: Sequence[str]) -> None:
        self.text = " ".join(["", *views, ""])
        self.folded = HashedText(code_points(fold_case(self.text)))
        self.written = HashedText(code_points(self.text))
        self.runs = Runs(self.text)
        self.classes = np.minimum(self.runs.classes, 128).astype(np.uint8)
        self.before, self.after = np.roll(self.classes, 1), np.roll(self.classes, -1)
        self.spaces = self.classes == ord(" ")
        self.edges = self.spaces | (self.before == ord(" "))
        self.between_letters = CASED.take(self.classes) & CASED.take(self.before)
        spaces = np.flatnonzero(self.spaces)
        self.chunks = Spans(spaces[:-1] + 1, spaces[1:])  # [chunks]

    def __len__(self) -> int:
        return len(self.classes)

    def owners(self, places: np.ndarray) -> np.ndarray:
        """The number of the chunk that holds each place."""
        return self.chunks.starts.searchsorted(places, "right") - 1

    def inside(self, spans: Spans) -> np.ndarray:
        """The gaps between the characters of spans that do not overlap."""
        steps = np.zeros(len(self) + 1, np.int8)
        steps[spans.starts + 1] += 1
        steps[spans.stops] -= 1
        return steps.cumsum(dtype=np.int8)[:-1] > 0

    def inner_marks(self, marks: str) -> np.ndarray:
        """The places of these ASCII marks, where they stand between two letters or digits."""
        at = np.flatnonzero(class_set(marks).take(self.classes))
        return at[WORDY.take(self.before[at]) & WORDY.take(self.after[at])]

    @cached_property
    def cores(self) -> Spans:
        """Each chunk without the punctuation around it, for chunks that hold a letter or digit."""
        wordy = np.flatnonzero(WORDY.take(self.classes))
        firsts, stops = map(wordy.searchsorted, self.chunks)
        filled = stops > firsts
        return Spans(wordy[firsts[filled]], wordy[stops[filled] - 1] + 1)

    @cached_property
    def core_keys(self) -> np.ndarray:
        """The hash of each core, in lower case."""
        return self.folded.spans(*self.cores)

    @cached_property
    def chunk_keys(self) -> np.ndarray:
        """The hash of each chunk, as it is written."""
        return self.written.spans(*self.chunks)


def keys_of(views: Sequence[str]) -> list[int]:
    """The hashes under which a model lists these strings."""
    return Row(views).chunk_keys.tolist()


def hashed(entries: Mapping[str, Entry]) -> dict[int, Entry]:
    return dict(zip(keys_of(list(entries)), entries.values(), strict=True))
