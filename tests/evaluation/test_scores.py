import numpy as np
import pytest

from postagger.evaluation.scores import calibration


def test_calibration_error_of_known_confidences():
    found = calibration(
        np.array([0.9] * 10 + [0.5] * 10), np.array([True] * 10 + [False, True] * 5)
    )
    assert found["calibration_error"] == pytest.approx(0.05)
    assert found["errors_in_least_confident_5_percent"] == 1 / 5
