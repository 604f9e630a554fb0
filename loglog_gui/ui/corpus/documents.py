"""The document table and the reader."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from ...engine.base.table import Table
from ...engine.base.wording import counted
from ...engine.lexicon.query import Query
from ...engine.text.excerpt import Marked
from ...engine.views.concordance import marked
from ...engine.views.summary import document_table
from ...engine.workflow.state.jobs import Job
from ...engine.workflow.state.places import DocumentTarget, Place
from ...engine.workflow.state.session import ON_DATASET, Session
from .. import theme
from ..widgets.basics import Choice, label
from ..widgets.layouts import card, column, row, splitter
from ..widgets.reader import Reader
from ..widgets.table_view import TableView

EVERY_CLASS = -2


class Documents(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._whole: Table | None = None
        self.shown: DocumentTarget | None = None
        self.search = QLineEdit(placeholderText="Filter by name", clearButtonEnabled=True)
        self.search.setAccessibleName("Filter documents by name")
        self.scope = Choice("Class", self.filter)
        self.scope.setMinimumContentsLength(16)
        self.total = label(role="caption")
        self.view = TableView(session.jobs, "Documents", stretch=["begins"])
        self.reader = Reader()
        heading = row(self.search, self.scope, self.total, self.view.save_button(), grow=self.search)
        self.setLayout(
            column(
                splitter("documents", {card(heading, self.view, margin=10): 52, card(self.reader): 48}, vertical=True)
            )
        )
        self.search.textChanged.connect(lambda: self.filter())
        self.view.picked.connect(lambda row: self.read(DocumentTarget(row)))
        self.reader.text.word_chosen.connect(lambda word: session.jump.emit(Place("words", Query(word))))
        session.dataset_changed.connect(self._show_corpus)
        self._show_corpus()

    def _show_corpus(self) -> None:
        dataset, summary = self._session.dataset, self._session.summary
        self._whole = self.shown = None
        self.search.clear()
        self.view.clear()
        self.view.cells.colours = {}
        if dataset is None or summary is None:
            return
        corpus = dataset.corpus
        self.view.colour(
            "class",
            lambda row: (
                theme.series_colour(int(corpus.targets.labels[row])) if corpus.targets.labels[row] >= 0 else None
            ),
        )
        self._whole = document_table(corpus, summary.lengths)
        unlabelled = {-1: "No class"} if corpus.targets.labels.min() < 0 else {}
        self.scope.offer({EVERY_CLASS: "All classes"} | dict(enumerate(corpus.targets.classes)) | unlabelled)
        self.scope.setVisible(bool(corpus.targets.classes))
        self._show_rows(self._whole)
        self.read(DocumentTarget(0))

    def filter(self) -> None:
        if (whole := self._whole) is None or (dataset := self._session.dataset) is None:
            return
        corpus, text, label = dataset.corpus, self.search.text().strip().casefold(), self.scope.currentData()

        def work(job: Job) -> Table:
            rows = whole.rows if label == EVERY_CLASS else np.flatnonzero(corpus.targets.labels == label)
            return Table(
                whole.columns,
                rows[[text in corpus.documents.ids[row].casefold() for row in rows.tolist()]] if text else rows,
            )

        self._session.jobs.run(ON_DATASET + "document filter", work, self._show_rows)

    def _show_rows(self, table: Table) -> None:
        self.view.set_table(table)
        self.total.setText(counted(len(table.rows), "document"))

    def read(self, target: DocumentTarget) -> None:
        if (dataset := self._session.dataset) is None:
            return
        self.shown, row, hits = target, target.row, target.hits
        self.view.select(row)
        self._session.jobs.run(
            ON_DATASET + "read",
            lambda job: (
                Marked(dataset.corpus.documents.text(row), []) if hits is None else marked(hits, row, target.hit, job)
            ),
            lambda text: self.reader.show_text(dataset.corpus.documents.ids[row], text),
        )
