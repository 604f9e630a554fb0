"""The conditions of “Keep only”: a value, or a range of numbers or dates."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.values import key_of
from ..base.wording import counted, listed
from .breakdown import holds_dates
from .builder import Collection
from .dates import DAY, MONTH, YEAR, days_of, read_date, read_dates, without_time
from .fields import field_values
from .report import Remark
from .series import number_in_cell

IS, IS_NOT = "=", "!="
_SPELLINGS = {"≥": ">=", "≤": "<=", "≠": IS_NOT}
_SIGN = re.compile(r"\s*(!\s*=|[<>]=|[=<>≥≤≠])")
_RANGE = re.compile(r"\s*(\S.*?)\s*(?:\.\.+|…|\bto\b)\s*(\S.*?)\s*")
_YEARS = re.compile(r"\s*([12]\d\d\d)\s*[-–—]\s*([12]\d\d\d)\s*")
_ALLOWED = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_PARTS = {YEAR: 1, MONTH: 2, DAY: 3}

Value = tuple[float, ...]  # a number; or a year, month and day, as far as they are given


class Condition(NamedTuple):
    field: str
    sign: str
    value: str


def read_condition(text: str, fields: Sequence[str] = ()) -> Condition:
    """A column's own name, or a pattern in the file name, may hold < or >."""
    signs = list(_SIGN.finditer(text))
    if not signs:
        raise LogLogError(
            f"The filter “{text}” should be like field=value, field!=value, year>=1900 or year=1900..1950."
        )
    named = (sign for sign in signs if key_of(text[: sign.start()]) in map(key_of, fields))
    equal = next((sign for sign in signs if IS in sign[1]), signs[-1])
    found = next(named, equal)
    sign = found[1].replace(" ", "")
    return Condition(text[: found.start()].strip(), _SPELLINGS.get(sign, sign), text[found.end() :])


def _date(text: str) -> Value | None:
    reading = read_date(without_time(text))
    if reading and reading.day_first != reading.month_first:
        raise LogLogError(
            f"In the filter, “{text.strip()}” can be read both ways. Write it year first, as in 2015-02-24."
        )
    return tuple(reading.day_first.timetuple()[: _PARTS[reading.finest]]) if reading else None


def _number(text: str) -> Value | None:
    return None if (number := number_in_cell(text)) is None else (number,)


class _Ordered:
    """A field's different cells as dates, if it holds those, or else as numbers."""

    def __init__(self, field: str, cells: Sequence[str], progress: Progress) -> None:
        self._field = field
        self.distinct = set(cells)
        self._is_dated = holds_dates(field, cells)
        self._read: Callable[[str], Value | None] = _date if self._is_dated else _number
        self._progress = progress
        self.unread: set[str] = set()

    def _values(self, bound: Value) -> dict[str, Value]:
        if not self._is_dated:
            return {cell: number for cell in self.distinct if (number := _number(cell))}
        day_of = {cell: without_time(cell) for cell in self.distinct}
        readings = read_dates(list(set(day_of.values())), True, self._progress)
        days = days_of(self._field, readings, YEAR if len(bound) == 1 else DAY)
        return {
            cell: tuple(days[day].timetuple()[: _PARTS[readings[day].finest]])
            for cell, day in day_of.items()
            if day in days
        }

    def cells(self, sign: str, text: str) -> set[str]:
        """A date is compared only as finely as both are given, so that <=1950 takes in all of 1950."""
        if (bound := self._read(text)) is None or not (values := self._values(bound)):
            raise LogLogError(f"“{self._field}{sign}{text}” cannot be told: both sides must be numbers, or both dates.")
        self.unread |= {cell for cell in self.distinct if cell.strip() and cell not in values}
        pairs = ((cell, value[: len(bound)], bound[: len(value)]) for cell, value in values.items())
        return {cell for cell, value, end in pairs if (value > end) - (value < end) in _ALLOWED[sign]}

    def matching(self, value: str) -> set[str]:
        """A cell that reads just so wins over a range."""
        key = key_of(value)
        if same := {cell for cell in self.distinct if key_of(cell) == key}:
            return same
        ends = _YEARS.fullmatch(value) or _RANGE.fullmatch(value)
        if not ends or not all(map(self._read, ends.groups())):
            return set()
        return self.cells(">=", ends[1]) & self.cells("<=", ends[2])


def apply_filters(collection: Collection, conditions: Sequence[str], progress: Progress) -> tuple[Bools, list[Remark]]:
    """For each field, a document must match one of the values given, none of those after !=, and every < and >."""
    by_field: defaultdict[str, list[Condition]] = defaultdict(list)
    for text in conditions:
        condition = read_condition(text, list(collection.fields))
        by_field[condition.field].append(condition)
    passed = np.ones(len(collection.ids), bool)
    remarks: list[Remark] = []
    for field, group in by_field.items():
        cells = field_values(collection, field, progress)
        ordered = _Ordered(field, cells, progress)
        wanted = [ordered.matching(value) for _, sign, value in group if sign == IS]
        kept = set.union(*wanted) if wanted else set(ordered.distinct)
        for _, sign, value in group:
            if sign == IS_NOT:
                kept -= ordered.matching(value)
            elif sign != IS:
                kept &= ordered.cells(sign, value)
        passed &= np.array([cell in kept for cell in cells])
        if unread := ordered.unread:
            documents = counted(sum(cell in unread for cell in cells), "document is", "documents are")
            reason = f"{documents} in no range of “{field}”, which reads {listed(sorted(unread), 3)}."
            remarks.append(Remark(collection.name, reason, notable=True))
    return passed, remarks
