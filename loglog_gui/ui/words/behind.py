"""Under the histogram, when asked for: the documents behind a bar, or the bars as figures."""

import numpy as np
from PySide6.QtWidgets import QFrame

from ...app.places import DocumentTarget, Place
from ...app.word_tools import WordTools
from ...engine.analyses.summary import name_columns, opening_column
from ...engine.analyses.words.profile import CURVES
from ...engine.analyses.words.sentences import expectation_table
from ...engine.base.table import Column, Table
from ...engine.base.wording import counted
from ..widgets.basics import Choice, ElidedLabel, button, tool
from ..widgets.layouts import column, row
from ..widgets.shown import when_shown
from ..widgets.table_view import TableView


class Behind(QFrame):
    def __init__(self, tools: WordTools) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._tools = tools
        self._state = state = tools.words
        self._bounds: tuple[int, int | None] = 1, None
        self.documents = TableView(state.jobs, "Documents with the word", stretch=["begins"], widest=200)
        self.expectations = TableView(state.jobs, "Observed and expected documents", stretch=["outside"])
        self.checked = Choice(
            "Curve to check", lambda: state.show_curve(self.checked.currentData(), True), CURVES, letters=15
        )
        self.caption = ElidedLabel(role="muted")
        self.show_all = button("Show all", self.list_documents, "link")
        save = tool("tray-arrow-down", "Save this table as CSV", lambda: self._view.save())
        heading = row(
            self.caption, self.show_all, self.checked, save, tool("close", "Close", self.hide), grow=self.caption
        )
        self.setLayout(column(heading, self.documents, self.expectations, margin=8, spacing=2))
        self._view = self.documents
        self.documents.opened.connect(self._read)
        self.expectations.opened.connect(self._list_bar)
        tools.check.changed.connect(self._show_check)
        tools.subject_changed.connect(when_shown(self, self._follow_subject))
        state.session.opened.connect(self.hide)
        self.hide()
        self._show_check()

    def _open(self, view: TableView) -> None:
        self._view = view
        self.show()
        for each in (self.documents, self.expectations):
            each.setVisible(each is view)
        self.checked.setVisible(view is self.expectations)
        self.show_all.setVisible(view is self.documents and self._bounds[1] is not None)

    def list_documents(self, low: int = 1, high: int | None = None) -> None:
        """Those in which the count is from `low` to `high`."""
        self.show()
        self._bounds = low, high
        self._open(self.documents)
        self.documents.select(None)
        self._fill(("occurrences", True))

    def list_expectations(self) -> None:
        self._open(self.expectations)
        self.caption.setText("Observed and expected")

    def _follow_subject(self) -> None:
        if self._view is self.documents:
            self._fill(None) if self._tools.keeps_place else self.list_documents()

    def _fill(self, order: tuple[str, bool] | None) -> None:
        if (profile := self._state.profile) is None:
            self.documents.clear()
            return
        (low, high), whole, measured = self._bounds, profile.whole, profile.subject
        corpus, rows = whole.lexicon.corpus, whole.lexicon.rows
        x, lengths = np.zeros((2, len(corpus)), np.int64)
        x[rows], lengths[rows] = whole.x, whole.lexicon.lengths.each
        counts = [Column("occurrences", "Count", x, ","), Column("tokens", "Tokens", lengths, ",")]
        chosen = measured.lexicon.rows[(measured.x >= low) & (measured.x <= (np.inf if high is None else high))]
        table = Table([*name_columns(corpus), *counts, opening_column(corpus)], np.unique(chosen))
        self.documents.set_table(table.sorted_by("occurrences", True), order)
        having = "" if high is None else f" with {low:,}" + f" to {high:,}" * (high > low)
        self.caption.setText(
            counted(len(table.rows), "document") + having + " in a passage" * bool(having and measured.lexicon.is_cut)
        )

    def _show_check(self) -> None:
        self.checked.select(self._state.checked)
        if check := self._tools.check.value:
            self.expectations.set_table(expectation_table(check))
        else:
            self.expectations.clear()

    def _list_bar(self, bar: int) -> None:
        if check := self._tools.check.value:
            low, end = check.profile.observed.edges[bar : bar + 2].tolist()
            self.list_documents(low, end - 1)

    def _read(self, row: int) -> None:
        if subject := self._tools.subject:
            self._state.session.jump.emit(Place("corpus", DocumentTarget(row, subject.hits)))
