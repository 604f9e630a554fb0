"""A column's cells as dates, and the periods that they fall in.

Day and month are told apart for the column as a whole: 03/02/2015 says nothing, but 24/02/2015 below it does.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from ..base.errors import LogLogError
from ..base.progress import Progress

AUTO, DAY, WEEK, MONTH, QUARTER, YEAR, DECADE = PERIODS = ("auto", "day", "week", "month", "quarter", "year", "decade")
READABLE_GROUPS = 24
LONGEST_DATE = 60  # characters

_CLOCK = re.compile(
    r"(?:(?<=\d)T|(?<![\d:]))\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]\.?m\b\.?)?"
    r"(?:\s?(?:Z|UTC|[A-Z]{1,3}T(?<!OCT)(?<!SAT)(?<!SEPT))?(?:[+-]\d\d?(?::?\d\d)?)?(?!\w))?"  # its zone
    r"(?:\s\([a-z ]+\))?",
    re.IGNORECASE,
)
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)[./ -] ?(\d\d?)[./ -] ?(?:\d\d){1,2}(?![\d/-])")
_UNITS = str.maketrans("年月日년월일", "-- -- ")
# The library fills in what a cell lacks, so a part that follows the default was not there.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)

_NAMES: dict[str, Callable[[date], str]] = {  # they sort in order of time
    DAY: date.isoformat,
    WEEK: lambda day: f"Week of {day - timedelta(day.weekday())}",
    MONTH: lambda day: day.isoformat()[:7],
    QUARTER: lambda day: f"{day.year:04} Q{(day.month + 2) // 3}",
    YEAR: lambda day: f"{day.year:04}",
    DECADE: lambda day: f"{day.year // 10:03}0s",
}


@dataclass(frozen=True)
class ParsedDate:
    month_first: date
    day_first: date  # the same, unless the cell can be read in two ways
    finest: str = DAY  # “Feb 2015” has no day
    proves: str = ""  # DAY or MONTH, if only that can be what comes first


def without_time(cell: str) -> str:
    """A day is taken as it is written, in its own time zone. A million times leave only a few days to parse."""
    return _CLOCK.sub(" ", cell) if ":" in cell and len(cell) <= LONGEST_DATE else cell


def read_date(cell: str) -> ParsedDate | None:
    cell = cell.translate(_UNITS).strip(" -,")
    if len(cell) > LONGEST_DATE or not re.search(r"\d", cell):
        return None
    if year := re.fullmatch(r"([12]\d\d\d)(?:[.,]0)?", cell):  # a column with gaps is often saved as fractions
        return ParsedDate(date(int(year[1]), 1, 1), date(int(year[1]), 1, 1), YEAR)
    if re.fullmatch(r"\d*[.,]?\d*", cell) and not re.fullmatch(r"(19|20)\d{6}", cell):
        return None
    from dateutil import parser

    with suppress(ValueError, ArithmeticError):
        one, other = (parser.parse(cell, default=default, ignoretz=True).date() for default in _DEFAULTS)
        if (one.year, one.month) != (other.year, other.month) or one.year < 1000:
            return None
        if one != other:
            return ParsedDate(one, one, MONTH)
        if not (numbers := _YEAR_LAST.search(cell)):
            return ParsedDate(one, one)
        first, second = map(int, numbers.groups())
        if max(first, second) <= 12:
            return ParsedDate(one, one.replace(month=second, day=first))
        orders = {(one.day, one.month): DAY, (one.month, one.day): MONTH}
        return ParsedDate(one, one, proves=orders.get((first, second), ""))
    return None


def read_dates(cells: Sequence[str], progress: Progress) -> dict[str, ParsedDate]:
    """Of those cells that are dates."""
    return {cell: reading for cell in progress.each(cells, "Reading dates") if (reading := read_date(cell))}


def days_of(field: str, readings: Mapping[str, ParsedDate], period: str) -> dict[str, date]:
    proofs = {reading.proves: cell.strip() for cell, reading in readings.items() if reading.proves}
    doubtful = [cell.strip() for cell, reading in readings.items() if reading.day_first != reading.month_first]
    if doubtful and len(proofs) != 1 and period not in (YEAR, DECADE):
        cause = (
            f"“{proofs[DAY]}” has the day first and “{proofs[MONTH]}” the month"
            if proofs
            else "no date has a day past the 12th to settle it"
        )
        raise LogLogError(
            f"Day and month cannot be told apart in “{field}”: “{doubtful[0]}” can be read both ways, and {cause}. "
            "Write the dates year first, as in 2015-02-24, or group them by year."
        )
    return {cell: reading.day_first if DAY in proofs else reading.month_first for cell, reading in readings.items()}


def periods_of(field: str, readings: Mapping[str, ParsedDate], period: str) -> tuple[dict[str, str], str, list[str]]:
    """The name of each cell's period, the kind of period, and remarks. A cell too vague for the period is left out."""
    days = days_of(field, readings, period)
    finest = sorted(PERIODS.index(reading.finest) for reading in readings.values())
    possible = PERIODS[finest[len(finest) // 2] :]
    if period == AUTO:
        distinct = set(days.values())
        period = next((each for each in possible if len(set(map(_NAMES[each], distinct))) <= READABLE_GROUPS), DECADE)
    elif PERIODS.index(period) < finest[0]:
        raise LogLogError(f"“{field}” gives only the {PERIODS[finest[0]]}, so it cannot be grouped by {period}.")
    names = {
        cell: _NAMES[period](day)
        for cell, day in days.items()
        if PERIODS.index(readings[cell].finest) <= PERIODS.index(period)
    }
    remarks = []
    if short := [cell for cell in names if not re.search(r"\d{4}", cell)]:
        latest = max(short, key=days.__getitem__)
        remarks.append(f"“{field}” has years of two digits. The latest, “{latest.strip()}”, is read as {days[latest]}.")
    return names, period, remarks
