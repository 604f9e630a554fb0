"""What the spreadsheet library does not tell: formulas that were never worked out, and an ODS file's merged cells."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.parsers import expat

from ...base.progress import Progress
from ...base.wording import counted
from ..formats.package import Package, attribute, open_package
from ..report import Remark, Unreadable
from .extents import chunks_of, column_letters, repeats

Merge = tuple[int, int, int]  # top row, left column and bottom row, from 0

# A text formula's stored value may rightly be empty.
_FORMULA = re.compile(
    rb"""<c\s+r=["'](\w+)["']([^<>]*)>\s*<f\b(?:[^<>]*/>|[^<>]*>[^<]*</f>)\s*(?:<v>([^<]*)</v>|<v ?/>)?\s*</c>"""
)
_RECALCULATE = "Open the file in Excel or LibreOffice, let it recalculate, and save it again."


class SheetDetails(NamedTuple):
    merges: list[Merge]
    remarks: list[Remark]


def _unworked(cells: list[str], stand_in: str = "read as empty") -> list[Remark]:
    number = counted(len(cells), "formula has", "formulas have")
    reason = f"{number} no stored value, starting with cell {''.join(cells[:1])}, and such cells are {stand_in}."
    return [Remark("", reason, _RECALCULATE, notable=True)] if cells else []


def _xlsx_formulas(chunks: Iterator[bytes]) -> list[Remark]:
    values: dict[bytes, bytes] = {}
    overlap = b""
    for chunk in chunks:
        if b"<f" in (text := overlap + chunk):
            values |= {
                cell: value or (b" " if b'"str"' in kind else b"") for cell, kind, value in _FORMULA.findall(text)
            }
        overlap = chunk[-10_000:]
    if len(values) > 1 and set(values.values()) == {b"0"}:  # as XlsxWriter and pandas leave them
        return _unworked([cell.decode() for cell in values], "read as 0")
    return _unworked([cell.decode() for cell, value in values.items() if not value])


def _xlsx(package: Package, progress: Progress) -> dict[str, SheetDetails]:
    main = package.main_part()
    parts = package.related(main, "/worksheet")
    sheets = {sheet.get("name"): parts.get(attribute(sheet, "id")) for sheet in package.xml(main).iter("{*}sheet")}
    return {
        name: SheetDetails([], _xlsx_formulas(chunks_of(package.archive, part, progress)))
        for name, part in sheets.items()
        if part
    }


def _ods(chunks: Iterator[bytes]) -> dict[str, SheetDetails]:
    sheets: dict[str, tuple[list[Merge], list[str]]] = {}
    merges: list[Merge] = []
    unworked: list[str] = []
    row = next_row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, next_row, column, merges, unworked
        if tag == "table:table":
            merges, unworked = sheets.setdefault(attributes.get("table:name", ""), ([], []))
            next_row = 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += repeats(attributes, "rows-repeated")
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (height := repeats(attributes, "rows-spanned")) > 1:
                merges.append((row, column, row + height - 1))
            if "table:formula" in attributes and "office:value-type" not in attributes:
                unworked.append(f"{column_letters(column + 1)}{row + 1}")
            column += repeats(attributes, "columns-repeated")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with suppress(expat.ExpatError):
        for chunk in chunks:
            parser.Parse(chunk)
    return {name: SheetDetails(found, _unworked(cells)) for name, (found, cells) in sheets.items()}


def sheet_details(data: bytes, progress: Progress) -> dict[str, SheetDetails]:
    """By the sheets' names. XLS and XLSB always store a formula's value."""
    with suppress(Unreadable), open_package(data) as package:  # the library has the last word on damage
        if "content.xml" in package.names:
            return _ods(chunks_of(package.archive, "content.xml", progress))
        if "xl/workbook.bin" not in package.names:
            return _xlsx(package, progress)
    return {}
