"""What is known of each distinct chunk and of its words, worked out once and kept in tables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from postagger.features import spelling
from postagger.features.cache import FormCache, Tables
from postagger.features.hashing import neighbours, scramble
from postagger.text.boundaries.edges import Closing, Edges
from postagger.text.boundaries.verdicts import END, NO_END, OPEN
from postagger.text.characters import Chunks
from postagger.text.row import Spans
from postagger.text.segmenter.tokenizer import Batch, Tokenizer, Words
from postagger.text.terms import Terms
from postagger.text.usage import Trait, Usage

_SPELLED = ("word", "shape", "initial", "length", "suffix3")
# `opening` and `closing` are those of the word's chunk, if the word is at that end of it.
ATTRIBUTES = (*_SPELLED, "gap", "opening", "closing", "traits")
_PICKED = [spelling.ATTRIBUTES.index(name) for name in _SPELLED]

# What follows a word: more of its token, another token, or a space.
SAME_TOKEN, NO_SPACE, SPACE = range(3)
# The part that a word can play at the end of a sentence.
OTHER, LOWER, CLOSER, STOP, WIDE_STOP, PAUSE = range(6)
_ROLES = {
    **dict.fromkeys(")]}\"'”’»」』）", CLOSER),
    **dict.fromkeys(".!?…।॥؟۔։።", STOP),
    **dict.fromkeys("。！？", WIDE_STOP),
    **dict.fromkeys(",;:", PAUSE),
}
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}
# Room for the words of a full cache. To grow a table is to copy it, and untouched room is free.
_USUAL_WORDS = 300_000
_LONGEST_TITLE = 4


class ChunkTable(NamedTuple):
    """A row for each distinct chunk."""

    first_words: np.ndarray  # rows of the WordTable
    word_counts: np.ndarray
    edges: np.ndarray  # [chunks, the fields of Edges]
    has_second_reading: np.ndarray
    ends_in_lone_stop: np.ndarray


class WordTable(NamedTuple):
    """A row for each word of each distinct chunk."""

    forms: np.ndarray
    starts: np.ndarray  # of the word's token, within its chunk
    ends: np.ndarray
    gaps: np.ndarray
    roles: np.ndarray
    nesting: np.ndarray  # 1 for a bracket that opens, and -1 for one that closes
    verdicts: np.ndarray  # on the gap after the word, if that is inside its chunk
    attributes: np.ndarray  # [words, ATTRIBUTES]
    key_parts: np.ndarray  # [words, 2]: its share in the key of the gap after it, and before it


class Pieces(NamedTuple):
    """The words of some paragraphs, before any are joined across a space."""

    table: WordTable
    rows: np.ndarray  # in that table
    starts: np.ndarray  # in the text
    ends: np.ndarray
    chunk_lasts: np.ndarray  # [chunks]: the last piece of each
    lengths: np.ndarray  # [paragraphs]

    def attribute(self, name: str) -> np.ndarray:
        return self.table.attributes[:, ATTRIBUTES.index(name)][self.rows]

    def attributes_at(self, places: np.ndarray) -> np.ndarray:
        return self.table.attributes.take(self.rows.take(places), axis=0)

    def gap_keys(self) -> np.ndarray:
        """A cheap key for the gap after each piece: its kind, and how the words around it begin."""
        own, initials = self.table.key_parts.take(self.rows, axis=0).T
        return scramble(own + np.roll(initials, -1))


class ChunkCache:
    def __init__(self, tokenizer: Tokenizer, terms: Terms) -> None:
        self._tokenizer, self._terms = tokenizer, terms
        self._with_two_readings = np.fromiter(tokenizer.second_readings, np.uint64)
        self._words = Tables()
        self._chunks = FormCache(self._analyse, on_clear=self._words.clear, scale=2)

    @property
    def chunks(self) -> ChunkTable:
        return ChunkTable(*self._chunks.tables)

    @property
    def words(self) -> WordTable:
        return WordTable(*self._words.arrays)

    def rows(self, texts: Sequence[str]) -> np.ndarray:
        """The chunks' rows in the ChunkTable, which hold until the next call."""
        return self._chunks.rows(texts)

    def edges(self, rows: np.ndarray) -> Edges:
        openings, closings, *flags = self.chunks.edges.take(rows, axis=0).T.copy()
        return Edges(openings, closings, *(each.view(bool) for each in flags))

    def vary(
        self, rows: np.ndarray, texts: Sequence[str], chosen: np.ndarray, variant: str
    ) -> None:
        """Point the chosen chunks' rows at another of their readings."""
        if len(chosen):
            requests = [texts[index] + variant for index in chosen.tolist()]
            rows[chosen] = self._chunks.rows(requests, keep=True)

    def pieces(self, rows: np.ndarray, chunks: Chunks, lengths: np.ndarray) -> Pieces:
        """Lay out the words of chunks that have these rows, in paragraphs of these lengths."""
        table, counts = self.words, self.chunks.word_counts.take(rows)
        owners, totals = np.arange(len(rows)).repeat(counts), counts.cumsum()
        # A chunk's words lie side by side in the table, as they do among the pieces.
        shifts = self.chunks.first_words.take(rows) - (totals - counts)
        words = np.arange(len(owners)) + shifts.take(owners)
        origins = chunks.starts.take(owners)
        starts, ends = table.starts.take(words) + origins, table.ends.take(words) + origins
        piece_lengths = np.diff(totals[lengths.cumsum() - 1], prepend=0)
        return Pieces(table, words, starts, ends, totals - 1, piece_lengths)

    def _analyse(self, requests: list[str]) -> ChunkTable:
        """Store the words of new chunks, and describe the chunks."""
        batch, tokenizer = Batch(requests), self._tokenizer
        words = tokenizer.read(batch, self._terms)
        edges = Edges.of(batch.views, batch.row, tokenizer.usage, self._terms)
        counts = np.bincount(words.chunks)
        stops = counts.cumsum()
        table = _word_table(words, Spans(stops - counts, stops), edges, tokenizer.usage)
        first_words = self._words.size + stops - counts
        self._words.append(table, reserve=_USUAL_WORDS)
        return ChunkTable(
            first_words=first_words,
            word_counts=counts,
            edges=np.column_stack(edges),
            has_second_reading=np.isin(batch.row.chunk_keys, self._with_two_readings),
            ends_in_lone_stop=(table.roles[stops - 1] == STOP) & (counts > 1),
        )


