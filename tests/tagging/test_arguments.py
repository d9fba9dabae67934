import io

import pytest

import postagger
from postagger import Sentence, UsageError


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("tag", ["One text.", "Another."], "tag_documents"),
        ("tag", io.BytesIO(b"Hi"), "open as text"),
        ("tag_documents", "Dogs bark", "a list of texts"),
        ("tag_documents", ["Hi", 7], "a string or None, but got int: 7"),
        ("tag_words", "Dogs bark", "lists of words"),
        ("tag_words", ["a", "cat"], "lists of words"),
        ("tag_words", [["a", None]], "each word to be a string"),
    ],
)
def test_the_wrong_sort_of_argument_is_explained(method, given, message, en):
    with pytest.raises(TypeError, match=message) as raised:
        list(getattr(en, method)(given))
    assert isinstance(raised.value, UsageError)


def test_a_missing_text_gives_no_sentences(en):
    documents = en.tag_documents([None, "Hi.", float("nan"), ""])
    assert list(map(len, documents)) == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        (Sentence(["a", "cat"], {"upos": ["DET"]}), "2 words and 1 upos tags"),
        (Sentence("a cat", {"upos": ["DET", "NOUN"]}), "a list of strings"),
        ("a/DET", None),
    ],
)
def test_a_faulty_sentence_in_a_corpus_is_explained(sentence, message, sample):
    with pytest.raises(UsageError, match=message):
        postagger.evaluate([sample[0], sentence])
