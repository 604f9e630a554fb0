"""The document table and the reader."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from ...app.following import ON_DOCUMENTS, follow_dataset
from ...app.jobs import Job
from ...app.labels import LabelsState
from ...app.places import DocumentTarget, LikeTarget, Place
from ...engine.base.arrays import Ints
from ...engine.base.table import Table
from ...engine.base.tasks import CLASSES, NO_CODE
from ...engine.base.wording import counted
from ...engine.lexicon.hits import Hits
from ...engine.lexicon.query import Query
from ...engine.targets.sheet import LabelSheet
from ...engine.targets.targets import UNLABELLED
from ...engine.text.excerpt import Marked
from ...engine.views.concordance import marked
from ...engine.views.label_tables import label_columns
from ...engine.views.summary import document_table, every_class
from ..widgets.basics import Choice, label
from ..widgets.label_menu import LabelButton, class_colour
from ..widgets.layouts import card, column, row, splitter
from ..widgets.reader import Reader
from ..widgets.table_view import TableView
from ..widgets.when_shown import WhenShown

EVERY_CLASS = -2
WITHOUT_CODE = -3
FILTER = ON_DOCUMENTS + "filter"
READ = ON_DOCUMENTS + "read"


def _rows_in(sheet: LabelSheet, scope: int) -> Ints:
    if scope == EVERY_CLASS:
        return np.arange(len(sheet))
    if scope == WITHOUT_CODE:
        return np.flatnonzero(sheet.labels == sheet.classes.index(NO_CODE))
    return np.flatnonzero(sheet.labels == scope if scope == UNLABELLED else sheet.scheme.has(sheet.labels, scope))


def _same_scope(scope: int, before: LabelSheet, sheet: LabelSheet) -> int | None:
    """A class may have been renamed, merged or removed."""
    if scope < 0:
        return scope
    name = sheet.present_name(before.outputs[scope], before)
    return sheet.outputs.index(name) if name else None


class Documents(QWidget):
    def __init__(self, labels: LabelsState) -> None:
        super().__init__()
        self._labels = labels
        self._session = session = labels.session
        self._sheet: LabelSheet | None = None  # that the table and the list of classes are of
        self.edition = 0  # counts the changes after which a row may be another document
        self.shown: DocumentTarget | None = None
        self.search = QLineEdit(placeholderText="Filter by name or word", clearButtonEnabled=True)
        self.search.setAccessibleName("Filter documents by name or word")
        self.scope = Choice("Class", self.filter)
        self.scope.setMinimumContentsLength(16)
        self.total = label(role="caption")
        self.view = TableView(session.jobs, "Documents", stretch=["begins"])
        self.view.colour("class", partial(class_colour, labels))
        self.label_as = LabelButton(labels, self.view)
        self.reader = Reader()
        self.more_like = self.reader.offer_more_like(self._more_like)
        heading = row(self.search, self.scope, self.total, self.label_as, self.view.save_button(), grow=self.search)
        self.setLayout(
            column(
                splitter("documents", {card(heading, self.view, margin=10): 52, card(self.reader): 48}, vertical=True)
            )
        )
        self.search.textChanged.connect(lambda: self.filter())
        self.view.picked.connect(lambda row: self._fill_reader(DocumentTarget(row)))
        self.reader.text.word_chosen.connect(lambda word: session.jump.emit(Place("words", Query(word))))
        self._on_return = WhenShown(self, self._filter_again)
        follow_dataset(session, self._show_corpus, self._labels_changed)
        labels.changed.connect(self._labels_changed)
        self._show_corpus()

    def _more_like(self) -> None:
        if self.shown:
            self._session.jump.emit(Place("corpus", LikeTarget(self.shown.row)))

    def _whole_table(self) -> Table:
        assert self._sheet
        assert self._session.summary
        return document_table(self._sheet.corpus, self._session.summary.lengths, label_columns(self._sheet))

    def _show_corpus(self) -> None:
        self._session.jobs.cancel(FILTER, READ)
        self.edition += 1
        self._sheet = self.shown = None
        self.search.clear()
        self.view.clear()
        self._sheet = self._labels.sheet
        if self._sheet is None:
            return
        self._offer_classes(self._sheet, EVERY_CLASS)
        self._show_rows(self._whole_table())
        self.read(DocumentTarget(0))

    def _offer_classes(self, sheet: LabelSheet, chosen: int) -> None:
        scopes = {EVERY_CLASS: every_class(sheet.task)} | dict(enumerate(sheet.outputs))
        if sheet.scheme.is_several:
            scopes[WITHOUT_CODE] = "No code applies"
        if UNLABELLED in (chosen, sheet.labels.min()):
            scopes[UNLABELLED] = "No class" if sheet.task.kind == CLASSES else "Not labelled"
        self.scope.offer(scopes, chosen)
        self.scope.setVisible(bool(sheet.outputs))

    def _labels_changed(self) -> None:
        """While the user is here, a row stays in its place, even if it no longer passes the filter."""
        if self.isVisible():
            self._show_labels()
        else:
            self._on_return.call()

    def _filter_again(self) -> None:
        self._show_labels()
        self.filter()

    def _show_labels(self) -> None:
        before, sheet = self._sheet, self._labels.sheet
        if before is None or sheet is None or sheet is before or sheet.corpus is not before.corpus:
            return
        self._sheet = sheet
        self.view.replace_columns(self._whole_table().columns)
        chosen = _same_scope(self.scope.currentData(), before, sheet)
        self._offer_classes(sheet, EVERY_CLASS if chosen is None else chosen)
        if chosen is None:
            self.filter()

    def list_class(self, name: str) -> None:
        if self._sheet and name in (names := self._sheet.outputs):
            self.scope.select(names.index(name))
            self.filter()

    def filter(self) -> None:
        if (sheet := self._sheet) is None:
            return
        ids, text, label = sheet.corpus.documents.ids, self.search.text().strip(), self.scope.currentData()
        dataset = self._session.dataset

        def work(job: Job) -> Ints:
            rows = _rows_in(sheet, label)
            if not text:
                return rows
            named = np.array([text.casefold() in ids[row].casefold() for row in rows.tolist()], bool)
            if dataset and dataset.corpus.documents is sheet.corpus.documents:
                named |= Hits.find(dataset, Query(text).forms(dataset, job), rows).per_document(rows) > 0
            return rows.compress(named)

        self._session.jobs.run(FILTER, work, lambda rows: self._show_rows(Table(self.view.table.columns, rows)))

    def _show_rows(self, table: Table) -> None:
        self.view.set_table(table)
        self.total.setText(counted(len(table.rows), "document"))

    def read(self, target: DocumentTarget) -> None:
        if target.row != self.view.chosen or target.row not in self.view.selected_rows:
            self.view.select(target.row)
        self._fill_reader(target)

    def _fill_reader(self, target: DocumentTarget) -> None:
        if (dataset := self._session.dataset) is None:
            return
        self.shown, row, hits = target, target.row, target.hits
        self._session.jobs.run(
            READ,
            lambda job: (
                Marked(dataset.corpus.documents.text(row), []) if hits is None else marked(hits, row, target.hit, job)
            ),
            lambda text: self.reader.show_text(dataset.corpus.documents.ids[row], text),
        )
