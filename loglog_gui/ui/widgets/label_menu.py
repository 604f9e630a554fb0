"""Changing the labels of the documents that are selected in a table, by a button or by the table's own menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QMenu, QPushButton

from ...app.labels import LabelsState
from ...app.places import DocumentTarget, LikeTarget, Place
from ...engine.base.arrays import Ints
from ...engine.corpus.shaping.targets import UNLABELLED
from ...engine.tasks.names import NO_CODE
from .. import theme
from .basics import tip
from .class_menu import ClassMenu
from .shown import when_shown
from .table_view import TableView

HELP = "Give the selected documents a label. Shift or Ctrl selects several."


def _colour_of(labels: LabelsState, name: str) -> QColor:
    return theme.series_colour(labels.session.series_of([name], 0))


def class_colour(labels: LabelsState, row: int) -> QColor | None:
    """Of a document's present label. A set of codes has none."""
    if not (snapshot := labels.snapshot) or row >= len(snapshot) or snapshot.task.is_multilabel:
        return None
    return _colour_of(labels, name) if (name := snapshot.label(row)) else None


class LabelButton(QPushButton):
    selection_changed = Signal()  # or the labels of what is selected

    def __init__(
        self, labels: LabelsState, view: TableView, corpus_rows: Callable[[Ints], Ints] = lambda rows: rows
    ) -> None:
        """`corpus_rows` turns the table's rows into the open corpus's, or into none if they are not its documents."""
        super().__init__("Label as…")
        self.setAutoDefault(False)
        self.setToolTip(tip(HELP))
        self._labels = labels
        self._view = view
        self._corpus_rows = corpus_rows
        self.classes = ClassMenu(self, partial(_colour_of, labels))
        self.classes.class_chosen.connect(self._choose)
        self.classes.addSeparator()
        self._no_code = self.classes.addAction("No code applies", partial(self._give, NO_CODE))
        self._remove = self.classes.addAction("Remove the label", partial(self._give, ""))
        self.classes.addAction("Open on the Label page", partial(self._go, "label", DocumentTarget))
        self.classes.addAction("More like this", partial(self._go, "corpus", LikeTarget))
        self.classes.addSeparator()
        self.classes.aboutToShow.connect(self._fill)
        self.classes.aboutToHide.connect(self._drop_table_actions)
        self.setMenu(self.classes)
        self._table_menu = QMenu(self)

        view.allow_many()
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._pop_up)
        view.selectionModel().selectionChanged.connect(lambda: self._enable())
        view.cells.modelReset.connect(self._enable)
        enable = when_shown(view, self._enable)
        labels.changed.connect(enable)
        labels.session.jobs.changed.connect(enable)
        self.setEnabled(False)

    @property
    def rows(self) -> Ints:
        """The open corpus's, that are selected."""
        return self._corpus_rows(self._view.selected_rows)

    def _enable(self) -> None:
        self.setEnabled(self._labels.can_edit and len(self.rows) > 0)
        self.selection_changed.emit()

    def _fill(self) -> None:
        if snapshot := self._labels.snapshot:
            ticked = snapshot.shared_codes(self.rows) if snapshot.task.is_multilabel else None
            self.classes.offer(snapshot.outputs, snapshot.task, ticked)
            self._no_code.setVisible(snapshot.task.is_multilabel)
            self._remove.setEnabled(bool((snapshot.labels[self.rows] != UNLABELLED).any()))

    def _pop_up(self, point: QPoint) -> None:
        menu = self.classes if self.isEnabled() else self._table_menu
        menu.addActions(self._view.actions())
        menu.popup(self._view.viewport().mapToGlobal(point))

    def _drop_table_actions(self) -> None:
        for action in self._view.actions():
            self.classes.removeAction(action)

    def _choose(self, name: str) -> None:
        if self._labels.snapshot and self._labels.snapshot.task.is_multilabel:
            self._view.setFocus()
            self._labels.toggle_code(self.rows.tolist(), name)
        else:
            self._give(name)

    def _give(self, name: str) -> None:
        rows = self.rows
        if not name and (snapshot := self._labels.snapshot):
            rows = rows[snapshot.labels[rows] != UNLABELLED]
        self._view.setFocus()
        self._labels.give(dict.fromkeys(rows.tolist(), name))

    def _go(self, page: str, target: type[DocumentTarget]) -> None:
        """To the document with the cursor, if that is selected."""
        selected = self._view.selected_rows
        chosen = selected[selected == self._view.chosen]
        for row in self._corpus_rows(chosen if len(chosen) else selected[:1]).tolist():
            self._labels.session.jump.emit(Place(page, target(row)))
