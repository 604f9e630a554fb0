"""Rows with more cells than the header, because the text holds the separator and is not in quotation marks."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...base.values import key_of
from ...base.wording import counted
from ..report import Remark
from ..settings import ImportSettings
from .delimited import SEPARATORS
from .grid import NUMERIC, Grid, is_filled
from .header import frame_of

QUOTE_IT = "Put the text in quotation marks, or save the table again from a spreadsheet."
MOST_WORDS = 3  # of a label
MOST = 0.8  # of the rows


def _fitting(sound: Sequence[str], shifted: Sequence[str]) -> Callable[[str], bool]:
    """Whether a cell belongs in a column that has the `sound` cells, and perhaps the `shifted` ones."""
    known = set(map(key_of, sound))
    are_most = len(shifted) > len(sound)
    if are_most:
        known |= {key for key, uses in Counter(map(key_of, shifted)).items() if uses > 1}
    witnesses = shifted if are_most else sound
    if sum(bool(NUMERIC.fullmatch(cell.strip())) for cell in witnesses) >= MOST * len(witnesses):
        return lambda cell: bool(NUMERIC.fullmatch(cell.strip()))
    return lambda cell: key_of(cell) in known and len(cell.split()) <= MOST_WORDS


def _has_row_names(rows: Sequence[Sequence[str]], width: int) -> bool:
    """R's `write.table` leaves the first column without a name, or a place for one."""
    are_numbered = all(len(row) == width + 1 and row[0].isdecimal() for row in rows)
    return are_numbered and 1 < len(rows) == len({row[0] for row in rows})


def realigned(grid: Grid, settings: ImportSettings) -> Grid:
    """The surplus goes back into the text, where the cells after the text show that it came from there."""
    if len(set(map(len, grid.rows)) - {0}) < 2 or not any(map(any, grid.rows)):
        return grid
    frame = frame_of(grid, settings.replace(header_row="", first_row=""))
    if frame.header is None:
        return grid
    header = grid.rows[frame.header]
    width = len(header)
    rows = list(filter(any, grid.rows[frame.first :]))
    long = [row for row in rows if is_filled(row[width:])]
    sound = [row for row in frame.body if len(row) == width]
    if not long or not header[-1].strip():
        return grid
    if _has_row_names(rows, width) and key_of(header[0]) not in ("id", "no", "nr", "#"):
        grid.rows[frame.header] = ["", *header]
        return grid
    sizes = [sum(len(row[column]) for row in (*sound, *long[:2000])) for column in range(width)]
    if not (texts := [column for column in range(width) if sizes[column] >= max(sizes) / 4]):
        return grid
    text = texts[0]
    after = range(text + 1 - width, 0)  # counted from the end
    fits = {back: _fitting([row[back] for row in sound], [row[back] for row in long]) for back in after}
    mended = [row for row in long if after and all(fits[back](row[back]) for back in after)]
    if not mended:
        return grid
    in_place = _fitting([row[text + 1] for row in sound], [row[text + 1] for row in long])
    if sum(in_place(row[text + 1]) for row in long) >= MOST * len(long):  # so the surplus is a column with no name
        return grid
    for row in mended:
        row[text : after[0]] = [SEPARATORS[grid.separator].join(row[text : after[0]])]
    reason = (
        f"{counted(len(mended), 'row has', 'rows have')} more cells than the header. "
        f"The surplus was joined to “{frame.names[text]}”, since the cells after it then fit their columns."
    )
    return replace(grid, remarks=[*grid.remarks, Remark("", reason, QUOTE_IT, notable=True)])
