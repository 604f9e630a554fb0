"""Where a table's header is, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median_high

from ...base.errors import LogLogError
from .. import limits
from ..fields import key_of, tidy
from ..settings import NONE, ImportSettings
from .grid import Grid
from .names import KNOWN_NAMES

HEADER_WITHIN = 30  # filled rows
LONGEST_NAME = 80  # characters
SAMPLE_ROWS = 2000
NUMERIC = re.compile(r"[-+]?\d[\d\s.,:/%-]*")


@dataclass(frozen=True)
class Frame:
    header: int | None  # index into the grid's rows
    first: int  # the first row of data
    names: list[str]  # cells beyond these have spilled
    has_names: bool  # of its own, rather than "column 1" and so on
    titles: list[int]  # rows above the table that are neither empty nor its header
    body: list[list[str]]  # a sample of the rows of data

    def cells(self, column: int) -> list[str]:
        """The sample's, without the empty ones."""
        return _column(self.body, column)


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def cell_at(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _sample(indices: list[int]) -> list[int]:
    return indices[:: len(indices) // SAMPLE_ROWS + 1]


def _column(rows: Sequence[Sequence[str]], column: int) -> list[str]:
    return [cell for row in rows if column < len(row) and (cell := row[column].strip())]


def _stands_out(row: list[str], body: Sequence[list[str]]) -> bool:
    """As a header does from the rows below: a word over numbers or categories, a short cell over prose."""
    signs = 0
    for column, cell in enumerate(map(str.strip, row)):
        if not cell or not (below := _column(body, column)):
            continue
        keys = set(map(key_of, set(below)))
        if key_of(cell) in keys or NUMERIC.fullmatch(cell) or len(cell) > LONGEST_NAME:
            return False
        signs += all(map(NUMERIC.fullmatch, below)) or len(keys) <= len(below) / 2
        signs += len(cell.split()) <= 2 and fmean(len(each) for each in below) > 4 * len(cell) + 8
    return signs > 0


def _known_names(row: list[str], body: Sequence[list[str]]) -> int:
    """How many cells are common names for columns. A label like "review" is not: it comes again below."""
    keys = [key_of(cell) for cell in row]
    if max(map(len, keys)) > LONGEST_NAME:
        return 0
    return sum(
        key in KNOWN_NAMES and [key_of(cell) for cell in _column(body, column)].count(key) < 2
        for column, key in enumerate(keys)
    )


def _guess_header(rows: list[list[str]], used: list[int]) -> tuple[int | None, int]:
    def below(at: int, among: list[int]) -> list[list[str]]:
        return [rows[later] for later in among if later > at]

    width = median_high(filled(rows[at]) for at in _sample(used))
    if len(used) < HEADER_WITHIN:  # in a short table, titles may outnumber the rows
        width = max(width, filled(rows[used[-1]]))
    top = [at for at in used[:HEADER_WITHIN] if filled(rows[at]) >= min(width, 2)]
    for at in top:
        known = _known_names(rows[at], below(at, used[:200]))
        if known > 1 or (known and filled(rows[at]) >= width and at in top[:3]):
            return at, at + 1
    half_full = next((at for at in top if filled(rows[at]) > width / 2), used[0])
    full = next((at for at in top if filled(rows[at]) >= width), half_full)
    for at in (half_full, full):
        if _stands_out(rows[at], below(at, _sample(used))):
            return at, at + 1
    # With no header, only a lone cell at the far left is a title; elsewhere it is a text without its label.
    return None, next(at for at in used if at >= half_full or not rows[at][0].strip())


def _find_header(rows: list[list[str]], used: list[int], wanted: str) -> tuple[int | None, int]:
    """The header's index, and the index of the first row of data. `used` lists the rows that are not empty."""
    if not wanted:
        return _guess_header(rows, used)
    if key_of(wanted) in (NONE, "0"):
        return None, 0
    if not wanted.strip().isdecimal() or int(wanted) - 1 not in used:
        raise LogLogError(f"The header row must be none, or the number of a row that is not empty, not “{wanted}”.")
    return int(wanted) - 1, int(wanted)


def _names(header: Sequence[str], body: Sequence[list[str]]) -> list[str]:
    """A column without a name is a column if most rows use it. Otherwise it holds spilled text."""
    uses = Counter(column for row in body for column, cell in enumerate(row) if cell.strip())
    named = [column for column, cell in enumerate(header) if cell.strip()]
    width = 1 + max([0, *named, *(column for column, rows in uses.items() if rows > len(body) / 2)])
    names, keys = [], set()
    for column in range(width):
        name = tidy(cell_at(header, column)) or f"column {column + 1}"
        names.append(f"{name} ({column + 1})" if key_of(name) in keys else name)
        keys.add(key_of(names[-1]))
    return names


def frame_of(grid: Grid, settings: ImportSettings) -> Frame:
    used = [at for at, row in enumerate(grid.rows) if any(map(str.strip, row))]
    header, first = (None, 0) if grid.names is not None else _find_header(grid.rows, used, settings.header_row)
    body = [grid.rows[at] for at in _sample([at for at in used if at >= first])]
    names = _names(grid.names or ([] if header is None else grid.rows[header]), body)
    limits.check_table(len(used), len(names))
    titles = [at for at in used if at < first and at != header]
    return Frame(header, first, names, header is not None or grid.names is not None, titles, body)
