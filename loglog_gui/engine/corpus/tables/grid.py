"""Any kind of table as rows of text."""

from dataclasses import dataclass, field

from ..report import Remark

WORKBOOKS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
JSON_LINES = ("jsonl", "ndjson", "json")
TABLE_SUFFIXES = ("csv", "tsv", "tab", *WORKBOOKS, *JSON_LINES)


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
