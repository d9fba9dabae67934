"""An Excel workbook as lines of CSV, one for each row, so that it is read as any table is."""

import datetime
import io
import zipfile
from collections.abc import Generator, Iterable
from typing import Any

from postagger.errors import PostaggerError
from postagger.io.inputs import Source
from postagger.io.notices import log
from postagger.io.spreadsheets import csv_row

SUFFIX = ".xlsx"
LARGEST_WORKBOOK = 2 << 30  # unpacked


def workbook_lines(source: Source) -> Generator[str]:
    """The first sheet that holds anything, and the later ones that begin as it does."""
    from python_calamine import CalamineError, CalamineWorkbook

    with source.open() as stream:
        data = io.BytesIO(stream.read())
    try:
        with zipfile.ZipFile(data) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_WORKBOOK:
                raise PostaggerError(f"{source.name} unpacks to over 2 GB. Save it as CSV.")
        data.seek(0)
        workbook, opening = CalamineWorkbook.from_filelike(data), None
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            first = next((row for row in rows if any(row)), None)
            opening = opening or first
            if first == opening:
                yield from _as_lines(rows)
            elif first:
                log.info("%s: passed over the sheet %s, which begins otherwise.", source.name, name)
    except zipfile.BadZipFile:
        problem = "is not an Excel workbook, or is cut short or locked by a password."
        raise PostaggerError(f"{source.name} {problem}") from None
    except CalamineError as error:
        raise PostaggerError(f"Cannot read {source.name} ({error}). Save it as CSV.") from None


def _as_lines(rows: Iterable[list[Any]]) -> Iterable[str]:
    return (csv_row([c if type(c) is str else _as_shown(c) for c in row]) for row in rows)


def _as_shown(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value)
