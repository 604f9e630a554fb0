"""Under the histogram: the lines, documents, neighbours and figures behind it."""

import numpy as np
from PySide6.QtWidgets import QTabWidget, QWidget

from ...app.places import DocumentTarget, Place
from ...app.word_tools import WordTools
from ...engine.analyses.summary import name_columns, opening_column
from ...engine.analyses.words.profile import CURVES, Subject
from ...engine.analyses.words.sentences import expectation_table
from ...engine.base.table import Column, Table
from ...engine.base.wording import counted
from ..host import queued
from ..plots.strip import StripPlot
from ..widgets.basics import Choice, ElidedLabel, button, tool
from ..widgets.layouts import panel, row
from ..widgets.table_view import TableView
from .collocates import CollocatesView
from .lines import Lines


class Evidence(QTabWidget):
    def __init__(self, tools: WordTools, enlarge: QWidget) -> None:
        super().__init__()
        self._tools = tools
        self._state = state = tools.words
        self._keeps_place = False
        self._subject: Subject | None = None
        self._bounds: tuple[int, int | None] = 1, None
        self._range = ""  # of the counts that the documents are narrowed to
        self.strip = StripPlot(state.jobs)
        self.lines = Lines(state.session, tools.lines, self.strip)
        self.documents = TableView(state.jobs, "Documents with the word", stretch=["begins"], widest=200)
        self.neighbours = CollocatesView(tools)
        self.expectations = TableView(state.jobs, "Observed and expected documents", stretch=["outside"])
        self.checked = Choice(
            "Curve to check", lambda: state.show_curve(self.checked.currentData(), True), CURVES, letters=15
        )
        self.caption = ElidedLabel(role="caption")
        self.show_all = button("Show all", lambda: self.list_documents(1, None), "link")
        self._views = [self.lines.view, self.documents, self.neighbours.view, self.expectations]
        self.addTab(self.lines, "In context")
        self.addTab(self.documents, "Documents")
        self.addTab(self.neighbours, "Collocates")
        self.addTab(self.expectations, "Expected")
        save = tool("tray-arrow-down", "Save this table as CSV", lambda: self._views[self.currentIndex()].save())
        self.setCornerWidget(panel(row(self.caption, self.show_all, self.checked, save, enlarge, spacing=2)))
        self.lines.changed.connect(self._show_tab)
        self.strip.hit_clicked.connect(self.lines.view.select)
        self.documents.opened.connect(self._read)
        self.neighbours.span_changed.connect(lambda: self.lines.set_span(self.neighbours.span))
        self.neighbours.chosen.connect(self._show_shared_lines)
        self.expectations.opened.connect(self._list_bar)
        self.currentChanged.connect(self._show_tab)
        tools.check.changed.connect(self._show_check)
        tools.spread.arrived.connect(self._show_hits)
        state.profile_changed.connect(queued(self, self._show_subject))  # the plot goes first
        self._show_subject()
        self._show_check()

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
        self._subject, self._keeps_place = subject, is_same
        self._tools.find_spread(subject)
        if not is_same:  # otherwise only the labels have, and the user's place is kept
            self.neighbours.show_subject(subject)
        if subject is None:
            self.lines.show_hits(None)
            self.documents.clear()
            self.strip.set_spread(None)
        elif is_same:
            self.documents.set_table(self._document_table(subject))
        else:
            self.list_documents(1, None)

    def _show_hits(self) -> None:
        [subject] = self._tools.spread.of
        self.lines.show_hits(subject.hits, subject.name, self._keeps_place)
        self.strip.set_spread(self._tools.spread.value)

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
        page = self.currentWidget()
        narrowed = self._range if page is self.documents else ""
        listed = counted(len(self.documents.table.rows), "document") + narrowed
        self.caption.setText(self.lines.caption if page is self.lines else listed if page is self.documents else "")
        self.show_all.setVisible(bool(narrowed))
        self.checked.setVisible(page is self.expectations)

    def _show_check(self) -> None:
        self.checked.select(self._state.checked)
        if check := self._tools.check.value:
            self.expectations.set_table(expectation_table(check))
        else:
            self.expectations.clear()

    def show_documents_with(self, low: int, high: int) -> None:
        self.setCurrentWidget(self.documents)
        self.list_documents(low, high)

    def _list_bar(self, bar: int) -> None:
        if check := self._tools.check.value:
            low, end = check.profile.observed.edges[bar : bar + 2].tolist()
            self.show_documents_with(low, end - 1)

    def _show_shared_lines(self, word: str) -> None:
        self.setCurrentWidget(self.lines)
        self.lines.narrow_to(word)

    def _read(self, row: int) -> None:
        self._state.session.jump.emit(Place("corpus", DocumentTarget(row, self.lines.hits)))
