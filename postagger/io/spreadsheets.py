"""Writing CSV files and Excel workbooks in which text stays text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, BinaryIO

from postagger.errors import PostaggerError, quoted
from postagger.io.inputs import PathLike, plain_suffix
from postagger.io.outputs import open_output

SUFFIXES = (".csv", ".xlsx")
# Without it, Excel takes a CSV file to be in the system's old code page.
BOM = "\ufeff"
MOST_ROWS, _LONGEST_CELL = 1_048_576, 32_767
# What a spreadsheet would run. A number, a run of dashes and Penn's `-LRB-` are no formulas.
_FORMULA = re.compile(r"""(?s)'*+\s*+(?:=.|[-+@](?!\d+(?:\.\d+)?\Z|[A-Z]+-\Z).*[\w"])""")

# `writerow` returns what `write` does.
csv_row: Callable[[Iterable[Any]], str] = csv.writer(
    SimpleNamespace(write=str), lineterminator=""
).writerow


def guarded(cell: str) -> str:
    """CSV has no types, so a cell that would be run as a formula gets an apostrophe in front."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@contextmanager
def open_sheet(stream: BinaryIO) -> Iterator[Callable[[Sequence[Any]], None]]:
    """Yield a function that adds a row. The first is the header. All is written at the end."""
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        workbook = Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet, numbers = workbook.add_worksheet(), iter(range(MOST_ROWS))
        sheet.freeze_panes(1, 0)
        # Typed as text, a cell also stays as it is when someone edits it.
        text = workbook.add_format({"num_format": "@"})

        def add_row(cells: Sequence[Any]) -> None:
            if (row := next(numbers, None)) is None:
                raise PostaggerError(
                    f"A sheet holds {MOST_ROWS:,} rows, and this output has more, so nothing was "
                    "written. Use a .csv file, or an output folder for a workbook per input."
                )
            for at, cell in enumerate(cells):
                if type(cell) is not str:
                    if cell is not None:
                        sheet.write_number(row, at, cell)
                elif len(cell) > _LONGEST_CELL:
                    raise PostaggerError(
                        f"{quoted(cell)} is longer than a cell may be: {_LONGEST_CELL:,} "
                        "characters. Nothing was written. Use a .csv file."
                    )
                elif cell:
                    plain = (
                        cell if cell.isascii() else cell.encode(errors="backslashreplace").decode()
                    )
                    sheet.write_string(row, at, plain, text)

        try:
            yield add_row
        except BaseException:
            sheet.row_data_fh.close()
            raise
        workbook.close()


def write_table(path: PathLike, rows: Iterable[Sequence[Any]]) -> None:
    """A workbook or else CSV, as the name says. The first row is the header."""
    with open_output(path) as stream:
        if plain_suffix(path) == ".xlsx":
            with open_sheet(stream) as add_row:
                for row in rows:
                    add_row(row)
            return
        stream.write(BOM.encode())
        for row in rows:
            line = csv_row(guarded(cell) if isinstance(cell, str) else cell for cell in row)
            stream.write(f"{line}\n".encode(errors="backslashreplace"))
