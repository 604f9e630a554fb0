"""How the chosen model's training went, and how it would go with other settings or fewer documents."""

import numpy as np

from ...engine.classifiers.classifier import Classifier
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.workflow.state.lab import LabState
from ..plots import ticks
from ..plots.lines import Axis, Line, LinePlot
from ..widgets.layouts import column, row
from ..widgets.messages import OrEmpty
from ..widgets.segments import Segments
from .result_tab import ResultTab
from .setup import series_of

KINDS = {
    "loss": ("Loss", "What training minimises, after each pass."),
    "tuning": ("Tuning", "Accuracy within the training documents for each value tried."),
    "learning": ("Learning", "Would more documents help? Accuracy against how many were used."),
}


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


class TrainingTab(ResultTab):
    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        self.kind = Segments(KINDS, self._show)
        self.plot = LinePlot(state.jobs, "Training")
        self._stack = OrEmpty(self.plot)
        self.setLayout(column(row(self.kind, None, self.plot.save_button()), self._stack, grow=self._stack, spacing=2))
        state.curves_changed.connect(self._show)

    def depends_on(self) -> object:
        return super().depends_on(), self.state.run and len(self.state.run.comparison.results)

    def show_result(self, comparison: Comparison, result: Result) -> None:
        self._show()

    def _show(self) -> None:
        if (run := self.state.run) is None or (result := self.state.result) is None:
            return
        self._stack.show_content()
        if self.kind.value == "tuning":
            self._show_tuning(result)
        elif self.kind.value == "learning":
            self._show_learning(run.comparison)
        elif any(trial.losses for trial in result.trials):
            show_losses(self.plot, result.classifier, [trial.losses for trial in result.trials])
        else:
            self._stack.say("This model is worked out directly, so there is no loss to follow.")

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
