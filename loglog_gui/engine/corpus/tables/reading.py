"""From a table's file to its grid, by the reader for its format."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...base.errors import LogLogError, Unreadable
from ...base.progress import Progress
from ...base.values import key_of
from ...base.wording import counted, listed
from ..file import File, suffix_of
from ..formats.plain import read_text
from ..formats.unsupported import refuse_compound_file, refuse_if_known
from ..report import Remark
from ..settings import AUTO, NONE, ImportSettings
from . import delimited
from .apps import SCRIPT, exported_records, without_script
from .grid import JSON_LINES, TABLE_SUFFIXES, WORKBOOKS, Grid, is_filled
from .json_rows import framed_value, json_grid, lists_in, parse_json
from .names import TEXT_NAMES, position_of
from .ragged import realigned
from .records import record_reader
from .references import with_decisions
from .workbooks import Sheet, read_sheets

FILE_COLUMN, FOLDER_COLUMN = "file", "folder"

SheetChooser = Callable[[Mapping[str, Sheet]], str]  # gives the sheet setting, having seen the sheets


@dataclass(frozen=True)
class TableFiles:
    """A table's file; or many JSON files, which make a table together."""

    files: Sequence[File]
    folders: Sequence[str] = ()  # for many, the class folder of each

    @property
    def name(self) -> str:
        return self.files[0].path + (f" and {counted(len(self.files) - 1, 'other')}" if self.files[1:] else "")


def _chosen(wanted: str, sizes: Mapping[str, int], noun: str) -> tuple[str, list[Remark]]:
    """The sheet or list that is asked for; or else the first full one, with a word on the others."""
    names = list(sizes)
    if wanted:
        return names[position_of(wanted, names, noun)], []
    chosen = next(name for name, size in sizes.items() if size >= max(sizes.values()) / 2)
    if not (others := [name for name, size in sizes.items() if name != chosen and size]):
        return chosen, []
    reason = f"Only the {noun} “{chosen}” was read, not {listed(others)}."
    return chosen, [Remark(chosen, reason, "Choose another sheet.", notable=True)]


def _workbook(data: bytes, suffix: str, choose: SheetChooser, progress: Progress) -> Grid:
    sheets = read_sheets(data, suffix, progress)
    sizes = {name: sheet.size for name, sheet in sheets.items()}
    shown = {name: size for name, size in sizes.items() if not sheets[name].is_hidden}
    if not any(shown.values()):
        shown = sizes
    wanted = choose({name: sheet.rows if name in shown else [] for name, sheet in sheets.items()})
    name, remarks = _chosen(wanted, sizes if wanted else shown, "sheet")
    if not wanted and (hidden := [each for each, size in sizes.items() if size and each not in shown]):
        reason = f"Its {counted(len(hidden), 'hidden sheet was', 'hidden sheets were')} not read: {listed(hidden)}."
        remarks.append(Remark("", reason, "To read a hidden sheet, choose it."))
    return Grid(sheets[name].rows, sheet=name, sheets=list(sheets), remarks=remarks + sheets[name].remarks)


def _json_records(text: str, settings: ImportSettings, progress: Progress) -> tuple[list[Any], Grid]:
    """The records; and a grid without rows, which says what is known of them."""
    text = without_script(text)
    framed = framed_value(text) if settings.tidies else []
    values, is_one = (framed, True) if framed else parse_json(text, progress)
    if is_one and settings.tidies and not settings.sheet and (exported := exported_records(values[0], progress)):
        return exported
    lists = lists_in(values[0]) if is_one else {}
    if len(lists) < 2:
        return next((found.records for found in lists.values()), values), Grid([])
    name, remarks = _chosen(settings.sheet, {name: found.size for name, found in lists.items()}, "list")
    return lists[name].records, Grid([], sheet=name, sheets=list(lists), remarks=remarks)


def _json(text: str, settings: ImportSettings, progress: Progress) -> Grid:
    records, about = _json_records(text, settings, progress)
    grid = json_grid(records, progress)
    return replace(about, rows=grid.rows, names=grid.names, is_json=True, remarks=about.remarks + grid.remarks)


