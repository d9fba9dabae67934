"""Gathering the text between markup."""

import re
from typing import NamedTuple

from postagger.elements import Mark

_SPACES = re.compile(r"[ \t\n\r\f]{2,}|[\t\n\r\f]")


class Extracted(NamedTuple):
    text: str
    # The elements that begin or end in it, where those are kept.
    marks: list[Mark]


class Prose:
    """Runs of spaces become one space, none opens or ends a line, and no line is empty."""

    def __init__(self) -> None:
        self.length = 0
        self.marks: list[Mark] = []
        self._parts: list[str] = []
        self._gap = ""  # what goes before the next text

    def add(self, text: str) -> None:
        spaced = _SPACES.sub(" ", text)
        if spaced.startswith(" "):
            self.part_words()
        if words := spaced.strip(" "):
            self._parts.append(words := self._gap + words if self.length else words)
            self.length += len(words)
            self._gap = " " if spaced.endswith(" ") else ""

    @property
    def next_offset(self) -> int:
        """Of the next text."""
        return self.length and self.length + len(self._gap)

    def part_words(self) -> None:
        self._gap = self._gap or " "

    def join_words(self) -> None:
        self._gap = self._gap.strip(" ")

    def end_paragraph(self) -> None:
        self._gap = "\n"

    def take(self) -> Extracted:
        taken = Extracted("".join(self._parts), self.marks)
        self._parts, self.marks = [], []
        return taken
