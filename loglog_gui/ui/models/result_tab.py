"""What the views of a run have in common."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ...app.inspection import Inspection
from ...engine.evaluation.advice import rarest_class
from ...engine.evaluation.comparison import Comparison, Result
from .. import theme
from ..plots.of_models import OfModels
from ..widgets.basics import Choice
from ..widgets.shown import when_shown


class ResultTab(QWidget):
    """Shows the chosen result, but does no work for it until the tab is looked at."""

    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self.inspection = inspection
        self.state = state = inspection.models
        self._shown: object = None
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


class CompareTab(ResultTab):
    """Shows all the results that are compared."""

    def depends_on(self) -> object:
        return self.inspection.compared

    def link(self, plot: OfModels) -> None:
        plot.pointed.connect(self.inspection.lit.emit)
        plot.picked.connect(self.inspection.choose)
        self.inspection.lit.connect(plot.light)


def series_of(comparison: Comparison, place: int) -> int:
    reads_text = [each.classifier.reads_text for each in comparison.results]
    return theme.model_series(sum(reads_text[:place])) if reads_text[place] else theme.INK


class OutputChoice(Choice):
    """A class or code that has held-out documents: at first the one sought, or the rarest."""

    def __init__(self, chosen: Callable[[], object]) -> None:
        super().__init__("Class", chosen, letters=16)
        self._offered: object = None

    def offer_outputs(self, comparison: Comparison) -> None:
        aim, each = comparison.aim, comparison.results[0].metrics.by_class
        tested = {at: name for at, name in enumerate(comparison.outputs) if each[at].documents}
        first = aim.sought if aim.is_finding and aim.sought in tested else rarest_class(comparison)
        offered = tested, aim.sought_name
        self.offer(tested, self.currentData() if offered == self._offered else first)
        self._offered = offered


class ModelChoice(Choice):
    def __init__(self, inspection: Inspection) -> None:
        help = "The model to inspect, export or classify with."
        super().__init__("Chosen model", lambda: inspection.choose(self.currentData()), help=help, letters=16)
        self._inspection = inspection
        for signal in (inspection.models.runs_changed, inspection.models.result_changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        compared = self._inspection.compared
        options = {compared.results.index(each): each.caption for each in compared.ranked} if compared else {}
        self.keep_offering(options, self._inspection.chosen)
