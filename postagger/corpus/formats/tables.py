"""Tables with a word on each row: CoNLL-2000 and 2003, TSV and CSV."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice

from postagger.columns import BLANK, COLUMNS
from postagger.corpus.formats.base import Format, Origin, Sample, Writer, listed_alternatives
from postagger.corpus.formats.fields import (
    Fields,
    find_header,
    heading_role,
    infer_fields,
    named_fields,
)
from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.errors import error_at, quoted
from postagger.io.notices import log
from postagger.sentence import Sentence

_SAMPLE_LINES = 2000
_COMMENT = re.compile(r"#\s*[\w.]+( id)?\s*=\s|# (newdoc|newpar)\b|sep=.$")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")+"')
_SPACES = re.compile(r"[ \t]+")


def find_delimiter(sample: Sequence[str], among: str = "\t,; ") -> str | None:
    """The delimiter that cuts most lines into the same number of cells, if one does."""
    lines = [line for line in sample if line.strip() and not _COMMENT.match(line)][:300]
    best, best_count = None, 0.0
    for delimiter in among:
        widths = Counter(len(_splitter(delimiter)(line)) for line in lines)
        count = max((count for width, count in widths.items() if width > 1), default=0)
        # Tabs and header rows are never accidents of prose, so they need less support.
        sure = delimiter == "\t" or (
            delimiter != " "
            and find_header(list(map(_splitter(delimiter), lines[:20]))) is not None
        )
        if sure and count >= 0.3 * len(lines) and count:
            return delimiter
        if count > max(best_count, 0.6 * len(lines)):
            best, best_count = delimiter, count
    return best


@lru_cache(1)  # each of the table formats asks about the same sample
def delimiter_of(sample: Sample) -> str | None:
    return find_delimiter(sample.lines)


def _detect(delimiters: str, sample: Sample) -> bool:
    delimiter = delimiter_of(sample)
    if delimiter is None or delimiter not in delimiters:
        return False
    return delimiter == "\t" or not _is_prose(sample.rows, delimiter)


def _is_prose(rows: Sequence[str], delimiter: str) -> bool:
    """Sentences of equal length look like a table, but none of their fields looks like tags."""
    if delimiter != " ":
        return sum(row.count(" ") > row.count(delimiter) + 1 for row in rows) > len(rows) / 2
    table = [row.split() for row in rows]
    for position in range(1, min(map(len, table[-3:]), default=0)):
        cells = [row[position] for row in table if len(row) > position]
        in_capitals = sum(cell == cell.upper() for cell in cells) > 0.8 * len(cells)
        repeats = len(cells) > 20 and len(set(cells)) < len({row[0] for row in table}) * 0.7
        if (in_capitals and any(map(str.isupper, cells))) or repeats:
            return False
    return True


def _splitter(delimiter: str) -> Callable[[str], list[str]]:
    def by_spaces(line: str) -> list[str]:
        return _SPACES.split(line.strip(" \t"))

    def by_tabs(line: str) -> list[str]:
        # A lone quote is a word; only a cell that a spreadsheet could have quoted is unquoted.
        cells = line.split("\t")
        if " " in line:
            cells = [cell.strip(" ") for cell in cells]
        if '"' not in line:
            return cells
        return [c[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(c) else c for c in cells]

    def by_csv(line: str) -> list[str]:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:
            cells = [line]
        return [cell.strip(" \t") for cell in cells]

    return {" ": by_spaces, "\t": by_tabs}.get(delimiter, by_csv)


def read_table(delimiters: str, lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    lines, name, picked = iter(lines), origin.name, origin.fields
    sample = list(islice(lines, _SAMPLE_LINES))
    split = _splitter(find_delimiter(sample, delimiters) or delimiters[0])
    rows = [[] if _COMMENT.match(line) else split(line) for line in sample]
    header_at = find_header(rows)
    header = None if header_at is None else rows[header_at]
    if header is not None:
        log.info("%s: read %s as the header.", name, quoted(" ".join(header)))
    skip = 0 if header_at is None else header_at + 1
    body = [row for row in rows[skip:] if any(row) and row[0] != "-DOCSTART-"]
    if not body:
        return
    fields = named_fields(picked, header) if picked else {}
    if "form" not in fields:
        fields = infer_fields(header, body, name, fields)
    width = Counter(map(len, body)).most_common(1)[0][0]
    numbered = enumerate(chain(sample[skip:], lines), skip + 1)
    yield from _sentences(numbered, split, fields, header, width, name)


def headed_records(lines: Sequence[str], role: str) -> list[tuple[int, dict[str, str]]] | None:
    """If the first line heads a field of words and one in that role: each row's cells, by role."""
    for delimiter in "\t,; " if lines else "":
        split = _splitter(delimiter)
        if {"form", role} <= set(roles := list(map(heading_role, split(lines[0])))):
            fields = {r: at for at, r in enumerate(roles) if r and r not in ("id", "sentence")}
            rows = ((n, [*split(line), *[""] * len(roles)]) for n, line in enumerate(lines[1:], 2))
            return [(n, {r: row[at] for r, at in fields.items()}) for n, row in rows if any(row)]
    return None


