"""How well the chosen model's scores rank and separate the held-out documents."""

from ...engine.evaluation import curves
from ...engine.evaluation.advice import rarest_class
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.workflow.state.lab import LabState
from ...engine.workflow.state.session import ON_RESULTS
from ..plots import ticks
from ..plots.lines import Axis, Line, LinePlot, MarginPlot
from ..widgets.basics import Choice
from ..widgets.layouts import column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.segments import Segments
from .result_tab import ResultTab
from .setup import series_of

KINDS = {
    "precision": ("Precision-recall", "For one class: how precise the model stays as it is made to find more."),
    "roc": ("ROC", "For one class: the share found against the share of false alarms."),
    "calibration": ("Calibration", "Whether 80% sure really means right 80% of the time."),
    "margins": ("Margins", "How clearly each document was labelled rightly or wrongly."),
}
CURVE = ON_RESULTS + "curve"


def _share(title: str) -> Axis:
    return Axis(title, ticks.percent, limits=(0, 1))


class CurvesTab(ResultTab):
    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        self.kind = Segments(KINDS, self._show)
        self.label = Choice("Class", self._show)
        self.plot, self.margins = LinePlot(state.jobs, "Curves"), MarginPlot(state.jobs)
        self._saves = {plot: plot.save_button() for plot in (self.plot, self.margins)}
        self._stack = OrEmpty(panel(column(self.plot, self.margins)))
        self._tested: dict[int, str] = {}  # the classes on offer
        heading = row(self.kind, self.label, None, *self._saves.values())
        heading.setStretch(1, 4)
        self.setLayout(column(heading, self._stack, grow=self._stack, spacing=2))

    def show_result(self, comparison: Comparison, result: Result) -> None:
        tested = {
            label: name for label, name in enumerate(comparison.outputs) if result.metrics.by_class[label].documents
        }
        self.label.offer(tested, self.label.currentData() if tested == self._tested else rarest_class(comparison))
        self._tested = tested
        self._show()

    def _show(self) -> None:
        if (run := self.state.run) is None or (result := self.state.result) is None:
            return
        kind, y_true = self.kind.value, run.comparison.answers
        self.state.jobs.cancel(CURVE)
        self.label.setVisible(kind in ("precision", "roc"))
        for plot, save in self._saves.items():
            for widget in (plot, save):
                widget.setVisible((plot is self.margins) == (kind == "margins"))
        self._stack.show_content()
        if kind == "margins":
            self.state.jobs.run(CURVE, lambda job: curves.margins(result, y_true), self.margins.set_margins)
        elif kind == "calibration" and not result.probabilistic:
            self._stack.say("This model gives margins, not probabilities. Logistic regression gives probabilities.")
        else:
            self._show_ranking(kind, run.comparison, result)

    def _show_ranking(self, kind: str, comparison: Comparison, result: Result) -> None:
        label, y_true = self.label.currentData(), comparison.answers
        make, area, x, y, diagonal = {
            "precision": (curves.precision_recall, "average precision", "Recall", "Precision", ""),
            "roc": (curves.roc, "area", "Others wrongly given the label", "Recall", "Guessing"),
            "calibration": (
                lambda *_: curves.calibration(result, y_true),
                "mean gap",
                "Confidence",
                "Accuracy",
                "Perfect",
            ),
        }[kind]

        def done(curve: curves.Curve) -> None:
            line = Line(
                f"{area.capitalize()} {curve.area:.3f}",
                curve.x,
                curve.y,
                series_of(result.classifier),
                kind == "calibration",
            )
            self.plot.set_lines([line], _share(x), _share(y), diagonal)

        self.state.jobs.run(CURVE, lambda job: make(result, y_true, label), done)
