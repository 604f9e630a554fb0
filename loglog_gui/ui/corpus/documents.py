"""The document table and the reader."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ...app.corpus import EVERY_CLASS, WITHOUT_CODE, CorpusState
from ...app.places import DocumentTarget, LikeTarget, Place
from ...app.session import Change
from ...engine.analyses.active_learning.tables import label_columns
from ...engine.analyses.summary import document_table
from ...engine.analyses.words.query import Query
from ...engine.base.table import Table
from ...engine.base.wording import counted
from ...engine.corpus.shaping.targets import UNLABELLED
from ...engine.labels.snapshot import LabelSnapshot
from ..widgets.basics import Choice, label, line_edit
from ..widgets.label_menu import LabelButton, class_colour
from ..widgets.layouts import card, column, row, splitter
from ..widgets.reader import Reader
from ..widgets.shown import when_shown
from ..widgets.table_view import TableView


def _same_scope(scope: int, before: LabelSnapshot, snapshot: LabelSnapshot) -> int | None:
    """A class may have been renamed, merged or removed."""
    if scope < 0:
        return scope
    name = snapshot.present_name(before.outputs[scope], before)
    return snapshot.outputs.index(name) if name else None


class Documents(QWidget):
    def __init__(self, state: CorpusState) -> None:
        super().__init__()
        self._state = state
        self._labels = labels = state.labels
        self._session = session = labels.session
        self._snapshot: LabelSnapshot | None = None  # that the table and the list of classes are of
        self.search = line_edit("Filter documents by name or word", "Filter by name or word", clearable=True)
        self.scope = Choice("Class", self.filter, letters=16)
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
        self.view.picked.connect(lambda row: state.read(DocumentTarget(row)))
        self.reader.text.word_chosen.connect(lambda word: session.jump.emit(Place("words", Query(word))))
        self.reader.follow(state.reading)
        state.rows.arrived.connect(self._show_filtered)
        self._on_return = when_shown(self, self._filter_again)
        session.on(Change.CORPUS, self._show_corpus)
        session.on(Change.LABELS, self._labels_changed)
        labels.changed.connect(self._labels_changed)
        self._show_corpus()

    def _more_like(self) -> None:
        if self._state.shown:
            self._session.jump.emit(Place("corpus", LikeTarget(self._state.shown.row)))

    def _whole_table(self) -> Table:
        assert self._snapshot
        assert self._session.summary
        return document_table(self._snapshot.corpus, self._session.summary.lengths, label_columns(self._snapshot))

    def _show_corpus(self) -> None:
        self._snapshot = None
        self.search.clear()
        self.view.clear()
        self._snapshot = self._labels.snapshot
        if self._snapshot is None:
            return
        self._offer_classes(self._snapshot, EVERY_CLASS)
        self._show_rows(self._whole_table())
        self.read(self._state.shown or DocumentTarget(0))

    def _offer_classes(self, snapshot: LabelSnapshot, chosen: int) -> None:
        scopes = {EVERY_CLASS: snapshot.task.words.every} | dict(enumerate(snapshot.outputs))
        if snapshot.task.nothing:
            scopes[WITHOUT_CODE] = "No code applies"
        if UNLABELLED in (chosen, snapshot.labels.min()):
            scopes[UNLABELLED] = snapshot.task.words.unlabelled
        self.scope.offer(scopes, chosen)
        self.scope.setVisible(bool(snapshot.outputs))

    def _labels_changed(self) -> None:
        """While the user is here, a row stays in its place, even if it no longer passes the filter."""
        if self.isVisible():
            self._show_labels()
        else:
            self._on_return()

    def _filter_again(self) -> None:
        self._show_labels()
        self.filter()

    def _show_labels(self) -> None:
        before, snapshot = self._snapshot, self._labels.snapshot
        if before is None or snapshot is None or snapshot is before or snapshot.corpus is not before.corpus:
            return
        self._snapshot = snapshot
        self.view.replace_columns(self._whole_table().columns)
        chosen = _same_scope(self.scope.currentData(), before, snapshot)
        self._offer_classes(snapshot, EVERY_CLASS if chosen is None else chosen)
        if chosen is None:
            self.filter()

    def list_class(self, name: str) -> None:
        if self._snapshot and name in (names := self._snapshot.outputs):
            self.scope.select(names.index(name))
            self.filter()

    def filter(self) -> None:
        if self._snapshot:
            self._state.filter(self._snapshot, self.scope.currentData(), self.search.text().strip())

    def _show_filtered(self) -> None:
        if (rows := self._state.rows.value) is not None:
            self._show_rows(Table(self.view.table.columns, rows))

    def _show_rows(self, table: Table) -> None:
        self.view.set_table(table)
        self.total.setText(counted(len(table.rows), "document"))

    def read(self, target: DocumentTarget) -> None:
        if target.row != self.view.chosen or target.row not in self.view.selected_rows:
            self.view.select(target.row)
        self._state.read(target)
