"""What the labelling loop has workers make, and the small states beside it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from ..engine.analyses.active_learning.ranking import likelihoods
from ..engine.analyses.active_learning.stopping import Screening, search_for
from ..engine.analyses.active_learning.suggestions import Suggestions
from ..engine.analyses.classify.explanation import Explanation, Labelled, explain
from ..engine.analyses.words.hits import Hits
from ..engine.analyses.words.query import Query
from ..engine.base.arrays import Floats, Ints
from ..engine.base.progress import Progress
from ..engine.corpus.settings import NONE
from ..engine.features.dataset import Dataset
from ..engine.labels.overlay import known_targets
from ..engine.labels.snapshot import LabelSnapshot
from ..engine.text.excerpt import Marked
from ..engine.training.pool import Pool
from .derived import Derived, Wanted
from .jobs import JobRunner
from .labels import LabelsState

T = TypeVar("T")


class Hunt(NamedTuple):
    likelihoods: Floats | None
    search: Screening


class Found(NamedTuple):
    hits: Hits
    rows: Ints  # those with most hits first


class Pools:
    """Each is made once, by whichever worker first needs it. No label changes them."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._made: dict[Callable[[Dataset, Progress], Pool], Pool] = {}
        self._lock = threading.Lock()

    def get(self, make: Callable[[Dataset, Progress], Pool], progress: Progress) -> Pool:
        if make not in self._made:
            with progress.holding(self._lock, "Learning which words go together"):
                if make not in self._made:
                    self._made[make] = make(self.dataset, progress)
        return self._made[make]

    def for_labelling(self, progress: Progress) -> Pool:
        return self.get(Pool.for_labelling, progress)


class OfLabels(Derived[T]):
    """Its first option is the snapshot."""

    @property
    def snapshot(self) -> LabelSnapshot | None:
        """That the value is of."""
        return self.of[1] if self.of else None


def hunt_for(pools: Pools, snapshot: LabelSnapshot, sought: str, recall: float, progress: Progress) -> Hunt:
    label = snapshot.outputs.index(sought)
    pool = pools.get(Pool.for_finding, progress)
    search = search_for(snapshot, label, recall)
    _ = search.most, search.may_stop  # here, and not by the window that first asks
    return Hunt(likelihoods(pool, snapshot, label, progress), search)


def find_hits(dataset: Dataset, snapshot: LabelSnapshot, query: Query, progress: Progress) -> Found:
    hits = Hits.find(dataset, query.forms(dataset, progress), snapshot.draws)
    counts = hits.per_document(snapshot.draws)
    return Found(hits, snapshot.draws[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]])


def weigh_evidence(
    suggestions: Suggestions, row: int, snapshot: LabelSnapshot, dataset: Dataset, progress: Progress
) -> Explanation:
    against = snapshot.label(row)
    labelled = Labelled(dataset, known_targets(snapshot), snapshot.known_rows[snapshot.known_rows != row])
    return explain(suggestions.model_for(row), snapshot.corpus.documents.text(row), against, progress, labelled)


class Highlights:
    """What is marked in the document on show: the evidence for its suggestion, and the hits of a search."""

    def __init__(self, jobs: JobRunner, wanted: Wanted) -> None:
        self.weighed = Derived[Explanation](jobs, "loop/evidence", wanted)
        self.hits = Derived[Marked](jobs, "loop/hit marks", wanted)

    @property
    def evidence(self) -> Explanation | None:
        return self.weighed.value


class Practice:
    """Labelling with the file's own labels hidden."""

    def __init__(self, labels: LabelsState, reworked: Callable[[], object]) -> None:
        """`reworked` is called once the labels have been hidden or brought back."""
        self._labels = labels
        self._session = labels.session
        self._reworked = reworked
        self._class_from = ""  # before the labels were hidden

    def forget(self) -> None:
        self._class_from = ""

    @property
    def is_on(self) -> bool:
        source, snapshot = self._session.source, self._labels.snapshot
        return bool(source and source.shape.class_from == NONE and snapshot and not snapshot.corpus.targets.classes)

    def start(self) -> None:
        if source := self._session.source:
            self._class_from = source.shape.class_from
            self._take_classes_from(NONE)

    def stop(self, discard: bool) -> None:
        """Labels that are not discarded stand in place of the file's."""
        if discard:
            self._labels.start_afresh(then=partial(self._take_classes_from, self._class_from))
        else:
            self._take_classes_from(self._class_from)

    def _take_classes_from(self, field: str) -> None:
        if source := self._session.source:
            self._session.rework(replace(source, shape=source.shape.replace(class_from=field)), then=self._reworked)
