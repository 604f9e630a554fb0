"""Where a table's header is, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from statistics import fmean, median_high

from ...base.errors import LogLogError
from ...base.lazy import lazy
from ...base.values import key_of, mostly, normalise_value
from .. import limits
from ..settings import NONE, ImportSettings
from .extra_rows import are_questions, extra_rows
from .grid import NUMERIC, Grid, cell_at, column_of, is_filled
from .names import KNOWN_NAMES, TEXT_NAMES, hints_at_labels, reference_columns, spaced

HEADER_WITHIN = 30  # filled rows
MAX_NAME_LENGTH = 80  # characters
FULL_TEXT_NAMES = ("text", "content", "body", "full text", "fulltext")
_SURVEY_NAME = re.compile(r"(?:[a-z]+ )?id|(?:respond[ae]nt|participant|timestamp)|q(?:uestion)? ?\d+(?: \w+)?")
SAMPLE_ROWS = 2000
ROWS_COMPARED = 200


@dataclass(frozen=True)
class Frame:
    header: int | None  # index into the grid's rows
    first: int  # the first row of data
    names: list[str]  # cells beyond these have spilled
    has_names: bool  # of its own, rather than "column 1" and so on
    titles: list[int]  # rows above the table that are neither empty nor its header
    body: list[list[str]]  # a sample of the rows of data
    extra: list[int]  # rows between the header and the data
    marked_label: int | None  # the column that such a row marks as the class
    tidies: bool  # as the settings say

    @lazy
    def references(self) -> dict[str, int]:
        """The columns of a table of references, by what they hold. Empty for any other table."""
        found = reference_columns(self.names) if self.tidies else {}
        is_cited = "abstract" in found or "doi" in found or {"authors", "journal"} <= found.keys()
        own_text = (column for column, name in enumerate(self.names) if spaced(name) in FULL_TEXT_NAMES)
        has_text = any(2 * len(self.cells(column)) > len(self.body) for column in own_text)
        return found if "title" in found and is_cited and not has_text else {}

    def cells(self, column: int) -> list[str]:
        """The sample's, without the empty ones."""
        return column_of(self.body, column)


