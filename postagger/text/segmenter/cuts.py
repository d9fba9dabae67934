"""Where to cut the strings between spaces: the rule, and the evidence for correcting it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from postagger.features.hashing import HashedText, KeySet, code_points, scramble
from postagger.features.spelling import Runs
from postagger.forms import fold_case
from postagger.text.characters import whole_spans
from postagger.text.segmenter.classifier import Questions

# Stretches of characters, and of their classes, counted from the gap.
_GRAMS = ((-1, 0), (0, 1), (-2, -1), (1, 2), (-2, 0), (0, 2), (-3, 0), (0, 3), (-4, 0), (0, 4))
_CLASS_GRAMS = ((-1, 1), (-2, 2), (-3, 0), (0, 3))
_LONGEST_LOOKED_UP = 4
ATTRIBUTES = (
    *(f"text{start}:{stop}" for start, stop in _GRAMS),
    *(f"class{start}:{stop}" for start, stop in _CLASS_GRAMS),
    *("left", "right", "left_run", "right_run", "left_runs", "right_runs"),
    *("left_shape", "right_shape"),
    *("left_length", "right_length", "known", "word_before", "word_after", "word_across", "rule"),
)


def _members(characters: str) -> np.ndarray:
    table = np.zeros(129, bool)
    table[list(characters.encode())] = True
    return table


_WORD, _CASED, _DIGIT = _members("Xxlhkdm"), _members("Xx"), _members("d")
_INSIDE_WORDS, _INSIDE_NUMBERS = _members("-'._&"), _members(",:/")
_REPEATS = _members(".-!?*=_~+#<>")


def _bounds(begins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each character, the start and stop of the stretch that holds it."""
    starts = np.flatnonzero(begins)
    owners = begins.cumsum() - 1
    return starts.take(owners), np.append(starts[1:], len(begins)).take(owners)


class Gaps:
    """Chunks laid in a row with spaces between. Place `i` is the gap before character `i`."""

    def __init__(self, views: Sequence[str], known_words: KeySet) -> None:
        self.text = " ".join(["", *views, ""])
        self.known_words = known_words
        self.hashed = HashedText(code_points(fold_case(self.text)))
        self.runs = Runs(self.text)
        self.classes = np.minimum(self.runs.classes, 128).astype(np.uint8)
        self.before = np.roll(self.classes, 1)
        self.spaces = self.classes == ord(" ")
        self.edges = self.spaces | (self.before == ord(" "))
        self.chunk_starts, self.chunk_stops = _bounds(self.edges)

    @cached_property
    def fixed(self) -> tuple[np.ndarray, np.ndarray]:
        """The gaps that are never cut, and those that always are."""
        never = (self.classes == ord("m")) & ~self.edges
        always = self.edges | (self.classes == ord("e")) | (self.before == ord("e"))
        for start, stop, alone in whole_spans(self.text):
            never[start + 1 : stop] = True
            always[start] |= alone
            always[stop] |= alone
        return never, always & ~never

    def _known(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return self.known_words.has(self.hashed.spans(starts, stops))

    def _rule(self) -> np.ndarray:
        """Punctuation is cut off words, but the vocabulary decides abbreviations and clitics."""
        classes, before, after = self.classes, self.before, np.roll(self.classes, -1)
        joins = _WORD[before] & _WORD[after] & _INSIDE_WORDS[classes]
        joins |= _DIGIT[before] & _DIGIT[after] & _INSIDE_NUMBERS[classes]
        wordy = _WORD[classes] | joins
        cuts = ~(wordy & np.roll(wordy, 1)) & ~((classes == before) & _REPEATS[classes])
        starts, stops = _bounds(cuts)

        at = np.flatnonzero((classes == ord(".")) & cuts & _CASED[before] & (after != ord(".")))
        cuts[at] = ~self._known(starts[at - 1], at + 1)

        at = np.flatnonzero(joins & (classes == ord("'")))
        at = at[~self._known(starts[at], stops[at])]
        for gaps, start, stop in ((at - 1, at - 1, stops[at]), (at, at, stops[at])):
            found = self._known(start, stop) & ~cuts[at - 1] & ~cuts[at]
            cuts[gaps[found]] = True
        cuts[at[self._known(starts[at], at + 1) & ~cuts[at] & ~cuts[at - 1]] + 1] = True
        return cuts

    @property
    def questions(self) -> Questions:
        # Not cached: it refers back to these gaps, and a cycle would keep their arrays alive.
        return Questions(*self._triage, ATTRIBUTES, self._attributes)

    @cached_property
    def _triage(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Between two cased letters, only contexts that were cut in training are looked at."""
        places = np.arange(len(self.classes))
        never, always = self.fixed
        free = ~(never | always)
        keys = self.hashed.spans((places - 1).clip(0), np.minimum(places + 2, len(places))) * free
        rule = (self._rule() & ~never) | always
        asked = free & (rule | ~(_CASED[self.classes] & _CASED[self.before]))
        return rule, asked, keys

    @cached_property
    def _runs(self) -> tuple[np.ndarray, np.ndarray]:
        kinds = np.where(_CASED[self.classes], 0, self.runs.classes)
        return _bounds(self.edges | (kinds != np.roll(kinds, 1)))

    @cached_property
    def _hashed_classes(self) -> HashedText:
        return HashedText(self.runs.classes)

    def _attributes(self, at: np.ndarray, reach: int) -> np.ndarray:
        start, stop = self.chunk_starts[at], self.chunk_stops[at]
        run_start, run_stop = self._runs[0][at - 1], self._runs[1][at]
        last_start = np.maximum(self._runs[0][run_start - 1], start)
        next_stop = np.minimum(self._runs[1][run_stop], stop)

        def grams(text: HashedText, extents: Sequence[tuple[int, int]]) -> np.ndarray:
            places = at[:, None, None] + np.array(extents)
            places = places.clip(start[:, None, None] - 1, stop[:, None, None] + 1)
            return text.spans(places[..., 0], places[..., 1])

        stretches = self.hashed.spans(
            np.column_stack([start, at, run_start, at, last_start, at, run_start, run_start]),
            np.column_stack([at, stop, at, run_stop, at, next_stop, run_stop, next_stop]),
        )
        known = np.packbits(self.known_words.has(stretches), axis=1)[:, 0]
        lengths = np.minimum(at - run_start, 6), np.minimum(stop - at, 6)
        small = [*lengths, known, *self._longest_words(at), self.questions.rule[at]]
        return np.column_stack(
            [
                grams(self.hashed, _GRAMS),
                grams(self._hashed_classes, _CLASS_GRAMS),
                stretches[:, :6],
                self.runs.shapes(start, at),
                self.runs.shapes(at, stop),
                scramble(np.column_stack(small)),
            ]
        )

    def _longest_words(self, at: np.ndarray) -> np.ndarray:
        """In scripts without case: the longest known word up to, from and across each gap."""
        longest = np.zeros((3, len(at)), np.int64)
        chosen = np.flatnonzero(np.isin(self.classes[at], list(b"Hhkl")))
        if len(chosen):
            gaps, end = at[chosen], len(self.classes)
            for length in range(1, _LONGEST_LOOKED_UP + 1):
                for left in range(length + 1):
                    starts, stops = gaps - left, gaps - left + length
                    inside = (starts >= self.chunk_starts[gaps]) & (stops <= self.chunk_stops[gaps])
                    found = inside & self._known(starts.clip(0), stops.clip(0, end))
                    longest[0 if left == length else 1 if left == 0 else 2, chosen[found]] = length
        return longest
