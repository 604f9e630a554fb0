"""Labels spread over several columns: a column of yes or no for each code, or a first code, a second and so on."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from ...base.errors import LogLogError
from ...base.values import MISSING, key_of
from ...tasks.names import SEPARATOR
from .exported import CODE, added_series
from .header import Frame

YES = frozenset(("1", "yes", "y", "true", "t", "x", "✓", "✔", "checked", "ja", "wahr", "oui", "vrai", "sí", "si"))
NO = frozenset(("0", "no", "n", "false", "f", "-", "unchecked", "nein", "falsch", "non", "faux"))
_UNANSWERED = MISSING - NO
MANY_TICKS = 10
_EXPONENT = re.compile(r"(?:\.0+)?e\+00$")  # as NumPy saves 0 and 1


@lru_cache(4096)
def _tick(cell: str, name: str) -> bool | None:
    """Survey tools tick a column with its own name."""
    key = _EXPONENT.sub("", key_of(cell))
    return True if key in YES or key == key_of(name) else False if key in NO or not key else None


def _holds_ticks(frame: Frame, column: int) -> bool:
    """One slip does not hide a code: `LabelColumns` will name it."""
    cells = [cell for cell in frame.cells(column) if key_of(cell) not in _UNANSWERED]
    ticks = [_tick(cell, frame.names[column]) for cell in cells]
    slips = 1 if len(ticks) >= MANY_TICKS else 0
    answered = len(frame.body) - (len(frame.cells(column)) - len(cells))
    return 0 < ticks.count(True) < answered and ticks.count(None) <= slips


def tick_columns(frame: Frame, among: Iterable[int]) -> list[int]:
    """Those of yes and no, with some of each."""
    return [column for column in among if _holds_ticks(frame, column)]


class LabelColumns:
    """Gives each row's label as if it stood in one cell."""

    def __init__(self, frame: Frame, columns: Sequence[int], names: Sequence[str] = ()) -> None:
        self._columns = columns
        added = {name: name[len(CODE) :] for name in added_series(frame.names, CODE)}
        self._names = [added.get(name, name) for name in names or [frame.names[column] for column in columns]]
        filled = ((cell, frame.names[column]) for column in columns for cell in frame.cells(column))
        ticks = [_tick(cell, name) for cell, name in filled if key_of(cell) not in _UNANSWERED]
        self._are_ticks = 2 * ticks.count(None) <= len(ticks)

    def label(self, row: Sequence[str] | Mapping[int, str], where: str) -> str:
        cells = [row[column] for column in self._columns]
        if len(cells) == 1:
            return cells[0]
        if {key_of(cell) for cell in cells} <= _UNANSWERED:
            return ""
        if not self._are_ticks:
            return SEPARATOR.join(filter(str.strip, cells))
        ticks = list(map(_tick, cells, self._names))
        if None in ticks:
            odd = ticks.index(None)
            raise LogLogError(
                f"{where} has “{cells[odd][:40]}” in the column “{self._names[odd]}”, which is neither yes nor no. "
                "Use 1 and 0, yes and no, true and false, or x and an empty cell."
            )
        return json.dumps([name for name, tick in zip(self._names, ticks, strict=True) if tick], ensure_ascii=False)
