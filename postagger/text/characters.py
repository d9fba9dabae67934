"""The rules that hold in every language: what is space, and what is never cut."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import code_points
from postagger.features.spelling import CLASSES
from postagger.forms import INVISIBLE, KEYBOARD
from postagger.io.inputs import LINE_END

# Chunks that are read as one, such as `informa-` and `tion`, keep the length of the text that they
# span. FILLER stands for each character that is left out, and INNER_SPACE for a space that stays.
# Both are control characters, which no chunk holds otherwise.
FILLER, INNER_SPACE = "\x80", "\x81"

# The letters of scripts that are written without spaces: Thai, Lao, Japanese and Chinese.
UNSPACED_LETTERS = "\u0e00-\u0eff\u3040-\u9fff"
UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]")

_CONTROLS = "\x00-\x08\x0e-\x1b\x7f-\x9f"
_ASCII_CONTROLS = dict.fromkeys([*range(9), *range(14, 28), 127], " ")
_UNSEEN = re.compile(f"[{_CONTROLS}{INVISIBLE}]+")
_IS_SPACE = np.strings.isspace(np.arange(0x3002, dtype=np.uint32).view("U1"))
_NOT_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE + FILLER))
_NEEDS_CLUSTERS = re.compile(f"[me{INVISIBLE}{FILLER}]")
# For each flag in a row, `\X` would count all the letters before it again.
_CLUSTER = r"\p{Regional_Indicator}{2}(?=\p{Regional_Indicator})|\X"
_SELECTORS = re.compile("[\ufe00-\ufe0f]+")


def blank_unseen(text: str) -> str:
    """The text at the same length, with LF for every line end and spaces for what cannot be seen.

    Invisible characters inside a word stay, as part of it.
    """
    if "\r" in text:
        text = LINE_END.sub(lambda end: "\n".rjust(len(end[0])), text)
    if text.isascii():
        return text.translate(_ASCII_CONTROLS)

    def blank(found: re.Match[str]) -> str:
        start, end = found.span()
        around = (text[start - 1 : start] or " ") + (text[end : end + 1] or " ")
        inside = len(around.split()) == 1 and around == around.strip()
        return found[0] if inside and not found[0].strip(INVISIBLE) else " " * len(found[0])

    def blank_stray(found: re.Match[str]) -> str:
        """A variation selector means something only on a symbol, or in a keycap."""
        start, end = found.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1]
        stray = before.isspace() or (before.isascii() and not after.strip())
        return " " * len(found[0]) if stray else found[0]

    text = _UNSEEN.sub(blank, text)
    return _SELECTORS.sub(blank_stray, text)


class Chunks(NamedTuple):
    """The strings between spaces, where each lies, and the number of its line."""

    texts: list[str]
    starts: np.ndarray
    ends: np.ndarray
    lines: np.ndarray


def find_chunks(blanked: str) -> Chunks:
    codes = code_points(f" {blanked} ")
    spaces = _IS_SPACE.take(codes, mode="clip")
    edges = np.flatnonzero(spaces[1:] != spaces[:-1])
    starts = edges[::2]
    line_ends = np.flatnonzero(codes == 10)
    lines = np.bincount(starts.searchsorted(line_ends), minlength=len(starts) + 1)[:-1].cumsum()
    return Chunks(blanked.split(), starts, edges[1::2], lines)


class Seam(NamedTuple):
    """How a chunk is joined to the next."""

    dropped: int = 0  # characters left out at its end
    between: str = ""


def merge_chunks(chunks: Chunks, seams: Mapping[int, Seam]) -> Chunks:
    """Join each of the chunks with these numbers, in rising order, to the one that follows it."""
    if not seams:
        return chunks
    texts, ends, kept = chunks.texts.copy(), chunks.ends.copy(), np.ones(len(chunks.texts), bool)
    runs: dict[int, list[str]] = {}
    first = -1
    for number, (dropped, between) in seams.items():
        if kept[number]:
            first = number
            runs[first] = [texts[first]]
        parts = runs[first]
        parts[-1] = parts[-1][: len(parts[-1]) - dropped]
        width = int(chunks.starts[number + 1] - chunks.ends[number]) + dropped
        parts += [between.ljust(width, FILLER), texts[number + 1]]
        kept[number + 1], ends[first] = False, chunks.ends[number + 1]
    for first, parts in runs.items():
        texts[first] = "".join(parts)
    # A line break inside a merged chunk is none, so what follows it counts as the same line.
    lines = (np.diff(chunks.lines, prepend=0) * kept).cumsum()
    return Chunks(
        list(compress(texts, kept.tolist())), chunks.starts[kept], ends[kept], lines[kept]
    )


class View(NamedTuple):
    """A chunk as the segmenter reads it: plainly spelled, and with one character for an emoji."""

    text: str
    # Where each character's cluster starts and ends in the chunk. None if they are the same.
    starts: list[int] | None = None
    ends: list[int] | None = None


def view_text(chunk: str) -> str:
    return chunk if chunk.isascii() else view_of(chunk).text


def view_of(chunk: str) -> View:
    plain = chunk.translate(KEYBOARD)
    if not _NEEDS_CLUSTERS.search(plain.translate(CLASSES)) and unicodedata.is_normalized(
        "NFC", plain
    ):
        return View(plain)

    import regex

    text, starts, ends = [], [], []
    for cluster in regex.finditer(_CLUSTER, plain):
        shown = unicodedata.normalize("NFC", cluster[0].translate(_NOT_INVISIBLE))
        if "\u20e3" in shown:
            shown = "\u2611"  # a keycap is an emoji, though it begins with a digit
        elif shown and CLASSES[ord(shown[0])] == "e":
            shown = shown[0]
        text.append(shown)
        starts += [cluster.start()] * len(shown)
        ends += [cluster.end()] * len(shown)
    return View("".join(text), starts, ends)
