"""Writing tables: `tsv` for CoNLL tools, and `csv` and `xlsx` with a header for everything else."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, BinaryIO, NamedTuple

import msgspec

from postagger.columns import COLUMNS
from postagger.corpus.formats.base import BOOKKEEPING, listed_alternatives, on_one_line, own_cells
from postagger.corpus.formats.sinks import Part, Sink, Target, as_text
from postagger.corpus.formats.tables.cells import tsv_cell
from postagger.errors import PostaggerError
from postagger.io.spreadsheets import BOM, csv_row, guarded, open_sheet
from postagger.sentence import Sentence


def _says_more_than_tags(cells: Iterable[str]) -> bool:
    """Only then does `tsv` take on the other fields of a table."""
    return any(name not in COLUMNS for name in cells)


def write_tsv(sentence: Sentence, columns: Sequence[str]) -> str:
    fields = [sentence.forms, *map(sentence.tags_or_blanks, columns)]
    if sentence.alternatives is not None:
        fields.append(listed_alternatives(sentence))
    if sentence.cells and _says_more_than_tags(own := own_cells(sentence)):
        fields += [list(map(on_one_line, cells)) for cells in own.values()]
    if any('"' in "".join(cells) for cells in fields):
        fields = [list(map(tsv_cell, cells)) for cells in fields]
    return "\n".join(map("\t".join, zip(*fields, strict=True))) + "\n\n" if sentence.forms else ""


class TsvSink(Sink):
    """It has a header only where its fields could not be told apart without one."""

    _header: list[str] | None = None

    def placed(self, part: Part) -> Iterable[str]:
        target, own = self.target, part.cells * _says_more_than_tags(part.cells)
        header = ["form", *target.columns, *["alternatives"] * target.has_alternatives, *own]
        is_plain = not target.is_corpus or list(target.columns) in (["upos"], ["xpos"])
        is_due = header != self._header and (own or not is_plain)
        self._header = header
        return (
            ["\t".join(map(on_one_line, header)) + "\n", *part.written] if is_due else part.written
        )


class _Rows(NamedTuple):
    """A sentence's rows, from the field `word` on. `label` is its own name in the input's table."""

    rows: list[Any]
    label: str


def _word_cells(sentence: Sentence, columns: Sequence[str]) -> list[Sequence[Any]]:
    """A table that we wrote keeps its offsets when it is tagged again."""
    given, absent = sentence.cells or {}, [None] * len(sentence)
    fields: list[Sequence[Any]] = [range(1, len(sentence) + 1), sentence.forms]
    fields += map(sentence.tags_or_blanks, columns)
    for name, offsets in (("start", sentence.starts), ("end", sentence.ends)):
        fields.append(offsets or list(map(_as_number, given.get(name, ()))) or absent)
    confidence: Sequence[Any] = sentence.confidence or absent
    if earlier := given.get("confidence"):  # a tag that was kept is as sure as it was
        pairs = zip(confidence, map(_as_number, earlier), strict=True)
        confidence = [old if new in (1, None) and old != "" else new for new, old in pairs]
    fields.append(confidence)
    if sentence.alternatives is not None:
        fields.append(listed_alternatives(sentence))
    return [*fields, *own_cells(sentence).values()]


def _as_number(cell: str) -> str | int | float:
    """Only where it would be written in the same way again."""
    if re.fullmatch(r"0|[1-9][0-9]{0,14}", cell):
        return int(cell)
    return float(cell) if re.fullmatch(r"0\.[0-9]{0,14}[1-9]|1\.0", cell) else cell


def _label(sentence: Sentence) -> str:
    return sentence.cells["sentence"][0] if sentence.cells and "sentence" in sentence.cells else ""


def write_xlsx(sentence: Sentence, columns: Sequence[str]) -> _Rows | None:
    rows = list(zip(*_word_cells(sentence, columns), strict=True))
    return _Rows(rows, _label(sentence)) if rows else None


def write_csv(sentence: Sentence, columns: Sequence[str]) -> _Rows | None:
    if not sentence.forms:
        return None
    numbers, *fields = _word_cells(sentence, columns)
    texts, rest = fields[: 1 + len(columns)], fields[1 + len(columns) :]
    spelled = map(str, numbers), *(map(_csv_text, each) for each in texts), *map(_csv_cells, rest)
    return _Rows(list(map(",".join, zip(*spelled, strict=True))), _label(sentence))


def _csv_cells(values: Sequence[Any]) -> Iterable[str]:
    if isinstance(values, array):  # msgspec spells numbers several times as fast as `repr`
        return msgspec.json.encode(values.tolist())[1:-1].decode().split(",")
    return map(_csv_cell, values)


def _csv_cell(value: str | float | None) -> str:
    return _csv_text(value) if isinstance(value, str) else "" if value is None else str(value)


@lru_cache(1 << 16)
def _csv_text(text: str) -> str:
    return text if text.isalnum() or not text else csv_row([guarded(text)])


class _HeadedSink(Sink):
    """Numbers the sentences of each document, and gives every row its document's fields."""

    def __init__(self, stream: BinaryIO, target: Target) -> None:
        super().__init__(stream, target)
        self._cells: tuple[str, ...] = ()
        self._document_fields: dict[str, None] | None = None
        self._sentences = 0

    def add_header(self, names: list[str]) -> None:
        raise NotImplementedError

    def add_rows(self, sentences: Iterable[tuple[Any, list[Any]]], after: list[str]) -> None:
        """Each sentence comes with its number. `after` ends every row."""
        raise NotImplementedError

    def add(self, parts: Sequence[Part]) -> None:
        for part in self.in_turn(parts):
            if self._document_fields is None:
                self._begin(parts)
            assert self._document_fields is not None
            fields = self.heading.fields
            if part.cells != self._cells or not fields.keys() <= self._document_fields.keys():
                raise PostaggerError(
                    f"{self.heading.name} has other fields than the documents before it, and a "
                    "table has one header. Use -f jsonl, or a folder for an output per input."
                )
            if self.at_start:
                self._sentences = 0
            after = [as_text(fields.get(name)) for name in self._document_fields]
            self.add_rows(self._numbered(part), after)

    def _numbered(self, part: Part) -> Iterator[tuple[Any, list[Any]]]:
        for rows, label in filter(None, part.written):
            self._sentences += 1
            yield _as_number(label) if label else self._sentences, rows

    def _begin(self, parts: Sequence[Part]) -> None:
        headings = [self.heading, *(part.heading for part in parts if part.heading)]
        self._document_fields = {name: None for each in headings for name in each.fields}
        self._cells = next((part.cells for part in parts if any(part.written)), ())
        names = ["document", "sentence", "word", "form", *self.target.columns]
        names += ["start", "end", "confidence", *["alternatives"] * self.target.has_alternatives]
        names += self._cells
        taken = {*names, *COLUMNS, *BOOKKEEPING}
        self.add_header(names + [f"source_{n}" if n in taken else n for n in self._document_fields])

    def finish(self) -> None:
        if self._document_fields is None:
            self._begin([])


