"""Grouping sentences into batches, and parting a batch's values again."""

from array import array
from collections.abc import Iterable, Iterator, Sized
from itertools import accumulate, pairwise
from typing import Any


def cut[Values: (list[Any], array[Any])](values: Values, lengths: Iterable[int]) -> list[Values]:
    """Part the values of sentences laid end to end."""
    return [values[start:stop] for start, stop in pairwise(accumulate(lengths, initial=0))]


def batched[Long: Sized](items: Iterable[Long], total: int) -> Iterator[list[Long]]:
    """Group sentences or texts into lists of about that total length."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += len(item) or 1
        if size >= total:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def drained[Item](sentences: list[Item]) -> Iterator[Item]:
    """Walk a list and empty it, so that each sentence is freed as soon as its reader is done."""
    sentences.reverse()
    while sentences:
        yield sentences.pop()
