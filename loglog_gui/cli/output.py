"""Results to standard output; progress and warnings to standard error."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from rich.cells import cell_len

from ..engine.base.progress import Progress
from ..engine.base.table import Column, Table
from ..engine.base.wording import counted
from ..engine.targets.shaped import ShapedCorpus

FIGURES = re.compile(r"(?:[0-9+\-−–.,%()e ]|(?<= )to(?= ))*")  # a number, with or without its interval


def plain(text: object) -> str:
    """Control characters in a file name or label must not reach the terminal."""
    return "".join(repr(letter)[1:-1] if unicodedata.category(letter) == "Cc" else letter for letter in str(text))


def warn(message: str) -> None:
    click.echo(plain(message), err=True)


def warn_of_import(corpus: ShapedCorpus) -> None:
    for remark in corpus.report.remarks:
        if remark.notable:
            warn(f"{remark.path}: {remark.reason}")
    if skipped := corpus.report.skipped:
        warn(f"{counted(len(skipped), 'item was', 'items were')} skipped; `loglog inspect` says why.")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    progress = Progress()
    try:
        if not sys.stderr.isatty():
            yield progress
            return
        import rich.console
        import rich.progress as bars

        columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn())
        with bars.Progress(*columns, console=rich.console.Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=1)
            progress = Progress(
                lambda done, message: bar.update(task, completed=done, description=plain(message) or None)
            )
            yield progress
    finally:
        progress.cancel()


def print_json(result: dict[str, Any]) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def print_rows(rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns: numbers to the right, text to the left."""
    lines = [[plain(cell) for cell in row] for row in rows]
    columns = list(zip(*lines, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    numeric = [all(FIGURES.fullmatch(cell) for cell in column[1:]) for column in columns]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - cell_len(cell))
        return padding + cell if place and numeric[place] else cell + padding

    for line in lines:
        click.echo("  ".join(padded(place, cell) for place, cell in enumerate(line)).rstrip())


def print_table(table: Table) -> None:
    def cell(column: Column, row: int) -> str:
        return f"{column.text(row)} ({interval})" if (interval := column.interval(row)) else column.text(row)

    lines = ([cell(column, row) for column in table.columns] for row in table.rows)
    print_rows([[column.title for column in table.columns], *lines])


def print_saved(path: Path, as_json: bool, **more: Any) -> None:
    if as_json:
        print_json({"path": str(path), **more})
    else:
        print_rows([("Saved", path)])
