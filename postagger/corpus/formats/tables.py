"""Tables with a word on each row: CoNLL-2000 and 2003, TSV and CSV."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from postagger.corpus.formats.fields import Fields, find_header, infer_fields, named_fields
from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.errors import error_at, quoted
from postagger.io.inputs import QUOTED_CELL
from postagger.io.notices import log
from postagger.sentence import COLUMNS, Sentence

SAMPLE_LINES = 2000
_COMMENT = re.compile(r"#\s*[\w.]+( id)?\s*=\s|# (newdoc|newpar)\b|sep=.$")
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
        return [c[1:-1].replace('""', '"') if QUOTED_CELL.fullmatch(c) else c for c in cells]

    def by_csv(line: str) -> list[str]:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:
            cells = [line]
        return [cell.strip(" \t") for cell in cells]

    return {" ": by_spaces, "\t": by_tabs}.get(delimiter, by_csv)


def read_columns(
    lines: Iterable[str], name: str, delimiters: str, picked: str | None
) -> Iterator[Sentence]:
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_LINES))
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
    fields = named_fields(picked, header) if picked else infer_fields(header, body, name)
    width = Counter(map(len, body)).most_common(1)[0][0]
    numbered = enumerate(chain(sample[skip:], lines), skip + 1)
    yield from _sentences(numbered, split, fields, header, width, name)


def _sentences(
    lines: Iterable[tuple[int, str]],
    split: Callable[[str], list[str]],
    fields: Fields,
    header: list[str] | None,
    width: int,
    name: str,
) -> Iterator[Sentence]:
    columns = {column: fields[column] for column in COLUMNS if column in fields}
    needed = [fields["form"], *(index for c, index in columns.items() if c != "feats")]
    least_width = max(fields.values()) + 1
    rows: list[list[str]] = []
    numbers: list[int] = []
    marks = "", ""  # the last two sentence numbers

    def finish() -> Iterator[Sentence]:
        if rows:
            tags = {c: [row[index] or "_" for row in rows] for c, index in columns.items()}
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
