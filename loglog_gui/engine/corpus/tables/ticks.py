"""Labels spread over several columns: a column of yes or no for each code, or a first code, a second and so on."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from ...base.errors import LogLogError
from ...base.tasks import SEPARATOR
from ..fields import key_of
from .header import Frame

YES = frozenset(("1", "yes", "y", "true", "t", "x", "✓", "✔", "checked", "ja", "wahr", "oui", "vrai", "sí", "si"))
NO = frozenset(("0", "no", "n", "false", "f", "-", "unchecked", "nein", "falsch", "non", "faux"))


@lru_cache(4096)
def _tick(cell: str, name: str) -> bool | None:
    """Survey tools tick a column with its own name."""
    key = key_of(cell)
    return True if key in YES or key == key_of(name) else False if key in NO or not key else None


def tick_columns(frame: Frame, among: Iterable[int]) -> list[int]:
    """Those with nothing but yes and no, and some yes."""
    ticks = {column: {_tick(cell, frame.names[column]) for cell in set(frame.cells(column))} for column in among}
    return [column for column, found in ticks.items() if True in found and None not in found]


class LabelColumns:
    """Gives each row's label as if it stood in one cell."""

    def __init__(self, frame: Frame, columns: Sequence[int], names: Sequence[str] = ()) -> None:
        self._columns = columns
        self._names = names or [frame.names[column] for column in columns]
        ticks = [_tick(cell, frame.names[column]) for column in columns for cell in frame.cells(column)]
        self._are_ticks = 2 * ticks.count(None) <= len(ticks)

    def label(self, row: Sequence[str] | Mapping[int, str], where: str) -> str:
        cells = [row[column] for column in self._columns]
        if len(cells) == 1:
            return cells[0]
        if not self._are_ticks or not any(map(str.strip, cells)):
            return SEPARATOR.join(filter(str.strip, cells))
        ticks = list(map(_tick, cells, self._names))
        if None in ticks:
            odd = ticks.index(None)
            raise LogLogError(
                f"{where} has “{cells[odd][:40]}” in the column “{self._names[odd]}”, which is neither yes nor no. "
                "Use 1 and 0, yes and no, true and false, or x and an empty cell."
            )
        return json.dumps([name for name, tick in zip(self._names, ticks, strict=True) if tick], ensure_ascii=False)
