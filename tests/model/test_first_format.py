import pytest

import postagger
from support import RELEASED, split


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Its drivers aren't late.", ["Its drivers are n't late ."]),
        ("It opened.[4] She left.", ["It opened . [ 4 ]", "She left ."]),
        ("1.) Boil it.\n2.) Stir it.", ["1 . ) Boil it .", "2 . ) Stir it ."]),
        ("She doesn´t read example.com.br", ["She does n´t read example.com.br"]),
    ],
)
def test_an_old_model_gains_the_fixes_that_need_no_retraining(text, expected):
    assert split(postagger.load(RELEASED / "linear.tagger"), text) == expected
