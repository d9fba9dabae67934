"""Vertical files, as CWB, TreeTagger and Sketch Engine have them: a table with markup lines."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from postagger.corpus.formats.base import Format, Sample, Writer, on_one_line, own_cells
from postagger.corpus.formats.sinks import Part, Sink, Target, as_text
from postagger.corpus.formats.structure import is_markup
from postagger.corpus.formats.tables.cells import delimiter_of, tsv_cell
from postagger.corpus.formats.tables.words import DECLARATION, read_table
from postagger.elements import Element, Mark
from postagger.sentence import Sentence

_OUR_ELEMENTS = ("text", "s")


def _detect(sample: Sample) -> bool:
    return any(map(is_markup, sample.lines)) and delimiter_of(sample) == "\t"


class _Written(NamedTuple):
    rows: str
    starts: Sequence[int]
    ends: Sequence[int]


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def write_vertical(sentence: Sentence, columns: Sequence[str]) -> _Written | None:
    fields = [sentence.forms, *map(sentence.tags_or_blanks, columns)]
    fields += [list(map(on_one_line, cells)) for cells in own_cells(sentence).values()]
    rows = _escaped("\n".join(map("\t".join, zip(*fields, strict=True))))
    if '"' in rows:  # in a cell that a reader would take for a quoted one
        rows = re.sub(r'(?<![^\t\n])"[^\t\n]+', lambda cell: _unquotable(cell[0]), rows)
    return _Written(rows, sentence.starts or (), sentence.ends or ()) if rows else None


def _unquotable(cell: str) -> str:
    return cell if tsv_cell(cell) == cell else cell.replace('"', "&quot;")


def _name(name: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", name)


def _start_tag(name: str, attributes: Mapping[str, Any]) -> str:
    values = (_escaped(on_one_line(as_text(each))) for each in attributes.values())
    pairs = zip(map(_name, attributes), values, strict=True)
    return f"<{name}{''.join(f' {k}="{v.replace('"', "&quot;")}"' for k, v in pairs)}>\n"


def _tag(element: Element, opens: bool) -> str:
    name = f"source_{element.name}" if element.name in _OUR_ELEMENTS else element.name
    return _start_tag(name, element.attributes) if opens else f"</{name}>\n"


class VerticalSink(Sink):
    """Elements always nest. An inline one that outlasts a sentence is begun again in the next."""

    def __init__(self, stream: BinaryIO, target: Target) -> None:
        super().__init__(stream, target)
        self._has_text = False
        self._marks = deque[Mark]()
        self._inline: list[Element] = []  # those that are open

    def placed(self, part: Part) -> Iterator[str]:
        if self.at_start:
            names = " ".join(["word", *self.target.columns, *map(_name, part.cells)])
            yield from self._end_of_text() if self._has_text else [DECLARATION.format(names), "\n"]
            others = {k: v for k, v in self.heading.fields.items() if k.lower() != "id"}
            yield _start_tag("text", {"id": self.heading.name, **others})
            self._has_text = True
        self._marks += part.marks
        for sentence in filter(None, part.written):
            if self._marks or self._inline:
                yield from self._among_marks(sentence)
            else:
                yield f"<s>\n{sentence.rows}\n</s>\n"

    def finish(self) -> None:
        self.emit(self._end_of_text() if self._has_text else [])

    def _end_of_text(self) -> Iterator[str]:
        yield from self._between_sentences(before=float("inf"))
        yield "</text>\n"

    def _between_sentences(self, before: float) -> Iterator[str]:
        """The elements that hold sentences, and the inline ones that hold no word."""
        held = {id(each) for each in self._inline}
        while self._marks and self._marks[0].offset <= before:
            mark = self._marks.popleft()
            if not mark.element.is_inline:
                yield _tag(mark.element, mark.opens)
            elif mark.opens:
                self._inline.append(mark.element)
            elif id(element := self._inline.pop()) not in held:
                yield _tag(element, True) + _tag(element, False)

    def _among_marks(self, sentence: _Written) -> Iterator[str]:
        """A word goes inside each element that holds its start or begins within it."""
        marks = self._marks
        yield from self._between_sentences(before=sentence.starts[0])
        yield "<s>\n"
        yield from (_tag(each, True) for each in self._inline)
        for row, start, end in zip(sentence.rows.split("\n"), *sentence[1:], strict=True):
            while marks and marks[0].offset <= (end - 1 if marks[0].opens else start):
                yield self._inline_tag(marks.popleft())
            yield f"{row}\n"
        yield from (_tag(each, False) for each in reversed(self._inline))
        yield "</s>\n"

    def _inline_tag(self, mark: Mark) -> str:
        if mark.opens:
            self._inline.append(mark.element)
        else:
            self._inline.pop()
        return _tag(mark.element, mark.opens)


FORMATS = (
    Format(
        name="vertical",
        suffixes=(".vrt", ".vert"),
        detect=_detect,
        read=partial(read_table, "\t"),
        takes_fields=True,
        tagged_as="vertical",
        writer=Writer(
            write=write_vertical,
            sink=VerticalSink,
            suffixes=(".vrt", ".vert", ".txt"),
            columns="usual",
            has_alternatives=False,
            has_elements=True,
        ),
    ),
)
