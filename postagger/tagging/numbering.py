"""A corpus's tags as the numbers that a model has for them."""

from collections.abc import Iterable, Sequence

import numpy as np

from postagger.sentence import Sentence, flat_labels


def tag_numbers(sentences: Iterable[Sentence], column: str, tags: Sequence[str]) -> np.ndarray:
    """A number for every word: -1 where it has no label, and `len(tags)` for an unknown one."""
    numbers = {label: number for number, label in enumerate([None, *tags], -1)}
    labels = flat_labels(sentences, column)
    return np.array([numbers.get(label, len(tags)) for label in labels], np.int64)
