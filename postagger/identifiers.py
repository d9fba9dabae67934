"""Telling identifiers from words. A model neither stores one nor lemmatises it."""

import re

_IDENTIFIER = re.compile(
    r"""(?xi)
    \d(?:\D{0,3}\d){4}                      # account, telephone and identity numbers
    | @\w\w                                 # e-mail addresses and user names
    | :// | \bwww\.
    | \w\w\.(?:com|org|net|edu|gov|io)\b
    | \w\w\.[a-z]{2,4}/\w                   # other hosts, when a path follows
    | ^(?=.{12})(?:\w*?[a-z]\d){3}          # keys that mix letters and digits
    """
)
_LONGEST_SEARCHED = 200


def looks_like_identifier(word: str) -> bool:
    """True of long numbers, e-mail addresses, user names, URLs and keys."""
    return not word.isalpha() and _IDENTIFIER.search(word[:_LONGEST_SEARCHED]) is not None
