"""Records that name their own values, laid out as a table with a column for each name."""

from collections.abc import Iterable, Mapping

from .. import limits
from ..formats.plain import Note
from ..report import Remark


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


def remarks_of(notes: Iterable[Note], path: str = "") -> list[Remark]:
    return [Remark(path, reason, remedy, notable=notable) for reason, remedy, notable in notes]
