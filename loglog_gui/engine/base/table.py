"""A table described once, for the window, the command line and exports alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .arrays import Array, Ints
from .lazy import lazy

MARK = "\ufdd2"  # a non-character, on either side of words in a shown cell that the screen may pick out
Cell = str | int | float | None
Values = Array | Sequence[str] | Callable[[int], str]


@dataclass(frozen=True, eq=False)
class Column:
    key: str
    title: str
    values: Values  # NaN is a blank
    format: str = ""  # a format spec; empty for text
    help: str = ""
    ranks: Array | Callable[[], Array] | None = None  # what to sort by, if not the values
    shown: Callable[[int], str] | None = None  # a shorter form, for the screen
    slow: bool = False  # a cell means reading a document
    intervals: Array | None = None  # each row's low and high end
    least_first: bool = False  # of numbers: whether the small ones are those of interest
    too_few: Sequence[bool] = ()  # for each row, whether its interval is too unsound to show

    @lazy
    def extreme_rows(self) -> list[int]:
        """Those whose numbers take most room: the least, the greatest, and the nearest to zero."""
        if not (self.format and isinstance(self.values, np.ndarray) and self.shown is None and len(self.values)):
            return []
        finite = np.where(np.isfinite(self.values), self.values, 0)
        return [int(finite.argmin()), int(finite.argmax()), int(np.where(finite > 0, finite, np.inf).argmin())]

    def interval(self, row: int) -> str:
        if self.intervals is None or self.cell(row) is None:
            return ""
        if (self.too_few and self.too_few[row]) or np.isnan(self.intervals[row]).any():
            return "too few to judge"
        low, high = (format(end, self.format).replace("-", "−") for end in self.intervals[row])
        return f"{low.removesuffix('%')}{' to ' if low.startswith('−') else '–'}{high}"

    def cell(self, row: int) -> Cell:
        value: Any = self.values(row) if callable(self.values) else self.values[row]
        if isinstance(value, str):
            return str(value)
        if value is np.ma.masked:  # a blank among whole numbers
            return None
        number: int | float = value.item()
        return number if np.isfinite(number) else None

    def text(self, row: int) -> str:
        if self.shown:
            return self.shown(row)
        cell = self.cell(row)
        return "" if cell is None else format(cell, self.format)

    def sort(self, rows: Ints, descending: bool) -> Ints:
        """Blanks come last either way, and equal rows keep their order."""
        ranks = self.ranks() if callable(self.ranks) else self.ranks
        keys = self.values if ranks is None else ranks
        if isinstance(keys, np.ndarray):
            return rows[np.argsort(-keys[rows] if descending else keys[rows], kind="stable")]
        return np.array(sorted(rows.tolist(), key=lambda row: self.text(row).casefold(), reverse=descending), int)


def coded(key: str, title: str, codes: Ints, names: Sequence[str], help: str = "") -> Column:
    """A column of names given by their index; −1 is a blank."""
    ranks = np.where(codes < 0, np.nan, codes)
    return Column(key, title, lambda row: names[codes[row]] if codes[row] >= 0 else "", help=help, ranks=ranks)


def estimated(
    key: str, title: str, estimates: Sequence[tuple[float, float, float] | None], format: str, help: str = ""
) -> Column:
    """A column of values, each with the low and high end of its interval."""
    values = np.array([estimate or (np.nan,) * 3 for estimate in estimates]).reshape(-1, 3)
    return Column(key, title, values[:, 0], format, help, intervals=values[:, 1:])


def _rounded(values: Values, spec: str) -> Values:
    if not (spec and isinstance(values, np.ndarray) and values.dtype.kind == "f"):
        return values
    scale, plain = 100 if spec.endswith("%") else 1, spec.replace(",", "").replace("%", "f")
    return np.array([float(format(scale * value, plain)) for value in values.tolist()])


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    rows: Ints  # which, and in what order

    def column(self, key: str) -> Column:
        return next(column for column in self.columns if column.key == key)

    def sorted_by(self, key: str, descending: bool) -> Table:
        return Table(self.columns, self.column(key).sort(self.rows, descending))

    def flat(self) -> Table:
        """With the ends of each interval as columns of their own."""
        columns = []
        for column in self.columns:
            columns.append(column)
            if column.intervals is not None:
                ends = zip(("low", "high"), column.intervals.T, strict=True)
                columns += [Column(f"{column.key}_{end}", end, values, column.format) for end, values in ends]
        return Table(columns, self.rows)

    def for_print(self) -> Table:
        """With titles for keys, and numbers rounded as they are shown. A percentage is a number from 0 to 100."""
        columns = []
        for column in self.columns:
            title = (column.title or column.key) + " (%)" * column.format.endswith("%")
            columns.append(Column(title, title, _rounded(column.values, column.format), column.format))
            if column.intervals is not None:
                ends = np.where(np.array(column.too_few or [False])[:, None], np.nan, column.intervals).T
                for end, values in zip(("from", "to"), ends, strict=True):
                    name = f"{title}, 95% interval {end}"
                    columns.append(Column(name, name, _rounded(values, column.format), column.format))
        keys = Counter[str]()
        for place, column in enumerate(columns):  # a file's own column may share a title with one of ours
            keys[column.key] += 1
            columns[place] = replace(column, key=f"{column.key} {keys[column.key]}") if keys[column.key] > 1 else column
        return Table(columns, self.rows)

    def records(self) -> Iterator[dict[str, Cell]]:
        for row in self.rows.tolist():
            yield {column.key: column.cell(row) for column in self.columns}
