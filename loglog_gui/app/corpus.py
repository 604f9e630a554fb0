"""What the Corpus page works out: the documents listed and read, the import report, and previews of the settings."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..engine.analyses.summary import Summary, report_as_labelled
from ..engine.analyses.words.concordance import marked
from ..engine.analyses.words.hits import Hits
from ..engine.analyses.words.query import Query
from ..engine.base.arrays import Ints
from ..engine.base.progress import Progress
from ..engine.corpus.documents import Documents
from ..engine.corpus.report import ImportReport
from ..engine.corpus.settings import ShapeSettings
from ..engine.corpus.shaping.hints import classes_in_names
from ..engine.corpus.shaping.targets import UNLABELLED
from ..engine.features.dataset import Dataset
from ..engine.labels.snapshot import LabelSnapshot
from ..engine.tasks.names import NO_CODE
from ..engine.text.diagnostics import preview
from ..engine.text.excerpt import Marked
from ..engine.text.normalising import read_stop_file
from ..engine.text.settings import TextSettings
from ..engine.workflow.load import class_sizes_by
from .derived import Derived
from .labels import LabelsState
from .places import DocumentTarget
from .session import Change

EVERY_CLASS = -2
WITHOUT_CODE = -3
PREVIEW_BYTES = 20_000


class Reading(NamedTuple):
    title: str
    text: Marked


def read_document(documents: Documents, target: DocumentTarget, progress: Progress) -> Reading:
    row, hits = target.row, target.hits
    text = Marked(documents.text(row), []) if hits is None else marked(hits, row, target.hit, progress)
    return Reading(documents.ids[row], text)


def _rows_in(snapshot: LabelSnapshot, scope: int) -> Ints:
    if scope == EVERY_CLASS:
        return np.arange(len(snapshot))
    if scope == WITHOUT_CODE:
        return np.flatnonzero(snapshot.labels == snapshot.classes.index(NO_CODE))
    return np.flatnonzero(
        snapshot.labels == scope if scope == UNLABELLED else snapshot.scheme.has(snapshot.labels, scope)
    )


def _filter(dataset: Dataset, snapshot: LabelSnapshot, scope: int, text: str, progress: Progress) -> Ints:
    rows = _rows_in(snapshot, scope)
    if not text:
        return rows
    ids = snapshot.corpus.documents.ids
    named = np.array([text.casefold() in ids[row].casefold() for row in rows.tolist()], bool)
    return rows.compress(
        named | (Hits.find(dataset, Query(text).forms(dataset, progress), rows).per_document(rows) > 0)
    )


def _reports(summary: Summary, snapshot: LabelSnapshot, progress: Progress) -> tuple[ImportReport, ImportReport]:
    """The import's remarks on classes and missing labels knew only those of the source."""
    report = report_as_labelled(summary.report, snapshot)
    return (summary.report, summary.brief_report) if report == summary.report else (report, report.in_brief())


def _preview(documents: Documents, row: int, settings: TextSettings, progress: Progress) -> Marked:
    return preview(documents.text(row, PREVIEW_BYTES), settings, progress)


class CorpusState:
    def __init__(self, labels: LabelsState) -> None:
        self.labels = labels
        self.session = labels.session
        self.jobs = jobs = labels.session.jobs
        self.shown: DocumentTarget | None = None  # in the reader
        self.reading = Derived[Reading](jobs, "corpus/reading")
        self.rows = Derived[Ints](jobs, "corpus/rows")
        self.relabelled_reports = Derived[tuple[ImportReport, ImportReport]](jobs, "corpus/reports")
        self.class_sizes = Derived[Counter[str]](jobs, "corpus/classes", keeps_refusal=True)
        self.preview = Derived[Marked](jobs, "corpus/preview", keeps_refusal=True)
        self.classes_in_names = Derived[list[str]](jobs, "corpus/class offer")
        self.classes_in_names.wanted.set(True)  # the offer stands above every page
        self.session.on(Change.CORPUS, self._forget)
        self.session.on(Change.ANY, self._follow)

    def _forget(self) -> None:
        self.shown = None
        for part in (self.reading, self.rows, self.class_sizes, self.preview):
            part.clear()

    def _follow(self) -> None:
        loaded, log = self.session.loaded, self.session.log
        if loaded is None:
            self.relabelled_reports.clear()
            self.classes_in_names.clear()
            return
        self.relabelled_reports.follow(_reports, loaded.summary if log.edits else None, loaded.store.snapshot)
        undecided = None if loaded.source.shape.class_from or log.annotations else loaded.dataset.corpus
        self.classes_in_names.follow(lambda corpus, job: classes_in_names(corpus), undecided)

    @property
    def reports(self) -> tuple[ImportReport, ImportReport]:
        """In full and in brief."""
        if (summary := self.session.summary) is None:
            return ImportReport(), ImportReport()
        return self.relabelled_reports.value or (summary.report, summary.brief_report)

    def filter(self, snapshot: LabelSnapshot, scope: int, text: str) -> None:
        """`scope` is one of the snapshot's outputs, UNLABELLED, EVERY_CLASS or WITHOUT_CODE."""
        self.rows.ask(_filter, self.session.dataset, snapshot, scope, text)

    def read(self, target: DocumentTarget) -> None:
        if dataset := self.session.dataset:
            self.shown = target
            self.reading.ask(read_document, dataset.corpus.documents, target)

    def count_classes(self, shape: ShapeSettings) -> None:
        if loaded := self.session.loaded:
            self.class_sizes.follow(class_sizes_by, loaded.collection, shape)

    def try_text_settings(self, settings: TextSettings) -> None:
        """On the document in the reader."""
        if dataset := self.session.dataset:
            self.preview.ask(_preview, dataset.corpus.documents, self.shown.row if self.shown else 0, settings)

    def read_stop_words(self, path: Path, then: Callable[[tuple[str, ...]], object]) -> None:
        self.jobs.run("stop file", lambda job: read_stop_file(path), then)
