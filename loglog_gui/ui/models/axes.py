"""What the plots of models have in common."""

import numpy as np

from ...engine.base import ticks
from ...engine.classifiers.classifier import Classifier
from ...engine.evaluation.goals import measure_title
from ...engine.stats.measures import MEASURES
from ...engine.tasks.goal import Aim
from .. import theme
from ..plots.lines import Axis, Line, LinePlot

PASSES = Axis("Pass through the documents", least_step=1)
MOST_DOTS = 25
NOTHING_TO_FIND = "No held-out document has a code, so there is nothing to find."


def share_axis(title: str) -> Axis:
    return Axis(title, ticks.percent, limits=(0, 1), format=".1%")


def measure_axis(aim: Aim, where: str = "") -> Axis:
    """For the figure that the goal is judged by."""
    format = MEASURES[aim.measure].format
    return Axis(measure_title(aim) + where, ticks.percent if format.endswith("%") else ticks.number, format=format)


def show_losses(plot: LinePlot, classifier: Classifier, losses: list[tuple[float, ...]]) -> None:
    lines = [
        Line(
            "" if fold else classifier.caption,
            np.arange(1.0, len(each) + 1),
            np.array(each),
            theme.INK,
            len(each) < MOST_DOTS,
        )
        for fold, each in enumerate(losses)
        if each
    ]
    plot.set_lines(lines, PASSES, Axis(classifier.loss_name))