def _word_table(words: Words, chunks: Spans, edges: Edges, usage: Usage) -> WordTable:
    """`chunks` tells which of the words each chunk holds."""
    lasts = chunks.stops - 1
    gaps = np.where(words.starts == np.roll(words.starts, -1), SAME_TOKEN, NO_SPACE)
    gaps[lasts] = SPACE
    openings, closings = np.zeros((2, len(gaps)), np.uint8)
    openings[chunks.starts], closings[lasts] = edges.openings, edges.closings

    # `fox`, `fox,` and `fox.` share their word, and many chunks share a comma.
    numbering: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(numbering.__getitem__, words.forms), np.intp, len(gaps))
    distinct = list(numbering)
    spelled = spelling.Spelling(distinct).attributes()[:, _PICKED].take(numbers, axis=0)
    roles = np.fromiter(map(_role, distinct), np.uint8, len(distinct)).take(numbers)
    nesting = np.fromiter(map(_NESTING.get, distinct, repeat(0)), np.int8).take(numbers)
    forms = np.array(distinct, object).take(numbers)
    traits = usage.at(spelled[:, _SPELLED.index("word")])

    # No sentence ends before a footnote's mark, or at a dot in a name such as `os.PathLike`.
    verdicts = np.where(edges.closings == Closing.FOOTNOTE, NO_END, OPEN).take(words.chunks)
    dots = np.flatnonzero((numbers == numbering.get(".")) & (gaps != SPACE) & usage.knows_capitals)
    for at in dots.tolist():
        if edges.closings[words.chunks[at]] == Closing.LEADING and gaps[at + 1] == SPACE:
            verdicts[at] = END if len(forms[at - 1]) > _LONGEST_TITLE else NO_END  # `came.Dr.`
        elif not traits[at + 1] & (Trait.OPENER | Trait.LINKING):
            verdicts[at] = NO_END
    initials = spelled[:, _SPELLED.index("initial")]
    return WordTable(
        forms=forms,
        starts=words.starts.astype(np.int32),
        ends=words.ends.astype(np.int32),
        gaps=gaps.astype(np.uint8),
        roles=roles,
        nesting=nesting,
        verdicts=verdicts.astype(np.int8),
        attributes=np.column_stack(
            [spelled, scramble(np.column_stack([gaps, openings, closings, traits]))]
        ),
        key_parts=np.column_stack([3 * initials + 5 * scramble(gaps), initials]),
    )


def _role(form: str) -> int:
    if form[0] in _ROLES:
        return _ROLES.get(form[-1], OTHER)
    return LOWER if form[0].islower() else OTHER


def windows(
    look_up: Callable[[np.ndarray], np.ndarray], lengths: np.ndarray
) -> Callable[[np.ndarray, int], np.ndarray]:
    """The attributes around chosen places, as `Questions` wants them. None crosses a paragraph."""

    def around(chosen: np.ndarray, reach: int) -> np.ndarray:
        places = neighbours(lengths, reach, chosen)
        attributes = look_up(places)
        attributes[places < 0] = 1
        return attributes

    return around
