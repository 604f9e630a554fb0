"""A corpus, held as columns: a million small objects would stall the garbage collector."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints
from ..lazy import lazy
from .columns import Columns
from .report import ImportReport
from .store import TextStore

UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    ids: Sequence[str]
    classes: tuple[str, ...]
    labels: Ints  # index into `classes`, or UNLABELLED
    is_test: Bools
    groups: Ints  # documents with one number are never parted by a split
    group_name: str  # what the groups are; empty when each document stands alone
    originals: Ints  # the first document with the same text
    fields: Mapping[str, Sequence[str]]  # metadata, a column each
    label_field: str  # the field that gave the classes, if one did
    table_columns: tuple[tuple[str, bool], ...]  # of a table: each name, and whether it is the text
    columns: Columns  # those that were used, for a further source to follow
    locators: Ints  # a row for each document: its first byte in the store, and its size
    store: TextStore
    report: ImportReport
    fingerprint: str  # of texts, labels, groups and split

    def __len__(self) -> int:
        return len(self.ids)

    def text(self, row: int, most_bytes: int | None = None) -> str:
        start, size = self.locators[row].tolist()
        return self.store.read(start, size if most_bytes is None else min(size, most_bytes))

    def short_name(self, row: int) -> str:
        return self.ids[row].rpartition("/")[2]

    def label(self, row: int) -> str:
        return "" if self.labels[row] == UNLABELLED else self.classes[int(self.labels[row])]

    @property
    def texts(self) -> Texts:
        return Texts(self, np.arange(len(self)))

    @lazy
    def train_rows(self) -> Ints:
        return np.flatnonzero(~self.is_test)

    @lazy
    def test_rows(self) -> Ints:
        return np.flatnonzero(self.is_test)

    def labelled(self, rows: Ints) -> Ints:
        result: Ints = rows[self.labels[rows] != UNLABELLED]
        return result

    def class_sizes(self, rows: Ints | None = None) -> Ints:
        labels = self.labels if rows is None else self.labels[rows]
        return np.bincount(labels[labels != UNLABELLED], minlength=len(self.classes))


@dataclass(frozen=True)
class Texts:
    """Some documents' texts, read one at a time."""

    corpus: Corpus
    rows: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[str]:
        return map(self.corpus.text, self.rows.tolist())
