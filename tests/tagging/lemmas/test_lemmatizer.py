import pytest
from hypothesis import given

import postagger
from support import texts


@pytest.fixture(scope="module")
def tagger(lemma_model):
    return postagger.load(lemma_model)


def lemmas(tagger, text):
    return " ".join(word.lemma for sentence in tagger.tag(text) for word in sentence)


def test_a_lemma_follows_from_the_word_and_its_tags(tagger):
    assert tagger.columns == ["upos", "xpos", "lemma"]
    assert lemmas(tagger, "The leaves fall. Ann leaves.") == "the leaf fall . Ann leave ."
    assert lemmas(tagger, "The mice went.") == "the mouse go ."


def test_unseen_words_are_edited(tagger):
    assert lemmas(tagger, "The snorks fall. Ann glimped.") == "the snork fall . Ann glimp ."


@pytest.mark.parametrize(
    "form",
    [
        "Москвы",
        "北京",
        "1,000",
        "3.50",
        "https://example.org/Dogs",
        "Ann@mails.org",
        "👩‍👩‍👧",
        "s" * 99,
    ],
)
def test_what_is_no_word_of_the_language_is_its_own_lemma(form, tagger):
    assert next(tagger.tag_words([["The", form, "fall"]]))[1].lemma == form


@given(texts)
def test_a_lemma_is_never_empty_and_does_not_depend_on_what_came_before(tagger, lemma_model, text):
    words = [text.split(" "), ["The", *text.split(" "), "fall"]]
    found = [each.tags("lemma") for each in tagger.tag_words(words)]
    assert all(lemma for each in found for lemma in each)
    assert next(postagger.load(lemma_model, ["lemma"]).tag_words(words[1:])).tags() == found[1]


def test_a_lemma_has_no_alternatives(lemma_model):
    with pytest.raises(postagger.UsageError, match="no alternatives"):
        postagger.load(lemma_model, ["lemma"]).tag("Ann leaves.", top_k=2)