def _filled_cells(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _sample(indices: list[int]) -> list[int]:
    return indices[:: len(indices) // SAMPLE_ROWS + 1]


def _stands_out(row: list[str], body: Sequence[list[str]]) -> bool:
    """As a header does from the rows below: a word over numbers or categories, a short cell over prose."""
    stands_out = False
    for column, cell in enumerate(map(str.strip, row)):
        below = column_of(body, column) if cell else []
        if len(below) < len(body) / 2 and len(cell.split()) <= 3 and hints_at_labels(cell):
            stands_out = True  # over labels that have only been begun
        if not below:
            continue
        keys = set(map(key_of, set(below)))
        if key_of(cell) in keys or NUMERIC.fullmatch(cell) or len(cell) > MAX_NAME_LENGTH:
            return False
        over_numbers = all(map(NUMERIC.fullmatch, below))
        over_categories = len(keys) <= len(below) / 2
        over_prose = len(cell.split()) <= 2 and fmean(map(len, below)) > 4 * len(cell) + 8
        if over_numbers or over_categories or over_prose:
            stands_out = True
    return stands_out


def _known_names(row: list[str], body: Sequence[list[str]]) -> int:
    """How many cells are common names for columns. A label like "review" is not: it comes again below."""
    keys = [key_of(cell) for cell in row]
    if max(map(len, keys)) > MAX_NAME_LENGTH:
        return 0
    return sum(
        key in KNOWN_NAMES and [key_of(cell) for cell in column_of(body, column)].count(key) < 2
        for column, key in enumerate(keys)
    )


def _has_extra_rows(opening: Sequence[list[str]]) -> bool:
    """A header that has further header rows under it shows itself by those."""
    row, *below = opening
    return _filled_cells(row) > 1 and not any(map(NUMERIC.fullmatch, row)) and extra_rows(row, below)[0] > 1


def _guess_header(rows: list[list[str]], filled_rows: list[int]) -> tuple[int | None, int]:
    def below(index: int, among: list[int]) -> list[list[str]]:
        return [rows[later] for later in among if later > index]

    width = median_high(_filled_cells(rows[index]) for index in _sample(filled_rows))
    if len(filled_rows) < HEADER_WITHIN:  # in a short table, titles may outnumber the rows
        width = max(width, _filled_cells(rows[filled_rows[-1]]))
    top = [index for index in filled_rows[:HEADER_WITHIN] if _filled_cells(rows[index]) >= min(width, 2)]
    half_full = next((index for index in top if _filled_cells(rows[index]) > width / 2), filled_rows[0])
    if _has_extra_rows([rows[half_full], *below(half_full, filled_rows[:ROWS_COMPARED])]):
        return half_full, half_full + 1
    for index in top:
        known = _known_names(rows[index], below(index, filled_rows[:ROWS_COMPARED]))
        if known > 1 or (known and _filled_cells(rows[index]) >= width and index in top[:3]):
            return index, index + 1
    full = next((index for index in top if _filled_cells(rows[index]) >= width), half_full)
    for index in (half_full, full):
        if _stands_out(rows[index], below(index, _sample(filled_rows))):
            return index, index + 1
    # With no header, only a lone cell at the far left is a title; elsewhere it is a text without its label.
    return None, next(index for index in filled_rows if index >= half_full or not rows[index][0].strip())


def _is_of_a_survey(row: Sequence[str], later: Sequence[str]) -> bool:
    """Names such as ResponseId or Q1, which do not stand out from short answers."""

    def named(cells: Sequence[str]) -> set[int]:
        return {column for column, cell in enumerate(cells) if _SURVEY_NAME.fullmatch(spaced(cell[:MAX_NAME_LENGTH]))}

    return bool(named(row) - named(later))


def _find_header(rows: list[list[str]], filled_rows: list[int], wanted: str) -> tuple[int | None, int]:
    """The header's index, and the index of the first row of data."""
    if not wanted:
        return _guess_header(rows, filled_rows)
    if key_of(wanted) in (NONE, "0"):
        return None, 0
    if not wanted.strip().isdecimal() or int(wanted) - 1 not in filled_rows:
        raise LogLogError(f"The header row must be none, or the number of a row that is not empty, not “{wanted}”.")
    return int(wanted) - 1, int(wanted)


def _first_row(wanted: str, header: int | None, filled_rows: list[int]) -> int:
    lowest = 1 if header is None else header + 2
    if not wanted.strip().isdecimal() or not lowest <= int(wanted[:20]) <= filled_rows[-1] + 1:
        raise LogLogError(f"The first row of data must be from {lowest} to {filled_rows[-1] + 1:,}, not “{wanted}”.")
    return int(wanted) - 1


def _goes_on(header: Sequence[str], body: Sequence[list[str]]) -> bool:
    """Whether the cells past the header's end are the rest of its last column's text, parted at its punctuation."""
    last = len(header) - 1
    rests = column_of(body, last + 1)
    if not (rests and header[-1].strip()):
        return False
    is_uneven = len({len(row) for row in body if any(row[last:])}) > 1
    is_text = key_of(header[-1]) in TEXT_NAMES or 2 * sum(" " in cell for cell in column_of(body, last)) > len(body)
    are_words = len(set(rests)) > 0.7 * len(rests) and not all(map(NUMERIC.fullmatch, rests))
    return is_text and (is_uneven or (are_words and mostly(" " in cell for cell in rests)))


def _names(header: Sequence[str], body: Sequence[list[str]], separator: str) -> list[str]:
    """A column without a name is a column if most rows use it. Otherwise it holds spilled text."""
    uses = Counter(column for row in body for column, cell in enumerate(row) if cell.strip())
    named = [column for column, cell in enumerate(header) if cell.strip()]
    width = 1 + max([0, *named, *(column for column, rows in uses.items() if rows > len(body) / 2)])
    if separator in ("comma", "semicolon") and header and _goes_on(header, body):
        width = len(header)
    names = []
    keys = set()
    for column in range(width):
        name = normalise_value(cell_at(header, column)) or f"column {column + 1}"
        names.append(f"{name} ({column + 1})" if key_of(name) in keys else name)
        keys.add(key_of(names[-1]))
    return names


def frame_of(grid: Grid, settings: ImportSettings) -> Frame:
    filled_rows = [index for index, row in enumerate(grid.rows) if is_filled(row)]
    header, first = (None, 0) if grid.names is not None else _find_header(grid.rows, filled_rows, settings.header_row)
    if settings.tidies and grid.names is None and not settings.header_row and len(filled_rows) > 2:
        top = [grid.rows[index] for index in filled_rows[:12]]
        is_over_questions = are_questions(*top[1:]) and _filled_cells(top[0]) >= _filled_cells(top[1])
        if is_over_questions:
            header, first = filled_rows[0], filled_rows[1]
        elif header is None and _is_of_a_survey(grid.rows[first], top[-1]):
            header, first = first, first + 1
    above = first
    marked_label = None
    if header is not None:
        below = list(islice((index for index in filled_rows if index > header), ROWS_COMPARED))
        n_extra, marked_label = extra_rows(grid.rows[header], [grid.rows[index] for index in below])
        n_extra = n_extra or int(
            settings.tidies and len(below) > 1 and are_questions(*(grid.rows[at] for at in below[:11]))
        )
        first = below[n_extra - 1] + 1 if n_extra else first
    if settings.first_row:
        first = _first_row(settings.first_row, header, filled_rows)
    body = [grid.rows[index] for index in _sample([index for index in filled_rows if index >= first])]
    names = _names(grid.names or ([] if header is None else grid.rows[header]), body, grid.separator)
    limits.check_table(len(filled_rows), len(names))
    unread = [index for index in takewhile(lambda index: index < first, filled_rows) if index != header]
    titles = [index for index in unread if index < above]
    has_names = header is not None or grid.names is not None
    return Frame(header, first, names, has_names, titles, body, unread[len(titles) :], marked_label, settings.tidies)
