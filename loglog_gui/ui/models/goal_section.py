"""The Goal section of the setup. It holds nothing of its own: it shows the state's goal, and sends it the next."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from ...app.models import ModelsState
from ...engine.evaluation.advice import proposed_goal
from ...engine.evaluation.goals import goal_meaning, invitation
from ...engine.tasks.goal import USUAL_RECALL, Aim, Goal
from ...engine.tasks.names import ACCURACY, FIND
from ..widgets.basics import Check, Choice, button, label, tip
from ..widgets.layouts import column, panel, row

TARGETS = {"recall": "Recall", "precision": "Precision"}
TARGET_HELP = "Recall is the share of the class that is found. Precision is the share of the finds that are right."
ALWAYS_CALIBRATED = "Models of ratings and of several labels are always calibrated."


class _Percentage(QDoubleSpinBox):
    def __init__(self, name: str) -> None:
        super().__init__(suffix="%", decimals=1, minimum=1, maximum=100)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 4)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a long form must not change its settings


class GoalSection(QWidget):
    curve_asked = Signal()

    def __init__(self, state: ModelsState) -> None:
        super().__init__()
        self._state = state
        self._proposed: Goal | None = None
        self.kind = Choice("Goal", self._edited)
        self.kind.setToolTip(tip(Goal.declaration("goal").help))
        self.sought = Choice("Class to find", self._edited)
        self.target = Choice("Wanted figure", self._edited, TARGETS)
        self.target.setToolTip(tip(TARGET_HELP))
        self.wanted = _Percentage("Wanted percentage")
        self.wanted.valueChanged.connect(lambda: self._edited())
        self.on_curve = button("Drag the threshold on the curve", self.curve_asked.emit, "link")
        self._noun = label(role="muted")
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self._noun, 0, 0)
        grid.addWidget(self.sought, 0, 1, 1, 2)
        for place, widget in enumerate((label("Wanted", "muted"), self.target, self.wanted)):
            grid.addWidget(widget, 1, place)
        self._finding = panel(grid)
        self.meaning = label(role="caption", wrap=True)
        self.why = label(role="caption", wrap=True)
        self.why.setContentsMargins(7, 3, 4, 0)
        self.take = button("", self._take_proposed, "link")
        self.proposal = panel(column(self.why, self.take, margin=2, spacing=0), "quiet")
        self.calibrate = Check("Calibrate probabilities", state.calibrate)
        self.controls = [self.kind, self.sought, self.target, self.wanted, self.on_curve, self.take]
        heading = row(label("Goal", "section"), self.kind, grow=self.kind)
        parts = self._finding, self.meaning, self.on_curve, self.proposal
        self.setLayout(column(heading, *parts, spacing=4))
        state.goal_changed.connect(self._show)
        state.runs_changed.connect(self._show)  # which follows every new dataset
        self._show()

    def _show(self) -> None:
        state = self._state
        dataset = state.session.dataset
        aim = Aim.of(state.goal, dataset.corpus.targets.scheme) if dataset else None
        task = state.task
        can_find = aim is None or bool(aim.scheme.outputs)
        goals = {goal: title for goal, (title, _) in task.words.goals.items() if goal != FIND or can_find}
        self.kind.keep_offering(goals, FIND if state.goal.find else state.goal.goal)
        self.kind.setEnabled(aim is not None)
        self.meaning.setText(goal_meaning(aim) if aim else "")
        is_finding = aim is not None and aim.is_finding
        self._finding.setVisible(is_finding)
        self.on_curve.setVisible(
            is_finding and state.run is not None and state.goal.find in state.run.comparison.outputs
        )
        if aim and is_finding:
            self._show_finding(aim)
        self.calibrate.setEnabled(not task.is_calibrated)
        self.calibrate.setChecked(state.goal.calibrate or task.is_calibrated)
        self.calibrate.setToolTip(tip(ALWAYS_CALIBRATED if task.is_calibrated else Goal.declaration("calibrate").help))
        proposal = proposed_goal(dataset.corpus.targets) if dataset and aim and aim.goal == ACCURACY else None
        self._proposed, why = proposal or (None, "")
        self.why.setText(why)
        self.take.setText(invitation(self._proposed) if self._proposed else "")
        self.proposal.setVisible(proposal is not None)
        self.meaning.setVisible(proposal is None)

    def _show_finding(self, aim: Aim) -> None:
        self._noun.setText(aim.task.words.heading)
        self.sought.keep_offering({name: name for name in aim.scheme.outputs}, aim.sought_name)
        self.target.select(aim.target)
        if abs(self.wanted.value() - 100 * aim.wanted) > 1e-6:  # or what is being typed would be written over
            with QSignalBlocker(self.wanted):
                self.wanted.setValue(100 * aim.wanted)

    def _edited(self) -> None:
        state = self._state
        if (kind := self.kind.currentData()) != FIND:
            state.aim_for(Goal(goal=kind))
        elif state.goal.find:
            state.find(self.sought.currentData(), self.target.currentData(), round(self.wanted.value() / 100, 3))
        elif dataset := state.session.dataset:
            targets = dataset.corpus.targets
            sizes = targets.scheme.sizes(targets.class_sizes(targets.train_rows)).tolist()
            rarest = min(range(len(sizes)), key=lambda output: (not sizes[output], sizes[output]))
            state.find(targets.scheme.outputs[rarest], "recall", USUAL_RECALL)

    def _take_proposed(self) -> None:
        if self._proposed:
            self.kind.setFocus()  # from a button that is about to go, Qt would hand it to whatever comes next
            self._state.aim_for(self._proposed)
