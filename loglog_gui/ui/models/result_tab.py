"""The base of the tabs under the leaderboard."""

from PySide6.QtWidgets import QWidget

from ...app.inspection import Inspection
from ...engine.evaluation.comparison import Comparison, Result
from ..widgets.shown import when_shown


class ResultTab(QWidget):
    """Shows the chosen result, but does no work for it until the tab is looked at."""

    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self.inspection = inspection
        self.state = state = inspection.models
        self._shown: object = None
        self.setContentsMargins(0, 6, 0, 0)
        catch_up = when_shown(self, self._catch_up)
        state.result_changed.connect(catch_up)
        state.runs_changed.connect(catch_up)
        catch_up()

    def show_result(self, comparison: Comparison, result: Result) -> None:
        raise NotImplementedError

    def depends_on(self) -> object:
        return self.state.result, self.state.dataset is None

    def _catch_up(self) -> None:
        run, result = self.state.run, self.state.result
        if run is None or result is None:
            self._shown = None
        elif self._shown != self.depends_on():
            self._shown = self.depends_on()
            self.show_result(run.comparison, result)
