"""What training learned about how a language's words are written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from postagger.features.hashing import HashedStrings, KeyIndex
from postagger.features.spelling import Spelling
from postagger.forms import fold_case


class Trait:
    """The bits of a word's entry. They are stored in models, so they keep their values."""

    # Of a word, in any case:
    WORD = 1  # seen often enough to be no slip
    COMMON = 2
    LINKING = 4  # common, and hardly ever last in a sentence: `of`, `the`
    WHOLE = 8  # the corpus keeps it in one piece: `pika=lu`
    SMALL = 16  # inside a sentence it is mostly in lower case
    NAME = 32  # inside a sentence it has a capital, often enough to be expected
    OPENER = 64  # where it has a capital, it mostly opens a sentence; or, as `I`, it opens many
    REPORTING = 2048  # it often tells who spoke: `said`, `asked`
    # Of a word with its stop, as it is written:
    ABBREVIATION = 128
    LEADING = 256  # something always follows it: `Prof.`, `cf.`
    TRAILING = 512  # it ends a phrase, so a capital after it is telling: `etc.`
    NUMBERING = 1024  # an abbreviation before a number, and otherwise a word: `No.`

    STOPPED = ABBREVIATION | LEADING | TRAILING | NUMBERING


@dataclass
class Usage:
    """The traits of words, found by their hashes. A word that has no entry has no traits."""

    keys: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))  # sorted
    traits: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint16))
    # The corpus makes one word of an abbreviation and its stop.
    keeps_stops: bool = False
    # A short number and a stop are mostly an ordinal, as in `3. Oktober`.
    writes_ordinals: bool = False
    # The corpus makes one word of several emoji in a row.
    joins_emoji: bool = False
    # The stop after a year or a score is no part of it. In Hungarian, a year is an ordinal.
    parts_years: bool = False

    @classmethod
    def of(cls, entries: Mapping[str, int]) -> Usage:
        keys = Spelling(list(entries)).words[:, 0] if entries else np.zeros(0, np.uint64)
        traits = np.fromiter(entries.values(), np.uint16, len(entries))
        return cls(*_united(keys, traits))

    def with_entries_of(self, other: Usage) -> Usage:
        """Both sets of entries. Where they differ about a word's capitals, ours prevail."""
        capitals = np.uint16(Trait.SMALL | Trait.NAME | Trait.OPENER)
        added = np.where(self.at(other.keys) & capitals, other.traits & ~capitals, other.traits)
        keys, traits = _united(np.append(self.keys, other.keys), np.append(self.traits, added))
        return replace(self, keys=keys, traits=traits)

    def with_words_of(self, other: Usage) -> Usage:
        """Our abbreviations and whole words, with all else as the other has it."""
        kept = self.traits & (Trait.STOPPED | Trait.WHOLE)
        return replace(self, traits=kept).with_entries_of(other)

    @cached_property
    def knows_capitals(self) -> bool:
        return bool((self.traits & Trait.SMALL).any())

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def at(self, hashes: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.zeros(hashes.shape, np.uint16)
        places = self._index.find(hashes)
        return self.traits.take(places, mode="clip") * (places < len(self.keys))

    def stopped_at(self, written: np.ndarray, folded: np.ndarray) -> np.ndarray:
        """The traits of words with their stops: as they are written, or else in lower case."""
        exact = self.at(written) & Trait.STOPPED
        return np.where(exact, exact, self.at(folded) & Trait.STOPPED)

    def of_words(self, words: Sequence[str]) -> list[int]:
        return self.at(HashedStrings(list(map(fold_case, words))).whole).tolist() if words else []

    def of_stopped(self, words: Sequence[str]) -> list[int]:
        """The traits that each word has when a stop follows it."""
        if not words:
            return []
        written = [f"{word}." for word in words]
        spellings = HashedStrings(written), HashedStrings(list(map(fold_case, written)))
        return self.stopped_at(*(each.whole for each in spellings)).tolist()


def _united(keys: np.ndarray, traits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct, places = np.unique(keys, return_inverse=True)
    united = np.zeros(len(distinct), np.uint16)
    np.bitwise_or.at(united, places, traits)
    return distinct, united
