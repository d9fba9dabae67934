from nltk.tag.api import TaggerI

from postagger.integrations.nltk import NltkTagger, pos_tag, pos_tag_sents


def test_nltk_stand_ins():
    expected = [("Anna", "NNP"), ("is", "VBZ"), ("here", "RB"), (".", ".")]
    words = [word for word, _ in expected]
    assert pos_tag(words) == expected and pos_tag_sents([words, []]) == [expected, []]
    assert [tag for _, tag in pos_tag(words, "universal")] == ["NOUN", "VERB", "ADV", "."]
    assert isinstance(tagger := NltkTagger(), TaggerI) and tagger.accuracy([expected]) == 1
