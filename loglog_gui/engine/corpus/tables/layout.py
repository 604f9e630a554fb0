"""Where a table's header is and what its columns hold: as the user says, or else as proposed here."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median_high

from ...errors import LogLogError
from ..fields import key_of, tidy
from ..settings import NONE, ImportSettings
from .grid import Grid
from .names import GROUP_NAMES, KNOWN_NAMES, LABEL_NAMES, TEXT_NAMES, position_of

HEADER_WITHIN = 30  # filled rows
SAMPLE_ROWS = 2000
NUMERIC = re.compile(r"[-+]?\d[\d\s.,:/%-]*")


@dataclass(frozen=True)
class Layout:
    header: int | None  # index into the grid's rows
    first: int  # the first row of data
    names: list[str]  # cells beyond these have spilled
    text: int
    label: int | None
    group: int | None  # only a proposal
    guessed: list[str]  # sentences on what had no telling name


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def cell_at(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _column(rows: Sequence[Sequence[str]], column: int) -> list[str]:
    return [cell for row in rows if (cell := cell_at(row, column).strip())]


def _is_header(row: list[str], body: Sequence[list[str]]) -> bool:
    """Whether it stands out from the rows below: a word over numbers or categories, a short cell over
    prose.
    """
    signs = 0
    for column, cell in enumerate(map(str.strip, row)):
        if not cell or not (below := _column(body, column)):
            continue
        keys = set(map(key_of, below))
        if key_of(cell) in keys or NUMERIC.fullmatch(cell) or len(cell) > 80:
            return False
        signs += all(map(NUMERIC.fullmatch, below)) or len(keys) <= len(below) / 2
        signs += len(cell.split()) <= 2 and fmean(len(each) for each in below) > 4 * len(cell) + 8
    return signs > 0


def _find_header(rows: list[list[str]], used: list[int], wanted: str) -> tuple[int | None, int]:
    """The header's index, and the index of the first row of data."""
    if wanted and key_of(wanted) not in (NONE, "0"):
        if not wanted.strip().isdecimal() or int(wanted) - 1 not in used:
            raise LogLogError(f"The header row must be none, or the number of a row that is not empty, not “{wanted}”.")
        return int(wanted) - 1, int(wanted)
    if wanted:
        return None, 0
    sample = [rows[at] for at in used[:: len(used) // SAMPLE_ROWS + 1]]
    usual = max(median_high(map(filled, sample)), filled(rows[used[-1]]) if len(used) < HEADER_WITHIN else 0)
    top = [at for at in used[:HEADER_WITHIN] if filled(rows[at]) >= min(usual, 2)]
    for at in top:
        keys, below = (
            [key_of(cell) for cell in rows[at] if cell.strip()],
            [rows[later] for later in used[:200] if later > at],
        )
        # A label may happen to be a word like "review", but then it comes again in its column.
        named = [c for c, cell in enumerate(rows[at]) if key_of(cell) in KNOWN_NAMES]
        named = [c for c in named if list(map(key_of, _column(below, c))).count(key_of(rows[at][c])) < 2]
        if named and max(map(len, keys)) <= 80 and (len(named) > 1 or (len(keys) >= usual and at in top[:3])):
            return at, at + 1
    start = next((at for at in top if filled(rows[at]) > usual / 2), used[0])
    for at in (start, next((at for at in top if filled(rows[at]) >= usual), start)):
        if _is_header(rows[at], [rows[later] for later in used[:: len(used) // SAMPLE_ROWS + 1] if later > at]):
            return at, at + 1
    # With no header, only a lone cell at the far left is a title; elsewhere it is a text without its label.
    return None, next((at for at in used if at >= start or not rows[at][0].strip()), start)


def _names(header: Sequence[str], body: Sequence[list[str]]) -> list[str]:
    """A column without a name is a column if most rows use it. Otherwise it holds spilled text."""
    uses = Counter(column for row in body for column, cell in enumerate(row) if cell.strip())
    named = [column for column, cell in enumerate(header) if cell.strip()]
    width = 1 + max([0, *named, *(column for column, rows in uses.items() if rows > len(body) / 2)])
    names: list[str] = []
    for column in range(width):
        name = tidy(cell_at(header, column)) or f"column {column + 1}"
        names.append(f"{name} ({column + 1})" if key_of(name) in map(key_of, names) else name)
    return names


def _named(names: Sequence[str], usual: Sequence[str], other_than: Sequence[int | None] = ()) -> int | None:
    keys = [key_of(name) for name in names]
    return next((keys.index(name) for name in usual if name in keys and keys.index(name) not in other_than), None)


def _categorical(body: Sequence[list[str]], columns: Sequence[int]) -> int | None:
    """The column with the fewest distinct values, if they are short and some repeat."""
    distinct = {}
    for column in columns:
        values = _column(body, column)
        number = len(set(map(key_of, values)))
        repeats = number <= 0.7 * len(values) or (len(body) < 10 and not all(map(NUMERIC.fullmatch, values)))
        if values and repeats and fmean(map(len, values)) <= 40:
            distinct[column] = (number < 2, number)
    return min(distinct, key=lambda column: distinct[column], default=None)


def lay_out(grid: Grid, settings: ImportSettings, text: int | None = None) -> Layout:
    """`text` overrides the text column, for a table whose main column is of file names."""
    used = [at for at, row in enumerate(grid.rows) if any(map(str.strip, row))]
    header, first = (None, 0) if grid.names is not None else _find_header(grid.rows, used, settings.header_row)
    data = [at for at in used if at >= first]
    body = [grid.rows[at] for at in data[:: len(data) // SAMPLE_ROWS + 1]]
    names = _names(grid.names or ([] if header is None else grid.rows[header]), body)
    label, guessed = None, []
    if (asked := key_of(settings.label_column)) not in ("", NONE):
        label = position_of(settings.label_column, names, "column")
    if text is None and settings.text_column:
        text = position_of(settings.text_column, names, "column")
    elif text is None:
        sizes = [
            sum(len(cell) for cell in _column(body, c) if not NUMERIC.fullmatch(cell)) * (c != label)
            for c in range(len(names))
        ]
        text = _named(names, TEXT_NAMES, [label])
        if text is None or sizes[text] < max(sizes) / 4:  # "document" may well be a column of ids
            text = sizes.index(max(sizes))
            guessed += [f"The text is taken from “{names[text]}”."] * (len(names) > 1)
    if text == label:
        raise LogLogError(f"The column “{names[text]}” cannot be both the text and the label.")
    if not asked and (label := _named(names, LABEL_NAMES, [text])) is None:
        label = _categorical(body, [c for c in range(len(names)) if c != text and key_of(names[c]) not in GROUP_NAMES])
        guessed += [f"The labels are taken from “{names[label]}”."] if label is not None else []
    if header is None and grid.names is None and not settings.header_row:
        guessed.insert(0, "The table seems to have no header row.")
    return Layout(header, first, names, text, label, _named(names, GROUP_NAMES, [text, label]), guessed)
