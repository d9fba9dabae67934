"""The plain spelling of a word, which is all that a model ever sees of it."""

import re
import unicodedata
from collections.abc import Sequence

# Characters that take no room: soft hyphen, zero-width marks, direction marks and the BOM.
INVISIBLE = (
    "\u00ad\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)
PENN_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
# Typographic characters and their keyboard twins, one for one, so that offsets carry over.
KEYBOARD = str.maketrans("‘’‚‛ʼ´“”„‟‐‑\u00a0\u202f", "''''''\"\"\"\"--  ")
LONGEST_FORM = 64

_PLAIN = {**KEYBOARD, **dict.fromkeys(map(ord, INVISIBLE)), ord("…"): "..."}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def plain_form(form: str) -> str:
    """Fold away what only typography varies, and keep both ends of an overlong word."""
    if len(form) > LONGEST_FORM:
        form = form[: LONGEST_FORM // 2] + form[-LONGEST_FORM // 2 :]
    if form.isascii() and form.isprintable():
        return PENN_BRACKETS.get(form, form) or " "
    if form.isalpha() and "ʼ" not in form:  # the one letter that has a keyboard twin
        return unicodedata.normalize("NFC", form)
    return unicodedata.normalize("NFC", _CONTROL.sub(" ", form).translate(_PLAIN)) or " "


def plain_forms(forms: Sequence[str]) -> list[str]:
    """`plain_form` of each, without the call for a short ASCII word."""
    return [
        form
        if form.isalnum() and form.isascii() and len(form) <= LONGEST_FORM
        else plain_form(form)
        for form in forms
    ]


def fold_case(text: str) -> str:
    """Lower case in which the Turkish İ keeps its length of one character."""
    return text.replace("İ", "i").lower()


def printable(text: str, keep: str = "") -> str:
    """Spell out control characters, so that a terminal shows them and does not obey them."""
    return _CONTROL.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)
