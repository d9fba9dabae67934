import numpy as np
import pytest

from postagger.evaluation.significance import intervals, paired_p_values


def simulated(rng, models):
    """Equally good taggers, right 90% of the time, whose errors cluster in hard sentences."""
    words = rng.integers(3, 30, 200)
    return rng.binomial(words, rng.beta(9, 1, 200), (models, 200)).astype(float), words.astype(
        float
    )


def test_intervals_cover_the_truth_about_95_percent_of_the_time():
    rng = np.random.default_rng(0)
    bounds = np.array([intervals(*simulated(rng, 1), seed)[0] for seed in range(500)])
    assert 0.925 <= np.mean((bounds[:, 0] <= 0.9) & (bounds[:, 1] >= 0.9)) <= 0.975


@pytest.mark.parametrize("models", [2, 6])
def test_equal_taggers_are_seldom_called_different(models, monkeypatch):
    monkeypatch.setattr("postagger.evaluation.significance.PERMUTATIONS", 1000)
    rng, alarms = np.random.default_rng(1), []
    for seed in range(400):
        right, _ = simulated(rng, models)
        alarms.append(paired_p_values(right, seed)[right.sum(1).argmax()].min() < 0.05)
    assert 0.01 <= np.mean(alarms) <= 0.07


def test_a_real_difference_is_found():
    right, _ = simulated(np.random.default_rng(2), 2)
    right[1, ::2] -= 1
    assert paired_p_values(right, 0)[0, 1] < 0.01
