"""What a model may not learn or show of its corpus, so that it can be shared."""

import random
import re
import string

# A word that training saw fewer times than this is stored only as a hash.
RARE_BELOW = 5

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
# The parts that say what sort of identifier it is, and not whose.
_SCHEME_AND_ENDING = re.compile(r"(?i)^\W*(?:[a-z]{2,9}://|mailto:)?(?:www\.)?|\.[a-z]{2,4}\W*$")
_LONGEST_SEARCHED = 200


def looks_like_identifier(word: str) -> bool:
    """True of long numbers, e-mail addresses, user names, URLs and keys."""
    return not word.isalpha() and _IDENTIFIER.search(word[:_LONGEST_SEARCHED]) is not None


def disguised(word: str, rng: random.Random) -> str:
    """An identifier becomes a random one of the same length and shape. Other words stay.

    A model then learns how identifiers are tagged, and holds no part of a real one:
    `ann.lee@mail.org` may become `qfz.rwk@tbxa.org`.
    """
    if not looks_like_identifier(word):
        return word
    kept = {at for found in _SCHEME_AND_ENDING.finditer(word) for at in range(*found.span())}
    return "".join(
        character if at in kept else _random_like(character, rng)
        for at, character in enumerate(word)
    )


def _random_like(character: str, rng: random.Random) -> str:
    if character.isdigit():
        return rng.choice(string.digits)
    if character.isalpha():
        return rng.choice(string.ascii_uppercase if character.isupper() else string.ascii_lowercase)
    return character
