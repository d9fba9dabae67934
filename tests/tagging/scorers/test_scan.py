import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from postagger.tagging.scorers.runtime import STATE_ZERO
from postagger.tagging.scorers.scan import scan

FORMS, SIZE = 7, 3


def arriving_one_by_one(gates, inputs, rows):
    """In Python's own integers, which cannot overflow."""
    state, states = [0] * SIZE, []
    for row in rows:
        states.append(state)
        parts = zip(gates[row].tolist(), state, inputs[row].tolist(), strict=True)
        state = [(gate * before + given) // 256 for gate, before, given in parts]
    return states


@given(st.lists(st.integers(1, 30) | st.just(700), min_size=1, max_size=40), st.integers(0, 99))
def test_the_batched_scan_is_the_plain_recurrence(lengths, seed):
    rng = np.random.default_rng(seed)
    gates = rng.choice([0, 1, 100, 200, 255, 256], (2 * FORMS, SIZE))
    inputs = (256 - gates) * rng.choice([-127, -50, 0, 50, 127], gates.shape) + 128
    sentences = [rng.integers(FORMS, size=length) for length in lengths]
    states, visits = scan(
        gates.astype(np.int16),
        inputs.astype(np.int16),
        np.concatenate(sentences),
        np.array(lengths),
    )
    expected = []
    for rows in sentences:
        forward = arriving_one_by_one(gates, inputs, 2 * rows)
        backward = arriving_one_by_one(gates, inputs, 2 * rows[::-1] + 1)[::-1]
        expected += map(list, zip(forward, backward, strict=True))
    assert (states[visits].astype(int) - STATE_ZERO).tolist() == expected
