"""Telling a heading or a list item from a line that was wrapped, or that is verse."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from postagger.text.boundaries.edges import CAPITALISED, UNFINISHED, Closing, Edges, Opening, among
from postagger.text.boundaries.verdicts import END, NO_END
from postagger.text.characters import Chunks

# Text is seldom wrapped narrower than this, or wider than that.
_NARROWEST, _WIDEST = 36, 80
_SHORTEST_LOWER_CASE = 18
_LONGEST_GREETING = 3
_NAMES = (Opening.NAME, Opening.OPENING_NAME)


class _Line(NamedTuple):
    first: int  # its first and last chunks
    last: int
    width: int
    has_room: bool  # the next line's first word would have fitted on it
    opening: int
    closing: int
    has_marker: bool

    @property
    def words(self) -> int:
        return self.last - self.first + 1


def judge_lines(verdicts: np.ndarray, chunks: Chunks, lengths: np.ndarray, edges: Edges) -> None:
    """Add verdicts on the line ends inside paragraphs of these lengths.

    A wrapped line ends because the next word did not fit, and says nothing. A line with room to
    spare was ended on purpose, and ends its sentence unless it runs on as verse and subtitles do.
    """
    for paragraph in _paragraphs(chunks, lengths, edges):
        running_on = _running_on(paragraph, edges)
        in_list = False
        for line, following in pairwise(paragraph):
            if line is paragraph[0] or verdicts[line.first - 1] == END:
                in_list = line.has_marker
            if following.has_marker:
                if (
                    in_list
                    or line.has_room
                    or line.closing in (Closing.COLON, Closing.STOP, Closing.MARK)
                ):
                    verdicts[line.last] = END
            elif line.last in running_on:
                verdicts[line.last] = NO_END
            elif following.opening == Opening.LOWER:
                needed = line.width + 1 + len(chunks.texts[following.first])
                if needed <= _SHORTEST_LOWER_CASE and line.closing not in (
                    Closing.PAUSE,
                    Closing.LEADING,
                ):
                    verdicts[line.last] = END
            elif line.has_room and line.closing != Closing.LEADING:
                verdicts[line.last] = END


def _paragraphs(chunks: Chunks, lengths: np.ndarray, edges: Edges) -> Iterator[list[_Line]]:
    """The lines of each paragraph in which a line may have been ended on purpose."""
    firsts = np.flatnonzero(np.diff(chunks.lines, prepend=-1))
    if len(firsts) == len(lengths):
        return
    lasts = np.append(firsts[1:], len(chunks.texts)) - 1
    widths = chunks.ends[lasts] - chunks.starts[firsts]
    bounds = firsts.searchsorted(np.append(0, lengths.cumsum()))
    above = np.roll(widths, 1)
    above[bounds[:-1]] = 0
    margins = 0.75 * np.maximum(above, np.roll(widths, -1)).clip(max=_WIDEST)
    next_words = np.roll(chunks.ends[firsts] - chunks.starts[firsts], -1)
    has_room = widths + 1 + next_words <= margins.clip(min=_NARROWEST)
    openings, closings = edges.openings[firsts], edges.closings[lasts]
    has_marker = edges.is_marker[firsts]

    # Most paragraphs are plainly wrapped, and are passed over without a look at each line.
    has_capital = among(openings, CAPITALISED)
    may_be_verse = has_capital & np.roll(has_capital, -1) & among(closings, UNFINISHED)
    telling = has_room | np.roll(has_marker, -1) | may_be_verse
    telling[bounds[1:] - 1] = False
    columns = (firsts, lasts, widths, has_room, openings, closings, has_marker)
    for number in np.flatnonzero(np.logical_or.reduceat(telling, bounds[:-1])).tolist():
        own = slice(bounds[number], bounds[number + 1])
        yield list(map(_Line, *(column[own].tolist() for column in columns), strict=True))


def _running_on(paragraph: Sequence[_Line], edges: Edges) -> set[int]:
    """The last chunks of lines that were ended on purpose, but inside a sentence.

    Such lines lead up to a line with punctuation at its end, which a heading's or a list's need
    not. Each is then plainly unfinished, or they are verse together.
    """
    found: set[int] = set()
    for run in _runs(paragraph):
        capitalised = all(line.opening in CAPITALISED for line in run)
        if not (capitalised or any(line.has_room for line in run[:-1])):
            continue
        is_verse = _is_verse(run, edges, len(paragraph) > len(run) and bool(found))
        for line, following in pairwise(run):
            greets = line.words <= _LONGEST_GREETING and line is run[0]
            if (
                is_verse
                or (line.closing == Closing.PAUSE and not greets)
                or (edges.is_linking[line.last] and line.words > 1)
                or (following.opening == Opening.LOWER and run[0].opening != Opening.LOWER)
            ):
                found.add(line.last)
    return found


def _runs(paragraph: Sequence[_Line]) -> Iterator[Sequence[_Line]]:
    """Each stretch of unfinished lines with the line that finishes it. A list item begins one."""
    start = 0
    for number, line in enumerate(paragraph):
        if line.has_marker:
            start = number
        closes_paragraph = line is paragraph[-1] and line.closing != Closing.NONE
        if line.closing not in UNFINISHED or closes_paragraph:
            if number > start:
                yield paragraph[start : number + 1]
            start = number + 1


def _is_verse(run: Sequence[_Line], edges: Edges, follows_verse: bool) -> bool:
    """Lines of verse are alike in width and are not titles. Two alone must be more alike."""
    *unfinished, last = run
    narrowest = min(line.width for line in unfinished) / max(line.width for line in run)
    if narrowest < 0.5 or run[0].has_marker:
        return False
    for line in unfinished:
        inner = slice(line.first + 1, line.last + 1)
        plain = (edges.openings[inner] == Opening.LOWER) & ~edges.is_linking[inner]
        if line.words < 3 or not (plain.any() or edges.is_linking[line.last]):
            return False
    if len(run) > 2 or follows_verse:
        return True
    return narrowest >= 0.8 and (run[0].words > 4 or last.opening in _NAMES)
