"""What is known of each distinct chunk and of its words, worked out once and kept in tables."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from postagger.features import spelling
from postagger.features.cache import FormCache, Tables
from postagger.features.hashing import neighbours, scramble
from postagger.text.boundaries.edges import Closing, Edges
from postagger.text.boundaries.verdicts import NO_END, OPEN
from postagger.text.characters import Chunks
from postagger.text.segmenter.tokenizer import Batch, Tokenizer
from postagger.text.terms import Terms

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
    verdicts: np.ndarray  # on the gap after the word, if that is inside its chunk
    attributes: np.ndarray  # [words, ATTRIBUTES]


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
        initials, gaps = self.attribute("initial"), self.attribute("gap")
        return scramble(initials * np.uint64(3) + np.roll(initials, -1) + gaps * np.uint64(5))


class ChunkCache:
    def __init__(self, tokenizer: Tokenizer, terms: Terms) -> None:
        self._tokenizer, self._terms = tokenizer, terms
        self._words = Tables()
        self._chunks = FormCache(self._analyse, on_clear=self._words.clear)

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
        forms, owners, starts, ends = tokenizer.read(batch, self._terms)
        counts = np.bincount(owners)
        lasts = counts.cumsum() - 1
        firsts = lasts - counts + 1
        chunk_traits = np.zeros(len(counts), np.uint16)
        chunk_traits[batch.row.owners(batch.row.cores.starts)] = tokenizer.usage.at(
            batch.row.core_keys
        )
        edges = Edges.of(batch.views, chunk_traits, tokenizer.usage, self._terms)

        gaps = np.where(starts == np.roll(starts, -1), SAME_TOKEN, NO_SPACE).astype(np.uint8)
        gaps[lasts] = SPACE
        word_openings, word_closings = np.zeros((2, len(forms)), np.uint8)
        word_openings[firsts], word_closings[lasts] = edges.openings, edges.closings
        spelled = spelling.Spelling(forms).attributes()[:, _PICKED]
        traits = tokenizer.usage.at(spelled[:, _SPELLED.index("word")])
        numbers = np.column_stack([gaps, word_openings, word_closings, traits])
        roles = np.fromiter(map(_role, forms), np.uint8, len(forms))
        described = ChunkTable(
            first_words=self._words.size + firsts,
            word_counts=counts,
            edges=np.column_stack(edges),
            has_second_reading=np.isin(
                batch.row.chunk_keys, np.fromiter(tokenizer.second_readings, np.uint64)
            ),
            ends_in_lone_stop=(roles[lasts] == STOP) & (counts > 1),
        )
        # No sentence ends before a footnote's mark, or in a dotted name such as `os.PathLike`.
        in_name = (roles == STOP) & (np.roll(traits, -1) == 0) & tokenizer.usage.knows_capitals
        settled = in_name | (edges.closings == Closing.FOOTNOTE).take(owners)
        verdicts = np.where(settled, NO_END, OPEN).astype(np.int8)
        attributes = np.column_stack([spelled, scramble(numbers)])
        self._words.append(
            WordTable(np.array(forms, object), starts, ends, gaps, roles, verdicts, attributes)
        )
        return described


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
