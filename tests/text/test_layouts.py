import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postagger.forms import INVISIBLE
from postagger.text import layouts
from postagger.text.characters import blank_unseen
from postagger.text.layouts import cut_blocks
from support import texts


@given(texts, st.sampled_from(layouts.LAYOUTS))
def test_tokens_cover_every_visible_character_once(en, text, layout):
    covered, end = [], 0
    if layout == "words":  # where a tab ends a word, and a space does not
        text = "\n".join(blank_unseen(text).split())
    for sentence in filter(None, en.tag(text, layout=layout)):
        assert sentence.text == text[sentence.starts[0] : sentence.ends[-1]]
        for token in sentence.tokens():
            assert sentence.starts[token.first] >= end and visible(token.text)
            end = sentence.ends[token.first]
            covered.append(token.text)
        assert not any(
            c.isspace() or unicodedata.category(c) == "Cc" for c in "".join(sentence.forms)
        )
    assert visible("".join(covered)) == visible(text)


def visible(text):
    return [
        c for c in text if not (c.isspace() or c in INVISIBLE or unicodedata.category(c) == "Cc")
    ]


@given(texts, st.sampled_from(layouts.LAYOUTS), st.integers(1, 9))
def test_results_do_not_depend_on_where_a_buffer_ends(en, text, layout, size):
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    found = [each for block in cut_blocks(pieces, layout, eager=True) for each in en.split(block)]
    assert list(en.tag_sentences(found)) == list(en.tag(text, layout=layout))


@pytest.mark.parametrize(
    "text", ["word " * 50_000, "x" * 200_000, "a," * 30_000, "@" + "a." * 50_000], ids=len
)
def test_extreme_text_is_all_tagged(en, text):
    sentences = list(en.with_columns(["upos"]).tag(io.StringIO(text)))
    assert "".join(form for each in sentences for form in each.forms) == text.replace(" ", "")
    assert max(map(len, sentences)) <= layouts.LONGEST_SENTENCE
    assert text[0] != "x" or len(sentences[0]) == 1


def test_one_endless_line_comes_in_bounded_blocks():
    blocks = list(cut_blocks(["Some words here. "] * 200_000, "text", eager=True))
    assert len(blocks) > 5 and all(
        len(each.text) <= 400_000 and each.text.endswith(". ") for each in blocks
    )
