import pytest

from postagger.text.punctuation import stand_ins
from support import conllu, train


def test_a_mark_that_was_seen_keeps_its_place_and_serves_its_family():
    found = stand_ins(lambda marks: [mark in ("«", "»", "-", ".") for mark in marks])
    assert [found.get(mark) for mark in ("«", "—", "…", "。", "「", "」")] == [None, *"-..«»"]


@pytest.mark.parametrize("kind", ["most-frequent", "svm", "knn"])
def test_unseen_punctuation_is_tagged_like_that_which_was_seen(write, kind):
    sentence = 'cats/NOUN "/PUNCT dogs/NOUN "/PUNCT -/PUNCT hens/NOUN owls/NOUN pigs/NOUN ./PUNCT'
    tagger = train(write("c.conllu", conllu(*[sentence] * 10)), kind=kind, holdout=0)
    (tagged,) = tagger.tag_words([["cats", "«", "dogs", "»", "—", "hens", "owls", "pigs", "！"]])
    assert [word.form for word in tagged if word.upos == "PUNCT"] == [*"«»—！"]
