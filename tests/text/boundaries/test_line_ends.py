import textwrap

import pytest

from support import PROSE, assert_sentences, pairs


@pytest.mark.parametrize("width", [40, 70, 80])
def test_wrapped_lines_read_as_if_unwrapped(en, width):
    wrapped = "\n\n".join(
        textwrap.fill(each, width, break_on_hyphens=False) for each in PROSE.split("\n\n")
    )
    assert pairs(en.tag(wrapped.replace("\n", "\r\n"))) == pairs(en.tag(PROSE))


@pytest.mark.parametrize(
    "marked",
    [
        "The lamp swings over the door\nAnd throws a yellow ring\nAcross the cold and empty floor.",
        "I told you that we would\nnever find the road.",
        "A short history|The mill was built of stone, and it stood by the river for years.",
        "eggs|brown flour|two lemons",
    ],
)
def test_short_lines_run_on_in_verse_and_subtitles_but_not_in_headings_or_lists(en, marked):
    assert_sentences(en, marked, between="\n")
