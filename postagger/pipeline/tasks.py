"""What `tag` reads, cut into tasks that any worker can take."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from postagger.corpus.formats import (
    FORMATS,
    INPUT_FORMATS,
    ReadOptions,
    implied_input_format,
    read_file,
)
from postagger.corpus.formats.base import Origin
from postagger.errors import UsageError, error_at
from postagger.io.inputs import LINE_END, LONGEST_LINE, Source, read_text
from postagger.sentence import Sentence, batched
from postagger.text.layouts import LAYOUTS, Block, cut_blocks

_WORDS_IN_A_TASK = 20_000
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


Task = Block | Unparsed | list[Sentence]


def input_format(named: str | None, source: Source) -> str:
    """A layout of raw text, or a format."""
    if named not in (None, *LAYOUTS, *INPUT_FORMATS):
        choices = ", ".join([*LAYOUTS, *INPUT_FORMATS])
        raise UsageError(f"Unknown input format {named!r}. Choose from: {choices}.")
    return named or implied_input_format(source) or "text"


def read_tasks(source: Source, format: str, encoding: str, origin: Origin) -> Iterator[Task]:
    if format in LAYOUTS:
        yield from cut_blocks(read_text(source, encoding), format, eager=True)
    elif (cut_at := FORMATS[format].cut_at) and not origin.fields:
        yield from _unparsed(read_text(source, encoding), format, _LAYOUT_CUT_AT[cut_at], origin)
    else:
        sentences = read_file(source, ReadOptions(format, encoding, origin.fields))
        yield from batched(sentences, _WORDS_IN_A_TASK)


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
