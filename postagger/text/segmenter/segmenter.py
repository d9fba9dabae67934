"""From chunks to words and sentences: the decisions that depend on context."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from postagger.features import spelling
from postagger.features.cache import FormCache, Tables
from postagger.features.hashing import KeySet, neighbours, scramble
from postagger.text.characters import Chunks, view_of
from postagger.text.segmenter.classifier import Classifier, Questions
from postagger.text.segmenter.readings import SECOND_READING, Splitter

_SPELLED = ("word", "shape", "initial", "length", "suffix3")
ATTRIBUTES = (*_SPELLED, "gap")
_WORD, _INITIAL = ATTRIBUTES.index("word"), ATTRIBUTES.index("initial")
_PICKED = [spelling.ATTRIBUTES.index(name) for name in _SPELLED]

# What follows a word: more of its token, another token, or a space.
SAME_TOKEN, NO_SPACE, SPACE = range(3)
_OTHER, _LOWER, _CLOSER, _STOP, _WIDE_STOP, _PAUSE = range(6)
_ROLES = {
    **dict.fromkeys(")]}\"'”’»」』）", _CLOSER),
    **dict.fromkeys(".!?…।॥؟۔։።", _STOP),
    **dict.fromkeys("。！？", _WIDE_STOP),
    **dict.fromkeys(",;:", _PAUSE),
}


class Pieces(NamedTuple):
    """The words of some paragraphs, before any are joined across a space."""

    rows: np.ndarray  # in the segmenter's tables of words
    chunks: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    lengths: np.ndarray  # of the paragraphs


class Segments(NamedTuple):
    forms: list[str]
    starts: np.ndarray
    ends: np.ndarray
    ends_sentence: np.ndarray


@dataclass
class Segmenter:
    """With its defaults, it splits by the rules alone."""

    splitter: Splitter = field(default_factory=Splitter)
    chooser: Classifier = field(default_factory=Classifier)
    joiner: Classifier = field(default_factory=Classifier)
    ender: Classifier = field(default_factory=Classifier)
    # Pairs of neighbours that training saw inside one word, and saw as two.
    joined_pairs: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    parted_pairs: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))

    def __post_init__(self) -> None:
        self._words = Tables()
        self._cache = FormCache(self._analyse, on_clear=self._words.clear)
        self._pairs = KeySet(self.joined_pairs), KeySet(self.parted_pairs)
        self._ambiguous = {key[:-1] for key in self.splitter.readings if key[-1] == SECOND_READING}

    def segment(
        self, chunks: Chunks, lengths: np.ndarray, stops: np.ndarray, find_ends: bool
    ) -> Segments:
        """`lengths` counts each paragraph's chunks, and `stops` marks sure sentence ends."""
        pieces = self.pieces(chunks, lengths)
        forms, _, _, gaps, _, _ = self._words.arrays
        after = gaps.take(pieces.rows)
        ends = stops.take(pieces.chunks) & (after == SPACE)
        joins = np.zeros(len(ends), bool)
        if self.joiner.templates:
            joins = self.joiner.answer(self.join_questions(pieces, *self._pairs)) & ~ends
        if find_ends:
            ends |= self.ender.answer(self.end_questions(pieces)) & ~joins
        found = forms.take(pieces.rows)
        if not joins.any():
            return Segments(found.tolist(), pieces.starts, pieces.ends, ends)
        for index in np.flatnonzero(joins).tolist():
            found[index + 1] = f"{found[index]} {found[index + 1]}"
        last, first = ~joins, ~np.roll(joins, 1)
        return Segments(found[last].tolist(), pieces.starts[first], pieces.ends[last], ends[last])

    def pieces(self, chunks: Chunks, lengths: np.ndarray) -> Pieces:
        rows, questions = self.reading_questions(chunks.texts, lengths)
        if len(changed := np.flatnonzero(self.chooser.answer(questions))):
            second = [chunks.texts[index] + SECOND_READING for index in changed.tolist()]
            rows[changed] = self._cache.rows(second, keep=True)
        firsts, counts = (table.take(rows) for table in self._cache.tables[:2])
        owners, totals = np.arange(len(rows)).repeat(counts), counts.cumsum()
        words = np.arange(len(owners)) + (firsts - totals + counts).take(owners)
        origins = chunks.starts.take(owners)
        starts, ends = (table.take(words) + origins for table in self._words.arrays[1:3])
        return Pieces(words, owners, starts, ends, np.diff(totals[lengths.cumsum() - 1], prepend=0))

    def _analyse(self, keys: list[str]) -> list[np.ndarray]:
        """Store the words of new chunks. For each: its first word, how many, and if ambiguous."""
        forms, owners, starts, ends = self.splitter.split(keys)
        gaps = np.full(len(forms), SPACE, np.uint8)
        within = np.flatnonzero(owners[1:] == owners[:-1])
        gaps[within] = np.where(starts[within] == starts[within + 1], SAME_TOKEN, NO_SPACE)
        attributes = np.column_stack(
            [spelling.Spelling(forms).attributes()[:, _PICKED], scramble(gaps)]
        )
        roles = [_ROLES.get(f[-1], _OTHER) if f[0] in _ROLES else f[0].islower() for f in forms]
        counts = np.bincount(owners)
        firsts = self._words.size + counts.cumsum() - counts
        self._words.append(
            [np.array(forms, object), starts, ends, gaps, np.array(roles, np.uint8), attributes]
        )
        views = (key if key.isascii() else view_of(key).text for key in keys)
        return [firsts, counts, np.fromiter(map(self._ambiguous.__contains__, views), bool)]

    def reading_questions(
        self, texts: Sequence[str], lengths: np.ndarray
    ) -> tuple[np.ndarray, Questions]:
        """The chunks' rows, and of each chunk with two readings: is this the rarer one?"""
        rows = self._cache.rows(texts)
        firsts, counts, ambiguous = self._cache.tables
        attributes = self._words.arrays[-1]

        def nearest_words(places: np.ndarray) -> np.ndarray:
            chosen, earlier = rows.take(places), np.arange(places.shape[1]) < places.shape[1] // 2
            return attributes.take(firsts[chosen] + (counts[chosen] - 1) * earlier, axis=0)

        no, keys = np.zeros(len(rows), bool), np.zeros(len(rows), np.uint64)
        windows = _windows(nearest_words, lengths)
        return rows, Questions(no, ambiguous.take(rows), keys, ATTRIBUTES, windows)

    def end_questions(self, pieces: Pieces) -> Questions:
        """Of each word: does a sentence end after it? By rule, at a stop before a capital."""
        *_, gaps, roles, attributes = self._words.arrays
        gap, role = gaps.take(pieces.rows), roles.take(pieces.rows)
        last = pieces.lengths.cumsum() - 1
        following, earlier = np.roll(role, -1), role.copy()
        for _ in range(2):  # look back through closing quotes and brackets
            through = (role == _CLOSER) & (np.roll(gap, 1) != SPACE)
            earlier = np.where(through, np.roll(earlier, 1), role)
        rule = (earlier == _STOP) & (gap == SPACE) & (following != _LOWER)
        rule |= (earlier == _WIDE_STOP) & ((following != _CLOSER) | (gap == SPACE))
        rule &= following < _STOP
        asked = gap != SAME_TOKEN
        asked[last] = False
        return Questions(
            rule & asked,
            rule & asked,
            self._gap_keys(pieces) * asked,
            ATTRIBUTES,
            _windows(lambda at: attributes.take(pieces.rows.take(at), axis=0), pieces.lengths),
        )

    def join_questions(self, pieces: Pieces, joined: KeySet, parted: KeySet) -> Questions:
        """Of each space between two whole tokens: is it inside a word?"""
        *_, gaps, _, attributes = self._words.arrays
        gap, pairs = gaps.take(pieces.rows), self.pair_keys(pieces)
        seen = scramble(joined.has(pairs) + 2 * parted.has(pairs))
        asked = (gap == SPACE) & (np.roll(gap, 1) != SAME_TOKEN) & (np.roll(gap, -1) != SAME_TOKEN)
        asked[pieces.lengths.cumsum() - 1] = False

        def look_up(at: np.ndarray) -> np.ndarray:
            return np.dstack([attributes.take(pieces.rows.take(at), axis=0), seen.take(at)])

        no, keys = np.zeros(len(gap), bool), self._gap_keys(pieces) * asked
        return Questions(no, no, keys, (*ATTRIBUTES, "pair"), _windows(look_up, pieces.lengths))

    def pair_keys(self, pieces: Pieces) -> np.ndarray:
        words = self._words.arrays[-1][:, _WORD][pieces.rows]
        keys = scramble(words * np.uint64(3) + np.roll(words, -1))
        keys[pieces.lengths.cumsum() - 1] = 0
        return keys

    def _gap_keys(self, pieces: Pieces) -> np.ndarray:
        attributes = self._words.arrays[-1]
        initials, gaps = attributes[:, _INITIAL][pieces.rows], attributes[:, -1][pieces.rows]
        return scramble(initials * np.uint64(3) + np.roll(initials, -1) + gaps * np.uint64(5))


def _windows(
    look_up: Callable[[np.ndarray], np.ndarray], lengths: np.ndarray
) -> Callable[[np.ndarray, int], np.ndarray]:
    def windows(chosen: np.ndarray, reach: int) -> np.ndarray:
        places = neighbours(lengths, reach, chosen)
        attributes = look_up(places)
        attributes[places < 0] = 1
        return attributes

    return windows
