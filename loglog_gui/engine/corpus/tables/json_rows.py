"""JSON as a table: an object on each line, or one array of objects."""

import json
from collections.abc import Iterable
from typing import Any

from ...base.progress import Progress
from .. import limits
from ..report import Remark, Unreadable
from .cells import text_of
from .delimited import lines_of


def _parse_line(line: str) -> Any:
    try:
        return json.loads(line, strict=False) if line.strip() else {}
    except (ValueError, RecursionError):
        return None


def _records(text: str, progress: Progress) -> Iterable[Any]:
    """The items of one array, or else a value for each line."""
    if text.lstrip().startswith("["):
        try:
            items: list[Any] = json.loads(text, strict=False)
            return items
        except json.JSONDecodeError as error:
            # Read line by line, a broken array would pass for a table of its last item alone.
            is_first_of_several = error.msg == "Extra data"
            if text.rstrip().endswith("]") and not is_first_of_several:
                raise _invalid_json(error) from None
        except (ValueError, RecursionError):  # a number too long, or nesting too deep: its line is reported
            pass
    return map(_parse_line, progress.each(lines_of(text)))


def _invalid_json(error: json.JSONDecodeError) -> Unreadable:
    return Unreadable(
        f"It is not valid JSON at line {error.lineno:,}, column {error.colno:,}.",
        "Look there for a stray comma, a comment, or a missing quotation mark or bracket.",
    )


def _why_no_objects(text: str) -> Unreadable:
    try:
        json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        return _invalid_json(error)
    except (ValueError, RecursionError):
        pass
    return Unreadable("It holds neither an array of objects nor an object on each line.")


def read_json(text: str, progress: Progress) -> tuple[list[str], list[list[str]], list[Remark]]:
    """The columns' names, the rows, and remarks on those that are not objects."""
    columns: dict[str, int] = {}
    names: list[str] = []
    sparse_rows: list[dict[int, str]] = []  # until the table is known not to be too wide
    remarks = []
    for number, record in enumerate(_records(text, progress), start=1):
        row: dict[int, str] = {}
        sparse_rows.append(row)
        if not isinstance(record, dict):
            remarks.append(Remark(f"row {number}", "It is not a JSON object.", "Mend the line.", skipped=True))
            continue
        for name, value in record.items():
            column = columns.setdefault(name.strip().lower(), len(names))
            if column == len(names):
                names.append(name)
            row[column] = text_of(value).encode("utf-8", "replace").decode()  # JSON can spell half a character
    if remarks and not names:
        raise _why_no_objects(text)
    limits.check_table(
        len(sparse_rows), len(names), "Each different key is a column: keep only the keys that you need."
    )
    rows = []
    while sparse_rows:  # from the end, to free each as it is laid out
        row = sparse_rows.pop()
        rows.append([row.get(column, "") for column in range(max(row, default=-1) + 1)])
    return names, rows[::-1], remarks
