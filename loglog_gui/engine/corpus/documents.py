"""Documents, held as columns: a million small objects would stall the garbage collector."""

from __future__ import annotations

import hashlib
import os
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np

from ..base.arrays import Array, Bools, Ints
from ..base.lazy import lazy
from ..base.progress import Progress
from ..runtime.mapped import discard_with, no_room
from .columns import Columns

Locator = tuple[int, int]  # first byte and number of bytes
COPIED_AT_ONCE = 1 << 22
DIGEST_BYTES = 16


def digest(text: str) -> bytes:
    """Equal for duplicates. Saved fingerprints are made of these."""
    return hashlib.sha256(text.strip().encode("utf-8", "replace")).digest()[:DIGEST_BYTES]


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
    sources: Mapping[str, int]  # how many records each gave, before any was merged, filtered out or split
    merged: int  # of those, into another
    entries: Ints  # for each reference as it was read, by document: its row, and a locator of its RIS

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def text_bytes(self) -> int:
        return int(self.locators[:, 1].sum())

    @lazy
    def is_blank(self) -> Bools:
        is_blank: Bools = (self.digests.view(np.uint64) == np.frombuffer(digest(""), np.uint64)).all(axis=1)
        return is_blank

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

    def entries_of(self, row: int) -> list[str]:
        """One for each time that the reference was found. No other kind of document has any."""
        start, end = np.searchsorted(self.entries[:, 0], [row, row + 1])
        return [self.store.read(*locator) for locator in self.entries[start:end, 1:].tolist()]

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


class TextStore:
    """Written from start to end by one thread, then read by any.

    Going back to the user's files would mean parsing a PDF again for every concordance line, and would misread a file
    edited since the import. The text is spooled to one unnamed file instead.
    """

    def __init__(self, finished: IO[bytes] | None = None) -> None:
        try:
            self._file = finished or tempfile.TemporaryFile(buffering=1 << 16)  # noqa: SIM115 - lives as long as the store
        except OSError as error:
            raise no_room(error) from None
        self.size = self._file.seek(0, os.SEEK_END)
        self._lock = threading.Lock()
        discard_with(self, self._file)

    def add(self, text: str) -> Locator:
        start = self.size
        try:
            self.size += self._file.write(text.encode("utf-8", "replace"))
        except OSError as error:
            raise no_room(error) from None
        return start, self.size - start

    def finish(self) -> None:
        try:
            self._file.flush()
        except OSError as error:
            raise no_room(error) from None

    def read_bytes(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def read(self, start: int, size: int) -> str:
        return self.read_bytes(start, size).decode("utf-8", "ignore")  # a preview may stop inside a character

    def copy_to(self, file: IO[bytes], progress: Progress) -> None:
        for start in range(0, self.size, COPIED_AT_ONCE):
            progress.check()
            file.write(self.read_bytes(start, COPIED_AT_ONCE))
