"""What is to be learned of each document, which ones a split must keep together, and the corpus that has both."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ...base.arrays import Array, Bools, Ints
from ...base.lazy import lazy
from ...tasks.multiclass import Multiclass
from ...tasks.task import Scheme, Task
from ..documents import Documents
from ..report import ImportReport

UNLABELLED = -1


def renumbered(labels: Ints, names: Iterable[str], classes: Sequence[str]) -> Ints:
    """Indexes into `names` as indexes into `classes`. One whose name is not there becomes UNLABELLED."""
    numbers = {name: number for number, name in enumerate(classes)}
    return np.array([*(numbers.get(name, UNLABELLED) for name in names), UNLABELLED], np.int32)[labels]


class LabelSource(StrEnum):
    FILE = "file"
    USER = "user"
    MODEL = "model"  # a suggestion accepted unread, which is never taken for the truth


@dataclass(frozen=True, eq=False)
class Targets:
    """Each array has an entry for every document. There is no text here."""

    classes: tuple[str, ...]
    labels: Ints  # index into `classes`, or UNLABELLED
    label_field: str  # the field that gave the classes, if one did
    is_test: Bools
    groups: Ints  # documents with one number are never parted by a split
    group_name: str  # what the groups are; empty when each document stands alone
    originals: Ints  # the first document with the same text
    # Labels that a queue or a person picked are no sample of the corpus: they may train a model, but not score it.
    picked: Bools | None = None
    corrected: int = 0  # how many labels that do score were changed afterwards
    task: Task = field(default_factory=Multiclass)

    def __len__(self) -> int:
        return len(self.labels)

    def label(self, row: int) -> str:
        return "" if self.labels[row] == UNLABELLED else self.classes[int(self.labels[row])]

    @lazy
    def scheme(self) -> Scheme:
        return Scheme(self.task, self.classes)

    @lazy
    def train_rows(self) -> Ints:
        return np.flatnonzero(~self.is_test)

    @lazy
    def test_rows(self) -> Ints:
        return np.flatnonzero(self.is_test)

    def labelled(self, rows: Ints) -> Ints:
        result: Ints = rows[self.labels[rows] != UNLABELLED]
        return result

    def unlabelled(self, rows: Ints) -> Ints:
        result: Ints = rows[self.labels[rows] == UNLABELLED]
        return result

    def has(self, rows: Ints, output: int) -> Bools:
        """Whether each is of this class, or has this code."""
        return self.scheme.has(self.labels[rows], output)

    def has_two_labels(self, rows: Ints) -> bool:
        """Without which there is nothing to learn."""
        return int(np.count_nonzero(self.class_sizes(rows))) > 1

    def scorable(self, rows: Ints) -> Ints:
        rows = self.labelled(rows)
        return rows if self.picked is None else rows[~self.picked[rows]]

    def class_sizes(self, rows: Ints | None = None) -> Ints:
        labels = self.labels if rows is None else self.labels[rows]
        return np.bincount(labels[labels != UNLABELLED], minlength=len(self.classes))


@dataclass(frozen=True, eq=False)
class ShapedCorpus:
    documents: Documents
    targets: Targets
    report: ImportReport
    fingerprint: str  # of texts, labels, groups and split
    renamed: Mapping[str, str]  # from the key of each class as it was read, to its name here
    left_out: Array  # the digests of the texts that the filter and the chosen classes leave out

    def __len__(self) -> int:
        return len(self.documents)
