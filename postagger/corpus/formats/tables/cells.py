"""From the lines of a table to its cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from postagger.corpus.formats.base import Sample
from postagger.corpus.formats.structure import is_markup
from postagger.corpus.formats.tables.fields import find_header, heading_role
from postagger.io.inputs import LONGEST_LINE

type Numbered = tuple[int, str]

COMMENT = re.compile(r"#\s*[\w.]+( id)?\s*=\s|# (newdoc|newpar)\b|sep=.$")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")+"')
_IDLE_ROLES = ("id", "sentence", "document", "gloss")
_SPACES = re.compile(r"[ \t]+")

csv.field_size_limit(max(LONGEST_LINE, csv.field_size_limit()))


def is_aside(line: str) -> bool:
    """A line that is surely no row."""
    return bool(COMMENT.match(line)) or is_markup(line)


def find_delimiter(sample: Sequence[str], among: str = "\t,; ") -> str | None:
    """The delimiter that cuts most lines into the same number of cells, if one does."""
    lines = [line for line in sample if line.strip() and not is_aside(line)][:300]
    best, best_count = None, 0.0
    for delimiter in among:
        widths = Counter(len(splitter(delimiter)(line)) for line in lines)
        count = max((count for width, count in widths.items() if width > 1), default=0)
        # Tabs and header rows are never accidents of prose, so they need less support.
        sure = delimiter == "\t" or (
            delimiter != " " and find_header(list(map(splitter(delimiter), lines[:20]))) is not None
        )
        if sure and count >= 0.3 * len(lines) and count:
            return delimiter
        if count > max(best_count, 0.6 * len(lines)):
            best, best_count = delimiter, count
    return best


@lru_cache(1)  # each of the table formats asks about the same sample
def delimiter_of(sample: Sample) -> str | None:
    return find_delimiter(sample.lines)


def splitter(delimiter: str, *, trimmed: bool = True) -> Callable[[str], list[str]]:
    def by_spaces(line: str) -> list[str]:
        return _SPACES.split(line.strip(" \t"))

    def by_tabs(line: str) -> list[str]:
        # A lone quote is a word; only a cell that a spreadsheet could have quoted is unquoted.
        cells = line.split("\t")
        if trimmed and " " in line:
            cells = [cell.strip(" ") for cell in cells]
        if '"' not in line:
            return cells
        return [c[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(c) else c for c in cells]

    def by_csv(line: str) -> list[str]:
        try:
            reader = (
                csv.reader([line], delimiter=delimiter, skipinitialspace=True)
                if '"' in line
                else None
            )
            cells = next(reader) if reader else line.split(delimiter)
        except csv.Error:
            cells = [line]
        has_space = trimmed and (" " in line or "\t" in line)
        return [cell.strip(" \t") for cell in cells] if has_space else cells

    return {" ": by_spaces, "\t": by_tabs}.get(delimiter, by_csv)


def tsv_cell(text: str) -> str:
    """Quote only what the reader would otherwise take for a quoted cell."""
    return '"' + text.replace('"', '""') + '"' if _QUOTED_CELL.fullmatch(text) else text


def whole_rows(lines: Iterable[Numbered], delimiter: str, width: int) -> Iterator[Numbered]:
    """Join the lines of a row whose quoted cell holds line breaks. A stray quote joins none."""
    lines, returned = iter(lines), deque[Numbered]()

    def following() -> Numbered | None:
        return returned.popleft() if returned else next(lines, None)

    for number, line in iter(following, None):
        if '"' in line and line.count('"') % 2:
            taken, size = [], 0
            for later in iter(following, None):
                taken.append(later)
                if later[1].count('"') % 2 or (size := size + len(later[1]) + 1) > LONGEST_LINE:
                    break
            row = "\n".join([line, *(text for _, text in taken)])
            # Many TSV files quote nothing, and there a quote may open one text and close another.
            stand_alone = all(each.count("\t") == width - 1 for each in row.split("\n") if each)
            if len(quoted_cells(row, delimiter)) == width and not (
                delimiter == "\t" and stand_alone
            ):
                line = row
            else:
                returned.extendleft(reversed(taken))
        yield number, line


def quoted_cells(row: str, delimiter: str) -> list[str]:
    """None, unless the row is quoted by the rules of CSV."""
    try:
        return next(csv.reader([row], delimiter=delimiter, strict=True))
    except csv.Error:
        return []


def distinct_headings(header: Sequence[str]) -> list[str]:
    """A field that has no heading, or another's, goes by its number."""
    return [
        name if name and name not in header[:at] else f"{name or 'field'}_{at + 1}"
        for at, name in enumerate(header)
    ]


def headed_records(lines: Sequence[str], role: str) -> list[tuple[int, dict[str, str]]] | None:
    """If the first line heads a field of words and one in that role: each row's cells, by role."""
    for delimiter in "\t,; " if lines else "":
        split = splitter(delimiter)
        if {"form", role} <= set(roles := list(map(heading_role, split(lines[0])))):
            fields = {r: at for at, r in enumerate(roles) if r and r not in _IDLE_ROLES}
            rows = ((n, [*split(line), *[""] * len(roles)]) for n, line in enumerate(lines[1:], 2))
            return [(n, {r: row[at] for r, at in fields.items()}) for n, row in rows if any(row)]
    return None