def _json_files(table: TableFiles, settings: ImportSettings, progress: Progress) -> Grid:
    records = []
    remarks = []
    roles = None
    for file, folder in progress.each(list(zip(table.files, table.folders, strict=True))):
        try:
            decoded = read_text(file.read(as_table=True), settings.encoding)
            found, about = _json_records(decoded.text, settings, progress.part(0, 0))
        except Unreadable as problem:
            remarks.append(Remark(file.path, problem.reason, problem.remedy, skipped=True))
            continue
        remarks += [
            replace(each, path=file.path, notable=False, quiet=False) for each in (*decoded.warnings, *about.remarks)
        ]
        roles = roles or about.roles
        place = {FILE_COLUMN: file.path} | ({FOLDER_COLUMN: folder} if any(table.folders) else {})
        records += [place | record if isinstance(record, dict) else record for record in found]
    grid = json_grid(records, progress)
    return replace(grid, encoding=settings.encoding or "utf-8", remarks=remarks + grid.remarks, roles=roles)


def _delimited(text: str, settings: ImportSettings, progress: Progress) -> Grid:
    separator = settings.separator
    lines = delimited.lines_of(text)
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE)):  # Excel's own hint
        lines[0] = "\n"
        separator = next((name for name, sign in delimited.SEPARATORS.items() if sign == stated[1]), separator)
    if separator == AUTO:
        first = next((line for line in lines if line.strip()), "")
        separator = NONE if key_of(first).strip('"') in TEXT_NAMES else delimited.guess_separator(lines)
        if separator == NONE:
            separator = delimited.separator_of_header(first)
    rows, remarks = delimited.read_rows(lines, separator, progress)
    return realigned(Grid(rows, separator, remarks=remarks), settings)


def _unfenced(text: str) -> str:
    """Without the code fence that comes along when a table is copied from a web page."""
    opening = re.match(r"```\w*(?=[\r\n])", text)
    return text.rstrip()[opening.end() : -3] if opening and text.rstrip().endswith("```") else text


def _grid(table: TableFiles, settings: ImportSettings, progress: Progress, choose_sheet: SheetChooser) -> Grid:
    if table.folders:
        return _json_files(table, settings, progress)
    name = table.files[0].parts[-1]
    suffix = suffix_of(name)
    data = table.files[0].read(as_table=True)
    refuse_if_known(suffix, data)
    if suffix in WORKBOOKS or data.startswith(b"PK\x03\x04"):
        return with_decisions(_workbook(data, suffix, choose_sheet, progress), settings)
    refuse_compound_file(data)
    if suffix not in TABLE_SUFFIXES and (reader := record_reader(name, data, settings)):
        return reader(data, settings, progress)
    decoded = read_text(data, settings.encoding)
    is_json = suffix in JSON_LINES or bool(SCRIPT.match(decoded.text))
    del data
    grid = (_json if is_json else _delimited)(_unfenced(decoded.text), settings, progress)
    grid = with_decisions(grid, settings)
    return replace(grid, encoding=decoded.encoding, remarks=decoded.warnings + grid.remarks)


def read_grid(
    table: TableFiles, settings: ImportSettings, progress: Progress, choose_sheet: SheetChooser | None = None
) -> Grid:
    progress.report(0, f"Reading {table.name}")
    try:
        grid = _grid(table, settings, progress, choose_sheet or (lambda sheets: settings.sheet))
    except Unreadable as problem:
        raise LogLogError(f"“{table.name}” cannot be read. {problem.reason} {problem.remedy}".strip()) from None
    if not any(map(is_filled, grid.rows)):
        why = "".join(f" {each.reason} {each.remedy}" for each in grid.remarks[:1])
        raise LogLogError(f"“{table.name}” holds no documents: it has no rows that can be read.{why}".strip())
    return replace(grid, remarks=[each if each.path else replace(each, path=table.name) for each in grid.remarks])
