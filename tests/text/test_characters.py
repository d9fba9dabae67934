import time

import pytest

from postagger.text.characters import view_of
from support import split


def test_a_row_of_flags_takes_linear_time():
    def seconds(count):
        started = time.process_time()
        assert len(view_of("🇵🇹" * count).text) == count
        return time.process_time() - started

    seconds(1)
    # Quadratic time would make it 256 times as long.
    assert seconds(32_000) < 80 * seconds(2_000)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("go 🇵🇹🇧🇷🇯🇵🇫", "go 🇵🇹 🇧🇷 🇯🇵 🇫"),
        ("I like it \ufe0f a lot", "I like it a lot"),
        ("I ❤\ufe0f it", "I ❤\ufe0f it"),
        ("Go to shop.com.au, or bbc.co.uk.", "Go to shop.com.au , or bbc.co.uk ."),
        ("He wasn´t there", "He was n´t there"),
    ],
)
def test_what_is_never_cut_and_what_is_no_token(en, text, expected):
    assert split(en, text) == [expected]
