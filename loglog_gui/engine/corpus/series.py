"""Groups of documents laid out along an axis: of time, of a number, or simply one after another."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..base.values import mostly
from .breakdown import BLANK, Breakdown, break_down, holds_dates, is_worth_offering, leading_number, sample_of
from .dates import AUTO
from .documents import Documents
from .fields import field_values, offered_fields

MOST_POINTS = 1000
MOST_NUMBERS = 50  # more different ones are put into bands, unless they are years
BANDS = 15
_YEAR = re.compile(r"\s*[12]\d\d\d(?:[.,]0)?\s*")
_NUMBER = re.compile(r"\s*[+−-]?(?:\d{1,3}(?:,\d{3})+|\d*)(?:[.,]\d+)?(?<=\d)\s*")
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?| Q(\d))?")


@dataclass(frozen=True, eq=False)
class Series:
    field: str
    names: tuple[str, ...]
    members: tuple[Ints, ...]  # each group's rows; under several codes, they may overlap
    places: Floats  # on the axis; NaN for a group that has none, as all have if there is no order
    period: str = ""
    is_time: bool = False
    remarks: tuple[str, ...] = ()

    @property
    def is_ordered(self) -> bool:
        return bool(np.isfinite(self.places).sum() > 1)


def number_in_cell(cell: str) -> float | None:
    found = leading_number(cell.strip()) if _NUMBER.fullmatch(cell) else None
    return found[0] if found else None


def holds_years(cells: Sequence[str]) -> bool:
    sample = sample_of(cells)
    others = (cell for cell in sample if not _YEAR.fullmatch(cell))
    return mostly(map(_YEAR.fullmatch, sample)) and all(number_in_cell(cell) is None for cell in others)


def _holds_many_numbers(cells: Sequence[str]) -> bool:
    numbers = [number for cell in sample_of(cells) if (number := number_in_cell(cell)) is not None]
    return 2 * len(numbers) > len(sample_of(cells)) and len(set(numbers)) > MOST_NUMBERS and not holds_years(cells)


def _year_of(name: str) -> float:
    """With a fraction for the part of the year."""
    if not (match := _PERIOD.search(name)):
        return np.nan
    year, month, day, quarter = match.groups()
    first = date(int(year), 3 * int(quarter) - 2 if quarter else int(month or 1), int(day or 1))
    return first.year + (first.timetuple().tm_yday - 1) / 366


def places_of(breakdown: Breakdown) -> Floats:
    if breakdown.period:
        return np.array([_year_of(name) for name in breakdown.names])
    if not breakdown.is_ordered:
        return np.full(len(breakdown.names), np.nan)
    numbers = np.array([(leading_number(name) or (np.nan,))[0] for name in breakdown.names])
    known = numbers[~np.isnan(numbers)]
    if len(known) and (np.diff(known) > 0).all():
        return numbers
    # Months and weekdays, or “<18” beside “18–24”.
    return np.where(
        np.isnan(numbers) & bool(len(known)) | (np.array(breakdown.names) == BLANK), np.nan, np.arange(len(numbers))
    )


def members_of(groups: Ints, number: int) -> tuple[Ints, ...]:
    order = np.argsort(groups, kind="stable")
    return tuple(np.split(order, np.cumsum(np.bincount(groups, minlength=number))[:-1]))


def _in_bands(field: str, cells: Sequence[str]) -> Series:
    number_of = {cell: number_in_cell(cell) for cell in set(cells)}
    numbers = np.array([number_of[cell] for cell in cells], float)
    rough = (np.nanmax(numbers) - np.nanmin(numbers)) / BANDS
    power = 10 ** math.floor(math.log10(rough))
    width = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    lows, groups = np.unique(np.floor(np.round(numbers / width, 9)) * width, return_inverse=True)
    names = tuple("(no number)" if np.isnan(low) else f"{low + 0:,.10g} to under {low + width:,.10g}" for low in lows)
    return Series(field, names, members_of(groups, len(names)), lows + width / 2)


def series_by(documents: Documents, field: str, period: str, progress: Progress) -> Series:
    cells = field_values(documents, field, progress)
    if period == AUTO and _holds_many_numbers(cells) and not holds_dates(field, cells):
        return _in_bands(field, cells)
    found = break_down(documents, field, period, progress, MOST_POINTS)
    members = members_of(found.groups, len(found.names))
    is_time = bool(found.period) or holds_years(cells)
    return Series(found.field, found.names, members, places_of(found), found.period, is_time, found.remarks)


def offered_series(documents: Documents, progress: Progress) -> tuple[dict[str, str], dict[str, str]]:
    """The fields that hold times, and the others that are worth offering, each with a description."""
    times, others = {}, {}
    for field, text in offered_fields(documents).items():
        if field.startswith("folder:") or (documents.fields and field not in documents.fields):
            continue
        cells = field_values(documents, field, progress)
        if len(set(cells)) > 1 and (holds_dates(field, cells) or holds_years(cells)):
            times[field] = text
        elif is_worth_offering(field, cells) or _holds_many_numbers(cells):
            others[field] = text
    return times, others
