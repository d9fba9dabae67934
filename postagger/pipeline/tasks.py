"""What `tag` reads, cut into tasks that any worker can take."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pkgutil import resolve_name
from typing import NamedTuple

from postagger.batching import batched
from postagger.corpus.formats import (
    CORPUS_FORMATS,
    FORMATS,
    SAMPLE_LINES,
    implied_input_format,
    lines_of,
)
from postagger.corpus.formats.base import Document, Origin
from postagger.corpus.tagsets import name_columns
from postagger.elements import Mark
from postagger.errors import UsageError, error_at
from postagger.io.inputs import LINE_END, LONGEST_LINE, Source, read_text
from postagger.sentence import Sentence
from postagger.text.layouts import LAYOUTS, Block, cut_blocks
from postagger.text.markup import EXTRACTORS, SUFFIXES

INPUT_FORMATS = (*LAYOUTS, *EXTRACTORS, *CORPUS_FORMATS)
_WORDS_IN_A_TASK, _CHARACTERS_IN_A_TASK = 20_000, 200_000
# The layout of raw text that is cut at the same places as a format is.
_LAYOUT_CUT_AT = {"blank line": "text", "line": "lines"}


class Unparsed(NamedTuple):
    """Whole sentences or documents of some format, for a worker to parse."""

    format: str
    text: str
    origin: Origin

    def lines(self) -> list[str]:
        lines = LINE_END.split(self.text) if "\r" in self.text else self.text.split("\n")
        return [line.lstrip("\ufeff") for line in lines] if "\ufeff" in self.text else lines


class Marked(NamedTuple):
    """Text that had markup, and the elements that begin or end in it."""

    block: Block
    marks: list[Mark]


class Documents(NamedTuple):
    documents: list[Document]


type Task = Block | Marked | Unparsed | Documents | list[Sentence]


def input_format(named: str | None, source: Source) -> str:
    """A layout of raw text, a markup language or a format."""
    if named not in (None, *INPUT_FORMATS):
        choices = ", ".join(INPUT_FORMATS)
        raise UsageError(f"Unknown input format {named!r}. Choose from: {choices}.")
    return named or SUFFIXES.get(source.suffix) or implied_input_format(source) or "text"


def read_tasks(
    source: Source, format: str, encoding: str, origin: Origin, *, with_marks: bool
) -> Iterator[Task]:
    if format in LAYOUTS:
        yield from cut_blocks(read_text(source, encoding), format, eager=True)
    elif format in EXTRACTORS:
        yield from _marked(read_text(source, encoding), format, source.name, with_marks)
    elif (cut_at := FORMATS[format].cut_at) and not origin.fields:
        yield from _unparsed(read_text(source, encoding), format, _LAYOUT_CUT_AT[cut_at], origin)
    else:
        first = list(islice(rest := lines_of(source, encoding, format), SAMPLE_LINES))
        yield from parsed(format, first, rest, origin)


def parsed(
    format: str, first: list[str], rest: Iterable[str], origin: Origin
) -> Iterator[Documents | list[Sentence]]:
    """The first lines tell whether there are texts or words."""
    row, lines = FORMATS[format], chain(first, rest)
    if row.read_documents and not origin.keeps_tags and row.holds_documents(first, origin):
        documents, size = [], 0
        for document in row.read_documents(lines, origin):
            documents.append(document)
            if (size := size + len(document.record)) > _CHARACTERS_IN_A_TASK:
                yield Documents(documents)
                documents, size = [], 0
        yield Documents(documents)
        return
    assert row.read is not None
    for sentences in batched(row.read(lines, origin), _WORDS_IN_A_TASK):
        if sentences[0].rows is None and not row.takes_fields:
            name_columns(sentences)
        yield sentences


def _marked(pieces: Iterable[str], format: str, name: str, with_marks: bool) -> Iterator[Marked]:
    marks = deque[Mark]()

    def texts() -> Iterator[str]:
        for text, more in resolve_name(EXTRACTORS[format])(pieces, name):
            marks.extend(more if with_marks else ())
            yield text

    for block in cut_blocks(texts(), "paragraphs", eager=True):
        own = []
        while marks and marks[0].offset < block.offset + len(block.text):
            own.append(marks.popleft())
        yield Marked(block, own)
    yield Marked(Block("", 0, "paragraphs"), list(marks))


def _unparsed(
    pieces: Iterable[str], format: str, layout: str, origin: Origin
) -> Iterator[Unparsed]:
    held: list[str] = []
    for block in cut_blocks(pieces, layout, eager=True):
        held.append(block.text)
        if sum(map(len, held)) > LONGEST_LINE:
            unit = "document" if FORMATS[format].read_documents else "sentence"
            problem = f"this {unit} is over {LONGEST_LINE:,} characters long."
            raise error_at(origin.name, origin.first_line, problem)
        if not block.continues:
            text, held = "".join(held), []
            yield Unparsed(format, text, origin)
            origin = origin._replace(
                first_line=origin.first_line + (text.count("\n") or text.count("\r")),
                opening=origin.opening or LINE_END.split(text[:1000].lstrip(), 1)[0],
            )
    if held:
        yield Unparsed(format, "".join(held), origin)
