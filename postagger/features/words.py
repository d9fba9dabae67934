"""What a network is told about a form. Training and tagging both ask here."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import Templates, find_keys
from postagger.features.spelling import ATTRIBUTES, Spelling
from postagger.forms import fold_case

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


class FormInputs(NamedTuple):
    words: np.ndarray  # [forms, 2]: the row of the form as written, and of it in any case
    affixes: np.ndarray  # [forms, AFFIX_BAGS, 4]
    characters: np.ndarray | None  # [forms, 16]


class Vocabulary:
    """Rows count from 1, and 0 is the unknown word. Commoner words come first."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        rows = range(len(words), 0, -1)
        self._exact = dict(zip(reversed(words), rows, strict=True))
        folded = fold_case("\n".join(words)).split("\n") if words else []
        self._any_case = dict(zip(reversed(folded), rows, strict=True))

    def rows(self, spelling: Spelling) -> np.ndarray:
        any_case = list(map(self._any_case.get, spelling.folded, repeat(0)))
        exact = list(map(self._exact.get, spelling.plain, any_case))
        return np.array([exact, any_case], np.int64).T


def affix_hashes(spelling: Spelling) -> np.ndarray:
    return _AFFIXES.hash(spelling.attributes())


def form_inputs(
    forms: Sequence[str], vocabulary: Vocabulary, affixes: np.ndarray, with_characters: bool
) -> FormInputs:
    """`affixes` are the sorted hashes that have a row. The row after them is for all others."""
    spelling = Spelling(forms)
    return FormInputs(
        vocabulary.rows(spelling),
        find_keys(affixes, affix_hashes(spelling)).reshape(len(forms), AFFIX_BAGS, -1),
        spelling.characters() if with_characters else None,
    )
