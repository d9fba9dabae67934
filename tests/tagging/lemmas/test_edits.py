import pytest

from postagger.tagging.lemmas.edits import Casing, cased, lowered, spelling


@pytest.mark.parametrize(
    ("lemma", "word", "casing", "expected"),
    [
        ("istanbul", "İstanbul'da", Casing.CAPITALISED, "İstanbul"),
        ("fly", "FLIES", Casing.CAPITALISED, "Fly"),
        ("fly", "FLIES", Casing.AS_WRITTEN, "FLY"),
        ("iphone", "iPhones", Casing.AS_WRITTEN, "iPhone"),
        ("tv", "tvs", Casing.UPPER, "TV"),
    ],
)
def test_casings(lemma, word, casing, expected):
    assert cased(lemma, word, lowered(word, False), casing) == expected


def test_typography_is_folded_away_but_joiners_stay():
    assert list(map(spelling, ["cafe\u0301s", "n’t", "a\u200cb"])) == ["cafés", "n't", "a\u200cb"]
