"""The three ways to draw a training curve."""

import math

import numpy as np

from ...engine.base import ticks
from ...engine.evaluation.goals import measure_title
from ...engine.evaluation.validation_curve import PASS, TrainingCurve
from ...engine.stats.measures import MEASURES
from ...engine.tasks.goal import Aim
from ..plots.lines import Axis, Line, LinePlot

PASSES = Axis("Pass through the documents", least_step=1)
MOST_DOTS = 25
SETTING_TITLES = {
    "C": "Cost of errors, C (higher fits more closely)",
    "alpha": "Pseudocount, α (lower fits more closely)",
}


def measure_axis(aim: Aim, where: str = "") -> Axis:
    """For the figure that the goal is judged by."""
    format = MEASURES[aim.measure].format
    return Axis(measure_title(aim) + where, ticks.percent if format.endswith("%") else ticks.number, format=format)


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
        Line(name, x, 1 - np.array(y) if as_errors else np.array(y), series, len(x) < MOST_DOTS, dashed=series > 0)
        for series, (name, y) in enumerate(_accuracies(curve).items())
    ]


def show_accuracy(plot: LinePlot, curve: TrainingCurve) -> None:
    lines = _lines(curve, as_errors=False)
    if curve.strict_accuracy is not None:
        lines.append(Line("Ruled out counts as wrong", np.zeros(1), np.array([curve.strict_accuracy]), 2, dotted=True))
    plot.set_lines(lines, _x_axis(curve), Axis("Accuracy", ticks.percent))


def show_errors(plot: LinePlot, curve: TrainingCurve) -> None:
    plot.set_lines(_lines(curve, as_errors=True), _x_axis(curve), Axis("Error", ticks.percent))


def show_weights(plot: LinePlot, curve: TrainingCurve) -> None:
    nonzero = np.array(curve.nonzero_weights)
    line = Line(f"Not zero, of {curve.all_weights:,.0f}", np.array(curve.values), nonzero, 0, dotted=True)
    plot.set_lines([line], _x_axis(curve), Axis("Weights", ticks.number, limits=(0, nonzero.max()), least_step=1))
