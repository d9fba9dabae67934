"""From a chunk (a string between spaces) to its words, whatever its context.

A reading has a mark for each character:

    chunk     (don't)    du,
    reading   TT.W..T    E.T

A token begins at T, or at E if its words are listed (`du` = `de le`). A later word of the same
token begins at W.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import KeySet
from postagger.text.characters import FILLER, INNER_SPACE, View, view_of
from postagger.text.row import CASED, Row
from postagger.text.segmenter.classifier import Classifier, Questions
from postagger.text.segmenter.cuts import Cuts
from postagger.text.segmenter.expansions import Expansion
from postagger.text.terms import Terms
from postagger.text.usage import Usage

TOKEN, EXPANDED, WORD, INSIDE = b"TEW."
# One of these is added to a chunk to ask for another reading than its usual one: the second that
# the corpus gives it, or one whose last stop is part of the word, or is not. No chunk holds a
# control character.
SECOND_READING, KEPT_STOP, CUT_STOP = VARIANTS = tuple("\0\1\2")
_AS_WRITTEN = {ord(FILLER): None, ord(INNER_SPACE): " "}
_SHORTEST_IN_CAPITALS = 4
_HYPHENS = "-‐‑"


class Words(NamedTuple):
    """The words of some chunks, with the span of each one's token in its chunk."""

    forms: list[str]
    chunks: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class Batch:
    """Some chunks, each perhaps with a variant after it, made ready to be read."""

    def __init__(self, requests: Sequence[str]) -> None:
        self.chunks = list(requests)
        self.variants: dict[int, str] = {}
        self.special: dict[int, View] = {}  # the chunks that are not their own views
        joined = "".join(requests)
        if any(variant in joined for variant in VARIANTS):
            self.variants = {n: each[-1] for n, each in enumerate(requests) if each[-1] in VARIANTS}
        for number in self.variants:
            self.chunks[number] = requests[number][:-1]
        if not joined.isascii():
            self.special = {n: view_of(c) for n, c in enumerate(self.chunks) if not c.isascii()}
        self.views = self.chunks.copy()
        for number, view in self.special.items():
            self.views[number] = view.text
        self.row = Row(self.views)


@dataclass
class Tokenizer:
    """The dictionaries are keyed by hashes, so that they spell out nothing of the corpus."""

    known_words: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    usage: Usage = field(default_factory=Usage)
    cutter: Classifier = field(default_factory=Classifier)
    grouper: Classifier = field(default_factory=Classifier)
    # The language parts letters in words beyond those listed, as Spanish does in `hacer|lo`.
    parts_letters: bool = False
    # The cutter was taught a corpus's typos along with its rule, as in a model of format 1.
    learned_typos: bool = False
    # The marks that it cuts, between two letters or digits, on both sides or on neither.
    two_sided: str = ""
    # A hyphen that opens a token's later word is no part of that word: `vê-se` is `vê se`.
    drops_hyphens: bool = False
    # By a core in lower case: the words that are parted between letters, such as `gon|na`.
    parted_words: dict[int, str] = field(default_factory=dict)
    # By a token in lower case.
    expansions: dict[int, Expansion] = field(default_factory=dict)
    # By a whole chunk: readings that all else gets wrong, and those of chunks that have two.
    exceptions: dict[int, str] = field(default_factory=dict)
    second_readings: dict[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._known = KeySet(self.known_words)
        self._parted, self._exceptions = _Listed(self.parted_words), _Listed(self.exceptions)
        usual = [key for key, expansion in self.expansions.items() if expansion.usual]
        self._usually_expanded = np.array(usual, np.uint64)

    def cuts(self, row: Row) -> Cuts:
        return Cuts(row, self._known, self.usage, self.parts_letters)

    def mark(self, row: Row, cuts: Cuts) -> np.ndarray:
        """The reading of a row of chunks, before any exception is made."""
        margins = self.cutter.margins(cuts.questions)
        # No `well -known`: a mark that the corpus treats alike on both sides gets one decision.
        marks_at = row.inner_marks(self.two_sided)
        settled = cuts.settled.never | cuts.settled.always
        marks_at = marks_at[~settled[marks_at] & ~settled[marks_at + 1]]
        margins[marks_at] = margins[marks_at + 1] = margins[marks_at] + margins[marks_at + 1]
        cut = margins > 0
        marks = np.where(cut, TOKEN, INSIDE).astype(np.uint8)
        marks[self.grouper.answer(grouping_questions(cuts, cut))] = WORD
        if self.drops_hyphens:
            _settle_hyphens(row, marks)
        if self.learned_typos:
            marks[mended_typos(row, marks)] = INSIDE
        for core, reading in self._parted.among(row.core_keys):
            start, stop = row.cores.starts[core], row.cores.stops[core]
            if len(reading) >= _SHORTEST_IN_CAPITALS or not row.text[start:stop].isupper():
                marks[start + 1 : stop] = list(reading[1:].encode())
        if len(self._usually_expanded):
            edges = np.flatnonzero(marks == TOKEN)
            keys = row.folded.spans(edges[:-1], edges[1:])
            for token in np.flatnonzero(np.isin(keys, self._usually_expanded)).tolist():
                marks[edges[token] : edges[token + 1]] = INSIDE
                marks[edges[token]] = EXPANDED
        return marks

    def read(self, batch: Batch, terms: Terms) -> Words:
        row, cuts = batch.row, self.cuts(batch.row)
        marks = self.mark(row, cuts)
        for number, reading in self._exceptions.among(row.chunk_keys):
            marks[row.chunks.starts[number] : row.chunks.stops[number]] = list(reading.encode())
        for number, variant in batch.variants.items():
            start, stop = row.chunks.starts[number], row.chunks.stops[number]
            if variant == SECOND_READING:
                marks[start:stop] = list(self.second_readings[int(row.chunk_keys[number])].encode())
            else:
                marks[stop - 1] = INSIDE if variant == KEPT_STOP else TOKEN
        for start, stop, alone in terms.spans(row.text):
            if not alone and marks[stop] == INSIDE:
                continue
            edges = [edge for edge in (start, stop) if not cuts.settled.never[edge]]
            marks[start + 1 : stop] = INSIDE
            for edge in edges:
                if marks[edge] == EXPANDED or (alone and marks[edge] == INSIDE):
                    marks[edge] = TOKEN
        for number, view in batch.special.items():
            if view.starts is not None:  # no cut falls inside a cluster
                seconds = 1 + np.flatnonzero(np.diff(view.starts) == 0)
                marks[row.chunks.starts[number] + seconds] = INSIDE
        return self._words(batch, marks)

    def _words(self, batch: Batch, marks: np.ndarray) -> Words:
        """The words that the marks describe, in the characters of the chunks themselves."""
        row, edges = batch.row, np.flatnonzero(marks != INSIDE)
        opening = np.flatnonzero(~row.spaces[edges])
        row_starts, row_ends = edges[opening], edges[opening + 1]
        kinds, owners = marks[row_starts], row.owners(row_starts)
        starts, ends = row_starts - row.chunks.starts[owners], row_ends - row.chunks.starts[owners]
        _to_chunk_offsets(batch.special, owners, starts, ends)
        spans = zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=True)
        forms = [batch.chunks[owner][start:end] for owner, start, end in spans]
        if any(FILLER in batch.chunks[n] or INNER_SPACE in batch.chunks[n] for n in batch.special):
            forms = [form.translate(_AS_WRITTEN) for form in forms]
        for index in np.flatnonzero(kinds == WORD).tolist() if self.drops_hyphens else ():
            forms[index] = forms[index].lstrip(_HYPHENS) or forms[index]

        opens_token = kinds != WORD
        tokens, closes_token = opens_token.cumsum() - 1, np.roll(opens_token, -1)
        words = Words(forms, owners, starts[opens_token][tokens], ends[closes_token][tokens])
        if not len(expanded := np.flatnonzero(kinds == EXPANDED)):
            return words
        groups = [[form] for form in forms]
        keys = row.folded.spans(row_starts[expanded], row_ends[expanded])
        for index, key in zip(expanded.tolist(), keys.tolist(), strict=True):
            if key in self.expansions:
                groups[index] = self.expansions[key].words(forms[index])
        counts = list(map(len, groups))
        forms = [form for group in groups for form in group]
        return Words(forms, *(each.repeat(counts) for each in (owners, words.starts, words.ends)))


