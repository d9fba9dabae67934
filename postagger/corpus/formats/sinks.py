"""Putting written sentences in their place in one file, with what depends on that place."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple, Self

from postagger.elements import Mark
from postagger.forms import printable
from postagger.sentence import Heading


class Part(NamedTuple):
    """Sentences of one document, each as its format wrote it."""

    written: list[Any]
    # Of the document that begins here. Without one, the last document goes on.
    heading: Heading | None = None
    # The names of the user's own fields, which its words have besides their tags.
    cells: tuple[str, ...] = ()
    marks: Sequence[Mark] = ()
    # Whether `written` is pieces of a document's own record, and not sentences.
    is_record: bool = False


class Target(NamedTuple):
    """What holds for a whole output."""

    columns: Sequence[str]
    # Begins the ids of its sentences, where those need to differ from another file's.
    id_prefix: str = ""
    has_several_files: bool = False
    has_alternatives: bool = False
    is_corpus: bool = False
    # A terminal is to show control codes, not obey them.
    is_terminal: bool = False


class Sink:
    """This one writes text as it comes. A format that numbers or names things has its own."""

    def __init__(self, stream: BinaryIO, target: Target) -> None:
        self.stream, self.target = stream, target
        self.heading, self._file = Heading("", is_file=True), ""
        # Whether nothing of the document has been written yet.
        self.at_start = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            self.finish()

    def add(self, parts: Sequence[Part]) -> None:
        self.emit(text for part in self.in_turn(parts) for text in self.placed(part))

    def in_turn(self, parts: Sequence[Part]) -> Iterator[Part]:
        """Those that hold anything, each while `heading` is its document's."""
        for part in parts:
            if (heading := part.heading) is not None:
                if heading.is_file:
                    self._file = heading.name
                elif self.target.has_several_files:
                    heading = heading._replace(name=f"{self._file}:{heading.name}")
                self.heading, self.at_start = heading, True
            if any(part.written) or part.marks:
                yield part
                self.at_start = False

    def placed(self, part: Part) -> Iterable[str]:
        return part.written

    def finish(self) -> None:
        """All parts have come."""

    @property
    def is_named(self) -> bool:
        """Whether the document needs its name, in a format where that is optional."""
        return self.target.has_several_files or not self.heading.is_file

    def emit(self, pieces: Iterable[str]) -> None:
        text = "".join(pieces)
        if self.target.is_terminal:
            text = printable(text, keep="\t\n")
        # Half an emoji, which JSON can carry and UTF-8 cannot, is spelled out.
        self.stream.write(text.encode(errors="backslashreplace"))


def as_text(value: object) -> str:
    """A field of a document, for a format that has only text."""
    if value is None or value != value:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
