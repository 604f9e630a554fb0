"""Any kind of table file as rows of text."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.wording import listed
from .. import limits
from ..fields import key_of
from ..files import read_file
from ..formats.documents import BY_SUFFIX, SIGNED_SUFFIXES, suffix_of
from ..formats.plain import read_text
from ..report import Remark, Unreadable
from ..settings import NONE, ImportSettings
from . import delimited
from .json_rows import read_json
from .names import TEXT_NAMES, position_of
from .workbooks import Sheet, read_sheets

WORKBOOKS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
JSON_LINES = ("jsonl", "ndjson", "json")
TABLE_SUFFIXES = ("csv", "tsv", "tab", *WORKBOOKS, *JSON_LINES)

SheetChooser = Callable[[Mapping[str, Sheet]], str]  # gives the sheet setting, having seen the sheets


@dataclass(frozen=True, eq=False)
class Grid:
    rows: list[list[str]]  # row n of the file is rows[n − 1]
    separator: str = ""  # by name
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    names: list[str] | None = None  # where the format itself names the columns
    encoding: str = ""
    remarks: list[Remark] = field(default_factory=list)


def is_table(path: Path, settings: ImportSettings) -> bool:
    """By its suffix; or, for plain text, if columns are asked for or nearly every line has a tab inside it."""
    suffix = suffix_of(path.name)
    if suffix in TABLE_SUFFIXES:
        return not path.is_dir()
    if suffix in (*BY_SUFFIX, *SIGNED_SUFFIXES, "zip") or not path.is_file():
        return False
    if settings.text_column or settings.label_column or settings.separator != "auto":
        return True
    try:
        with path.open("rb") as file:
            text = read_text(file.read(1 << 16), settings.encoding).text
    except (OSError, Unreadable):
        return False
    lines = [line for line in delimited.lines_of(text) if line.strip()]
    tabbed = sum("\t" in line.strip() for line in lines)
    return tabbed >= 2 and delimited.guess_separator(lines, min_score=0.85) == "tab"


def _workbook(data: bytes, suffix: str, choose: SheetChooser, progress: Progress) -> Grid:
    sheets, sizes = read_sheets(data, suffix, progress)
    names = list(sheets)
    remarks = []
    if wanted := choose(sheets):
        sheet = names[position_of(wanted, names, "sheet")]
    else:
        sheet = next(name for name in names if sizes[name] >= max(sizes.values()) / 2)
        if others := [name for name in names if name != sheet and sizes[name]]:
            reason = f"Only the sheet “{sheet}” was read, not {listed(others)}."
            remarks.append(Remark(sheet, reason, "Choose another sheet.", notable=True))
    return Grid(sheets[sheet], sheet=sheet, sheets=names, remarks=remarks)


def _json(text: str, progress: Progress) -> Grid:
    names, rows, remarks = read_json(text, progress)
    return Grid(rows, names=names, remarks=remarks)


def _delimited(text: str, separator: str, progress: Progress) -> Grid:
    lines = delimited.lines_of(text)
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE)):  # Excel's own hint
        lines[0] = "\n"
        separator = next((name for name, sign in delimited.SEPARATORS.items() if sign == stated[1]), separator)
    if separator == "auto":
        first = next((line for line in lines if line.strip()), "")
        separator = NONE if key_of(first).strip('"') in TEXT_NAMES else delimited.guess_separator(lines)
        if separator == NONE:
            separator = delimited.separator_of_header(first)
    rows, remarks = delimited.read_rows(lines, separator, progress)
    return Grid(rows, separator, remarks=remarks)


def _unfenced(text: str) -> str:
    """Without the code fence that comes along when a table is copied from a web page."""
    opening = re.match(r"```\w*(?=[\r\n])", text)
    return text.rstrip()[opening.end() : -3] if opening and text.rstrip().endswith("```") else text


def _grid(path: Path, settings: ImportSettings, progress: Progress, choose_sheet: SheetChooser) -> Grid:
    suffix = suffix_of(path.name)
    data = read_file(str(path), limits.TABLE_BYTES, "a table")
    if suffix in WORKBOOKS or data.startswith(b"PK\x03\x04"):
        return _workbook(data, suffix, choose_sheet, progress)
    decoded = read_text(data, settings.encoding)
    del data
    text = _unfenced(decoded.text)
    grid = _json(text, progress) if suffix in JSON_LINES else _delimited(text, settings.separator, progress)
    warnings = [Remark(path.name, *warning) for warning in decoded.warnings]
    return replace(grid, encoding=decoded.encoding, remarks=warnings + grid.remarks)


def read_grid(
    path: Path, settings: ImportSettings, progress: Progress, choose_sheet: SheetChooser | None = None
) -> Grid:
    progress.report(0, f"Reading {path.name}")
    try:
        grid = _grid(path, settings, progress, choose_sheet or (lambda sheets: settings.sheet))
    except Unreadable as problem:
        raise LogLogError(f"“{path.name}” cannot be read. {problem.reason} {problem.remedy}".strip()) from None
    if not any(cell.strip() for row in grid.rows for cell in row):
        raise LogLogError(f"“{path.name}” holds no documents: it has no rows that can be read.")
    return grid
