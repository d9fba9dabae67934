"""Text and JSON Lines files as Ray datasets, with each row's file and line.

Ray's own readers hold a whole file in memory and number no lines. Its text reader also drops
blank lines, and cuts at form feeds and U+2028.
"""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

import pyarrow
import pyarrow.parquet
from ray.data.datasource import FileBasedDatasource, Partitioning

from postagger.errors import PostaggerError, error_at
from postagger.io.inputs import Source, read_lines

FILE_FIELD, LINE_FIELD = "source_file", "source_line"
_BLOCK_CHARACTERS = 1 << 24
_ROW_OVERHEAD = 64  # so that a block of blank lines ends too
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")

_Lines = list[tuple[int, str]]


class TextLines(FileBasedDatasource):  # type: ignore[misc]
    """A row for every line, blank or not."""

    def __init__(self, path: str, text_field: str, encoding: str | None, **options: Any) -> None:
        super().__init__(path, **options)
        self._text_field, self._encoding = text_field, encoding

    def _read_stream(self, stream: Any, path: str) -> Iterator[Any]:
        source = Source(cast(Path, _Opened(path, stream)))
        for lines in _blocks(self._lines(source)):
            table = self._table(lines, path)
            table = table.append_column(FILE_FIELD, pyarrow.repeat(path, len(lines)))
            yield table.append_column(LINE_FIELD, pyarrow.array([number for number, _ in lines]))

    def _lines(self, source: Source) -> Iterator[tuple[int, str]]:
        return enumerate(read_lines(source, self._encoding), 1)

    def _table(self, lines: _Lines, path: str) -> Any:
        return pyarrow.table({self._text_field: [line for _, line in lines]})


class JsonLines(TextLines):
    """A row for every document, with all its fields, and any that folders like `year=2020` add."""

    def __init__(self, path: str, text_field: str, encoding: str | None) -> None:
        super().__init__(path, text_field, encoding, partitioning=Partitioning("hive"))

    def _lines(self, source: Source) -> Iterator[tuple[int, str]]:
        return (each for each in super()._lines(source) if each[1].strip())

    def _table(self, lines: _Lines, path: str) -> Any:
        documents = [self._document(line, path, number) for number, line in lines]
        columns = {}
        for name in dict.fromkeys(name for document in documents for name in document):
            values = [document.get(name) for document in documents]
            kind = pyarrow.string() if name == self._text_field else None
            try:
                columns[name] = pyarrow.array(values, kind, from_pandas=True)
                # Arrow has types that Parquet lacks, such as that of an object with no fields.
                schema = pyarrow.schema({name: columns[name].type})
                pyarrow.parquet.write_table(schema.empty_table(), pyarrow.BufferOutputStream())
            except (pyarrow.ArrowException, OverflowError) as error:
                raise PostaggerError(
                    f"{path}, lines {lines[0][0]} to {lines[-1][0]}: the field {name!r} does not "
                    f"fit one column of Parquet ({error}). Remove it, or give it one type."
                ) from None
        return pyarrow.table(columns)

    def _document(self, line: str, path: str, number: int) -> dict[str, Any]:
        try:
            document = json.loads(line)
        except ValueError, RecursionError:
            document = None
        if not isinstance(document, dict):
            raise error_at(path, number, "expected a JSON object. Put one on each line.")
        field = self._text_field
        if field not in document:
            problem = f"this document has no {field!r} field. Name one with text_field."
            raise error_at(path, number, problem)
        if not is_text_or_missing(document[field]):
            problem = f"{field!r} is not text. Name a field of strings with text_field."
            raise error_at(path, number, problem)
        for name in (FILE_FIELD, LINE_FIELD):
            if name in document:
                problem = f"this document has a {name!r} field, where its place would go."
                raise error_at(path, number, f"{problem} Rename it.")
        if _ESCAPED_SURROGATE.search(line):
            # Parquet cannot hold half of a pair. One character for another keeps the offsets.
            return json.loads(_SURROGATE.sub("\ufffd", json.dumps(document, ensure_ascii=False)))
        return document


def is_text_or_missing(value: object) -> bool:
    return (
        value is None or isinstance(value, str) or (isinstance(value, float) and math.isnan(value))
    )


@dataclass(frozen=True)
class _Opened:
    """Stands for the path of a file that Ray has opened, which may be in an object store."""

    name: str
    stream: Any

    def __str__(self) -> str:
        return self.name

    def open(self, mode: str) -> BufferedReader:
        return BufferedReader(self.stream)


def _blocks(lines: Iterator[tuple[int, str]]) -> Iterator[_Lines]:
    block: _Lines = []
    size = 0
    for each in lines:
        block.append(each)
        size += len(each[1]) + _ROW_OVERHEAD
        if size >= _BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block
