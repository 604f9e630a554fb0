"""Documents sorted into groups by a column or a date."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.values import key_of, merge_spellings
from ..base.wording import counted, listed
from .dates import AUTO, DECADE, PERIODS, YEAR, periods_of, read_date, read_dates, without_time
from .documents import Documents
from .fields import field_values
from .tables.names import names_dates

MOST_GROUPS = 200
BLANK = "(blank)"
NO_DATE = "(no usable date)"
SAMPLE = 400  # cells, by which a column's kind is known

_LEADING_NUMBER = re.compile(r"([<>≤≥]?) ?[$€£]?([+−-]?)(\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))([.,]\d+)?")


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Every document is in one group, and no group is empty."""

    field: str
    names: tuple[str, ...]
    groups: Ints  # for each document, a position in `names`
    period: str = ""  # empty unless the groups are dates
    is_ordered: bool = False  # by number or time; otherwise the largest comes first
    remarks: tuple[str, ...] = ()
    parts: "tuple[Breakdown, Breakdown] | None" = None  # the groups and the periods, if it is of both
    cells: tuple[tuple[int, int], ...] = ()  # then each name's place among those


def _is_blank(cell: str) -> bool:
    return cell.strip().lower() in ("", BLANK)


def sample_of(cells: Sequence[str]) -> list[str]:
    filled = list(filter(str.strip, cells))
    return filled[:: len(filled) // SAMPLE + 1]


def holds_dates(field: str, cells: Sequence[str], period: str = AUTO) -> bool:
    """Years alone might be any numbers, so they count only if a period is asked for."""
    sample = sample_of(cells)
    is_named = names_dates(field) or period != AUTO
    readings = [reading for cell in sample if (reading := read_date(without_time(cell), is_named))]
    if period != AUTO:
        return bool(readings)
    return any(reading.finest != YEAR for reading in readings) and 2 * len(readings) > len(sample)


def leading_number(name: str) -> tuple[float, int] | None:
    """Where “3”, “2,5”, “<18”, “18-24” or “4 stars” stands."""
    if not (match := _LEADING_NUMBER.match(name)):
        return None
    bound, sign, whole, fraction = match.groups("")
    size = float(whole.replace(",", "") + fraction.replace(",", "."))
    return -size if sign in ("-", "−") else size, {"<": -1, "≤": -1, ">": 1}.get(bound, 0)


def _in_order(sizes: Mapping[str, int]) -> tuple[list[str], bool]:
    names = sorted(sizes, key=lambda name: (-sizes[name], key_of(name)))
    from dateutil.parser import parserinfo

    calendar = parserinfo()
    for position_of in calendar.month, calendar.weekday:
        positions = {name: position for name in names if (position := position_of(name)) is not None}
        if names and len(positions) == len(names):
            return sorted(names, key=positions.__getitem__), True
    numbers = {name: number for name in names if (number := leading_number(name))}
    if 2 * len(numbers) <= len(names):
        return names, False
    others = [name for name in names if name not in numbers]
    return sorted(numbers, key=lambda name: (numbers[name], name)) + others, True


def _has_too_many(cells: Iterable[str], most: int = MOST_GROUPS) -> bool:
    keys = set()
    for cell in set(cells):
        keys.add(key_of(cell))
        if len(keys) > most + ("" in keys):
            return True
    return False


def _numbered(cells: Sequence[str], name_of: Mapping[str, str], names: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    """A cell without a name is blank."""
    numbers = {name: number for number, name in enumerate(names)}
    by_cell = {cell: numbers[name] for cell, name in name_of.items()}
    groups = np.fromiter((by_cell.get(cell, len(names)) for cell in cells), np.int32, len(cells))
    return (*names, BLANK) if (groups == len(names)).any() else tuple(names), groups


def by_value(field: str, cells: Sequence[str], most: int = MOST_GROUPS) -> Breakdown:
    if _has_too_many(cells, most):
        raise LogLogError(
            f"“{field}” has more than {most} different values, which is too many groups. "
            "Choose another column, or add one that sorts these values into a few bands."
        )
    merged, spellings = merge_spellings(cells)
    name_of = {cell: name for cell, name in dict(zip(cells, merged, strict=True)).items() if not _is_blank(name)}
    names, is_ordered = _in_order({name: size for name, size in Counter(merged).items() if not _is_blank(name)})
    remarks = [f"{listed(ways)} are counted as one group, “{name}”." for name, ways in spellings.items()]
    if len(remarks) > 3:
        remarks[2:] = [f"{len(remarks) - 2} more groups are each written in several ways."]
    return Breakdown(field, *_numbered(cells, name_of, names), "", is_ordered, tuple(remarks))


def _by_date(field: str, cells: Sequence[str], period: str, most: int, progress: Progress) -> Breakdown:
    # A time with no date stays as it is, so as not to pass for a blank.
    cells = [without_time(cell).strip() or cell for cell in progress.part(0, 0.5).each(cells, "Reading dates")]
    sizes = {cell: size for cell, size in Counter(cells).items() if not _is_blank(cell)}
    name_of, period, remarks = periods_of(field, read_dates(list(sizes), True, progress.part(0.5, 1)), period)
    names = sorted(set(name_of.values()))
    if len(names) > most:
        remedy = "Filter the documents to fewer years." if period == DECADE else "Choose a longer period."
        raise LogLogError(f"“{field}” by {period} makes {len(names):,} groups, past the limit of {most}. {remedy}")
    if others := [cell for cell in sizes if cell not in name_of]:
        number = counted(sum(sizes[cell] for cell in others), "document has", "documents have")
        remarks.append(f"{number} no {period} that can be read in “{field}”: {listed(others, 3)}. See “{NO_DATE}”.")
        name_of |= dict.fromkeys(others, NO_DATE)
        names.append(NO_DATE)
    return Breakdown(field, *_numbered(cells, name_of, names), period, True, tuple(remarks))


def break_down(
    documents: Documents, field: str, period: str = AUTO, progress: Progress | None = None, most: int = MOST_GROUPS
) -> Breakdown:
    progress = progress or Progress()
    if key_of(period) not in PERIODS:
        raise LogLogError(f"There is no period “{period}”. Choose from: {listed(PERIODS, len(PERIODS))}.")
    period = key_of(period)
    cells = field_values(documents, field, progress)
    field = next((name for name in documents.fields if key_of(name) == key_of(field)), field)
    if holds_dates(field, cells, period):
        return _by_date(field, cells, period, most, progress)
    if period != AUTO:
        held = listed(list(dict.fromkeys(sample_of(cells)))[:3]) or "nothing"
        raise LogLogError(f"“{field}” cannot be grouped by {period}: it holds {held}, not dates such as 2015-02-24.")
    return by_value(field, cells, most)


def crossed(groups: Breakdown, periods: Breakdown) -> Breakdown:
    """Each group in each period in which it has documents."""
    found, places = np.unique(groups.groups * len(periods.names) + periods.groups, return_inverse=True)
    field = f"{groups.field} and {periods.field}"
    if len(found) > MOST_GROUPS:
        raise LogLogError(
            f"“{field}” make {len(found):,} groups, past the limit of {MOST_GROUPS}. Choose a longer period."
        )
    cells = tuple(divmod(each, len(periods.names)) for each in found.tolist())
    names = tuple(f"{groups.names[group]}, {periods.names[period]}" for group, period in cells)
    return Breakdown(field, names, places, "", False, groups.remarks + periods.remarks, (groups, periods), cells)


def is_worth_offering(field: str, cells: Sequence[str]) -> bool:
    distinct = set(cells)
    if len(distinct) < 2:
        return False
    if not _has_too_many(distinct) and 2 <= len(set(map(key_of, distinct))) <= len(cells) / 2:
        return True
    return holds_dates(field, cells)


def offered_breakdowns(documents: Documents, without: Iterable[str] = ()) -> tuple[str, ...]:
    """Dates, and the fields with a few values that recur."""
    left_out = set(map(key_of, without))
    return tuple(
        name
        for name, cells in documents.fields.items()
        if key_of(name) not in left_out and is_worth_offering(name, cells)
    )
