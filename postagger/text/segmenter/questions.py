"""The three questions that depend on context, each with its rule and its evidence."""

import numpy as np

from postagger.features.hashing import KeySet, scramble
from postagger.text.boundaries.edges import Closing, Edges, Opening
from postagger.text.boundaries.verdicts import OPEN
from postagger.text.segmenter.classifier import Questions
from postagger.text.segmenter.pieces import (
    ATTRIBUTES,
    CLOSER,
    LOWER,
    OTHER,
    SAME_TOKEN,
    SPACE,
    STOP,
    WIDE_STOP,
    ChunkCache,
    Pieces,
    windows,
)

# Of the stretch between two stops, or a paragraph's edges, that holds a word: how many words of
# it lie on each side, how it opens, and how it closes.
_STRETCH = ("since", "until", "began", "finishes")
# Whether the paragraph opens with a capital and closes with a stop, as edited text does, and
# whether a bracket is open.
_SETTING = ("care", "bracketed")
_END_ATTRIBUTES = (*ATTRIBUTES, *_STRETCH, *_SETTING)
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 14, 22])
_MOST_CLOSERS = 2


def reading_questions(cache: ChunkCache, rows: np.ndarray, lengths: np.ndarray) -> Questions:
    """Of each chunk that has two readings: is this the rarer one?"""
    chunks, words = cache.chunks, cache.words

    def nearest_words(places: np.ndarray) -> np.ndarray:
        """The last word of each chunk before the middle one, and the first of the others."""
        chosen, earlier = rows.take(places), np.arange(places.shape[1]) < places.shape[1] // 2
        nearest = chunks.first_words[chosen] + (chunks.word_counts[chosen] - 1) * earlier
        return words.attributes.take(nearest, axis=0)

    no, keys = np.zeros(len(rows), bool), np.zeros(len(rows), np.uint64)
    asked = chunks.has_second_reading.take(rows)
    return Questions(no, asked, keys, ATTRIBUTES, windows(nearest_words, lengths))


def join_questions(pieces: Pieces, joined: KeySet, parted: KeySet) -> Questions:
    """Of each space between two whole tokens: is it inside a word?"""
    gap, pairs = pieces.table.gaps.take(pieces.rows), pair_keys(pieces)
    seen = scramble(joined.has(pairs) + 2 * parted.has(pairs))
    asked = (gap == SPACE) & (np.roll(gap, 1) != SAME_TOKEN) & (np.roll(gap, -1) != SAME_TOKEN)
    asked[pieces.lengths.cumsum() - 1] = False

    def look_up(places: np.ndarray) -> np.ndarray:
        return np.dstack([pieces.attributes_at(places), seen.take(places)])

    no, keys = np.zeros(len(gap), bool), pieces.gap_keys() * asked
    return Questions(no, no, keys, (*ATTRIBUTES, "pair"), windows(look_up, pieces.lengths))


def pair_keys(pieces: Pieces) -> np.ndarray:
    """A key for each word and the next one in its paragraph."""
    words = pieces.attribute("word")
    keys = scramble(words * np.uint64(3) + np.roll(words, -1))
    keys[pieces.lengths.cumsum() - 1] = 0
    return keys


def end_questions(pieces: Pieces, verdicts: np.ndarray, edges: Edges) -> Questions:
    """Of each word whose verdict is open: does a sentence end after it?

    The rule says yes at a stop before anything but lower case or more punctuation. `verdicts`
    has an item for each piece, and `closings` one for each chunk.
    """
    gap, role = pieces.table.gaps.take(pieces.rows), pieces.table.roles.take(pieces.rows)
    closings = edges.closings
    following, mark = np.roll(role, -1), role.copy()
    closers = np.flatnonzero(role == CLOSER)
    closers = closers[gap[closers - 1] != SPACE]
    for _ in range(_MOST_CLOSERS):  # look back through closing quotes and brackets
        mark[closers] = mark[closers - 1]
    mark[pieces.chunk_lasts[(closings == Closing.TRAILING) | (closings == Closing.SHORT)]] = STOP
    mark[pieces.chunk_lasts[closings == Closing.ABBREVIATION]] = OTHER

    stopped = (mark == STOP) & (gap == SPACE)
    rule = stopped & ((following == OTHER) | (following == CLOSER))
    wide = (mark == WIDE_STOP) & ((following == OTHER) | (following == LOWER))
    rule |= wide | ((mark == WIDE_STOP) & (following == CLOSER) & (gap == SPACE))
    asked = (gap != SAME_TOKEN) & (verdicts == OPEN)
    rule &= asked
    lasts = pieces.lengths.cumsum() - 1
    around = windows(pieces.attributes_at, pieces.lengths)
    stopped[lasts] = True
    bounds = np.append(-1, np.flatnonzero(stopped))
    firsts = lasts - pieces.lengths + 1
    opening = edges.openings[pieces.chunk_lasts.searchsorted(firsts)]
    care = 2 * (opening != Opening.LOWER) + (mark[lasts] == STOP)
    nesting = pieces.table.nesting.take(pieces.rows)
    brackets = np.append(-1, np.flatnonzero(nesting))

    def with_stretch(chosen: np.ndarray, reach: int) -> np.ndarray:
        first = bounds[bounds.searchsorted(chosen) - 1] + 1
        last = bounds[bounds.searchsorted(chosen, "right")]
        distances = _DISTANCES.searchsorted([chosen - first, last - chosen], "right")
        outer = (
            pieces.table.attributes[pieces.rows[first], ATTRIBUTES.index("initial")],
            pieces.table.attributes[pieces.rows[last], ATTRIBUTES.index("closing")],
        )
        paragraph = lasts.searchsorted(chosen)
        latest = brackets[brackets.searchsorted(chosen, "right") - 1]
        bracketed = (latest >= firsts[paragraph]) & (nesting[latest] > 0)
        setting = scramble(np.array([care[paragraph], bracketed]))
        found = np.empty((len(chosen), 2 * reach + 1, len(_END_ATTRIBUTES)), np.uint64)
        found[..., : len(ATTRIBUTES)] = around(chosen, reach)
        # Templates name these with no offset, so the middle of the window alone is filled in.
        found[:, reach, len(ATTRIBUTES) :] = np.column_stack(
            [*scramble(distances), *outer, *setting]
        )
        return found

    keys = pieces.gap_keys() * asked
    telling = rule.copy()
    beside_link = (closings == Closing.LINK) | (np.roll(edges.openings, -1) == Opening.LINK)
    telling[pieces.chunk_lasts[beside_link]] = True
    return Questions(rule, telling & asked, keys, _END_ATTRIBUTES, with_stretch)
