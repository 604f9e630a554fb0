"""Results to standard output; progress and warnings to standard error."""

import errno
import json
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import click
from rich.cells import cell_len

from ..engine.base.progress import Progress
from ..engine.base.table import Column, Table

FIGURES = re.compile(r"(?:[0-9+\-−–.,%()e ]|(?<= )to(?= ))*")  # a number, with or without its interval
GAP = 2  # between columns
NARROWEST_WRAPPED = 20
MOST_FITTED_ROWS = 500  # rich takes about 30 times as long over a row as plain padding does


def plain(text: object) -> str:
    """Control characters in a file name or label must not reach the terminal."""
    return "".join(repr(letter)[1:-1] if unicodedata.category(letter) == "Cc" else letter for letter in str(text))


def echo(line: str = "", err: bool = False) -> None:
    try:
        click.echo(line, err=err)
    except OSError as error:  # click ends quietly on a closed pipe, which Windows calls an invalid argument
        raise BrokenPipeError(errno.EPIPE, error.strerror) if error.errno == errno.EINVAL else error from None


def warn(message: str) -> None:
    echo(plain(message), err=True)


def warn_of(*warnings: Iterable[str]) -> None:
    for warning in chain(*warnings):
        warn(warning)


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
    echo(json.dumps(result, allow_nan=False))


def _print_plain(lines: list[list[str]], widths: list[int], to_right: list[bool]) -> None:
    def padded(cell: str, width: int, right: bool) -> str:
        padding = " " * (width - cell_len(cell))
        return padding + cell if right else cell + padding

    for line in lines:
        echo((" " * GAP).join(map(padded, line, widths, to_right)).rstrip())


def _print_fitted(lines: list[list[str]], widths: list[int], to_right: list[bool]) -> None:
    """A last column of text wraps within itself. No other cell is broken, and none is cut short."""
    import rich.console
    import rich.table
    import rich.text

    grid = rich.table.Table.grid(padding=(0, GAP))
    for place, right in enumerate(to_right):
        is_last = place == len(widths) - 1
        grid.add_column(justify="right" if right else "left", no_wrap=right or not is_last, overflow="fold")
    for line in lines:
        grid.add_row(*map(rich.text.Text, line))  # a string would be read as markup
    rich.console.Console(width=shutil.get_terminal_size().columns).print(grid)


def _fits_terminal(widths: list[int], to_right: list[bool]) -> bool:
    last = widths[-1] if to_right[-1] else min(widths[-1], NARROWEST_WRAPPED)
    return sum(width + GAP for width in widths[:-1]) + last <= shutil.get_terminal_size().columns


def print_rows(rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns: numbers to the right, text to the left. In a pipe, each row is one line."""
    lines = [[plain(cell) for cell in row] for row in rows]
    if not lines:
        return
    columns = list(zip(*lines, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    to_right = [False, *(all(FIGURES.fullmatch(cell) for cell in column[1:]) for column in columns[1:])]
    if sys.stdout.isatty() and len(lines) <= MOST_FITTED_ROWS and _fits_terminal(widths, to_right):
        _print_fitted(lines, widths, to_right)
    else:
        _print_plain(lines, widths, to_right)


def print_table(table: Table) -> None:
    def cell(column: Column, row: int) -> str:
        return f"{column.text(row)} ({interval})" if (interval := column.interval(row)) else column.text(row)

    lines = ([cell(column, row) for column in table.columns] for row in table.rows)
    print_rows([[column.title for column in table.columns], *lines])


def print_saved(path: Path, as_json: bool = False, **more: Any) -> None:
    if as_json:
        print_json({"path": str(path), **more})
    else:
        echo(f"Saved  {plain(path)}")  # unbroken, so that it can be copied
