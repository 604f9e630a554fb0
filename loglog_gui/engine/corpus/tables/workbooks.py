"""Excel and OpenDocument spreadsheets, through calamine."""

import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import Unreadable
from ...base.progress import Progress
from ...runtime import memory
from .. import limits
from ..formats.package import open_package
from ..report import DAMAGED, EMPTY, PASSWORD, Remark, parsing_file
from .grid import cell_at, text_of
from .sheet_scan import Extent, Merge, column_letters, declared_xls_cells, extents, sheet_details

Sheet = list[list[str]]  # from cell A1 on

BYTES_PER_CELL = 48  # filled or not: the library's 32, and a place in two lists
TRIM_IT = "Delete any stray cells far from the table (Ctrl+End goes to the last), or save the sheet as CSV."
PAST_THE_LIMIT = f"past the limit of {limits.SHEET_CELLS:,} cells, counting the empty ones in between."


class Worksheet(NamedTuple):
    rows: Sheet
    size: int  # characters of text
    is_hidden: bool
    remarks: list[Remark]


def _check(extent: Extent) -> None:
    rows, columns = extent
    if rows * columns > limits.SHEET_CELLS:
        reach = f"A sheet reaches to row {rows:,} and column {column_letters(columns)}"
        raise Unreadable(f"{reach}, which is {PAST_THE_LIMIT}", TRIM_IT)


def _checked_size(data: bytes, progress: Progress) -> tuple[int, bool]:
    """The number of cells that the library will lay out, and whether the file is an ODS."""
    if not data.startswith(b"PK"):
        return declared_xls_cells(data), False
    with open_package(data) as package:
        limits.check_size(limits.unpacked_size(package.archive), limits.TABLE_BYTES, "a table")
        found = list(extents(package.archive, progress))
    for extent in found:
        _check(extent)
    return sum(rows * columns for rows, columns in found), "content.xml" in package.names


@contextmanager
def _in_calamine(*complaints: type[Exception]) -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    with parsing_file(*complaints, compiled="python_calamine"):
        try:
            yield
        except PasswordError:
            raise Unreadable(*PASSWORD) from None
        except CalamineError as error:
            if re.search(r"limit exceeded.*max \d+", str(error), re.IGNORECASE):  # its own, which is higher
                raise Unreadable(f"A sheet is {PAST_THE_LIMIT}", TRIM_IT) from None
            raise


def _has_password(data: bytes, suffix: str) -> bool:
    """The library says so only when a path tells it the format, by a suffix in lower case."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    try:
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, f"copy.{suffix}")
            copy.write_bytes(data)
            CalamineWorkbook.from_path(copy).close()
    except (CalamineError, OSError) as error:
        return isinstance(error, PasswordError)
    return False


def _open(data: bytes, suffix: str) -> Any:
    from python_calamine import CalamineError, CalamineWorkbook

    with _in_calamine(CalamineError):
        try:
            return CalamineWorkbook.from_filelike(io.BytesIO(data))  # whatever the file is called
        except CalamineError:
            if _has_password(data, suffix):
                raise Unreadable(*PASSWORD) from None
            raise


def _cells(book: Any, name: str, with_merges: bool) -> tuple[list[list[Any]], list[Merge]]:
    import python_calamine

    # From 0.12 on, the library must be told beforehand.
    options = {"load_merged_cells": with_merges} if hasattr(python_calamine, "MergedCellsNotLoaded") else {}
    with _in_calamine(python_calamine.XmlError, python_calamine.ZipError):  # its others include what it lacks
        sheet = book.get_sheet_by_name(name, **options)
    last_row, last_column = sheet.end or (0, 0)
    _check((last_row + 1, last_column + 1))  # for a file that could not be measured beforehand
    with _in_calamine():
        rows = sheet.to_python(skip_empty_area=False)
        ranges = sheet.merged_cell_ranges if with_merges else None
    merges = [(top, left, bottom) for (top, left), (bottom, _) in ranges or []]
    return [[] if row.count("") == len(row) else row for row in rows], merges


def _fill_merged(rows: Sheet, merges: list[Merge]) -> None:
    """A cell merged downwards holds for each row beside it that has anything else. Sideways it is a title."""
    has_cells = list(map(any, rows))
    for top, left, bottom in merges:
        value = cell_at(rows[top], left) if top < len(rows) else ""
        for row in range(top + 1, min(bottom + 1, len(rows)) if value else 0):
            if has_cells[row] and not rows[row][left]:
                rows[row][left] = value


def read_sheets(data: bytes, suffix: str, progress: Progress) -> dict[str, Worksheet]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if not data:
        raise Unreadable(*EMPTY)
    cells, is_ods = _checked_size(data, progress)
    memory.require(BYTES_PER_CELL * cells, f"A workbook of {cells:,} cells, counting the empty ones,", TRIM_IT)
    book = _open(data, suffix)
    details = sheet_details(data, progress)
    sheets = {}
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            values, merges = _cells(book, about.name, not is_ods)  # whose merges are among the details
            size = sum(len(cell) for row in values for cell in row if isinstance(cell, str))
            rows = [[text_of(cell) for cell in row] for row in progress.each(values)]
            more_merges, remarks = details.get(about.name, ([], []))
            _fill_merged(rows, merges + more_merges)
            sheets[about.name] = Worksheet(rows, size, about.visible != SheetVisibleEnum.Visible, remarks)
    if not sheets:
        raise Unreadable(*DAMAGED)
    return sheets
