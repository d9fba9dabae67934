"""What a network is told about a form. Training and tagging both ask here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import KeyIndex, Templates
from postagger.features.spelling import ATTRIBUTES, Spelling

# Three bags of four: the shape, the beginning and the end of a word.
AFFIX_BAGS = 3
_AFFIXES = Templates(
    [
        *("shape", "initial length", "shape suffix1", "initial"),
        *("prefix1", "prefix2", "prefix3", "prefix4"),
        *("suffix1", "suffix2", "suffix3", "suffix4"),
    ],
    ATTRIBUTES,
)
_BOTH_COLUMNS = np.arange(2)


class FormInputs(NamedTuple):
    words: np.ndarray  # [forms, 2]: the row of the form as written, and of it in any case
    affixes: np.ndarray  # [forms, AFFIX_BAGS, 4]
    characters: np.ndarray | None  # [forms, 16]


def word_hashes(words: Sequence[str]) -> np.ndarray:
    """The hash of each word as it is written, and in lower case: [words, 2]."""
    parts = [Spelling(words[at : at + 20_000]).words for at in range(0, len(words), 20_000)]
    return np.concatenate([np.zeros((0, 2), np.uint64), *parts])


class Vocabulary:
    """Finds words by their hashes, so that a model opens without building a dictionary.

    For each key, `table` has the row of the word so spelled, and that of the commonest word
    which is so spelled in lower case. Rows count from 1, and 0 is the unknown word.
    """

    def __init__(self, keys: np.ndarray, table: np.ndarray) -> None:
        self.index, self.table = KeyIndex(keys), table

    @classmethod
    def of(cls, words: Sequence[str]) -> Vocabulary:
        """Commoner words come first."""
        return cls.of_hashes(word_hashes(words))

    @classmethod
    def of_hashes(cls, hashes: np.ndarray) -> Vocabulary:
        """From `word_hashes`. A hash of zero gets no entry."""
        keys = np.unique(hashes[hashes > 0])
        table = np.zeros((len(keys) + 1, 2), np.int32)
        for rows, spelled in zip(table.T, hashes.T, strict=True):
            distinct, firsts = np.unique(spelled, return_index=True)
            rows[keys.searchsorted(distinct[distinct > 0])] = firsts[distinct > 0] + 1
        return cls(keys, table)

    def hashes(self, words: int) -> np.ndarray:
        """Hashes that `of_hashes` makes this vocabulary from, for a model that hides its words."""
        hashes = np.zeros((words + 1, 2), np.uint64)
        for spelled, rows in zip(hashes.T, self.table[:-1].T, strict=True):
            spelled[rows] = self.index.keys
        return hashes[1:]

    def rows(self, spelling: Spelling) -> np.ndarray:
        places = self.index.find(spelling.words) * 2 + _BOTH_COLUMNS
        rows = self.table.take(places).astype(np.int64)
        return np.where(rows, rows, rows[:, 1:])


def affix_hashes(spelling: Spelling) -> np.ndarray:
    return _AFFIXES.hash(spelling.attributes())


def form_inputs(
    spelling: Spelling, vocabulary: Vocabulary, affixes: KeyIndex, with_characters: bool
) -> FormInputs:
    """`affixes` are the hashes that have a row. The row after them is for all others."""
    return FormInputs(
        vocabulary.rows(spelling),
        affixes.find(affix_hashes(spelling)).reshape(len(spelling), AFFIX_BAGS, -1),
        spelling.characters() if with_characters else None,
    )