def grouping_questions(cuts: Cuts, cut: np.ndarray) -> Questions:
    """Of each cut: does it lie inside a multiword token?"""
    nowhere, questions = np.zeros(len(cut), bool), cuts.questions
    return questions._replace(rule=nowhere, always_asked=nowhere, keys=questions.keys * cut)


def marks_in_row(readings: Iterable[str]) -> np.ndarray:
    """The marks of a `Row`, from the reading of each of its chunks."""
    return np.frombuffer(chr(TOKEN).join(["", *readings, ""]).encode(), np.uint8)


def _settle_hyphens(row: Row, marks: np.ndarray) -> None:
    """A hyphen that opens a word joins a clitic to its host, or else is a word itself."""
    at = row.inner_marks("-")
    at = at[(marks[at] != INSIDE) & (marks[at + 1] == INSIDE)]
    in_capitals = (row.before[at] == ord("X")) & (row.after[at] == ord("X"))
    is_clitic = (row.after[at] == ord("x")) | (in_capitals & (marks[at] == WORD))
    marks[at] = np.where(is_clitic, WORD, TOKEN)
    marks[at[~is_clitic] + 1] = TOKEN


def mended_typos(row: Row, marks: np.ndarray) -> np.ndarray:
    """The cuts between letters that look like a corpus's corrections.

    They make two tokens, as in `in|the`, or take off one last letter, as in `it|s`.
    """
    is_last_letter = ~CASED.take(row.after) & (row.after != ord("'"))
    return np.flatnonzero(
        row.between_letters & (marks != INSIDE) & ((marks == TOKEN) | is_last_letter)
    )


class _Listed:
    """Readings under hashes, found for many hashes at once."""

    def __init__(self, readings: dict[int, str]) -> None:
        self._readings = readings
        self._keys = KeySet(np.fromiter(readings, np.uint64))

    def among(self, keys: np.ndarray) -> list[tuple[int, str]]:
        """The place of each key that is listed, and its reading."""
        likely = np.flatnonzero(self._keys.has(keys))
        found = zip(likely.tolist(), map(self._readings.get, keys[likely].tolist()), strict=True)
        return [(number, reading) for number, reading in found if reading]


def _to_chunk_offsets(
    views: dict[int, View], owners: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> None:
    for number, view in views.items():
        if view.starts is not None and view.ends is not None:
            own = slice(*owners.searchsorted([number, number + 1]))
            starts[own] = np.take(view.starts, starts[own])
            ends[own] = np.take(view.ends, ends[own] - 1)
