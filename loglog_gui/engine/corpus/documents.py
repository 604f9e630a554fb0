"""Documents, held as columns: a million small objects would stall the garbage collector."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Ints
from .columns import Columns
from .store import TextStore


@dataclass(frozen=True, eq=False)
class Documents:
    """They know nothing of labels."""

    name: str
    ids: Sequence[str]
    fields: Mapping[str, Sequence[str]]  # metadata, a column each
    table_columns: tuple[tuple[str, bool], ...]  # of a table: each name, and whether it is the text
    columns: Columns  # those that were used, for a further source to follow
    locators: Ints  # a row for each document: its first byte in the store, and its size
    cell_locators: Ints  # the same by (document, text column); of no columns unless several are joined
    store: TextStore
    digest: bytes  # of the texts, in order
    digests: Array  # a row of 16 bytes for each text, equal for duplicates

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def text_bytes(self) -> int:
        return int(self.locators[:, 1].sum())

    def text(self, row: int, most_bytes: int | None = None) -> str:
        start, size = self.locators[row].tolist()
        return self.store.read(start, size if most_bytes is None else min(size, most_bytes))

    def text_in(self, column: str, row: int) -> str:
        """The part of the text that came from this column. Of a passage, only what lies within it."""
        if len(self.columns.text) == 1:
            return self.text(row)
        start, size = self.locators[row].tolist()
        cell_start, cell_size = self.cell_locators[row, self.columns.text.index(column)].tolist()
        first = max(start, cell_start)
        end = min(start + size, cell_start + cell_size)
        return self.store.read(first, max(end - first, 0))

    def short_name(self, row: int) -> str:
        return self.ids[row].rpartition("/")[2]

    @property
    def texts(self) -> Texts:
        return Texts(self, np.arange(len(self)))


@dataclass(frozen=True)
class Texts:
    """Some documents' texts, read one at a time."""

    documents: Documents
    rows: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, place: int) -> str:
        return self.documents.text(int(self.rows[place]))

    def __iter__(self) -> Iterator[str]:
        return map(self.documents.text, self.rows.tolist())
