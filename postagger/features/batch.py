"""Sentences laid end to end, with each distinct form listed once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np


class Batch(NamedTuple):
    forms: list[str]
    numbers: np.ndarray  # [words]: the place of each word's form among `forms`
    lengths: np.ndarray  # of the sentences that have any words

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> Batch:
        lengths = np.fromiter(filter(None, map(len, sentences)), np.intp)
        numbering: dict[str, int] = defaultdict(count().__next__)
        words = map(numbering.__getitem__, chain.from_iterable(sentences))
        numbers = np.fromiter(words, np.intp)
        return cls(list(numbering), numbers, lengths)
