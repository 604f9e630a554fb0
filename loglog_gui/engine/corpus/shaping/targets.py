"""What is to be learned of each document, which ones a split must keep together, and the corpus that has both."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from ...base.arrays import Array, Bools, Ints
from ...base.lazy import lazy
from ...tasks.codebook import Codebook
from ...tasks.multiclass import Multiclass
from ...tasks.task import Scheme, Task
from ..documents import Documents
from ..report import ImportReport
from ..settings import PICKED, UNKNOWN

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
    copies: Ints  # the first with much the same text
    related: Ints  # the first of those joined by groups, near copies and quotations; no split parts these either
    is_blank: Bools
    # Labels that a queue or a person picked are no sample of the corpus: they may train a model, but not score it.
    picked: Bools | None = None
    corrected: int = 0  # how many labels that do score were changed afterwards
    task: Task = field(default_factory=Multiclass)
    random_labels: str = UNKNOWN  # what the user has said of the source's labels
    unvouched: int = 0  # how many of those are of unknown origin
    unread: Bools | None = None  # documents × codes: labelled before that code existed
    confound: str = ""  # a column that gives the class away, and has too few values to hold any out
    codebook: Codebook = ()  # a code for each output, if the Label page's model is to start from them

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

    def learnable(self, rows: Ints) -> Ints:
        """Those with a label and some text."""
        return self.labelled(rows[~self.is_blank[rows]])

    def scorable(self, rows: Ints) -> Ints:
        rows = self.learnable(rows)
        return rows if self.picked is None else rows[~self.picked[rows]]

    def class_sizes(self, rows: Ints | None = None) -> Ints:
        labels = self.labels if rows is None else self.labels[rows]
        return np.bincount(labels[labels != UNLABELLED], minlength=len(self.classes))


def with_answer(targets: Targets, random_labels: str) -> Targets:
    """To whether the source's labels were drawn at random. If all its documents have one, there is no question."""
    rows = targets.train_rows
    is_whole = targets.is_blank[targets.unlabelled(rows)].all()
    is_picked = random_labels == PICKED and not is_whole
    before = None if targets.random_labels == PICKED else targets.picked
    picked = (targets.labels != UNLABELLED) & ~targets.is_test if is_picked else before
    unvouched = 0 if is_whole or picked is not None or random_labels != UNKNOWN else len(targets.learnable(rows))
    return replace(targets, picked=picked, random_labels=random_labels, unvouched=unvouched)


@dataclass(frozen=True, eq=False)
class Guesses:
    """Another model's labels."""

    field: str
    scheme: Scheme
    labels: Ints  # index into the scheme's, or UNLABELLED
    names: tuple[str, ...] = ()  # of its outputs, if the user may have renamed or merged them since

    @lazy
    def common(self) -> tuple[str, ...]:
        """The outputs that are no stray answer."""
        sizes = self.scheme.sizes(np.bincount(self.labels[self.labels >= 0], minlength=len(self.scheme.labels)))
        return tuple(name for name, size in zip(self.scheme.outputs, sizes, strict=True) if size > 1 and len(name) < 50)


@dataclass(frozen=True, eq=False)
class ShapedCorpus:
    documents: Documents
    targets: Targets
    report: ImportReport
    fingerprint: str  # of texts, labels, groups and split
    renamed: Mapping[str, str]  # from the key of each class as it was read, to its name here
    left_out: Array  # the digests of the texts that the filter and the chosen classes leave out
    guesses: Guesses | None = None

    def __len__(self) -> int:
        return len(self.documents)
