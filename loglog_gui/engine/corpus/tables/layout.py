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
LONGEST_NAME = 80  # characters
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
    titles: list[int]  # rows above the table that are neither empty nor its header


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def cell_at(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _sample(indices: list[int]) -> list[int]:
    return indices[:: len(indices) // SAMPLE_ROWS + 1]


def _column(rows: Sequence[Sequence[str]], column: int) -> list[str]:
    return [cell for row in rows if (cell := cell_at(row, column).strip())]


def _stands_out(row: list[str], body: Sequence[list[str]]) -> bool:
    """As a header does from the rows below: a word over numbers or categories, a short cell over prose."""
    signs = 0
    for column, cell in enumerate(map(str.strip, row)):
        if not cell or not (below := _column(body, column)):
            continue
        keys = set(map(key_of, below))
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


def _text_column(names: Sequence[str], body: Sequence[list[str]], label: int | None) -> tuple[int, bool]:
    """The column, and whether it is a guess."""
    sizes = [
        0 if column == label else sum(len(cell) for cell in _column(body, column) if not NUMERIC.fullmatch(cell))
        for column in range(len(names))
    ]
    named = _named(names, TEXT_NAMES, [label])
    if named is not None and sizes[named] >= max(sizes) / 4:  # "document" may well be a column of ids
        return named, False
    return sizes.index(max(sizes)), len(names) > 1


def _label_column(names: Sequence[str], body: Sequence[list[str]], text: int) -> tuple[int | None, bool]:
    """The column, and whether it is a guess."""
    if (named := _named(names, LABEL_NAMES, [text])) is not None:
        return named, False
    others = [column for column, name in enumerate(names) if column != text and key_of(name) not in GROUP_NAMES]
    return _categorical(body, others), True


def lay_out(grid: Grid, settings: ImportSettings, text: int | None = None) -> Layout:
    """`text` overrides the text column, for a table whose main column is of file names."""
    used = [at for at, row in enumerate(grid.rows) if any(map(str.strip, row))]
    header, first = (None, 0) if grid.names is not None else _find_header(grid.rows, used, settings.header_row)
    body = [grid.rows[at] for at in _sample([at for at in used if at >= first])]
    names = _names(grid.names or ([] if header is None else grid.rows[header]), body)
    guessed = []
    if header is None and grid.names is None and not settings.header_row:
        guessed.append("The table seems to have no header row.")

    wanted_label = key_of(settings.label_column)
    label = None if wanted_label in ("", NONE) else position_of(settings.label_column, names, "column")
    if text is None and settings.text_column:
        text = position_of(settings.text_column, names, "column")
    elif text is None:
        text, is_guess = _text_column(names, body, label)
        if is_guess:
            guessed.append(f"The text is taken from “{names[text]}”.")
    if text == label:
        raise LogLogError(f"The column “{names[text]}” cannot be both the text and the label.")
    if not wanted_label:
        label, is_guess = _label_column(names, body, text)
        if is_guess and label is not None:
            guessed.append(f"The labels are taken from “{names[label]}”.")
    titles = [at for at in used if at < first and at != header]
    return Layout(header, first, names, text, label, _named(names, GROUP_NAMES, [text, label]), guessed, titles)
