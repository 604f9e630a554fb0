"""The chosen model's curves."""

import numpy as np

from ...engine.classifiers.classifier import Classifier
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
    "loss": ("Loss", "What training minimises, after each pass."),
    "tuning": ("Tuning", "Accuracy within the training documents for each value tried."),
    "learning": ("Learning", "Would more documents help? Accuracy against how many were used."),
}
CURVE = ON_RESULTS + "curve"


def _share(title: str) -> Axis:
    return Axis(title, ticks.percent, limits=(0, 1))


def show_losses(plot: LinePlot, classifier: Classifier, losses: list[tuple[float, ...]]) -> None:
    lines = [
        Line(
            "" if fold else classifier.caption,
            np.arange(1.0, len(each) + 1),
            np.array(each),
            series_of(classifier),
            len(each) < 25,
        )
        for fold, each in enumerate(losses)
        if each
    ]
    plot.set_lines(lines, Axis("Pass through the documents", least_step=1), Axis(classifier.loss_name))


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
        state.curves_changed.connect(self._show)

    def depends_on(self) -> object:
        return super().depends_on(), self.state.run and len(self.state.run.comparison.results)

    def show_result(self, comparison: Comparison, result: Result) -> None:
        tested = {
            label: name for label, name in enumerate(comparison.classes) if result.metrics.by_class[label].documents
        }
        self.label.offer(tested, self.label.currentData() if tested == self._tested else rarest_class(comparison))
        self._tested = tested
        self._show()

    def _show(self) -> None:
        if (run := self.state.run) is None or (result := self.state.result) is None:
            return
        kind, y_true = self.kind.value, run.comparison.y_true
        self.state.jobs.cancel(CURVE)
        self.label.setVisible(kind in ("precision", "roc"))
        for plot, save in self._saves.items():
            for widget in (plot, save):
                widget.setVisible((plot is self.margins) == (kind == "margins"))
        self._stack.show_content()
        if kind == "margins":
            self.state.jobs.run(CURVE, lambda job: curves.margins(result, y_true), self.margins.set_margins)
        elif kind == "loss" and any(trial.losses for trial in result.trials):
            show_losses(self.plot, result.classifier, [trial.losses for trial in result.trials])
        elif kind == "loss":
            self._stack.say("This model is worked out directly, so there is no loss to follow.")
        elif kind == "tuning":
            self._show_tuning(result)
        elif kind == "learning":
            self._show_learning(run.comparison)
        elif kind == "calibration" and not result.probabilistic:
            self._stack.say("This model gives margins, not probabilities. Logistic regression gives probabilities.")
        else:
            self._show_ranking(kind, run.comparison, result)

    def _show_ranking(self, kind: str, comparison: Comparison, result: Result) -> None:
        label, y_true = self.label.currentData(), comparison.y_true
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

    def _show_tuning(self, result: Result) -> None:
        if not (tunings := [trial.tuning for trial in result.trials if trial.tuning]):
            self._stack.say("Tick “Tune automatically” in a model's settings, and train, to see its tuning curve.")
            return
        lines = [
            Line(f"Fold {fold + 1}" * (len(tunings) <= 6), np.array(t.values), np.array(t.accuracies), fold, True)
            for fold, t in enumerate(tunings)
        ]
        x = Axis(result.classifier.find(tunings[0].setting).label, logarithmic=True)
        self.plot.set_lines(lines, x, Axis("Accuracy within training", ticks.percent))

    def _show_learning(self, comparison: Comparison) -> None:
        results = [result for result in comparison.ranked if result.classifier.reads_text]
        learned = self.state.learning_curves
        if any(result not in learned for result in results):
            if self.state.dataset is None:
                self._stack.say(f"This run is out of date: {self.state.why_out_of_date()}")
            else:
                advice = "Each model is trained again on ever larger parts of the training documents."
                self._stack.say(advice, actions={"Draw the learning curves": self.state.fit_learning_curves})
            return
        lines = [Line(r.classifier.caption, learned[r].x, learned[r].y, series_of(r.classifier), True) for r in results]
        self.plot.set_lines(lines, Axis("Training documents", logarithmic=True), Axis("Accuracy", ticks.percent))
