"""How well the chosen model's scores rank and separate the held-out documents."""

from collections.abc import Callable

from ...app.inspection import Inspection
from ...engine.base import ticks
from ...engine.evaluation.advice import rarest_class
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.tasks.words import Words
from ..plots.lines import Axis, Line, MarginPlot
from ..plots.threshold import ThresholdPlot
from ..widgets.basics import Choice, button, label, tip
from ..widgets.layouts import column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.segments import Segments
from .result_tab import ResultTab
from .setup import series_of
from .threshold_panel import ThresholdPanel

KINDS = {
    "precision": ("Precision-recall", "How precise the model stays as it is made to find more."),
    "roc": ("ROC", "The share found against the share of false alarms."),
    "calibration": ("Calibration", "Whether 80% sure really means right 80% of the time."),
    "margins": Words().margins,
}
AREAS = {"precision": "Average precision", "roc": "Area", "calibration": "Mean gap"}
CALIBRATE = "Calibrate and train"


def _share(title: str) -> Axis:
    return Axis(title, ticks.percent, limits=(0, 1), format=".1%")


class CurvesTab(ResultTab):
    def __init__(self, inspection: Inspection, train: Callable[[], object]) -> None:
        super().__init__(inspection)
        self._train = train
        self.kind = Segments(KINDS, self._show)
        self._noun = label(role="muted")
        self.label = Choice("Class", self._show)
        self.calibrate = button(CALIBRATE, self._calibrate, "link")
        self.plot, self.margins = ThresholdPlot(self.state.jobs, "Curves"), MarginPlot(self.state.jobs)
        self.threshold = ThresholdPanel(self.state, self.plot, train)
        self._saves = {plot: plot.save_button() for plot in (self.plot, self.margins)}
        self.margins.hide()  # one plot shows at a time, and room for both would overfill a small screen
        plots = column(self.plot, self.margins)
        self.stack = OrEmpty(panel(row(plots, self.threshold, grow=plots)))
        self._offered: object = None  # the classes on offer, and the one that their run sought
        heading = row(self.kind, self._noun, self.label, self.calibrate, None, *self._saves.values())
        heading.setStretch(2, 2)
        self.setLayout(column(heading, self.stack, grow=self.stack, spacing=4))
        inspection.curve.arrived.connect(self._show_curve)
        inspection.margins.arrived.connect(self._show_margins)

    def depends_on(self) -> object:
        return super().depends_on(), self.state.findable

    def show_result(self, comparison: Comparison, result: Result) -> None:
        aim = comparison.aim
        tested = {at: name for at, name in enumerate(comparison.outputs) if result.metrics.by_class[at].documents}
        first = aim.sought if aim.is_finding and aim.sought in tested else rarest_class(comparison)
        offered = tested, aim.sought_name
        self.label.offer(tested, self.label.currentData() if offered == self._offered else first)
        self._offered = offered
        self._noun.setText(aim.task.words.heading)
        title, help = aim.task.words.margins
        self.kind.buttons["margins"].setText(title)
        self.kind.buttons["margins"].setToolTip(tip(help))
        self._show()

    def show_threshold(self) -> None:
        """Of the class that the goal is to find."""
        self.label.setCurrentText(self.state.goal.find)
        self.kind.buttons["precision"].setChecked(True)
        self._show()

    def _calibrate(self) -> None:
        self.state.calibrate(True)
        self._train()

    def _show(self) -> None:
        if (run := self.state.run) is None or (result := self.state.result) is None:
            return
        kind, comparison = self.kind.value, run.comparison
        aim, can_train = comparison.aim, self.state.session.dataset is not None
        for part in (self._noun, self.label):
            part.setVisible(kind in ("precision", "roc"))
        could_be_calibrated = can_train and not aim.gives_probabilities and result.classifier.reads_text
        self.calibrate.setVisible(kind == "calibration" and result.probabilistic and could_be_calibrated)
        for plot, save in self._saves.items():
            for widget in (plot, save):
                widget.setVisible((plot is self.margins) == (kind == "margins"))
        self.stack.show_content()
        if kind != "precision":
            self.threshold.attach("", None, None)
        if kind == "margins" and aim.task.is_ordinal:
            self.margins.set_misses(result.predicted - comparison.y_true)
        elif kind == "calibration" and not result.probabilistic:
            advice = "Calibrating turns them into probabilities that mean what they say."
            offer = (advice, {CALIBRATE: self._calibrate}) if could_be_calibrated else ("", {})
            self.stack.say("This model gives margins, not probabilities.", *offer)
        elif kind in ("precision", "roc") and self.label.currentData() is None:
            self.stack.say("No held-out document has a code, so there is nothing to find.")
        else:
            self.inspection.draw_curve(kind, self.label.currentData())

    def _show_margins(self) -> None:
        result, comparison = self.inspection.margins.of
        if result is self.state.result and (margins := self.inspection.margins.value) is not None:
            self.margins.set_margins(margins, *comparison.task.words.margin_axis)

    def _show_curve(self) -> None:
        result, comparison, kind, output, _ = self.inspection.curve.of
        if kind != self.kind.value or (found := self.inspection.curve.value) is None:
            return
        curve, trade_off = found
        line = Line(
            f"{AREAS[kind]} {curve.area:.3f}", curve.x, curve.y, series_of(result.classifier), kind == "calibration"
        )
        if kind == "precision":
            figures = result.metrics.by_class[output]
            own = (figures.recall.value, figures.precision.value) if figures.recall and figures.precision else None
            self.threshold.attach(comparison.outputs[output], own, trade_off)
            self.plot.set_lines([line], _share("Recall"), _share("Precision"))
        elif kind == "roc":
            self.plot.set_lines([line], _share("Others wrongly given the label"), _share("Recall"), "Guessing")
        else:
            x, y = comparison.task.words.reliability_axes
            self.plot.set_lines([line], _share(x), _share(y), "Perfect")
