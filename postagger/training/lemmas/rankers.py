"""Fitting the two linear models that choose an unlisted word's edit and its casing.

They must learn from words that the dictionary lacks. So the corpus's words are dealt into folds,
and each fold is ranked against the dictionary of the others. Some words are also ranked under
wrong tags, so that a known word keeps its lemma when the tagger errs.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from postagger.features.hashing import HashTable, joined
from postagger.model.lemmas import Change, LemmaTables, no_weights
from postagger.sentence import Sentence
from postagger.tagging.lemmas.candidates import (
    EXACT_KEYS,
    UNTAGGED_KEY,
    Words,
    casing_features,
    edit_candidates,
)
from postagger.tagging.lemmas.edits import Casing
from postagger.tagging.lemmas.lemmatizer import first_entries, hashes_of_changes
from postagger.text.usage import Usage
from postagger.training.lemmas.dictionary import Dictionary
from postagger.training.matrices import one_hot

_FOLDS = 8
_MOST_WORDS = 40_000
_MISTAGGED_SHARE = 0.1
_PENALTY, _STEPS = 0.7, 60
_WEIGHT_UNIT, _LEAST_WEIGHT = 1000, 10


class Choices(NamedTuple):
    """Several choices, each among some candidates, which lie end to end."""

    sizes: np.ndarray  # [choices]
    features: np.ndarray  # [candidates, templates]
    right: np.ndarray  # [candidates]


def empty_tables(columns: Sequence[str]) -> LemmaTables:
    def empty(width: int) -> HashTable:
        return HashTable.of(np.zeros(0, np.uint64), np.zeros((0, width), np.intp))

    return LemmaTables(
        list(columns), "", False, [Change()], empty(3), empty(2), empty(2), no_weights()
    )


def fit_lemmas(
    sentences: Sequence[Sentence],
    tags: Mapping[str, Sequence[str]],
    start: LemmaTables,
    usage: Usage,
    seed: int,
) -> LemmaTables:
    """`start` is a model's tables to go on from, or empty ones that name the columns to read."""
    dictionary = Dictionary(sentences, tags, start)
    tables = dictionary.tables(np.ones(len(dictionary.words), bool))
    change_hashes = hashes_of_changes(tables.changes)
    choices: dict[str, list[Choices]] = {"edit": [], "casing": []}
    for items, words, others in _trials(dictionary, tables, np.random.default_rng(seed)):
        keys, _ = first_entries(others.entries.get(words.keys()))
        if len(places := np.flatnonzero(keys == UNTAGGED_KEY)):
            found = edit_candidates(words.subset(places), others, change_hashes, usage)
            gold = np.array(dictionary.folded_lemmas, object)[items[places][found.owners]]
            right = gold == np.array(found.lemmas, object)
            choices["edit"].append(Choices(np.bincount(found.owners), found.features, right))
        if len(places := np.flatnonzero(keys >= EXACT_KEYS.stop)):
            lemmas = [dictionary.folded_lemmas[item] for item in items[places]]
            rows = casing_features(words.subset(places), lemmas, others, usage)[:, None]
            features = np.vstack(rows * len(Casing) + np.arange(len(Casing))[:, None])
            right = dictionary.right_casings[items[places]].ravel()
            choices["casing"].append(Choices(np.full(len(places), len(Casing)), features, right))
    weights = {name: _fit(own, start.weights[name]) for name, own in choices.items()}
    return replace(tables, weights=weights)


def _trials(
    dictionary: Dictionary, whole: LemmaTables, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, Words, LemmaTables]]:
    """Some of the dictionary's items, those as words to rank, and the tables to rank them by."""
    words = dictionary.words
    folds = joined(words.hashed_as_written.whole, words.tag) % np.uint64(_FOLDS)
    usable = np.flatnonzero(dictionary.is_regular)
    items = np.sort(rng.permutation(usable)[:_MOST_WORDS])
    for fold in range(_FOLDS):
        own = items[folds[items] == fold]
        yield own, words.subset(own), dictionary.tables(folds != fold)
    # A likely wrong tag is that of another word with the same shape and ending.
    likeness = joined(words.shapes(), words.hashed.endings((2,))[:, 0])
    order = np.lexsort((rng.random(len(words)), likeness))
    wrong_tags = np.empty_like(words.tag_hashes)
    wrong_tags[order] = words.tag_hashes[np.roll(order, 1)]
    some = items[rng.random(len(items)) < _MISTAGGED_SHARE]
    yield some, Words(words.written, wrong_tags, words.dotless_i).subset(some), whole


def _fit(parts: Sequence[Choices], start: np.ndarray) -> np.ndarray:
    """The weights that make each choice's right candidates likeliest under a softmax.

    A penalty holds them near `start`. A choice that has no right candidate is left out.
    """
    if not parts:
        return start
    sizes, features, right = map(np.concatenate, zip(*parts, strict=True))
    rights = np.add.reduceat(right.astype(np.intp), sizes.cumsum() - sizes)
    telling = (rights > 0) & (rights < sizes)
    if not telling.any():
        return start
    features, right = (each[telling.repeat(sizes)] for each in (features, right))
    sizes = sizes[telling]
    firsts, used = sizes.cumsum() - sizes, np.zeros(len(start), bool)
    used[features] = True
    matrix = one_hot((used.cumsum(dtype=np.int32) - 1)[features], int(used.sum()))
    starting_scores = matrix @ (start[used] / _WEIGHT_UNIT)

    def loss_and_gradient(shifts: np.ndarray) -> tuple[float, np.ndarray]:
        scores = starting_scores + matrix @ shifts
        odds = np.exp((scores - np.maximum.reduceat(scores, firsts).repeat(sizes)).clip(-200))
        total, of_right = (np.add.reduceat(each, firsts) for each in (odds, odds * right))
        slopes = odds * (1 / total.repeat(sizes) - right / of_right.repeat(sizes))
        loss = np.log(total / of_right).sum() + _PENALTY * (shifts**2).sum()
        return loss, slopes @ matrix + 2 * _PENALTY * shifts

    none = np.zeros(matrix.shape[1])
    found = minimize(
        loss_and_gradient, none, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}
    )
    weights = start.astype(float)
    weights[used] += found.x * _WEIGHT_UNIT
    weights[np.abs(weights) < _LEAST_WEIGHT] = 0
    return weights.round().clip(-32767, 32767).astype(np.int16)
