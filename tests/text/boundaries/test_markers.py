import pytest

from support import assert_sentences


@pytest.mark.parametrize("between", [" ", "\n"])
@pytest.mark.parametrize(
    "marked",
    [
        "1.) Wash the beans.|2.) Soak them.",
        "1) Wash the beans|2) Soak them",
        "1. Wash the beans|2. Soak them|3. Drain them",
        "a. Wash the beans|b. Soak them",
        "• 4. Wash the beans|• 5. Soak them",
        "(i) Wash the beans.|(ii) Soak them.",
        "Terms.|- (1) Any claim must be made in writing.",
        "It applies to loans.|(b)(2) The Secretary may waive it.",
        "(A-D) The cells were stained.",
        "The cells were stained.|(B) The control was not.",
    ],
)
def test_a_marker_stays_with_the_sentence_after_it(en, marked, between):
    assert_sentences(en, marked, between)


def test_a_number_that_ends_a_sentence_is_no_marker(en):
    assert_sentences(en, "She turned 2.|Her brother is older.")
