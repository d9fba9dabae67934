"""What a batch of forms look like: affixes, shapes and characters, with no loop per letter."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from postagger.features.hashing import HashedText, code_points, scramble
from postagger.forms import fold_case, plain_forms

ATTRIBUTES = (
    *("form", "word", "shape", "initial", "length"),
    *("prefix1", "prefix2", "prefix3", "prefix4"),
    *("suffix1", "suffix2", "suffix3", "suffix4", "suffix5"),
)
CHARACTER_IDS = 1024
_CHARACTERS_EACH_END = 7
_SCRIPTS = {"CJK": "H", "HIRAGANA": "h", "KATAKANA": "k"}
_CATEGORIES = {"Lu": "X", "Lt": "X", "Ll": "x", "Sc": "$", "So": "e"}


class _Classes(dict[int, str]):
    """X and x for cased letters, H, h, k or l for others, d, m, $ and e; punctuation is itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category in _CATEGORIES:
            found = _CATEGORIES[category]
        elif category[0] == "L":
            found = _SCRIPTS.get(unicodedata.name(character, "").partition(" ")[0], "l")
        elif category == "Cn" and code >= 0x1F000:
            found = "e"  # an emoji newer than this Python
        else:
            found = {"N": "d", "M": "m"}.get(category[0], character)
        self[code] = found
        return found


CLASSES = _Classes()


class Runs:
    """A text's character classes, with each run of one class counted once: `Xx-d`."""

    def __init__(self, text: str) -> None:
        self.classes = code_points(text.translate(CLASSES))
        begins = np.ones(len(self.classes), bool)
        begins[1:] = self.classes[1:] != self.classes[:-1]
        self._run_at = begins.cumsum() - 1
        self._hashed = HashedText(self.classes[begins])

    def shapes(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return self._hashed.spans(self._run_at.take(starts), self._run_at.take(stops - 1) + 1)


class Spelling:
    def __init__(self, forms: Sequence[str]) -> None:
        self._text = "\n".join([*plain_forms(forms), ""])
        self._codes = code_points(self._text)
        self._stops = np.flatnonzero(self._codes == 10)
        self._starts = np.concatenate([[0], self._stops + 1])[:-1]
        self._folded = HashedText(code_points(fold_case(self._text)))

    @cached_property
    def words(self) -> np.ndarray:
        """The hash of each form as it is written, and in lower case: [forms, 2]."""
        texts = HashedText(self._codes), self._folded
        return np.array([text.spans(self._starts, self._stops) for text in texts]).T

    def attributes(self) -> np.ndarray:
        """A hash for each of ATTRIBUTES, [forms, attributes]."""
        starts, stops, runs = self._starts, self._stops, Runs(self._text)
        left, right = starts[:, None], stops[:, None]
        return np.column_stack(
            [
                self.words,
                runs.shapes(starts, stops),
                scramble(runs.classes[starts]),
                scramble(np.minimum(stops - starts, 12)),
                self._folded.spans(left, np.minimum(left + np.arange(1, 5), right)),
                self._folded.spans(np.maximum(right - np.arange(1, 6), left), right),
            ]
        )

    def characters(self) -> np.ndarray:
        """Both ends of each form between marks (1 and 2), padded with 0: [forms, 16]."""
        lengths, half = (self._stops - self._starts)[:, None], _CHARACTERS_EACH_END
        steps, kept = np.arange(-1, 2 * half + 1), np.minimum(lengths, 2 * half)
        places = self._starts[:, None] + steps + (steps >= half) * (lengths - kept)
        ids = self._codes.take(places, mode="clip").astype(np.int64) % (CHARACTER_IDS - 3) + 3
        ids = np.where(steps < kept, ids, 2 * (steps == kept))
        ids[:, 0] = 1
        return ids
