"""From a chunk (a string between spaces) to its words, worked out once for each chunk."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import KeySet
from postagger.forms import fold_case
from postagger.text.characters import View, view_of
from postagger.text.segmenter.classifier import Classifier, Questions
from postagger.text.segmenter.cuts import Gaps

# A reading of a chunk has a mark for each character. A token begins at TOKEN, or at EXPANDED if
# its words are listed (`du` = `de le`). A later word of a token begins at WORD (`do|n't`).
TOKEN, EXPANDED, WORD, INSIDE = b"TEW."
# Added to a chunk to ask for its second reading. No chunk holds a control character.
SECOND_READING = "\0"


class Words(NamedTuple):
    """The words of some chunks, with the span of each one's token in its chunk."""

    forms: list[str]
    chunks: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


@dataclass
class Splitter:
    known_words: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    cutter: Classifier = field(default_factory=Classifier)
    grouper: Classifier = field(default_factory=Classifier)
    expansions: dict[str, list[str]] = field(default_factory=dict)
    usually_expanded: list[str] = field(default_factory=list)
    # Readings that the classifiers get wrong, and second readings of chunks that have two.
    readings: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._known = KeySet(self.known_words)
        self._usual = set(self.usually_expanded)

    def mark(self, views: Sequence[str]) -> tuple[Gaps, np.ndarray]:
        """The classifiers' reading of chunks laid in a row."""
        gaps = Gaps(views, self._known)
        cuts = self.cutter.answer(gaps.questions)
        marks = np.where(cuts, TOKEN, INSIDE).astype(np.uint8)
        marks[self.grouper.answer(grouping_questions(gaps, cuts))] = WORD
        if self._usual:
            folded, edges = fold_case(gaps.text), np.flatnonzero(marks == TOKEN).tolist()
            for start, stop in pairwise(edges):
                if folded[start:stop] in self._usual:
                    marks[start:stop] = INSIDE
                    marks[start] = EXPANDED
        return gaps, marks

    def split(self, keys: Sequence[str]) -> Words:
        chunks = [key.removesuffix(SECOND_READING) for key in keys]
        special = {n: view_of(chunk) for n, chunk in enumerate(chunks) if not chunk.isascii()}
        views = chunks.copy()
        for number, view in special.items():
            views[number] = view.text
        gaps, marks = self.mark(views)
        origins = np.flatnonzero(gaps.spaces)[:-1] + 1
        for view_text, key, origin in zip(views, keys, origins.tolist(), strict=True):
            second = SECOND_READING if key[-1] == SECOND_READING else ""
            if reading := self.readings.get(view_text + second):
                marks[origin : origin + len(view_text)] = list(reading.encode())

        for number, view in special.items():
            if view.starts is not None:  # no cut falls inside a cluster
                marks[origins[number] + 1 + np.flatnonzero(np.diff(view.starts) == 0)] = INSIDE

        edges = np.flatnonzero(marks != INSIDE)
        inside = np.flatnonzero(~gaps.spaces[edges])
        starts, ends = edges[inside], edges[inside + 1]
        kinds = marks[starts]
        owners = origins.searchsorted(starts, "right") - 1
        starts, ends = starts - origins[owners], ends - origins[owners]
        _to_chunk_offsets(special, owners, starts, ends)
        spans = zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=True)
        forms = [chunks[owner][start:end] for owner, start, end in spans]

        opens = kinds != WORD
        tokens = opens.cumsum() - 1
        words = Words(forms, owners, starts[opens][tokens], ends[np.roll(opens, -1)][tokens])
        expanded = np.flatnonzero(kinds == EXPANDED).tolist()
        return self._expand(words, expanded) if expanded else words

    def _expand(self, words: Words, expanded: list[int]) -> Words:
        groups = [[form] for form in words.forms]
        for index in expanded:
            token = words.forms[index]
            parts = self.expansions.get(fold_case(view_of(token).text), [token])
            if token.isupper():
                parts = [part.upper() for part in parts]
            elif token[0].isupper():
                parts = [parts[0].capitalize(), *parts[1:]]
            groups[index] = parts
        counts = list(map(len, groups))
        forms = [form for group in groups for form in group]
        return Words(forms, *(array.repeat(counts) for array in words[1:]))


def grouping_questions(gaps: Gaps, cuts: np.ndarray) -> Questions:
    """Of each cut: does it lie inside a multiword token?"""
    nowhere = np.zeros(len(cuts), bool)
    questions = gaps.questions
    return questions._replace(rule=nowhere, always_asked=nowhere, keys=questions.keys * cuts)


def _to_chunk_offsets(
    views: dict[int, View], owners: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> None:
    for number, view in views.items():
        if view.starts is not None and view.ends is not None:
            own = slice(*owners.searchsorted([number, number + 1]))
            starts[own], ends[own] = (
                np.take(view.starts, starts[own]),
                np.take(view.ends, ends[own] - 1),
            )
