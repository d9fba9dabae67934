"""Reading a table that has a text on each row."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from postagger.columns import COLUMNS
from postagger.corpus.formats.base import Document, Origin
from postagger.corpus.formats.tables.cells import (
    distinct_headings,
    quoted_cells,
    splitter,
    whole_rows,
)
from postagger.corpus.formats.tables.fields import Row, heading_role, is_our_header
from postagger.corpus.tagsets import PENN, UNIVERSAL
from postagger.errors import PostaggerError, error_at, quoted

_LINES_FOR_HEADER = 10


class _Header(NamedTuple):
    cells: Row
    line: int
    delimiter: str
    text_at: int


def _find_header(delimiters: str, lines: Sequence[str], field: str) -> _Header | None:
    """The first row that heads the field, cut by the delimiter that gives it the most cells."""
    for number, line in enumerate(lines[:_LINES_FOR_HEADER], 1):
        delimiter = max(delimiters, key=line.count)
        cells = splitter(delimiter)(line)
        folded = [cell.lower() for cell in cells]
        if field.lower() in folded:
            at = cells.index(field) if field in cells else folded.index(field.lower())
            return _Header(cells, number, delimiter, at)
    return None


def holds_documents(delimiters: str, lines: Sequence[str], origin: Origin) -> bool:
    """Unasked, where `text` heads a field, unless the others show that it holds single words."""
    if origin.text_field is not None:
        return True
    header = _find_header(delimiters, lines, "text")
    if header is None or origin.fields or is_our_header(header.cells):
        return False
    split, width = splitter(header.delimiter), len(list(filter(None, header.cells)))
    # `text` is a word too. Its row is no header if it has a tag, or if more than a title is above.
    above = (len(list(filter(None, split(line)))) for line in lines[: header.line - 1])
    if any(filled >= width for filled in above) or not (PENN | UNIVERSAL).isdisjoint(header.cells):
        return False
    roles, rows = Counter(map(heading_role, header.cells)), map(split, lines[header.line :])
    spaced = [" " in row[header.text_at] for row in rows if len(row) > header.text_at and any(row)]
    if roles["form"] > 1:
        return False
    if not roles.keys().isdisjoint(("pos", "gloss", *COLUMNS)):
        return 2 * sum(spaced) > len(spaced)
    return any(spaced) or "tag" not in roles


def read_documents(delimiters: str, lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    first, field = (
        list(islice(lines := iter(lines), _LINES_FOR_HEADER)),
        origin.text_field or "text",
    )
    if (header := _find_header(delimiters, first, field)) is None:
        if seen := next(filter(str.strip, first), None):
            raise PostaggerError(
                f"{origin.name} has no field headed {field!r}. Its first row is {quoted(seen)}."
            )
        return
    names, split = distinct_headings(header.cells), splitter(header.delimiter, trimmed=False)
    numbered = enumerate(chain(first[header.line :], lines), header.line + 1)
    for number, row in whole_rows(numbered, header.delimiter, len(names)):
        cells = ('"' in row and quoted_cells(row, header.delimiter)) or split(row)
        if not "".join(cells).strip() or cells == header.cells:
            continue
        if len(cells) < len(names) or "".join(cells[len(names) :]).strip():
            problem = f"{quoted(row)} has {len(cells)} fields where the header has {len(names)}."
            advice = "Quote a text that holds the separator or a line break."
            raise error_at(origin.name, number, f"{problem} {advice}")
        fields = dict(zip(names, cells, strict=False))
        record = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        yield Document.of(fields.pop(names[header.text_at]), fields, number, record)
