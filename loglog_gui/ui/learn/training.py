"""How the chosen model's training went, and how it would go with other settings or fewer documents."""

import math
from functools import partial

import numpy as np

from ...app.inspection import Inspection
from ...app.places import Place
from ...app.saves import Output
from ...engine.base import ticks
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.evaluation.goals import measure_title
from ...engine.evaluation.validation_curve import PASS, SETTING, TrainingCurve, curve_table, why_no_curve
from ...engine.tasks.goal import Aim
from ...engine.workflow.export import TABLE_FORMATS, export_for_print
from .. import dialogs, theme
from ..models.axes import MOST_DOTS, PASSES, measure_axis, show_losses
from ..models.result_tab import ModelChoice, ResultTab
from ..plots.lines import Axis, Line, LinePlot
from ..widgets.basics import label, tool
from ..widgets.layouts import card, column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.segments import Segments

SETTING_TITLES = {
    "C": "Cost of errors, C (higher fits more closely)",
    "alpha": "Pseudocount, α (lower fits more closely)",
}


def _x_axis(curve: TrainingCurve) -> Axis:
    if curve.against == PASS:
        return PASSES
    zero_at = max(curve.values[1] / 10, math.ulp(0)) if curve.values[0] == 0 else 0.0
    return Axis(SETTING_TITLES[curve.against], ticks.number, logarithmic=True, zero_at=zero_at)


def _accuracies(curve: TrainingCurve) -> dict[str, tuple[float, ...]]:
    held_out = "Test documents" if curve.on_test_documents else "Held-out documents"
    return {held_out: curve.held_out_accuracy, "Training documents": curve.training_accuracy}


def _lines(curve: TrainingCurve, as_errors: bool) -> list[Line]:
    x = np.array(curve.values, float)
    return [
        Line(
            name,
            x,
            1 - np.array(y) if as_errors else np.array(y),
            theme.model_series(series),
            len(x) < MOST_DOTS,
            dashed=series > 0,
        )
        for series, (name, y) in enumerate(_accuracies(curve).items())
    ]


def show_accuracy(plot: LinePlot, curve: TrainingCurve) -> None:
    lines = _lines(curve, as_errors=False)
    if curve.strict_accuracy is not None:
        lines.append(
            Line(
                "Ruled out counts as wrong",
                np.zeros(1),
                np.array([curve.strict_accuracy]),
                theme.model_series(2),
                dotted=True,
            )
        )
    plot.set_lines(lines, _x_axis(curve), Axis("Accuracy", ticks.percent))


def show_errors(plot: LinePlot, curve: TrainingCurve) -> None:
    plot.set_lines(_lines(curve, as_errors=True), _x_axis(curve), Axis("Error", ticks.percent))


def show_weights(plot: LinePlot, curve: TrainingCurve) -> None:
    nonzero = np.array(curve.nonzero_weights)
    line = Line(f"Not zero, of {curve.all_weights:,.0f}", np.array(curve.values), nonzero, theme.INK, dotted=True)
    plot.set_lines([line], _x_axis(curve), Axis("Weights", ticks.number, limits=(0, nonzero.max()), least_step=1))


KINDS = {
    "loss": ("Loss", "What training minimises, after each pass."),
    "errors": ("Error by pass", "When to stop: training and held-out error after each pass."),
    "accuracy": ("Accuracy by C or α", "Overfitting: training beside held-out accuracy, for each C or α."),
    "weights": ("Weights by C or α", "How many weights are not zero. An L1 penalty leaves few."),
    "tuning": ("Tuning", "The goal's figure within the training documents, for each value tried."),
}
ON_REQUEST = {"errors": (PASS, show_errors), "accuracy": (SETTING, show_accuracy), "weights": (SETTING, show_weights)}
OFFERS = {
    PASS: "The model is trained again, and scored after every pass. The run stays as it is.",
    SETTING: "The model is trained again for a range of values. The run stays as it is.",
}


