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
# For each prefix and suffix among them, how far it may reach from either end of its form.
_WHOLE = 1 << 20
_MOST_FROM_START = np.array([1, 2, 3, 4, *[_WHOLE] * 5])[:, None]
_MOST_FROM_END = np.array([*[_WHOLE] * 4, 1, 2, 3, 4, 5])[:, None]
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
        begins = np.empty(len(self.classes), bool)
        begins[:1], begins[1:] = True, self.classes[1:] != self.classes[:-1]
        self._runs_begun = begins.cumsum()
        self._hashed = HashedText(self.classes[begins])

    def shapes(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        begun = self._runs_begun
        return self._hashed.spans(begun.take(starts) - 1, begun.take(stops - 1))


class Spelling:
    def __init__(self, forms: Sequence[str]) -> None:
        self.forms = plain_forms(forms)
        self._text = "\n".join([*self.forms, ""])
        # The text as it is written, and then in lower case.
        self._codes = code_points(self._text + fold_case(self._text))
        self._hashed = HashedText(self._codes)
        stops = (self._codes == ord("\n")).nonzero()[0]
        starts = np.zeros(len(stops), np.intp)
        starts[1:] = stops[:-1] + 1
        self._starts, self._folded_starts = self._both_starts = starts.reshape(2, -1)
        self._stops, self._folded_stops = self._both_stops = stops.reshape(2, -1)

    def __len__(self) -> int:
        return len(self._stops)

    @cached_property
    def words(self) -> np.ndarray:
        """The hash of each form as it is written, and in lower case: [forms, 2]."""
        return self._hashed.spans(self._both_starts, self._both_stops).T

    def attributes(self) -> np.ndarray:
        """A hash for each of ATTRIBUTES, [forms, attributes]."""
        starts, stops, runs = self._starts, self._stops, Runs(self._text)
        left, right = self._folded_starts, self._folded_stops
        found = np.empty((len(ATTRIBUTES), len(self)), np.uint64)
        found[:2], found[2] = self.words.T, runs.shapes(starts, stops)
        found[3], found[4] = runs.classes.take(starts), np.minimum(stops - starts, 12)
        found[3:5] = scramble(found[3:5])
        found[5:] = self._hashed.spans(
            np.maximum(right - _MOST_FROM_END, left), np.minimum(left + _MOST_FROM_START, right)
        )
        return found.T

    def characters(self) -> np.ndarray:
        """Both ends of each form between marks (1 and 2), padded with 0: [forms, 16]."""
        lengths, half = (self._stops - self._starts)[:, None], _CHARACTERS_EACH_END
        steps, kept = np.arange(-1, 2 * half + 1), np.minimum(lengths, 2 * half)
        places = self._starts[:, None] + steps + (steps >= half) * (lengths - kept)
        ids = self._codes.take(places, mode="clip").astype(np.int64) % (CHARACTER_IDS - 3) + 3
        ids = np.where(steps < kept, ids, 2 * (steps == kept))
        ids[:, 0] = 1
        return ids
