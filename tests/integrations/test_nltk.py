import pytest
from nltk.tag.api import TaggerI
from nltk.tag.mapping import _UNIVERSAL_TAGS

from postagger.integrations.nltk import _UNIVERSAL, NltkTagger, pos_tag, pos_tag_sents


def test_nltk_stand_ins():
    expected = [("Anna", "NNP"), ("is", "VBZ"), ("here", "RB"), (".", ".")]
    words = [word for word, _ in expected]
    assert pos_tag(words) == expected and pos_tag_sents([words, []]) == [expected, []]
    assert [tag for _, tag in pos_tag(words, "universal")] == ["NOUN", "VERB", "ADV", "."]
    assert isinstance(tagger := NltkTagger(), TaggerI) and tagger.accuracy([expected]) == 1


@pytest.mark.parametrize(
    "expected",
    [
        "She/PRON did/VERB not/ADV give/VERB up/PRT ./.",
        "We/PRON want/VERB to/PRT go/VERB to/PRT Anna/NOUN 's/PRT house/NOUN in/ADP May/NOUN",
        "Oh/X ,/. there/DET is/VERB a/DET well/ADV -/. known/VERB dog/NOUN (/. Rex/NOUN )/. :)/.",
        "Pay/VERB $/. 5/NUM at/ADP http://example.com/X and/CONJ leave/VERB",
    ],
)
def test_universal_tags_are_those_that_nltk_maps_penn_tags_to(expected):
    pairs = [tuple(item.rsplit("/", 1)) for item in expected.split()]
    assert pos_tag([word for word, _ in pairs], tagset="universal") == pairs


def test_every_penn_tag_of_the_model_has_its_universal_tag(en):
    assert set(en.tagsets["xpos"]) <= set(_UNIVERSAL)
    assert set(_UNIVERSAL.values()) == set(_UNIVERSAL_TAGS)


def test_other_tagsets_keep_the_preposition_apart():
    words = ["Go", "to", "bed", "."]
    assert (pos_tag(words)[1][1], pos_tag(words, "upos")[1][1]) == ("IN", "ADP")
