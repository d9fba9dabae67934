"""List markers, such as `1.)`, `a.` and `•`, which belong to the sentence that follows them."""

from typing import NamedTuple

import numpy as np

from postagger.text.boundaries.edges import BULLETS, CAPITALISED, MARKER, Closing, Edges
from postagger.text.boundaries.verdicts import END, NO_END
from postagger.text.characters import Chunks

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_FIRST_LABELS = ("1", "a", "i")
_BEFORE_LISTS = (Closing.STOP, Closing.MARK, Closing.COLON, Closing.QUOTED_STOP)


class _Marker(NamedTuple):
    """`(a)` is `(`, `a` and `)`. A bullet has no label."""

    before: str
    label: str
    after: str

    @classmethod
    def of(cls, text: str) -> _Marker:
        found = MARKER.fullmatch(text)
        if not found or not found["label"]:
            return cls(text, "", "")
        return cls(text[: found.start("label")], found["label"], text[found.end("label") :])

    def successors(self) -> list[_Marker]:
        """What the next item's marker may be. A dash or a capital says too little for that."""
        label, labels = self.label, []
        if label.isdecimal():
            labels.append(str(int(label) + 1))
        elif len(label) == 1 and label.islower():
            labels.append(chr(ord(label) + 1))
        elif not label and self.before in BULLETS:
            labels.append("")
        if label in _ROMAN[:-1]:
            labels.append(_ROMAN[_ROMAN.index(label) + 1])
        return [self._replace(label=each) for each in labels]


def judge_markers(verdicts: np.ndarray, chunks: Chunks, lengths: np.ndarray, edges: Edges) -> None:
    """Add verdicts around the chunks that look like markers, and are.

    One is a marker if it opens a sentence. Within a line it is one if it follows a stop or a colon
    and is a first number, a bracketed label or a dash, or if it goes on with a list, as `2.` does
    in `1. Boil water 2. Add rice`.
    """
    candidates = np.flatnonzero(edges.is_marker[:-1])
    candidates = candidates[chunks.lines[candidates] == chunks.lines[candidates + 1]]
    paragraphs = lengths.cumsum().searchsorted(candidates, "right").tolist()
    expected: set[_Marker] = set()
    current, last_marker = -1, -2
    for at, paragraph in zip(candidates.tolist(), paragraphs, strict=True):
        if paragraph != current:
            expected, current = set(), paragraph
        marker = _Marker.of(chunks.texts[at])
        follows_bullet = last_marker == at - 1
        if not (at == 0 or verdicts[at - 1] == END or follows_bullet):
            before = int(edges.closings[at - 1])
            if marker.label and int(edges.openings[at + 1]) not in CAPITALISED:
                continue
            if marker in expected:
                unfinished = before in (Closing.PAUSE, Closing.LEADING, Closing.NUMBERING)
                if marker.label and (unfinished or edges.is_linking[at - 1]):
                    continue
                verdicts[at - 1] = END
            elif before not in _BEFORE_LISTS or not (
                marker.label in _FIRST_LABELS
                or chunks.texts[at][-1] == ")"
                or edges.is_lone_mark[at]
            ):
                continue
        verdicts[at] = NO_END
        expected.discard(marker)
        expected.update(marker.successors())
        if not marker.label:
            last_marker = at
