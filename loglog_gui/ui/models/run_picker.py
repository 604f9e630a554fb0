"""The list of runs, which turns into a field to rename one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ...app.models import ModelsState
from ...engine.evaluation.run import Run
from ..guard import guarded
from ..widgets.basics import Choice, tip, tool
from ..widgets.form import ARROW_AND_PADDING
from ..widgets.layouts import row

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
