"""One-against-the-rest support vector machines with squared hinge loss. For each class:

    minimise  ½‖w‖² + ½b² + C · Σ_i max(0, 1 − y_i·(w·x_i + b))²

by dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan 2008), as LIBLINEAR does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.compiled import kernel
from ..base.progress import Progress
from .classifier import Tunable, balance_setting, cost_setting, weighting_setting
from .duality import DualVisits
from .fitted import Fitted
from .passes import Rows, add_row, rows_of, score_row, squared_norms, squared_size, zero_weights
from .predictors import linear
from .problem import Problem


@kernel
def _visit(
    rows: Rows,
    labels: Array,
    costs: Array,
    norms: Array,
    stretch: Array,
    duals: Array,
    weights: Array,
    bias: Array,
    gaps: Array,
    order: Array,
    update: bool,
) -> tuple[float, float]:
    """Returns the loss and the duality gap, each document's part taken just before its update."""
    starts, terms, values = rows
    scores, steps = np.empty(weights.shape[1], np.float32), np.zeros(weights.shape[1], np.float32)
    loss = gap = 0.0
    for row in order:
        score_row(rows, row, weights, scores)
        softness, moved, gaps[row] = 0.5 / costs[row], False, 0
        for label in range(len(bias)):
            sign = 1.0 if label == labels[row] else -1.0
            dual, slack = duals[row, label], 1 - sign * (scores[label] + bias[label])
            steps[label] = 0
            if dual == 0 and slack <= 0:
                continue
            hinge = costs[row] * max(slack, 0.0) ** 2
            loss += hinge
            gaps[row] += hinge - dual * slack + 0.5 * softness * dual * dual
            if update:
                curvature = norms[row, label if len(stretch) else 0] + 1 + softness
                duals[row, label] = max(dual + (slack - softness * dual) / curvature, 0.0)
                steps[label] = sign * (duals[row, label] - dual)
                bias[label] += steps[label]
                moved = True
        gap += gaps[row]
        if moved and not len(stretch):
            add_row(rows, row, weights, steps)
        elif moved:
            for label in range(len(bias)):
                for cell in range(starts[row], starts[row + 1] if steps[label] else starts[row]):
                    weights[terms[cell], label] += steps[label] * values[cell] * stretch[terms[cell], label]
    return loss, gap


def solve(
    problem: Problem,
    costs: Sequence[float],
    progress: Progress,
    scales: Floats | None = None,
) -> Iterator[tuple[Floats, Floats, bool]]:
    """Weights, intercepts and convergence for each C in turn, each starting from the last solution.

    With `scales`, each class sees every term multiplied by a number of its own. The weights
    returned then apply to the features as given.
    """
    classes, rows, visits = len(problem.classes), rows_of(problem.X), DualVisits(problem)
    # An update of a weight on scaled features moves the unscaled one by scale²; empty means no scales.
    stretch = np.empty((0, 0), np.float32) if scales is None else (scales * scales).astype(np.float32)
    norms = squared_norms(problem.X)[:, None] if scales is None else (problem.X.power(2) @ stretch).astype(float)
    duals = np.zeros((problem.X.shape[0], classes), np.float32)
    weights, bias = zero_weights(problem.X.shape[1], classes), np.zeros(classes)
    unscaled = np.empty_like(stretch)

    def visit(cost: Floats, order: Ints, update: bool) -> tuple[float, float]:
        return _visit(rows, problem.y, cost, norms, stretch, duals, weights, bias, visits.gaps, order, update)

    def penalty() -> tuple[float, float]:
        if scales is not None:
            np.divide(weights[:, :classes], scales, out=unscaled)
        size = squared_size(weights if scales is None else unscaled)
        return 0.5 * (size + float(bias @ bias)), 0.0

    for cost, step in zip(costs, progress.steps(len(costs)), strict=True):
        converged = visits.close_gap(partial(visit, cost * problem.sample_weight), penalty, step)
        yield weights[:, :classes].copy(), bias.copy(), converged


@dataclass(frozen=True)
class Svm(Tunable):
    name = "svm"
    title = "SVM"
    summary = "A support vector machine keeps each class apart from the rest by a wide margin. Often the best."
    bytes_per_weight = 12
    tuned = "C"
    grid = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)

    C: float = cost_setting(1.0)
    weighting: str = weighting_setting("tfidf")
    balance: bool = balance_setting()

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        for weights, bias, converged in solve(problem, values, progress):
            yield problem.fitted(linear(problem.weighting, weights, bias, probabilistic=False), converged)
