"""Telling a line that was wrapped from a heading or a list item."""

import re
from itertools import pairwise

import numpy as np

from postagger.text.characters import Chunks

_LIST_MARK = re.compile(r"[-*+•‣◦▪–—]|#{1,6}|\(?(\d{1,2}|[a-z])[.)]")
# Text is seldom wrapped narrower than this, or wider than that.
_NARROWEST, _WIDEST = 36, 80
_SHORTEST_LOWER_CASE = 18


def line_stops(chunks: Chunks, lengths: np.ndarray) -> list[int]:
    """The chunks that end both a line and a sentence, inside paragraphs of these lengths.

    A wrapped line ends because the next word did not fit. A line with room to spare was ended
    on purpose.
    """
    firsts = np.flatnonzero(np.diff(chunks.lines, prepend=-1))
    if len(firsts) == len(lengths):
        return []
    lasts = np.append(firsts[1:], len(chunks.texts)) - 1
    widths = (chunks.ends[lasts] - chunks.starts[firsts]).tolist()
    paragraph_firsts = set((lengths.cumsum() - lengths).tolist())
    stops: list[int] = []
    in_list = False
    starts = firsts.tolist()
    for line, (first, following) in enumerate(pairwise(starts)):
        opens = first in paragraph_firsts
        if opens or (stops and stops[-1] == first - 1):
            in_list = bool(_LIST_MARK.fullmatch(chunks.texts[first]))
        if following in paragraph_firsts:
            continue
        word, ending = chunks.texts[following], chunks.texts[following - 1][-1]
        needed = widths[line] + 1 + len(word)
        room = 0.75 * min(_WIDEST, max(widths[line + 1], 0 if opens else widths[line - 1]))
        if _LIST_MARK.fullmatch(word):
            stop = in_list or ending in ":.!?" or needed <= max(room, _NARROWEST)
        elif word[0].islower():
            stop = ending != "," and needed <= _SHORTEST_LOWER_CASE
        else:
            stop = needed <= max(room, _NARROWEST)
        if stop:
            stops.append(following - 1)
    return stops
