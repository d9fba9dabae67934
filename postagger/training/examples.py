"""Sentences with their targets as arrays, and the mini-batches made of them."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from postagger.sentence import Sentence
from postagger.tagging.numbering import tag_numbers
from postagger.training.augment import vary

Tagsets = dict[str, list[str]]

# A target is a few tags with a weight each: a teacher's best guesses, or one gold tag.
TARGET_WIDTH = 4


class Example(NamedTuple):
    forms: list[str]
    tags: np.ndarray  # [words, columns, TARGET_WIDTH]
    weights: np.ndarray  # the same shape; all zero for a word with no label


def gold_examples(sentences: Sequence[Sentence], tagsets: Tagsets) -> list[Example]:
    numbers = np.stack([tag_numbers(sentences, *item) for item in tagsets.items()], axis=1)
    tags = np.zeros((*numbers.shape, TARGET_WIDTH), np.int16)
    weights = np.zeros(tags.shape, np.float16)
    tags[..., 0], weights[..., 0] = numbers.clip(0), numbers >= 0
    return cut_examples([sentence.forms for sentence in sentences], tags, weights)


def cut_examples(
    forms: Sequence[list[str]], tags: np.ndarray, weights: np.ndarray
) -> list[Example]:
    edges = np.cumsum([len(each) for each in forms])[:-1]
    return list(map(Example, forms, np.split(tags, edges), np.split(weights, edges), strict=True))


def augmented(examples: Iterable[Example], share: float, rng: random.Random) -> list[Example]:
    varied = []
    for example in examples:
        if rng.random() < share:
            forms = vary(example.forms, rng)
            example = Example(forms, example.tags[: len(forms)], example.weights[: len(forms)])
        varied.append(example)
    return varied


def make_batches(
    examples: Sequence[Example],
    length_of: Callable[[list[str]], int],
    batch_size: int,
    rng: random.Random,
) -> list[list[Example]]:
    """Batches of similar lengths, of at most `batch_size` with their padding, in random order."""
    lengths = [length_of(example.forms) for example in examples]
    order = sorted(range(len(examples)), key=lambda index: (lengths[index], rng.random()))
    batches: list[list[Example]] = [[]]
    for index in order:
        if batches[-1] and (len(batches[-1]) + 1) * lengths[index] > batch_size:
            batches.append([])
        batches[-1].append(examples[index])
    rng.shuffle(batches)
    return batches