class TrainingTab(ResultTab):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self.kind = Segments(KINDS, self._show)
        self.plot = LinePlot(self.state.jobs, "Training")
        self.note = label(role="caption", wrap=True)
        self.save_numbers = tool("tray-arrow-down", "Save the curve's numbers as CSV", self._save_numbers)
        self._curve: TrainingCurve | None = None
        self._drawing: object = False  # the result, and what it is drawn against
        self.stack = OrEmpty(panel(column(self.plot, self.note, grow=self.plot, spacing=2)))
        heading = row(ModelChoice(inspection), self.kind, None, self.save_numbers, self.plot.save_button(), spacing=2)
        self._or_untrained = OrEmpty(card(heading, self.stack, grow=self.stack), "podium")
        self.setLayout(column(self._or_untrained))
        self.state.runs_changed.connect(self._show_absence)
        self._show_absence()
        self.state.curves_changed.connect(self._show)
        self.state.jobs.changed.connect(self._notice_drawing)

    def _show_absence(self) -> None:
        if self.state.run:
            self._or_untrained.show_content()
        else:
            go = {"Go to Models": partial(self.state.session.jump.emit, Place("models"))}
            self._or_untrained.say("No model has been trained", "Here you can follow how one learns.", go)

    def _notice_drawing(self) -> None:
        """It may have begun, ended, failed or been cancelled."""
        training = self.inspection.training
        before, self._drawing = self._drawing, training.running and training.inputs[2:]
        if self._drawing != before:
            self._show()

    def depends_on(self) -> object:
        return super().depends_on(), self.state.run and len(self.state.run.comparison.results)

    def show_result(self, comparison: Comparison, result: Result) -> None:
        self._show()

    def _show(self) -> None:
        if (run := self.state.run) is None or (result := self.state.result) is None:
            return
        self.stack.show_content()
        self._annotate(None)
        if self.kind.value in ON_REQUEST:
            self._show_on_request(run.comparison, result)
        elif self.kind.value == "tuning":
            self._show_tuning(run.comparison.aim, result)
        elif any(trial.losses for trial in result.trials):
            show_losses(self.plot, result.classifier, [trial.losses for trial in result.trials])
        else:
            self.stack.say("This model is worked out directly, so there is no loss to follow.")

    def _annotate(self, curve: TrainingCurve | None) -> None:
        self._curve = curve
        self.note.setText(" ".join(curve.warnings) if curve else "")
        self.note.setVisible(curve is not None)
        self.save_numbers.setVisible(self.kind.value in ON_REQUEST)
        self.save_numbers.setEnabled(curve is not None)

    def _show_on_request(self, comparison: Comparison, result: Result) -> None:
        against, show = ON_REQUEST[self.kind.value]
        inspection, dataset = self.inspection, self.state.dataset
        if curve := inspection.training_curve(result, against):
            show(self.plot, curve)
            self._annotate(curve)
        elif dataset is None:
            self.stack.say(f"This run is out of date: {self.state.why_out_of_date()}")
        elif reason := why_no_curve(dataset, result.classifier, against):
            self.stack.say(reason)
        elif self._drawing == (result, against):
            self.stack.say("Training the model again…", actions={"Stop": inspection.training.clear})
        else:
            self.stack.say(OFFERS[against], actions={"Draw the curves": self._draw})

    def _draw(self) -> None:
        self.inspection.draw_training_curve(ON_REQUEST[self.kind.value][0])

    def _save_numbers(self) -> None:
        if curve := self._curve:
            write = partial(export_for_print, curve_table(curve))
            dialogs.save(
                self, self.state.jobs, Output("Save table", f"Training by {curve.against}", TABLE_FORMATS, write)
            )

    def _show_tuning(self, aim: Aim, result: Result) -> None:
        if not (tunings := [trial.tuning for trial in result.trials if trial.tuning]):
            self.stack.say("Tick “Tune automatically” in a model's settings, and train, to see its tuning curve.")
            return
        least = 0 if aim.target == "precision" else -np.inf  # tuning puts a missed precision below 0
        lines = [
            Line(
                f"Fold {fold + 1}" if len(tunings) <= 6 else "",
                np.array(t.values),
                np.maximum(t.accuracies, least),
                theme.model_series(fold),
                True,
            )
            for fold, t in enumerate(tunings)
        ]
        x = Axis(result.classifier.declaration(tunings[0].setting).label, logarithmic=True)
        self.plot.set_lines(lines, x, measure_axis(aim, " within training"))
        missed = " It is drawn as 0 where the precision was not reached." if aim.target == "precision" else ""
        self._say_goal(aim, missed)

    def _say_goal(self, aim: Aim, more: str = "") -> None:
        """Where the axis's title does not say it all."""
        if aim.is_finding:
            self.note.setText(f"{measure_title(aim)} when {aim.description}.{more}")
        elif aim.sign < 0:
            self.note.setText("Lower is better.")
        self.note.setVisible(bool(self.note.text()))
