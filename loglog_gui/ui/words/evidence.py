"""Under the histogram: the lines, documents and neighbours behind it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QTabWidget, QWidget

from ...engine.base.table import Column, Table
from ...engine.base.wording import counted
from ...engine.lexicon.collocates import collocates
from ...engine.lexicon.hits import Hits
from ...engine.lexicon.profile import Subject
from ...engine.lexicon.spread import Spread, spread
from ...engine.views.concordance import concordance
from ...engine.views.summary import name_columns, opening_column
from ...engine.views.word_table import collocate_table
from ...engine.workflow.state.jobs import Job
from ...engine.workflow.state.places import DocumentTarget, Place
from ...engine.workflow.state.words import ON_LEXICON, WordsState
from ..host import queued
from ..plots.strip import StripPlot
from ..widgets.basics import ElidedLabel, button, label, tool
from ..widgets.layouts import column, panel, row
from ..widgets.table_model import RIGHT
from ..widgets.table_view import TableView


class Evidence(QTabWidget):
    def __init__(self, state: WordsState, enlarge: QWidget) -> None:
        super().__init__()
        self._state = state
        self._subject: Subject | None = None
        self._hits: Hits | None = None
        self._bounds: tuple[int, int | None] = 1, None
        self._range = ""  # of the counts that the documents are narrowed to
        self.lines = TableView(state.jobs, "Concordance", stretch=["left", "right"])
        self.lines.cells.alignments = {"left": RIGHT, "hit": Qt.AlignmentFlag.AlignCenter}
        self.lines.widest = 120
        self.lines.cells.bold = {"hit"}
        self.strip = StripPlot(state.jobs)
        self.documents = TableView(state.jobs, "Documents with the word", stretch=["begins"])
        self.documents.widest = 160
        self.neighbours = TableView(state.jobs, "Collocates", stretch=["word"])
        self.caption = ElidedLabel(role="caption")
        self.show_all = button("Show all", lambda: self.list_documents(1, None), "link")
        self.span = QSpinBox(minimum=1, maximum=25, value=5, prefix="within ", suffix=" words")
        self.span.setAccessibleName("Collocate window")
        self._views = [self.lines, self.documents, self.neighbours]
        lines = column(row(label("Where", "caption"), self.strip, grow=self.strip), self.lines, spacing=0)
        lines.setContentsMargins(0, 4, 0, 0)
        self.addTab(panel(lines), "In context")
        self.addTab(self.documents, "Documents")
        self.addTab(self.neighbours, "Collocates")
        save = tool("tray-arrow-down", "Save this table as CSV", lambda: self._views[self.currentIndex()].save())
        self.setCornerWidget(panel(row(self.caption, self.show_all, self.span, save, enlarge, spacing=2)))

        self.lines.opened.connect(self._read_hit)
        self.strip.hit_clicked.connect(self.lines.select)
        self.documents.opened.connect(self._read)
        self.neighbours.opened.connect(self._look_at)
        self.span.valueChanged.connect(lambda: self._find_collocates())
        self.currentChanged.connect(self._show_tab)
        state.profile_changed.connect(queued(self, self._show_subject))  # the plot goes first
        self._show_subject()

    def _show_subject(self) -> None:
        subject, before = self._state.profile.subject if self._state.profile else None, self._subject
        is_same = False
        if subject and before:
            is_same = (
                (subject.name, subject.word) == (before.name, before.word)
                and subject.lexicon.rows is before.lexicon.rows
                and np.array_equal(subject.x, before.x)
            )
            if is_same and subject.lexicon.corpus is before.lexicon.corpus:
                return  # only the curves have changed
        self._subject = subject
        if not is_same:  # otherwise only the labels have, and the user's place is kept
            self._hits = None
            self.neighbours.clear()
            self.lines.select(None)
        if subject is None:
            self.lines.clear()
            self.documents.clear()
            self.strip.set_spread(None)
            return

        def work(job: Job) -> tuple[Table, Spread]:
            return concordance(subject.hits), spread(subject.hits, subject.lexicon.rows, subject.lexicon.label)

        def done(found: tuple[Table, Spread]) -> None:
            self._hits = subject.hits
            self.lines.typical["hit"] = subject.name.upper() + "nnnn" * (subject.word is None)
            self.lines.set_table(found[0])
            if not is_same:
                self.lines.scrollToTop()
            self.strip.set_spread(found[1])
            self._show_tab()

        self._state.jobs.run(ON_LEXICON + "concordance", work, done)
        if is_same:
            self.documents.set_table(self._document_table(subject))
        else:
            self._state.jobs.cancel(ON_LEXICON + "collocates")
            self.list_documents(1, None)

    def list_documents(self, low: int, high: int | None) -> None:
        """Those in which the count is from `low` to `high`."""
        if (subject := self._subject) is None:
            return
        self._bounds = low, high
        self._range = "" if high is None else f" with {low:,}" + (f" to {high:,}" if high > low else "")
        self.documents.select(None)
        self.documents.set_table(self._document_table(subject), ("occurrences", True))
        self._show_tab()

    def _document_table(self, subject: Subject) -> Table:
        low, high = self._bounds
        corpus, rows = subject.lexicon.corpus, subject.lexicon.rows
        x, lengths = np.zeros((2, len(corpus)), np.int64)
        x[rows], lengths[rows] = subject.x, subject.lexicon.lengths.each
        counts = [Column("occurrences", "Count", x, ","), Column("tokens", "Tokens", lengths, ",")]
        chosen = rows[(subject.x >= low) & (subject.x <= (subject.x.max() if high is None else high))]
        return Table([*name_columns(corpus), *counts, opening_column(corpus)], chosen).sorted_by("occurrences", True)

    def _show_tab(self) -> None:
        view = self._views[self.currentIndex()]
        nouns = {self.lines: "line", self.documents: "document"}
        narrowed = self._range if view is self.documents else ""
        self.caption.setText(counted(len(view.table.rows), nouns[view]) + narrowed if view in nouns else "")
        self.show_all.setVisible(bool(narrowed))
        self.span.setVisible(view is self.neighbours)
        if view is self.neighbours and not view.table.columns:
            self._find_collocates()

    def _find_collocates(self) -> None:
        if (hits := self._hits) is not None and (subject := self._subject):
            window = self.span.value()
            self._state.jobs.run(
                ON_LEXICON + "collocates",
                lambda job: collocate_table(collocates(hits, subject.lexicon, window)),
                lambda table: self.neighbours.set_table(table, ("log_dice", True)),
            )

    def _look_at(self, word: int) -> None:
        if self._subject:
            self._state.session.jump.emit(Place("words", self._subject.lexicon.vocabulary.keys[word]))

    def _read_hit(self, hit: int) -> None:
        if self._hits is not None:
            self._read(int(self._hits.rows[hit]), hit)

    def _read(self, row: int, hit: int | None = None) -> None:
        self._state.session.jump.emit(Place("corpus", DocumentTarget(row, self._hits, hit)))
