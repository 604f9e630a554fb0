"""The work of one table on screen that is too slow for the main thread."""

from collections.abc import Sequence

from ..engine.base.progress import Progress
from ..engine.base.table import Column, Table
from .derived import Derived
from .jobs import JobRunner

Cells = dict[int, dict[str, str]]  # by row, then by column


def _cells(columns: Sequence[Column], rows: Sequence[int], progress: Progress) -> Cells:
    return progress.around(lambda: {row: {each.key: each.text(row) for each in columns} for row in progress.each(rows)})


class TableWork:
    def __init__(self, jobs: JobRunner) -> None:
        self.sorted = Derived[Table](jobs, "sort")
        self.cells = Derived[Cells](jobs, "cells")

    def sort(self, table: Table, key: str, descending: bool) -> None:
        self.sorted.ask(lambda table, key, descending, job: table.sorted_by(key, descending), table, key, descending)

    def fetch(self, table: Table, rows: Sequence[int]) -> None:
        """The cells that mean reading a document."""
        self.cells.ask(_cells, [column for column in table.columns if column.slow], rows)
