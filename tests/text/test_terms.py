import pytest

import postagger
from support import split

TERMS = "SARS-CoV-2 NOUN\nF# PROPN\nSan José\tPROPN\nsea-wall\nice cream\t\nAbt.\ncan AUX\ngonna\n"


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    (path := tmp_path_factory.mktemp("terms") / "terms.txt").write_text(TERMS, encoding="utf-8")
    return postagger.load(columns=["upos"], lexicon=path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(SARS-CoV-2), in F#.", ["(", "SARS-CoV-2", ")", ",", "in", "F#", "."]),
        ("San\nJosé's Ice  Cream", ["San José", "'s", "Ice Cream"]),
        ("Sea-Wall, two sea-walls", ["Sea-Wall", ",", "two", "sea", "-", "walls"]),
        ("See Abt. Keller now", ["See", "Abt.", "Keller", "now"]),
        ("I can't, but gonna", ["I", "ca", "n't", ",", "but", "gonna"]),
        ("san josé", ["san", "josé"]),
    ],
)
def test_an_entry_is_one_word(tagger, text, expected):
    assert [each.forms for each in tagger.tag(text)] == [expected]


def test_an_entry_has_its_span_and_its_tags_and_crosses_no_paragraph(tagger):
    (sentence,) = tagger.tag("in San  José")
    assert [(word.start, word.end, word.upos) for word in sentence][1] == (3, 12, "PROPN")
    assert split(tagger, "ice\n\ncream") == ["ice", "cream"]
    assert next(tagger.tag("ice cream", layout="tokens")).forms == ["ice", "cream"]
