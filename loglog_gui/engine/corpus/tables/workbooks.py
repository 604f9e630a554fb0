"""Excel and OpenDocument spreadsheets, through calamine."""

import io
import re
import zipfile
from typing import Any

from .. import limits
from ..report import DAMAGED, PASSWORD, Unreadable

Sheet = list[list[Any]]  # from cell A1 on


def read_sheets(data: bytes) -> dict[str, Sheet]:
    import python_calamine as calamine

    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                limits.check_size(limits.unpacked_size(archive), limits.TABLE_BYTES, "a table")
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except calamine.PasswordError:
        raise Unreadable(*PASSWORD) from None
    except (Unreadable, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the Rust library is no Exception
        if limit := re.search(r"limit exceeded.*max (\d+)", str(error), re.IGNORECASE):
            raise Unreadable(
                f"A sheet is past the limit of {int(limit[1]):,} cells, counting the empty ones in between.",
                "Delete any stray cells far from the table, or save it as CSV.",
            ) from None
        raise Unreadable(*DAMAGED) from error
    if not sheets:
        raise Unreadable(*DAMAGED)
    return sheets
