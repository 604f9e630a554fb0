"""The base of the tabs under the leaderboard."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ...app.lab import LabState
from ...engine.evaluation.comparison import Comparison, Result
from ..guard import guarded


class ResultTab(QWidget):
    """Shows the chosen result, but does no work for it until the tab is looked at."""

    def __init__(self, state: LabState) -> None:
        super().__init__()
        self.state = state
        self._shown: object = None
        self.setContentsMargins(0, 6, 0, 0)
        state.result_changed.connect(self._catch_up)
        state.runs_changed.connect(self._catch_up)

    def show_result(self, comparison: Comparison, result: Result) -> None:
        raise NotImplementedError

    def depends_on(self) -> object:
        return self.state.result, self.state.dataset is None

    @guarded
    def _catch_up(self) -> None:
        run, result = self.state.run, self.state.result
        if run is None or result is None:
            self._shown = None
        elif self.isVisible() and self._shown != self.depends_on():
            self._shown = self.depends_on()
            self.show_result(run.comparison, result)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()
