"""What kind of label to give, for someone who has none yet."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QRadioButton, QWidget

from ...app.labelling import LabellingState
from ...engine.analyses.active_learning.sentences import scale_from, scale_text
from ...engine.base.errors import LogLogError
from ...engine.tasks.registry import TASKS, task_of
from ...engine.tasks.task import Task
from ..widgets.basics import label, tip
from ..widgets.layouts import column, rule
from ..widgets.messages import Notice
from .boxes import Box

USUAL_SCALE = ("1", "2", "3", "4", "5")
KINDS = {kind: task.words.choice for kind, task in TASKS.items()}


class TaskChooser(QWidget):
    left = Signal()  # the user has chosen

    def __init__(self, labelling: LabellingState) -> None:
        super().__init__()
        self._labelling = labelling
        self._shown: Task | None = None
        self.kinds = {kind: QRadioButton(title) for kind, (title, _) in KINDS.items()}
        for kind, each in self.kinds.items():
            each.setToolTip(tip(KINDS[kind][1]))
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.clicked.connect(partial(self._choose, kind))
        self.scale = Box("Steps of the scale", "poor, fair, good")
        self.hint = label("Its steps, lowest first: numbers or words.", "caption", wrap=True)
        self.refusal = Notice("problem")
        heading = label("Each document gets", "section")
        self.setLayout(column(rule(), heading, *self.kinds.values(), self.scale, self.hint, self.refusal, spacing=6))
        self.scale.editingFinished.connect(self._take_scale)
        self.scale.entered.connect(self._take_scale)
        self.scale.escaped.connect(self.left)

    def _choose(self, kind: str) -> None:
        if self._shown and kind != self._shown.kind:
            self._labelling.choose_task(task_of(kind, USUAL_SCALE), self._hand_back)
        self.left.emit()

    def _hand_back(self) -> None:
        """The steps have their keys only now."""
        if self.isVisible() and not self.scale.hasFocus():
            self.left.emit()

    def _take_scale(self) -> None:
        if self.scale.isModified() and self._labelling.can_choose_task:
            try:
                self._labelling.choose_task(replace(self._labelling.task, scale=scale_from(self.scale.text())))
            except LogLogError as refusal:
                self.refusal.say([str(refusal)])
                return
        self.refusal.say()
        self.scale.setModified(False)
        if self.scale.hasFocus():
            self.left.emit()

    def show_task(self) -> None:
        self.setVisible(self._labelling.can_choose_task)
        if (snapshot := self._labelling.snapshot) and snapshot.task != self._shown:
            self._shown = task = snapshot.task
            self.kinds[task.kind].setChecked(True)
            self.scale.setText(scale_text(task.scale))
            self.refusal.say()
            for part in (self.scale, self.hint):
                part.setVisible("scale" in task.settings)
