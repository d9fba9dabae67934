"""Tables with a word or a text on each row: CoNLL-2000 and 2003, TSV, CSV and workbooks."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from postagger.corpus.formats.base import Format, Sample, Writer
from postagger.corpus.formats.tables.cells import delimiter_of
from postagger.corpus.formats.tables.documents import holds_documents, read_documents
from postagger.corpus.formats.tables.fields import find_header
from postagger.corpus.formats.tables.words import read_table
from postagger.corpus.formats.tables.workbooks import SUFFIX
from postagger.corpus.formats.tables.writing import (
    CsvSink,
    TsvSink,
    XlsxSink,
    write_csv,
    write_tsv,
    write_xlsx,
)


def _detect(delimiters: str, sample: Sample) -> bool:
    delimiter = delimiter_of(sample)
    if delimiter is None or delimiter not in delimiters:
        return False
    return delimiter == "\t" or not _is_prose(sample.rows, delimiter)


def _is_prose(rows: Sequence[str], delimiter: str) -> bool:
    """Sentences of equal length look like a table, but none of their fields looks like tags."""
    if delimiter != " ":
        if find_header([row.split(delimiter) for row in rows[:1]]) is not None:
            return False
        return sum(row.count(" ") > row.count(delimiter) + 1 for row in rows) > len(rows) / 2
    table = [row.split() for row in rows]
    for position in range(1, min(map(len, table[-3:]), default=0)):
        cells = [row[position] for row in table if len(row) > position]
        in_capitals = sum(cell == cell.upper() for cell in cells) > 0.8 * len(cells)
        repeats = len(cells) > 20 and len(set(cells)) < len({row[0] for row in table}) * 0.7
        if (in_capitals and any(map(str.isupper, cells))) or repeats:
            return False
    return True


def _table(name: str, delimiters: str, **row: Any) -> Format:
    return Format(
        name=name,
        suffixes=(f".{name}",),
        read=partial(read_table, delimiters, is_workbook=f".{name}" == SUFFIX),
        holds_documents=partial(holds_documents, delimiters),
        read_documents=partial(read_documents, delimiters),
        takes_fields=True,
        tagged_as="csv",
        **row,
    )


_with_header = partial(Writer, columns="usual", has_spans_and_confidence=True)
SPACED = Format(
    name="conll2000",
    detect=partial(_detect, " "),
    read=partial(read_table, "\t "),
    takes_fields=True,
)
XLSX = _table(
    "xlsx",
    ",",
    writer=_with_header(write=write_xlsx, sink=XlsxSink, suffixes=(SUFFIX,), is_text=False),
)
FORMATS = (
    _table(
        "tsv",
        "\t",
        detect=partial(_detect, "\t"),
        writer=Writer(
            write=write_tsv, sink=TsvSink, suffixes=(".tsv", ".conll", ".txt"), columns="main"
        ),
    ),
    _table(
        "csv",
        ",;\t",
        detect=partial(_detect, ",;"),
        writer=_with_header(write=write_csv, sink=CsvSink, suffixes=(".csv", ".txt")),
    ),
    XLSX,
    SPACED,
    Format(name="conll2003", read=SPACED.read, takes_fields=True),
)
