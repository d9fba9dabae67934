import random

import pytest

import postagger
from postagger import Sentence
from support import train


@pytest.fixture(scope="module")
def tagger():
    """`the` has one tag, `can` has two, and `dog` has one but is seen too seldom to be sure."""
    rng, corpus = random.Random(1), []
    for _ in range(1200):
        corpus.append(Sentence(["we", "can", "go"], {"upos": ["PRON", "AUX", "VERB"]}))
        noun = rng.choice(["can", "dog"])
        corpus.append(Sentence(["the", noun, "fell"], {"upos": ["DET", "NOUN", "VERB"]}))
    return train(corpus, kind="biscan", epochs=3, augment=0, holdout=0)


def scores_of(tagger, word):
    """Its scores in two contexts."""
    sentences = [Sentence(["we", word, "go"]), Sentence(["the", word, "fell"])]
    return tagger.scores(sentences)["upos"][1::3].tolist()


def test_a_common_form_with_one_tag_scores_the_same_anywhere(tagger):
    first, second = scores_of(tagger, "the")
    assert first == second
    assert next(tagger.tag_words([["the"]])).tags() == ["DET"]


@pytest.mark.parametrize("word", ["can", "dog", "The"])
def test_other_forms_still_go_by_their_context(tagger, word):
    first, second = scores_of(tagger, word)
    assert first != second


def test_a_lexicon_overrules_a_settled_form(tagger, tmp_path):
    tagger.model.save(path := tmp_path / "m.tagger")
    listed = postagger.load(path, lexicon={"the": ["PRON"]})
    tagged = listed.tag_words([["the", "can", "fell"], ["we", "can", "go"]])
    assert [each.tags() for each in tagged] == [["PRON", "NOUN", "VERB"], ["PRON", "AUX", "VERB"]]
