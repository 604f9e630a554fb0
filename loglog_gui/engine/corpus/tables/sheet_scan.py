"""What a workbook's sheets show without being read: how far they reach, formulas with no value, and merged cells.

The spreadsheet library lays a sheet out in full, empty cells too, and ends the process if memory runs out. The size
that a sheet declares is no guide, since it counts cells that are only formatted.
"""

import io
import re
import struct
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

from ...base.errors import Unreadable
from ...base.progress import Progress
from ...base.wording import counted
from ...base.zips import member_chunks
from ..formats.package import Package, attribute, open_package
from ..report import DAMAGED, Remark

Extent = tuple[int, int]  # rows and columns, from A1 to the last that are filled

_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>\s*+<(?:\w+:)?(?:v|is|f)\b"""
)
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(.{12})\x00\x00", re.DOTALL)  # the record of that name, in [MS-XLS]
# Record types, in [MS-XLSB].
_XLSB_ROW = 0
_XLSB_FILLED_CELLS = range(2, 12)
Merge = tuple[int, int, int]  # top row, left column and bottom row, from 0
SheetDetails = tuple[list[Merge], list[Remark]]
# A text formula's stored value may rightly be empty.
_FORMULA = re.compile(
    rb"""<c\s+r=["'](\w+)["']([^<>]*)>\s*<f\b(?:[^<>]*/>|[^<>]*>[^<]*</f>)\s*(?:<v>([^<]*)</v>|<v ?/>)?\s*</c>"""
)
_RECALCULATE = "Open the file in Excel or LibreOffice, let it recalculate, and save it again."


def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _chunks(archive: zipfile.ZipFile, name: str, progress: Progress) -> Iterator[bytes]:
    for chunk in member_chunks(archive, name, Unreadable(*DAMAGED)):
        progress.check()
        yield chunk


def _xlsx(chunks: Iterator[bytes]) -> Extent:
    """By a pattern, as an XML parser would take several times as long as the reading itself."""
    rows = 0
    columns = 0
    overlap = b""
    for chunk in chunks:
        if cells := _FILLED_CELL.findall(overlap + chunk):
            rows = max(rows, *map(int, {row for _, row in cells}))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
        overlap = chunk[-500:]
    return rows, columns


def _read_varint(file: IO[bytes]) -> int | None:
    number = 0
    for shift in range(0, 28, 7):
        if not (byte := file.read(1)):
            return None
        number |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            break
    return number


def _xlsb(chunks: Iterator[bytes]) -> Extent:
    file = io.BytesIO(b"".join(chunks))
    row = 0
    rows = columns = 0
    while (kind := _read_varint(file)) is not None:
        size = _read_varint(file) or 0
        record = file.read(size)
        place = int.from_bytes(record[:4], "little") + 1
        if kind == _XLSB_ROW:
            row = place
        elif kind in _XLSB_FILLED_CELLS:
            rows = max(rows, row)
            columns = max(columns, place)
    return rows, columns


def _repeats(attributes: dict[str, str], what: str) -> int:
    given = attributes.get(f"table:number-{what}", "")
    return int(given[:12]) if given.isdecimal() else 1


@dataclass
class _OdsSheet:
    name: str
    extent: Extent = (0, 0)
    merges: list[Merge] = field(default_factory=list)
    unworked: list[str] = field(default_factory=list)


def _ods(chunks: Iterator[bytes]) -> list[_OdsSheet]:
    sheets: list[_OdsSheet] = []
    row = next_row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, next_row, column
        if tag == "table:table":
            sheets.append(_OdsSheet(attributes.get("table:name", "")))
            next_row = 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += _repeats(attributes, "rows-repeated")
        elif sheets and tag in ("table:table-cell", "table:covered-table-cell"):
            sheet = sheets[-1]
            if (height := _repeats(attributes, "rows-spanned")) > 1:
                sheet.merges.append((row, column, row + height - 1))
            if "table:formula" in attributes and "office:value-type" not in attributes:
                sheet.unworked.append(f"{column_letters(column + 1)}{row + 1}")
            column += _repeats(attributes, "columns-repeated")
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                sheet.extent = next_row, max(sheet.extent[1], column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with suppress(expat.ExpatError):  # the library is more lenient, and has the last word on damage
        for chunk in chunks:
            parser.Parse(chunk)
    return sheets


def declared_xls_cells(data: bytes) -> int:
    """In all sheets, by their own account. One sheet's grid is within the limit, but several may not fit in memory."""
    sizes = (struct.unpack("<4xI2xH", size) for size in _XLS_DIMENSIONS.findall(data))
    return sum(rows * columns for rows, columns in sizes if rows <= 65536 and columns <= 256)


def extents(archive: zipfile.ZipFile, progress: Progress) -> Iterator[Extent]:
    """Of each sheet of an XLSX, XLSB or ODS file."""
    for name in archive.namelist():
        chunks = _chunks(archive, name, progress)
        if name == "content.xml":
            yield from (each.extent for each in _ods(chunks))
        elif sheet := re.search(r"worksheets[/\\](?!binaryindex)[^/\\]+\.(xml|bin)$", name.lower()):
            yield (_xlsx if sheet[1] == "xml" else _xlsb)(chunks)
        if name.lower().endswith((".xml", ".rels", ".bin")) or name == "mimetype":
            deque(chunks, 0)  # to find a part that is larger than it states, which the library would unpack in full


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


def _xlsx_details(package: Package, progress: Progress) -> dict[str, SheetDetails]:
    main = package.main_part()
    parts = package.related(main, "/worksheet")
    sheets = {sheet.get("name"): parts.get(attribute(sheet, "id")) for sheet in package.xml(main).iter("{*}sheet")}
    return {
        name: ([], _xlsx_formulas(_chunks(package.archive, part, progress))) for name, part in sheets.items() if part
    }


def sheet_details(data: bytes, progress: Progress) -> dict[str, SheetDetails]:
    """By the sheets' names. XLS and XLSB always store a formula's value."""
    with suppress(Unreadable), open_package(data) as package:  # the library has the last word on damage
        if "content.xml" in package.names:
            sheets = _ods(_chunks(package.archive, "content.xml", progress))
            return {sheet.name: (sheet.merges, _unworked(sheet.unworked)) for sheet in sheets}
        if "xl/workbook.bin" not in package.names:
            return _xlsx_details(package, progress)
    return {}
