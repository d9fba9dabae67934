import textwrap

import pytest

from support import PROSE, pairs


@pytest.mark.parametrize("width", [40, 70, 80])
def test_wrapped_lines_read_as_if_unwrapped(en, width):
    wrapped = "\n\n".join(
        textwrap.fill(each, width, break_on_hyphens=False) for each in PROSE.split("\n\n")
    )
    assert pairs(en.tag(wrapped.replace("\n", "\r\n"))) == pairs(en.tag(PROSE))
