"""The words that a user's lexicon keeps in one piece, such as `COVID-19`, `C++` and `New York`."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from postagger.forms import fold_case
from postagger.text.characters import (
    INNER_SPACE,
    UNSPACED,
    UNSPACED_LETTERS,
    Chunks,
    Seam,
    merge_chunks,
    view_text,
)

# A term begins and ends only between atoms, so `T-cell` is not found in `T-cells`. In scripts
# that are written without spaces, each character is one.
_ATOM = re.compile(rf"[^\W_{UNSPACED_LETTERS}]+|\S")


class Found(NamedTuple):
    start: int
    stop: int
    # It is cut from its neighbours. A plain word is not, so that `can` leaves `can't` alone.
    alone: bool


class Terms:
    """A term in lower case matches any case. Of two that overlap, the first and longest wins."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        spelled = [[view_text(part) for part in word.split()] for word in words]
        self._terms = {INNER_SPACE.join(parts) for parts in spelled if parts}
        # In lower case: how terms begin, atom by atom, and the atom before each one's first space.
        self._beginnings: set[str] = set()
        self._before_spaces: set[str] = set()
        self._most_parts = max(map(len, spelled), default=0)
        for term in self._terms:
            atoms = [term] if term.isascii() and term.isalnum() else _ATOM.findall(term)
            self._beginnings.update(accumulate(map(fold_case, atoms)))
            if INNER_SPACE in term:
                self._before_spaces.add(fold_case(atoms[atoms.index(INNER_SPACE) - 1]))

    def __bool__(self) -> bool:
        return bool(self._terms)

    def spans(self, text: str) -> Iterator[Found]:
        if not self._terms:
            return
        folded, done = fold_case(text), 0
        for first in _ATOM.finditer(folded):
            start, stop = first.start(), 0
            atom: re.Match[str] | None = first if start >= done else None
            while atom and (beginning := folded[start : atom.end()]) in self._beginnings:
                if beginning in self._terms or text[start : atom.end()] in self._terms:
                    stop = atom.end()
                atom = _ATOM.match(folded, atom.end())
            if stop:
                yield Found(start, stop, stop > first.end() or bool(UNSPACED.match(first[0])))
                done = stop

    def ends(self, view: str) -> bool:
        """Whether a chunk's last character, such as a stop, is part of a term."""
        return any(found.stop == len(view) and found.alone for found in self.spans(view))

    def join(self, chunks: Chunks, lengths: np.ndarray) -> Chunks:
        """Make one chunk of those that a term with spaces spans, within paragraphs."""
        if not self._before_spaces:
            return chunks
        texts, paragraph_stops = chunks.texts, lengths.cumsum()
        beginning = {text for text in set(texts) if self._last_atom(text) in self._before_spaces}
        seams: dict[int, Seam] = {}
        for number, text in enumerate(texts):
            if text not in beginning:
                continue
            limit = paragraph_stops[paragraph_stops.searchsorted(number, "right")]
            views = list(map(view_text, texts[number : min(number + self._most_parts, limit)]))
            joined = INNER_SPACE.join(views)
            for start, stop, _ in self.spans(joined):
                if start < len(views[0]) < stop and not (number - 1 in seams and start == 0):
                    spaces = joined.count(INNER_SPACE, start, stop)
                    seams |= dict.fromkeys(range(number, number + spaces), Seam(0, INNER_SPACE))
        return merge_chunks(chunks, seams)

    @staticmethod
    def _last_atom(text: str) -> str:
        found = _ATOM.match(fold_case(view_text(text))[::-1])
        return found[0][::-1] if found else ""
