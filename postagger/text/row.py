"""Many chunks laid in one row, so that numpy can look at all their characters at once.

    text      ␣ ( d o n ' t ) ␣ D r . ␣
    classes   ␣ ( x x x ' x ) ␣ X x . ␣
    place     0 1 2 3 4 5 6 7 8 9 ...

Place `i` is the gap before character `i`. Unless a comment says otherwise, an array has an item
for each place.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import HashedText, code_points, without_repeats
from postagger.features.spelling import Runs
from postagger.forms import fold_case
from postagger.text.usage import Trait, Usage


def class_set(classes: str) -> np.ndarray:
    """A table that says of each character class whether it is one of these."""
    table = np.zeros(129, bool)
    table[list(classes.encode())] = True
    return table


# The classes are those of `features.spelling.CLASSES`.
WORDY, CASED, DIGIT = class_set("Xxlhkdm"), class_set("Xx"), class_set("d")
_PLAIN_ENDINGS = class_set("x,.;:?!")
_SIGNS, _JOINERS, _ENDS_OF_WORDS = class_set("@#"), class_set(".,:"), class_set(" \"')")

_URL_BODY = r"""(?:[^\s<>"()\[\]{}—\u3000-\u303f\uff00-\uff65]|\([^\s()]{0,99}\))*+"""
_NAME = r"[a-z0-9à-öø-ž\u0400-\u04ff_%+-]"
_DOMAIN = r"(?:(?:com|org|net|edu|gov|io)(?-i:\.[a-z]{2}\b)?|(?-i:(?:co|ac)\.[a-z]{2}))"
# Slow to compile, so that is left until a chunk needs it.
_WHOLE = rf"""(?xi)(?<![a-z0-9])(?:
        (?P<link> (?:[a-z]{{2,9}}://|www\.|mailto:){_URL_BODY}
          | (?<![._%+-]){_NAME}(?:\.|{_NAME}){{0,63}}+@{_NAME}{{1,63}}+(?:\.{_NAME}{{1,63}}+)+
          | (?<![.-])(?:[a-z0-9-]{{1,63}}+\.){{1,5}}{_DOMAIN}\b(?:/{_URL_BODY})?
          | (?<![\w@\#])[@\#](?=\d{{0,9}}[^\W\d])[^\W\u3040-\u9fff]+ )
      | (?<![.,])\d{{1,20}}+(?:[.,]\d+)++
      | (?<!\.)(?:[a-z]\.){{2,}}+(?![a-z.]) )"""
_YEAR_OR_SCORE = re.compile(r"(?:\d{4}|\d[:,]\d\d?)\.(?![.\w])")


class Spans(NamedTuple):
    starts: np.ndarray
    stops: np.ndarray


class Whole(NamedTuple):
    """A stretch that is never cut."""

    start: int
    stop: int
    opens_token: bool
    closes_token: bool


def stretches(begins: np.ndarray) -> Spans:
    """For each character, the stretch that holds it, given the places where stretches begin."""
    starts = np.flatnonzero(begins)
    owners = begins.cumsum() - 1
    return Spans(starts.take(owners), np.append(starts[1:], len(begins)).take(owners))


class Row:
    def __init__(self, views: Sequence[str]) -> None:
        self.text = " ".join(["", *views, ""])
        self.folded = HashedText(code_points(fold_case(self.text)))
        self.written = HashedText(code_points(self.text))
        self.runs = Runs(self.text)
        self.classes = np.minimum(self.runs.classes, 128).astype(np.uint8)
        self.before, self.after = np.roll(self.classes, 1), np.roll(self.classes, -1)
        self.spaces = self.classes == ord(" ")
        self.edges = self.spaces | (self.before == ord(" "))
        self.between_letters = CASED.take(self.classes) & CASED.take(self.before)
        spaces = np.flatnonzero(self.spaces)
        self.chunks = Spans(spaces[:-1] + 1, spaces[1:])  # [chunks]

    def __len__(self) -> int:
        return len(self.classes)

    def owners(self, places: np.ndarray) -> np.ndarray:
        """The number of the chunk that holds each place."""
        return self.chunks.starts.searchsorted(places, "right") - 1

    def inside(self, spans: Spans) -> np.ndarray:
        """The gaps between the characters of spans that do not overlap."""
        steps = np.zeros(len(self) + 1, np.int8)
        steps[spans.starts + 1] += 1
        steps[spans.stops] -= 1
        return steps.cumsum(dtype=np.int8)[:-1] > 0

    def matches(self, pattern: re.Pattern[str], places: np.ndarray) -> list[re.Match[str]]:
        """Search only the chunks that hold these places, which is faster than all the text."""
        owners = without_repeats(np.sort(self.owners(places)))
        spans = zip(*(ends[owners].tolist() for ends in self.chunks), strict=True)
        return [found for span in spans for found in pattern.finditer(self.text, *span)]

    @property
    def between_emoji(self) -> np.ndarray:
        between: np.ndarray = (self.classes == ord("e")) & (self.before == ord("e"))
        return between

    def stops_after_years(self) -> np.ndarray:
        """The places of the stops in `1998.`, `2:1.` and `3,50.`."""
        places = np.flatnonzero((self.classes == ord(".")) & DIGIT.take(self.before))
        return np.array([each.end() - 1 for each in self.matches(_YEAR_OR_SCORE, places)], int)

    def whole_spans(self) -> list[Whole]:
        """Links, addresses, @names, #tags, numbers and initials."""
        joins = _JOINERS.take(self.classes) & ~_ENDS_OF_WORDS.take(self.after)
        places = np.flatnonzero(_SIGNS.take(self.classes) | joins)
        spans = []
        for found in self.matches(re.compile(_WHOLE), places) if len(places) else ():
            is_link = found["link"] is not None
            length = len(found[0].rstrip(".,;:!?'…*") if is_link else found[0])
            # A name may go on after a hyphen, as `@anna-b` does. The corpus decides.
            may_go_on = found[0][0] == "@" and self.text[found.end()] == "-"
            start = found.start()
            spans.append(Whole(start, start + length, is_link, is_link and not may_go_on))
        return spans

    def inner_marks(self, marks: str) -> np.ndarray:
        """The places of these ASCII marks, where they stand between two letters or digits."""
        at = np.flatnonzero(class_set(marks).take(self.classes))
        return at[WORDY.take(self.before[at]) & WORDY.take(self.after[at])]

    @cached_property
    def plain_chunks(self) -> np.ndarray:
        """[chunks]: whether each is like `fox`, `Fox` or `Fox,`, with one last mark at most."""
        starts, stops = self.chunks
        small = (self.classes == ord("x")).cumsum()
        is_small_inside = small[stops - 2] - small[starts] == stops - starts - 2
        ends_plainly = _PLAIN_ENDINGS.take(self.classes[stops - 1])
        begins_plainly = CASED.take(self.classes[starts]) & (self.after[starts] == ord("x"))
        return begins_plainly & is_small_inside & ends_plainly

    def chunk_traits(self, usage: Usage) -> np.ndarray:
        """[chunks]: the traits of each one's core."""
        traits = np.zeros(len(self.chunks.starts), np.uint16)
        traits[self.owners(self.cores.starts)] = usage.at(self.core_keys)
        return traits

    def ordinary_stops(self, usage: Usage) -> np.ndarray:
        """The plain chunks that are a known word and a stop, and no abbreviation."""
        at = np.flatnonzero(self.plain_chunks & (self.classes[self.chunks.stops - 1] == ord(".")))
        starts, stops = self.chunks.starts[at], self.chunks.stops[at]
        is_word = usage.at(self.folded.spans(starts, stops - 1)) & Trait.WORD > 0
        stopped = usage.stopped_at(self.chunk_keys[at], self.folded.spans(starts, stops))
        is_short_name = (self.classes[starts] == ord("X")) & (stops - starts <= len("Sgt."))
        return at[is_word & (stopped == 0) & ~is_short_name]

    @cached_property
    def cores(self) -> Spans:
        """Each chunk without the punctuation around it, for chunks that hold a letter or digit."""
        wordy = np.flatnonzero(WORDY.take(self.classes))
        firsts, stops = map(wordy.searchsorted, self.chunks)
        filled = stops > firsts
        return Spans(wordy[firsts[filled]], wordy[stops[filled] - 1] + 1)

    @cached_property
    def core_keys(self) -> np.ndarray:
        """The hash of each core, in lower case."""
        return self.folded.spans(*self.cores)

    @cached_property
    def chunk_keys(self) -> np.ndarray:
        """The hash of each chunk, as it is written."""
        return self.written.spans(*self.chunks)


def keys_of(views: Sequence[str]) -> list[int]:
    """The hashes under which a model lists these strings."""
    return Row(views).chunk_keys.tolist()


def hashed[Entry](entries: Mapping[str, Entry]) -> dict[int, Entry]:
    return dict(zip(keys_of(list(entries)), entries.values(), strict=True))
