"""What the Label page works out in the background: its features once, and the rest as labels arrive."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from ..engine.base.progress import Progress
from ..engine.features.dataset import Dataset
from ..engine.labelling.pool import Pool
from ..engine.targets.sheet import LabelSheet
from .jobs import JobRunner
from .right_of_way import RightOfWay

T = TypeVar("T")


class Pools:
    """Each is made once, by whichever worker first needs it. No label changes them."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._made: dict[Callable[[Dataset, Progress], Pool], Pool] = {}
        self._lock = threading.Lock()

    def serves(self, dataset: Dataset) -> bool:
        own = self.dataset
        same_features = dataset.settings == own.settings and dataset.encoded is own.encoded
        return dataset.corpus.documents is own.corpus.documents and same_features

    def get(self, make: Callable[[Dataset, Progress], Pool], progress: Progress) -> Pool:
        if make not in self._made:
            with progress.holding(self._lock, "Learning which words go together"):
                if make not in self._made:
                    self._made[make] = make(self.dataset, progress)
        return self._made[make]


class Refreshing(Generic[T]):
    """A result that follows the sheet. Work under way is let finish, or quick labelling would starve it."""

    def __init__(self, jobs: JobRunner, key: str, right_of_way: RightOfWay, arrived: Callable[[], object]) -> None:
        self._jobs = jobs
        self._key = key
        self._right_of_way = right_of_way
        self._arrived = arrived
        self.value: T | None = None
        self.sheet: LabelSheet | None = None  # that the value is of
        self.refusal = ""

    @property
    def running(self) -> bool:
        return self._jobs.running(self._key)

    def forget(self) -> None:
        self._jobs.cancel(self._key)
        self.value = None
        self.sheet = None
        self.refusal = ""

    def follow(self, sheet: LabelSheet, work: Callable[[Progress], T | None]) -> None:
        """Call it again once a value has arrived, since the sheet may have moved on meanwhile."""
        if sheet is self.sheet or self.running:
            return

        def done(value: T | None, refusal: str = "") -> None:
            self.value = value
            self.sheet = sheet
            self.refusal = refusal
            self._arrived()

        yielding = self._right_of_way.yielding
        self._jobs.run(self._key, lambda job: work(yielding(job)), done, refused=lambda message: done(None, message))
