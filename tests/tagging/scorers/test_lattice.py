from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postagger.tagging.scorers.lattice import Candidates, marginals

TAGS = 4
choices = st.lists(st.integers(0, TAGS - 1), min_size=1, max_size=3, unique=True)
batches = st.lists(st.lists(choices, min_size=1, max_size=5), min_size=1, max_size=4)


def by_brute_force(words, table, order):
    """`words` has a mapping from tag to odds for each word."""
    totals = [dict.fromkeys(word, 0.0) for word in words]
    for path in product(*words):
        padded = [*[TAGS] * order, *path, TAGS]
        steps = (table[tuple(padded[at : at + order + 1])] for at in range(len(path) + 1))
        weight = np.prod([*steps, *(word[tag] for word, tag in zip(words, path, strict=True))])
        for total, tag in zip(totals, path, strict=True):
            total[tag] += weight
    return [weight / sum(total.values()) for total in totals for weight in total.values()]


def decoded(sentences, table, order):
    words = [word for sentence in sentences for word in sentence]
    tags, odds = zip(*(pair for word in words for pair in word.items()), strict=True)
    candidates = Candidates(np.array(list(map(len, words))), np.array(tags), np.array(odds))
    lengths, flat = np.array(list(map(len, sentences))), table.reshape(-1, TAGS + 1)
    return marginals(candidates, lengths, TAGS, order, lambda past, tag: flat[past, tag]).tolist()


@pytest.mark.parametrize("order", [1, 2])
@given(batch=batches, seed=st.integers(0, 1000))
def test_marginals_are_those_of_all_paths_in_any_batch(order, batch, seed):
    rng = np.random.default_rng(seed)
    table = rng.lognormal(0, 2, [TAGS + 1] * (order + 1))
    sentences = [[{tag: rng.lognormal() for tag in word} for word in each] for each in batch]
    together = decoded(sentences, table, order)
    assert together == pytest.approx(
        [p for s in sentences for p in by_brute_force(s, table, order)]
    )
    assert together == [p for each in sentences for p in decoded([each], table, order)]


def test_a_very_long_sentence_neither_overflows_nor_vanishes():
    table = np.full((TAGS + 1, TAGS + 1), 1e-9)
    assert decoded([[{0: 3.0, 1: 1.0}] * 3000], table, 1) == pytest.approx([0.75, 0.25] * 3000)