def _sentences(
    lines: Iterable[tuple[int, str]],
    split: Callable[[str], list[str]],
    fields: Fields,
    header: list[str] | None,
    width: int,
    name: str,
) -> Iterator[Sentence]:
    columns = {column: fields[column] for column in COLUMNS if column in fields}
    may_be_empty = {c for c in columns if COLUMNS[c].blank_is_label or COLUMNS[c].derived}
    needed = [fields["form"], *(at for c, at in columns.items() if c not in may_be_empty)]
    least_width = max(fields.values()) + 1
    rows: list[list[str]] = []
    numbers: list[int] = []
    marks = "", ""  # the last two sentence numbers

    def finish() -> Iterator[Sentence]:
        if rows:
            tags = {c: [row[index] or BLANK for row in rows] for c, index in columns.items()}
            forms = [row[fields["form"]] for row in rows]
            yield Sentence(forms, tags, path=name, lines=numbers[:])
        rows.clear()
        numbers.clear()

    for number, line in lines:
        cells = split(line)
        if not any(cells) or cells[0] == "-DOCSTART-" or cells == header:
            # With a sentence column, an empty row is only the spreadsheet's padding.
            if "sentence" not in fields or cells == header:
                yield from finish()
                marks = "", ""
            continue
        if line[0] == "#" and (_COMMENT.match(line) or (len(cells) != width and len(line) > 1)):
            continue
        if len(cells) < least_width or not all(map(cells.__getitem__, needed)):
            raise error_at(
                name,
                number,
                f"{quoted(line)} lacks a word or a tag. Each row needs {least_width} fields; "
                "write _ for a tag that is not known.",
            )
        if any(cells[width:]):
            raise error_at(
                name,
                number,
                f"{quoted(line)} has {len(cells)} fields where other rows have {width}. "
                "Separate fields with tabs, or quote a word that holds the separator.",
            )
        if "id" in fields and "sentence" not in fields and cells[fields["id"]] == "1":
            yield from finish()
        elif "sentence" in fields and (mark := cells[fields["sentence"]]) not in ("", marks[-1]):
            if mark == marks[-2] and len(rows) == 1:
                problem = f"{quoted(marks[-1])} breaks into sentence {mark}. Correct its number."
                raise error_at(name, numbers[0], problem)
            if marks[-1]:
                yield from finish()
            marks = marks[-1], mark
        rows.append(cells)
        numbers.append(number)
        if len(rows) > LONGEST_SENTENCE:
            raise unbroken_sentence(name, numbers[0])
    yield from finish()


def write_tsv(sentence: Sentence, columns: Sequence[str]) -> str:
    fields = [sentence.forms, *map(sentence.tags_or_blanks, columns)]
    if sentence.alternatives is not None:
        fields.append(listed_alternatives(sentence))
    if any('"' in "".join(cells) for cells in fields):
        fields = [list(map(_tsv_cell, cells)) for cells in fields]
    return "\n".join(map("\t".join, zip(*fields, strict=True))) + "\n\n" if sentence.forms else ""


def _tsv_cell(text: str) -> str:
    """Quote only what the reader would otherwise take for a quoted cell."""
    return '"' + text.replace('"', '""') + '"' if _QUOTED_CELL.fullmatch(text) else text


def _tsv_header(columns: Sequence[str]) -> str:
    return "\t".join(["form", *columns]) + "\n" if len(columns) > 1 else ""


SPACED = Format(
    name="conll2000",
    detect=partial(_detect, " "),
    read=partial(read_table, "\t "),
    takes_fields=True,
)
FORMATS = (
    Format(
        name="tsv",
        detect=partial(_detect, "\t"),
        read=partial(read_table, "\t"),
        takes_fields=True,
        writer=Writer(
            write=write_tsv, suffixes=(".tsv", ".conll", ".txt"), columns="main", header=_tsv_header
        ),
    ),
    Format(
        name="csv", detect=partial(_detect, ",;"), read=partial(read_table, ",;"), takes_fields=True
    ),
    SPACED,
    Format(name="conll2003", read=SPACED.read, takes_fields=True),
)
