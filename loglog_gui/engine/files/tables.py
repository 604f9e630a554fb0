"""Tables as files that a spreadsheet opens."""

import codecs
import csv
import io
import json
from pathlib import Path
from typing import IO

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.table import Cell, Table
from .atomic import atomic_write, write_bytes
from .guard import suffix

DELIMITERS = {"csv": ",", "txt": ",", "tsv": "\t", "tab": "\t"}
XLSX_ROWS = 1_048_575
XLSX_COLUMNS = 16_384
XLSX_CHARACTERS = 32_767


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that starts like a formula; an apostrophe marks it as text."""
    if not isinstance(cell, str) or not cell.lstrip(" ").startswith(tuple("=+-@\t\r\n")):
        return cell
    return cell if cell[0] == "-" and cell[1:].replace(".", "", 1).isdecimal() else f"'{cell}"


def dump_csv(table: Table, file: IO[bytes], progress: Progress, delimiter: str = ",") -> None:
    table = table.flat()
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "replace"), delimiter=delimiter)
    writer.writerow(_inert(column.key) for column in table.columns)
    for row in progress.each(table.rows.tolist()):
        writer.writerow([_inert(column.cell(row)) for column in table.columns])


def write_csv(table: Table, path: Path, progress: Progress) -> None:
    with atomic_write(path, tuple(DELIMITERS)) as file:
        dump_csv(table, file, progress, DELIMITERS.get(suffix(path), ","))


def write_json(table: Table, path: Path, progress: Progress) -> None:
    """A list of rows; or as JSON Lines, a row to each line."""
    start, between, end = (b"", b"\n", b"\n") if suffix(path) == "jsonl" else (b"[", b",\n", b"]\n")
    with atomic_write(path) as file:
        file.write(start)
        for place, record in zip(progress.each(range(len(table.rows))), table.flat().records(), strict=True):
            file.write((between if place else b"") + json.dumps(record, ensure_ascii=False).encode("utf-8", "replace"))
        file.write(end)


def _xlsx_text(text: str, line: int) -> str:
    """The library would cut it without a word. Line 0 is the header."""
    units = text.encode("utf-16-le", "replace")  # in which Excel counts
    if len(units) > 2 * XLSX_CHARACTERS:
        where = f"Row {line:,}" if line else "A column's name"
        note = ", where an emoji counts as two" if len(text) <= XLSX_CHARACTERS else ""
        raise LogLogError(
            f"{where} is past Excel's limit of {XLSX_CHARACTERS:,} characters in a cell{note}. Save as CSV instead."
        )
    return units.decode("utf-16-le")


def write_xlsx(table: Table, path: Path, progress: Progress) -> None:
    import xlsxwriter

    table = table.flat()
    if len(table.rows) > XLSX_ROWS or len(table.columns) > XLSX_COLUMNS:
        raise LogLogError(f"Excel holds at most {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns. Save as CSV instead.")
    book = xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True})
    sheet = book.add_worksheet()
    bold = book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for place, column in enumerate(table.columns):
        sheet.write_string(0, place, _xlsx_text(column.key, 0), bold)
        sheet.set_column(place, place, 14 if column.format else 24)
    for line, row in enumerate(progress.each(table.rows.tolist()), start=1):
        for place, cell in enumerate(column.cell(row) for column in table.columns):
            if cell and isinstance(cell, str):
                sheet.write_string(line, place, _xlsx_text(cell, line))
            elif cell not in (None, ""):
                sheet.write_number(line, place, cell)
    book.close()
    write_bytes(path, content.getvalue())
