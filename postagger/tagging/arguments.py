"""What callers pass to a Tagger, checked: a string is no list, and a missing text is empty."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from numbers import Real
from typing import Any

from postagger.errors import expected
from postagger.io.inputs import READ_SIZE
from postagger.sentence import Sentence

_WORD_LISTS = "lists of words, as in [['A', 'cat']] (for raw text, use tag)"


def _is_missing(value: object) -> bool:
    """None, NaN, or pandas' NA: what a table holds where it has no value."""
    is_nan = isinstance(value, Real) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"


def _items(given: Any, what: str) -> Iterable[Any]:
    """A string, a mapping and a data frame can all be walked, and none gives what was meant."""
    walkable = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    if not walkable or (hasattr(given, "columns") and not isinstance(given, Sentence)):
        raise expected(what, given)
    return given


def as_pieces(text: Any) -> Iterable[str]:
    """One text, as a string or an open file, in pieces."""
    if isinstance(text, str):
        return [text]
    if _is_missing(text):
        return []
    if not hasattr(text, "read"):
        raise expected("a string or an open file (for a list of texts, use tag_documents)", text)
    if not isinstance(text.read(0), str):
        raise expected("a file that is open as text, not as bytes", text)
    return iter(partial(text.read, READ_SIZE), "")


def as_texts(texts: Any) -> Iterator[str]:
    return map(_as_text, _items(texts, "a list of texts (for one text, use tag)"))


def _as_text(text: object) -> str:
    if isinstance(text, str):
        return text
    if not _is_missing(text):
        raise expected("each text to be a string or None", text)
    return ""


def as_sentences(sentences: Any) -> Iterator[Sentence]:
    return map(_as_sentence, _items(sentences, _WORD_LISTS))


def _as_sentence(words: Any) -> Sentence:
    if type(words) is list:
        return Sentence(words.copy())
    if isinstance(words, Sentence):
        return Sentence(words.forms)
    return Sentence([] if _is_missing(words) else list(_items(words, _WORD_LISTS)))


def refuse_other_than_strings(sentences: Iterable[Sentence]) -> None:
    for sentence in sentences:
        for word in sentence.forms:
            if not isinstance(word, str):
                raise expected("each word to be a string", word) from None
