"""The spelling of a word that lemmas start from, and how a change and a casing are applied."""

import hashlib
import re
from collections.abc import Sequence
from enum import IntEnum

from postagger.forms import LONGEST_FORM, fold_case, plain_form
from postagger.identifiers import looks_like_identifier
from postagger.model.lemmas import Change

_BETWEEN_JOINERS = re.compile("[^\u200c\u200d]+")


class Casing(IntEnum):
    """They are stored in models, so they keep their values. Zero stands for none."""

    LOWER = 1
    CAPITALISED = 2
    UPPER = 3
    AS_WRITTEN = 4


def spelling(form: str) -> str:
    """The form that a lemma is made from. It is empty for one that is always its own lemma.

    A word is spelled plainly, but keeps its joiners, which are part of Persian and Indic spelling.
    Punctuation and emoji stay as they were typed.
    """
    if len(form) > LONGEST_FORM:
        return ""
    if form.isalpha():
        return plain_form(form)
    if not any(map(str.isalpha, form)):
        return "" if "\n" in form or any(map(str.isdigit, form)) else form
    if looks_like_identifier(form):
        return ""
    if form.isascii():
        return plain_form(form)
    return _BETWEEN_JOINERS.sub(lambda part: plain_form(part[0]), form)


def spellings(forms: Sequence[str]) -> list[str]:
    """`spelling` of each, without the call for a short ASCII word."""
    return [
        form if form.isalpha() and form.isascii() and len(form) <= LONGEST_FORM else spelling(form)
        for form in forms
    ]


def lowered(text: str, dotless_i: bool) -> str:
    return fold_case(text.replace("I", "ı") if dotless_i else text)


def changed(word: str, cut: int, change: Change) -> str:
    """The lemma of a word in lower case, or an empty string if the change does not fit the word."""
    stem = word[: len(word) - cut]
    if change.sealed:
        return ciphered(change.sealed, word).decode(errors="replace")
    if change.old_front:
        if not stem.startswith(change.old_front) or stem == change.old_front:
            return ""
        stem = stem[len(change.old_front) :]
    if change.old_inside:
        before, found, after = stem.rpartition(change.old_inside)
        if not (found and before):
            return ""
        stem = before + change.new_inside + after
    return change.new_front + stem + change.ending


def ciphered(data: bytes, word: str) -> bytes:
    """Its own inverse. As with a hash, only someone who knows the word learns anything."""
    key = hashlib.shake_128(word.encode(errors="surrogatepass")).digest(len(data))
    return bytes(map(int.__xor__, data, key, strict=False))


def cased(lemma: str, word: str, folded: str, casing: int) -> str:
    """The lemma with the capitals that it should have. `folded` is the word in lower case."""
    if casing == Casing.LOWER:
        return lemma
    # Where they agree, the word's own letters serve: only those tell the Turkish İ from I.
    same = len(lemma)
    while not folded.startswith(lemma[:same]):
        same -= 1
    written = word[:same] + (lemma[same:].upper() if word.isupper() else lemma[same:])
    if casing == Casing.CAPITALISED:
        return written[:1].title() + lemma[1:]
    return written.upper() if casing == Casing.UPPER else written
