"""What a model may not learn or show of its corpus, so that it can be shared."""

import random
import re
import string

from postagger.identifiers import looks_like_identifier

# A word that training saw fewer times than this is stored only as a hash.
RARE_BELOW = 5

# The parts that say what sort of identifier it is, and not whose.
_SCHEME_AND_ENDING = re.compile(r"(?i)^\W*(?:[a-z]{2,9}://|mailto:)?(?:www\.)?|\.[a-z]{2,4}\W*$")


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