class CsvSink(_HeadedSink):
    def add_header(self, names: list[str]) -> None:
        self.emit([BOM * (not self.target.is_terminal), csv_row(map(guarded, names)), "\n"])

    def add_rows(self, sentences: Iterable[tuple[Any, list[Any]]], after: list[str]) -> None:
        document = _csv_cell(self.heading.name)
        end = f",{csv_row([*map(guarded, after), ''])[:-1]}\n" if after else "\n"
        pieces = []
        for number, rows in sentences:
            start = f"{document},{_csv_cell(number)},"
            pieces += [start, (end + start).join(rows), end]
        self.emit(pieces)


class XlsxSink(_HeadedSink):
    def __init__(self, stream: BinaryIO, target: Target) -> None:
        super().__init__(stream, target)
        self._stack = ExitStack()
        self._add_row = self._stack.enter_context(open_sheet(stream))

    def __exit__(self, *error: Any) -> None:
        super().__exit__(*error)
        self._stack.__exit__(*error)

    def add_header(self, names: list[str]) -> None:
        self._add_row(names)

    def add_rows(self, sentences: Iterable[tuple[Any, list[Any]]], after: list[str]) -> None:
        for number, rows in sentences:
            for row in rows:
                self._add_row((self.heading.name, number, *row, *after))
