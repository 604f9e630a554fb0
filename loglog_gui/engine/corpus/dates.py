"""A column's cells as dates, and the periods that they fall in.

Day and month are told apart for the column as a whole: 03/02/2015 says nothing, but 24/02/2015 below it does.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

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
_WITH_POINTS = re.compile(r"\d\. ?\d\d?\. ?\d")  # where dates are written so, the day comes first
_TWO_DIGITS = re.compile(r"(\d\d)[./-](\d\d)[./-](\d\d)")
_RIS = re.compile(r"^(\d{4}(?:/\d\d?(?:/\d\d?(?=/))?)?)/(?!\d).*")  # 2024/08//, with anything after the day
_ISSUE = re.compile(r"([12]\d{3})(?:( [A-Z][a-z]{2})[-/].*| (?:Spring|Summer|Autumn|Fall|Winter).*)")
UNIX_DAY = 25569  # as a spreadsheet counts
LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "ru", "tr")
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


def _from_number(cell: str) -> ParsedDate | None:
    """Unix seconds or milliseconds, or a spreadsheet's day."""
    number = float(cell.replace(",", "."))
    seconds = (number - UNIX_DAY) * 86400 if 10_000 <= number < 80_000 else number / 1000 if number > 1e11 else number
    if not (10_000 <= number < 80_000 or 1e8 < seconds < 4e9):
        return None
    day = date(1970, 1, 1) + timedelta(seconds=seconds)
    return ParsedDate(day, day)


@cache
def _other_languages() -> Any:
    from dateparser.date import DateDataParser

    settings = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"], "PREFER_DAY_OF_MONTH": "first"}
    return DateDataParser(languages=list(LANGUAGES), settings=settings)


def _in_words(cell: str) -> ParsedDate | None:
    """With a month in another language than English; or a season or a run of months, as journals have them."""
    if not re.search(r"[^\W\d]{3}", cell) or len(cell.split()) > 7 or not re.search(r"(?<!\d)[12]\d{3}(?!\d)", cell):
        return None
    if issue := _ISSUE.fullmatch(cell):
        return read_date(issue[1] + (issue[2] or ""))
    found = _other_languages().get_date_data(cell)
    day = found.date_obj and found.date_obj.date()
    return ParsedDate(day, day, MONTH if found.period == "month" else DAY) if day else None


def read_date(cell: str, is_named: bool = False) -> ParsedDate | None:
    """A plain number is a date only in a column that `is_named` as one of dates."""
    cell = _RIS.sub(r"\1", cell.translate(_UNITS).strip(" -,"))
    if len(cell) > LONGEST_DATE or not re.search(r"\d", cell):
        return None
    if year := re.fullmatch(r"([12]\d\d\d)(?:[.,]0)?", cell):  # a column with gaps is often saved as fractions
        return ParsedDate(date(int(year[1]), 1, 1), date(int(year[1]), 1, 1), YEAR)
    if re.fullmatch(r"\d*[.,]?\d*", cell) and not re.fullmatch(r"(19|20)\d{6}", cell):
        return _from_number(cell) if is_named else None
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
    return _in_words(cell)


def _year_first(cells: Sequence[str]) -> dict[str, ParsedDate]:
    """Where cells such as 15/02/17 can all be read so, and their first number varies less than their last."""
    parts = [tuple(map(int, found.groups())) for cell in cells if (found := _TWO_DIGITS.fullmatch(cell.strip()))]
    if not parts or len(parts) < len(cells) or len({each[0] for each in parts}) >= len({each[2] for each in parts}):
        return {}
    with suppress(ValueError):
        days = [date(year + (2000 if year < 69 else 1900), month, day) for year, month, day in parts]
        return {cell: ParsedDate(day, day) for cell, day in zip(cells, days, strict=True)}
    return {}


def read_dates(cells: Sequence[str], is_named: bool, progress: Progress) -> dict[str, ParsedDate]:
    """Of those cells that are dates."""
    found = {cell: reading for cell in progress.each(cells, "Reading dates") if (reading := read_date(cell, is_named))}
    return _year_first(list(found)) or found


def days_of(field: str, readings: Mapping[str, ParsedDate], period: str) -> dict[str, date]:
    proofs = {reading.proves: cell.strip() for cell, reading in readings.items() if reading.proves}
    doubtful = [cell.strip() for cell, reading in readings.items() if reading.day_first != reading.month_first]
    if doubtful and not proofs and all(_WITH_POINTS.search(cell) for cell in doubtful):
        proofs = {DAY: doubtful[0]}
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
