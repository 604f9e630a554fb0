"""Which model to use and why, and what can be done with it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from ...app.inspection import Inspection
from ...app.models import TRAIN, ModelsState
from ...app.places import Place
from ...engine.evaluation.advice import swamped
from ...engine.evaluation.card import purpose_of
from ...engine.evaluation.run import Run, model_label_notes, what_differs
from ...engine.evaluation.use_case import comparison_warnings
from ..guard import guarded
from ..widgets.basics import Choice, ElidedLabel, button, label, tip
from ..widgets.exporter import Exporter, Offer
from ..widgets.form import ARROW_AND_PADDING
from ..widgets.layouts import SnugScroll, column, panel, row
from ..widgets.messages import QUIET, Notice
from ..widgets.shown import Disclosure, while_shown
from .result_tab import ModelChoice

LONGEST_NAME = 80
WIDEST = 240  # pixels


class RunPicker(QWidget):
    def __init__(self, state: ModelsState) -> None:
        super().__init__()
        self._state = state
        self._renaming: Run | None = None
        self.choice = Choice("Run", lambda: state.set_against(*self._options[self.choice.currentIndex()]))
        self._options: list[tuple[Run, Run | None]] = []
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Name of the run")
        self.name.setFixedWidth(WIDEST)
        self.name.editingFinished.connect(self._rename)
        self.name.hide()
        self.others: list[Run] = []  # that the run on show can be set against
        self.setLayout(row(self.choice, self.name, spacing=2))

    def show_runs(self, run: Run) -> None:
        state = self._state
        titles = [
            f"{each.title}, stopped" if each.comparison.unfinished and each is not state.growing else each.title
            for each in state.runs
        ]
        self.others = others = [
            each for each in state.runs if each is not run and each.comparison.is_on_same_documents(run.comparison)
        ]
        self._options = [*((each, None) for each in state.runs), *((run, each) for each in others)]
        titles += [f"{run.title} against {each.title}" for each in others]
        self.choice.offer(dict(enumerate(titles)), self._options.index((run, state.against)))
        widest = max(map(self.fontMetrics().horizontalAdvance, titles))
        self.choice.setFixedWidth(min(widest + ARROW_AND_PADDING, WIDEST))
        self.choice.setToolTip(tip("Earlier runs are kept. Two on the same documents can be compared."))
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

    def _stop_renaming(self) -> None:
        self._renaming = None
        self.choice.show()
        if self.name.hasFocus():
            self.choice.setFocus()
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


MOST_LINES = 6  # of the reason and the notes; more are scrolled to


class VerdictCard(QFrame):
    def __init__(
        self, inspection: Inspection, setup: QWidget, train: Callable[[], object], copy_command: Callable[[], object]
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state = state = inspection.models
        self._inspection = inspection
        self.title, self.reason = ElidedLabel(role="title"), label(wrap=True)
        self.picker = RunPicker(state)
        self.runs = self.picker.choice
        self.method = ElidedLabel(role="caption")
        self.model = ModelChoice(inspection)
        self.exporter = Exporter(
            state.jobs, lambda: state.run.models.get(state.index) if state.run else None, self._offer, "primary"
        )
        self.use = button("Classify", self._predict, icon="tag-text-outline", help="Label new text with this model.")
        self.unfold = Disclosure("Set up", icon="tune-variant")
        self.unfold.answers_for(setup)
        self.stale, self.notes = Notice(), Notice(QUIET)
        self.stale.extras.addWidget(button("Train again", train, "link"))
        self.balance = button("Balance classes and train", None, "link")
        self.balance.setToolTip(tip("Lets a small class matter as much as a large one, in every model that can."))
        self.notes.extras.addWidget(self.balance)
        self.remarks = SnugScroll(panel(column(self.reason, self.stale, self.notes, spacing=4)), MOST_LINES)
        heading = row(self.title, self.model, self.use, self.exporter, grow=self.title)
        self.setLayout(column(heading, self.remarks, margin=12, spacing=4))
        self._earlier: Run | None = None  # the last before the run on show that it can be set against
        self.against = button("", lambda: state.set_against(state.run, self._earlier) if state.run else None, "link")
        self.about_run = panel(row(self.method, self.against, self.picker, self.unfold, grow=self.method))
        self.exporter.menu.addSeparator()
        self.exporter.menu.addAction("Copy as command", copy_command)
        self.exporter.menu.addAction("Rename this run", self.picker.start_renaming)
        self.exporter.menu.addAction("Delete this run", state.delete_run)
        self._growing: Run | None = None  # the run that is still being trained
        state.runs_changed.connect(self._show)
        state.jobs.changed.connect(self._notice_stop)
        while_shown(self, inspection.advice.wanted)
        inspection.advice.changed.connect(self._show_advice)
        self._show()

    def _notice_stop(self) -> None:
        if self._growing and not self._state.jobs.running(TRAIN):
            self._show()

    def _show(self) -> None:
        state = self._state
        self._growing = state.growing
        if (run := state.run) is None:
            return
        comparison = run.comparison
        self.picker.show_runs(run)
        about = what_differs(run, state.against) if state.against else purpose_of(comparison)
        self.method.setText(f"{about} {comparison.plan.description}.")
        earlier = max(
            (each for each in self.picker.others if each.number < run.number),
            key=lambda each: each.number,
            default=None,
        )
        self._earlier = None if state.against else earlier
        self.against.setText(f"Compare with {self._earlier.title[:20]}" if self._earlier else "")
        self.against.setVisible(self._earlier is not None)
        is_current = state.is_current(run)
        self.stale.say([] if is_current else [f"Out of date: {state.why_out_of_date()}"])
        self.balance.setVisible(is_current and bool(swamped(comparison)))
        self.notes.say(
            [*comparison_warnings(comparison, growing=run is self._growing), *model_label_notes(run.origins)]
        )
        self._show_advice()

    def _show_advice(self) -> None:
        advice = self._inspection.advice.value
        if self._growing and self._growing is self._state.run:
            self.title.setText("Training…")
            self.reason.setText("Each model appears here as soon as it is done.")
        else:
            self.title.setText(advice.title if advice else "")
            self.reason.setText(advice.reason if advice else "")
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
