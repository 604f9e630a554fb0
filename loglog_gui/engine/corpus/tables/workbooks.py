"""Excel and OpenDocument spreadsheets, through calamine."""

import io
import re
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from .. import limits
from ..report import DAMAGED, PASSWORD, Unreadable
from .cells import text_of

Sheet = list[list[str]]  # from cell A1 on


def _too_many_cells() -> Unreadable:
    return Unreadable(
        f"A sheet is past the limit of {limits.SHEET_CELLS:,} cells, counting the empty ones in between.",
        "Delete any stray cells far from the table, or save it as CSV.",
    )


def _open(data: bytes, suffix: str) -> Any:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))  # whatever the file is called
    except CalamineError:
        # The library says what is wrong only when a path tells it the format, by a suffix in lower case.
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, f"copy.{suffix}")
            copy.write_bytes(data)
            CalamineWorkbook.from_path(copy).close()
        raise


def _cells(sheet: Any) -> list[list[Any]]:
    # The library's own limit counts from the first filled cell, and so lets a lone far one through.
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > limits.SHEET_CELLS:
        raise _too_many_cells()
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    return cells


def read_sheets(data: bytes, suffix: str) -> tuple[dict[str, Sheet], dict[str, int]]:
    """Each sheet, and how many characters of text it holds."""
    import python_calamine as calamine

    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                limits.check_size(limits.unpacked_size(archive), limits.TABLE_BYTES, "a table")
        book = _open(data, suffix)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets = {name: _cells(book.get_sheet_by_name(name)) for name in names}
    except calamine.PasswordError:
        raise Unreadable(*PASSWORD) from None
    except (Unreadable, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the Rust library is no Exception
        if re.search(r"limit exceeded.*max \d+", str(error), re.IGNORECASE):
            raise _too_many_cells() from None
        raise Unreadable(*DAMAGED) from error
    if not sheets:
        raise Unreadable(*DAMAGED)
    sizes = {
        name: sum(len(cell) for row in rows for cell in row if isinstance(cell, str)) for name, rows in sheets.items()
    }
    return {name: [[text_of(cell) for cell in row] for row in rows] for name, rows in sheets.items()}, sizes
