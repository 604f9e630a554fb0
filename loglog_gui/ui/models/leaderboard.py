"""The leaderboard of one run, and what can be done with the chosen model."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from ...app.inspection import Inspection
from ...app.models import TRAIN, ModelsState
from ...app.places import Place
from ...engine.evaluation.advice import swamped
from ...engine.evaluation.card import purpose_of
from ...engine.evaluation.comparison import Comparison
from ...engine.evaluation.leaderboard import leaderboard, ranking_order
from ...engine.evaluation.run import Run, model_label_notes
from ...engine.evaluation.use_case import comparison_warnings
from .. import theme
from ..guard import guarded
from ..widgets.basics import Choice, ElidedLabel, button, label, tip, tool
from ..widgets.exporter import Exporter, Offer
from ..widgets.form import ARROW_AND_PADDING
from ..widgets.layouts import SnugScroll, column, panel, row
from ..widgets.messages import Notice
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView
from .setup import series_of

LONGEST_NAME = 80
WIDEST = 240  # pixels


class RunPicker(QWidget):
    def __init__(self, state: ModelsState) -> None:
        super().__init__()
        self._state = state
        self._renaming: Run | None = None
        self.choice = Choice("Run", lambda: state.select(state.runs[self.choice.currentData()]))
        self.pencil = tool("pencil-outline", "Rename this run", self.start_renaming)
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Name of the run")
        self.name.setFixedWidth(WIDEST)
        self.name.editingFinished.connect(self._rename)
        self.name.hide()
        self.setLayout(row(self.choice, self.name, self.pencil, spacing=2))

    def show_runs(self, run: Run) -> None:
        state = self._state
        titles = [
            f"{each.title}, stopped" if each.comparison.unfinished and each is not state.growing else each.title
            for each in state.runs
        ]
        self.choice.offer(dict(enumerate(titles)), state.runs.index(run))
        widest = max(map(self.fontMetrics().horizontalAdvance, titles))
        self.choice.setFixedWidth(min(widest + ARROW_AND_PADDING, WIDEST))
        self.choice.setToolTip(tip(run.name))
        if self._renaming and self._renaming not in state.runs:
            self._stop_renaming()

    def start_renaming(self) -> None:
        if (run := self._state.run) is None:
            return
        self._renaming = run
        self.name.setText(run.name)
        self.name.setPlaceholderText(f"A name for run {run.number}")
        self.name.show()
        self.name.setFocus()
        self.name.selectAll()
        self.choice.hide()
        self.pencil.hide()

    def _stop_renaming(self) -> None:
        self._renaming = None
        self.choice.show()
        self.pencil.show()
        if self.name.hasFocus():
            self.pencil.setFocus()
        self.name.hide()

    def _rename(self) -> None:
        if run := self._renaming:
            self._stop_renaming()
            self._state.rename_run(run, self.name.text())

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._renaming and event.key() == Qt.Key.Key_Escape:
            self._stop_renaming()
        else:
            super().keyPressEvent(event)


ROWS_KEPT_IN_VIEW = 4  # however long the notes are
MOST_LINES = 9  # of verdict and notes; more are scrolled to


class Leaderboard(QFrame):
    def __init__(self, inspection: Inspection, copy_command: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state = state = inspection.models
        self._headline = inspection.headline
        self.picker = RunPicker(state)
        self.runs = self.picker.choice
        self.purpose = ElidedLabel(role="caption", keep_end=True)  # which has the goal
        self.method = ElidedLabel(role="muted")
        self.exporter = Exporter(
            state.jobs, lambda: state.run.models.get(state.index) if state.run else None, self._offer
        )
        self.use = button("Predict", self._predict, icon="tag-text-outline")
        self.view = TableView(state.jobs, "Leaderboard", stretch=["model", "note"])
        self.view.lines = 2  # the intervals leave room for a second line of a note
        self.notes = Notice()
        self.balance = button("Balance classes and train", None, "link")
        self.balance.setToolTip(tip("Lets a small class matter as much as a large one, in every model that can."))
        self.notes.extras.addWidget(self.balance)
        self.verdict = label(wrap=True)
        self.heading = row(self.picker, self.method, self.use, self.exporter, grow=self.method)
        self.remarks = SnugScroll(panel(column(self.verdict, self.notes, spacing=4)), MOST_LINES)
        self.setLayout(
            column(column(self.heading, self.purpose, spacing=1), self.view, self.remarks, margin=10, spacing=4)
        )
        self.exporter.menu.addSeparator()
        self.exporter.menu.addAction("Save the leaderboard as CSV…", self.view.save)
        self.exporter.menu.addAction("Copy as command", copy_command)
        self.exporter.menu.addAction("Rename this run", self.picker.start_renaming)
        self.exporter.menu.addAction("Delete this run", state.delete_run)
        self.view.picked.connect(state.pick)
        self._growing: Run | None = None  # the run that is still being trained
        self._listed: Comparison | None = None
        state.runs_changed.connect(self._show)
        state.jobs.changed.connect(self._notice_stop)
        while_shown(self, self._headline.wanted)
        self._headline.changed.connect(self._show_verdict)
        self._show_verdict()
        self._show()

    def _notice_stop(self) -> None:
        if self._growing and not self._state.jobs.running(TRAIN):
            self._show()

    def _show(self) -> None:
        state = self._state
        self._growing = state.growing
        if (run := state.run) is None:
            self._listed = None
            self.view.clear()
            return
        comparison = run.comparison
        self.picker.show_runs(run)
        if comparison is not self._listed:
            self._list(comparison)
        self.view.select(state.index)
        is_current = state.is_current(run)
        stale = [] if is_current else [f"Out of date: {state.why_out_of_date()}"]
        self.balance.setVisible(is_current and bool(swamped(comparison)))
        warnings = comparison_warnings(comparison, growing=run is self._growing)
        self.notes.say([*stale, *warnings, *model_label_notes(run.origins)])
        self.remarks.fit()

    def _list(self, comparison: Comparison) -> None:
        self._listed = comparison
        self.purpose.setText(purpose_of(comparison))
        self.method.setText(comparison.plan.description)
        self.view.clear()
        self.view.colour("model", lambda index: theme.series_colour(series_of(comparison.results[index].classifier)))
        table = leaderboard(comparison)
        self.view.forget_order()
        self.view.set_table(table, ranking_order(comparison))
        self.view.hide_column("note", not any(map(table.column("note").text, table.rows)))
        self.view.keep_room_for(min(len(comparison.results), ROWS_KEPT_IN_VIEW))

    def _show_verdict(self) -> None:
        self.verdict.setText(self._headline.value or "")
        self.remarks.fit()

    def _predict(self) -> None:
        self._state.session.jump.emit(Place("results", (self._state.run, self._state.index)))

    def _offer(self) -> Offer | None:
        state = self._state
        if (
            state.run is None
            or state.result is None
            or (fetch := state.trained.maker_of(state.run, state.index)) is None
        ):
            return None
        name = state.run.name
        return name or state.result.classifier.name, lambda progress: fetch(progress).named(name)
