"""Counting how words are written in plain text: with which capitals, and before which stops."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields

from postagger.forms import KEYBOARD
from postagger.identifiers import looks_like_identifier
from postagger.text.boundaries.edges import CLOSERS, OPENERS, STOPPED, WORD
from postagger.text.characters import UNSPACED

# What may follow a stop, other than a capitalised word.
PARAGRAPH_END, LOWER_CASE, NUMBER = "¶", "a", "1"
# Stands for every number of one or two digits before a stop.
SHORT_NUMBER = "0"

_OPEN, _CLOSE = (f"[{re.escape(marks)}]" for marks in (OPENERS, CLOSERS))
_STOPPED = re.compile(rf"(?:({STOPPED})|^\(?\d\d?)\.([,;:)]*)$")
_MAY_END = re.compile(rf"[.?!:…]{_CLOSE}*+$|^[-–—•*]+$")
_FIRST_WORD = re.compile(rf"{_OPEN}*+({WORD.pattern})")
_REPORTING = re.compile(r"""(?:,["'»«] \w{1,12}|[?!]["'»«] [a-zа-я]{1,4}) (\w{2,12})[.,]""")
# The number of a list item says nothing of how a language writes its ordinals.
_LIST_NUMBER = re.compile(r"(?m)(?:^[ \t]*|(?<=[.:;!?]) )\d\d?\.(?=\s)")
_LONGEST_WORD = 30
_MOST_ENTRIES = 1_000_000


@dataclass
class Tally:
    """Words are counted as they are written. No identifier is counted."""

    words: Counter[str] = field(default_factory=Counter)
    # Where a capital says nothing of the word: after a stop, a colon or an opening quote.
    anywhere_first: Counter[str] = field(default_factory=Counter)
    # Where it very likely opens a sentence.
    first: Counter[str] = field(default_factory=Counter)
    # A word before a stop, and what follows: one of the three kinds above, or a word.
    stops: Counter[tuple[str, str]] = field(default_factory=Counter)

    # The words that stand as `said` does in `"No," she said.`
    reporting: Counter[str] = field(default_factory=Counter)

    def _counters(self) -> list[Counter]:  # type: ignore[type-arg]
        return [getattr(self, each.name) for each in fields(self)]

    def update(self, other: Tally) -> None:
        """Add another's counts. The rarest entries give way, so that memory is bounded."""
        for own, added in zip(self._counters(), other._counters(), strict=True):
            own.update(added)
            if len(own) > _MOST_ENTRIES:
                for key, _ in own.most_common()[_MOST_ENTRIES // 2 :]:
                    del own[key]

    @contextmanager
    def without(self, part: Tally) -> Iterator[None]:
        for own, counts in zip(self._counters(), part._counters(), strict=True):
            own.subtract(counts)
        yield
        self.update(part)

    @classmethod
    def of(cls, paragraphs: Iterable[str]) -> Tally:
        """Each paragraph, or else each sentence, is one string."""
        chunks: list[str] = []
        reporting: list[str] = []
        for paragraph in paragraphs:
            plain = paragraph if paragraph.isascii() else paragraph.translate(KEYBOARD)
            reporting += _REPORTING.findall(plain)
            chunks += _LIST_NUMBER.sub(" •", plain).split()
            chunks.append("")  # marks the paragraph's end
        tally, counts = cls(reporting=Counter(reporting)), Counter(chunks)
        hidden = set(filter(looks_like_identifier, counts))
        for chunk in counts.keys() - hidden:
            for word in WORD.findall(chunk):
                if len(word) <= _LONGEST_WORD and not UNSPACED.search(word):
                    tally.words[word] += counts[chunk]

        # Few chunks say anything about their neighbours, so only those pairs are looked at.
        telling = {c for c in counts if not c[-1:].isalnum() and ("." in c or _MAY_END.search(c))}
        telling.add("")
        quoted = {chunk for chunk in counts if chunk[:1] in ('"', "'", "«", "»")}
        pairs = zip(["", *chunks], chunks, strict=False)
        for (chunk, following), count in Counter(
            pair for pair in pairs if pair[0] in telling or pair[1] in quoted
        ).items():
            if chunk not in hidden and following not in hidden:
                tally._count_pair(chunk, following, count)
        return tally

    def _count_pair(self, chunk: str, following: str, count: int) -> None:
        found = _FIRST_WORD.match(following)
        word = found[1] if found else ""
        if word and (not chunk or following[0] in OPENERS or _MAY_END.search(chunk)):
            self.anywhere_first[word] += count
            # After a short word, a stop may be an abbreviation's.
            if not chunk or chunk[-1] in "?!" or (chunk[-1] == "." and _is_long_word(chunk[:-1])):
                self.first[word] += count
        if not (stopped := _STOPPED.search(chunk[-_LONGEST_WORD:])):
            return
        if stopped[2].strip(")") or word[:1].islower():
            after = LOWER_CASE
        elif stopped[2] or not following:
            after = PARAGRAPH_END
        elif following.lstrip("(§")[:1].isdigit() or following == "§":
            after = NUMBER
        else:
            after = word
        if after:
            self.stops[stopped[1] or SHORT_NUMBER, after] += count


def _is_long_word(text: str) -> bool:
    return len(text) > 3 and text.isalpha() and (text.islower() or len(text) > 6)
