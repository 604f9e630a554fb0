"""Reading safetensors: eight bytes of length, a JSON table of names, kinds and places, and then the numbers."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.damage import parsing
from ..base.errors import LogLogError

KINDS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
LONGEST_TABLE = 1 << 24


class Weights:
    """A tensor is read when it is asked for, so that the file is never in memory as a whole."""

    def __init__(self, paths: Iterable[Path], damage: LogLogError) -> None:
        self._damage = damage
        self._table: dict[str, tuple[Path, int, Any]] = {}
        for path in paths:
            with parsing(damage, OSError, TypeError, ValueError), path.open("rb") as file:
                table = dict(json.loads(file.read(min(int.from_bytes(file.read(8), "little"), LONGEST_TABLE))))
                start = file.tell()
            # A network that was saved with a head has its own name before each of its tensors'.
            for name, entry in table.items():
                self._table[name.removeprefix("bert.").removeprefix("roberta.")] = path, start, entry

    def __contains__(self, name: str) -> bool:
        return name in self._table

    def read(self, name: str, kind: type = np.float32) -> Floats:
        with parsing(self._damage, OSError, KeyError, IndexError, TypeError, ValueError):
            path, start, entry = self._table[name]
            place = start + entry["data_offsets"][0]
            stored = np.memmap(path, KINDS[entry["dtype"]], "r", place, tuple(entry["shape"]))
            if entry["dtype"] == "BF16":  # the upper half of a float
                return np.array((stored.astype(np.uint32) << 16).view(np.float32), kind)
            return np.array(stored, kind)
