"""Any kind of table as rows of text, and its cells and records on their way there."""

import datetime
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .. import limits
from ..report import Remark

WORKBOOKS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
JSON_LINES = ("jsonl", "ndjson", "json")
TABLE_SUFFIXES = ("csv", "tsv", "tab", *WORKBOOKS, *JSON_LINES)
NUMERIC = re.compile(r"[-+]?\d[\d\s.,:/%-]*")


@dataclass(frozen=True)
class Roles:
    """What the format itself says of its columns, so that nothing need be guessed."""

    text: tuple[str, ...]
    label: str = ""
    alternatives: tuple[str, ...] = ()  # the text in several forms, of which only the chosen one is kept


@dataclass(frozen=True, eq=False)
class Grid:
    rows: list[list[str]]  # row n of the file is rows[n − 1]
    separator: str = ""  # by name
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    names: list[str] | None = None  # where the format itself names the columns
    encoding: str = ""
    remarks: list[Remark] = field(default_factory=list)  # with no path, they are of the whole file
    roles: Roles | None = None
    is_json: bool = False
    entries: Sequence[list[tuple[str, str]]] = ()  # of RIS: each row's tags and values, as the file has them


def cell_at(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def column_of(rows: Iterable[Sequence[str]], column: int) -> list[str]:
    """Its cells, without the empty ones."""
    return [cell for row in rows if column < len(row) and (cell := row[column].strip())]


def is_filled(row: Sequence[str]) -> bool:
    return any(map(str.strip, row))


def text_of(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, float) and (cell.is_integer() or math.isnan(cell)):
        return "" if math.isnan(cell) else str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, bool | list | dict) else str(cell)


def tabulate(records: Iterable[Mapping[str, str]], first: Iterable[str] = ()) -> tuple[list[str], list[list[str]]]:
    """The names, beginning with `first`, and the rows. Names that differ only in case are one."""
    names = list(first)
    columns = {name: column for column, name in enumerate(names)}
    sparse_rows: list[dict[int, str]] = []  # until the table is known not to be too wide
    for record in records:
        row = {}
        for name, value in record.items():
            column = columns.setdefault(name.strip().lower(), len(names))
            if column == len(names):
                names.append(name)
            row[column] = value
        sparse_rows.append(row)
    limits.check_table(
        len(sparse_rows), len(names), "Each different key is a column: keep only the keys that you need."
    )
    rows = []
    while sparse_rows:  # from the end, to free each as it is laid out
        row = sparse_rows.pop()
        rows.append([row.get(column, "") for column in range(max(row, default=-1) + 1)])
    return names, rows[::-1]
