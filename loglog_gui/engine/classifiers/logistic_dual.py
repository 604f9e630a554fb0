"""Logistic regression by stochastic dual coordinate ascent (Shalev-Shwartz and Zhang 2013, 2016).

Each document keeps a probability vector p_i, and the weights follow from V = C · Σ_i (e[y_i] − p_i)·x_i:
W = shrink(V, ρ) / (1 − ρ). L-BFGS would spend most of its time on vectors as long as W; this
touches only the rows of the words in a document.

The dual needs a squared penalty on everything, which the intercepts lack, and under L1 the weights
too. They are penalised instead for leaving a centre, and the centre follows them after each pass
(the proximal point method), so that this penalty vanishes at the solution.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.compiled import kernel, kernel_helper
from ..base.progress import Progress
from .duality import DualVisits
from .logistic_problem import LogisticProblem, Solution
from .passes import (
    Rows,
    add_row,
    normalise,
    rows_of,
    score_row,
    shrink,
    squared_mean,
    squared_norms,
    squared_size,
    zero_weights,
)


@kernel_helper
def _best_dual(target: Array, stiffness: float, logs: Array, shares: Array) -> None:
    """Newton's method on log p + stiffness·p = target − constant, with Σ p = 1."""
    for _ in range(50):
        pull = total = 0.0
        for label in range(len(logs)):
            give = shares[label] / (1 + stiffness * shares[label])
            pull += give * (target[label] - logs[label] - stiffness * shares[label])
            total += give
        largest = 0.0
        for label in range(len(logs)):
            load = stiffness * shares[label]
            step = (target[label] - logs[label] - load - pull / total) / (1 + load)
            if step > 0.5:
                # Upwards the exponential outruns its tangent: stop where the load alone would suffice.
                step = min(step, np.log((1 + load) * (1 + step) / stiffness) - logs[label])
            logs[label] += step
            largest = max(largest, abs(step) * min(1.0, 10 * (load + shares[label]) + (step > 0.5)))
        normalise(logs, shares)
        if largest < 0.2:
            return


@kernel_helper
def _score_shrunk_row(rows: Rows, row: int, sums: Array, threshold: float, scores: Array) -> None:
    starts, terms, values = rows
    scores[:] = 0
    for cell in range(starts[row], starts[row + 1]):
        for label in range(len(scores)):
            total = sums[terms[cell], label]
            scores[label] += values[cell] * (total - min(max(total, -threshold), threshold))


@kernel
def _visit(
    rows: Rows,
    labels: Array,
    costs: Array,
    stiffness: Array,
    log_duals: Array,
    duals: Array,
    sums: Array,
    bias: Array,
    gaps: Array,
    penalties: tuple[float, float, float],
    order: Array,
    update: bool,
) -> tuple[float, float]:
    """Returns the loss and the duality gap, each document's part taken just before its update."""
    threshold, squared, reach = penalties
    scores, steps = np.empty(sums.shape[1], np.float32), np.zeros(sums.shape[1], np.float32)
    logs, shares, target = np.empty(len(bias)), np.empty(len(bias)), np.empty(len(bias))
    loss = gap = 0.0
    for row in order:
        if threshold:
            _score_shrunk_row(rows, row, sums, np.float32(threshold), scores)  # type: ignore[arg-type]
        else:
            score_row(rows, row, sums, scores)
        for label in range(len(bias)):
            logs[label] = scores[label] / squared + bias[label]
        normalise(logs, shares)
        loss -= costs[row] * logs[labels[row]]
        divergence = 0.0
        for label in range(len(bias)):
            divergence += duals[row, label] * (log_duals[row, label] - logs[label])
            target[label] = logs[label] + stiffness[row] * duals[row, label]
        gaps[row] = costs[row] * divergence
        gap += gaps[row]
        if not update or divergence < 1e-7:
            continue
        for label in range(len(bias)):
            logs[label], shares[label] = log_duals[row, label], duals[row, label]
        _best_dual(target, stiffness[row], logs, shares)
        for label in range(len(bias)):
            steps[label] = costs[row] * (duals[row, label] - shares[label])
            log_duals[row, label], duals[row, label] = logs[label], shares[label]
            bias[label] += reach * steps[label]
        add_row(rows, row, sums, steps)
    return loss, gap


class _Ascent:
    def __init__(self, logistic: LogisticProblem, cost: float) -> None:
        self.logistic, features = logistic, logistic.problem.X
        self.visits = DualVisits(logistic.problem)
        self.rows, self.norms = rows_of(features), squared_norms(features)
        self.overlap = squared_mean(features)
        self.y_true = np.eye(logistic.classes)[logistic.problem.y]
        self.duals = self.y_true.copy()
        self.cost = cost
        self.bias = logistic.first_bias()
        self.bias_centre = self.bias.copy()
        self.reach = 1.0  # 1 / the strength of the pull towards the intercepts' centre
        # The strength of the pull towards the weights' centre: enough to make up a squared penalty of ½.
        self.pull = max(logistic.l1_share - 0.5, 0.0)
        self.squared = 1 - logistic.l1_share + self.pull
        self.sums = zero_weights(features.shape[1], logistic.classes)  # V + pull · centre
        self.centre: Floats = np.zeros_like(self.sums) if self.pull else np.empty(0)

    def weights(self) -> Floats:
        return shrink(self.sums, self.logistic.l1_share) / self.squared if self.logistic.l1_share else self.sums

    def penalty(self) -> tuple[float, float]:
        """With, for the gap, about how much may still be gained by moving the centres."""
        weights, moved = self.weights(), self.bias - self.bias_centre
        gap = 0.5 * float(moved @ moved) / self.reach
        if self.pull:
            gap += 0.1 * self.pull * (squared_size(weights - self.centre) * squared_size(weights)) ** 0.5
        return self.logistic.penalty(weights), gap

    def recentre(self) -> None:
        self.bias_centre, self.bias = self.bias, 2 * self.bias - self.bias_centre
        if self.pull:
            weights = self.weights()
            self.sums += self.pull * (weights - self.centre)
            self.centre = weights

    def solve(self, cost: float, most_passes: int, progress: Progress) -> Solution:
        logistic = self.logistic
        self.duals = self.y_true + (self.duals - self.y_true) * (self.cost / cost)  # leaves V as it is
        self.cost, costs = cost, cost * logistic.problem.sample_weight
        # The intercepts' pull is about their own curvature, which the weights and the smallest class limit.
        smallest = max(np.bincount(logistic.problem.y, costs).min(), costs.sum() / 100)
        reach = self.overlap / self.squared + 2 / smallest
        self.bias_centre, self.reach = self.bias - (self.bias - self.bias_centre) * reach / self.reach, reach
        stiffness = costs * (self.norms / self.squared + reach)
        log_duals = np.log(np.maximum(self.duals, 1e-12))
        penalties = (float(logistic.l1_share), float(self.squared), float(reach))

        def visit(order: Ints, update: bool) -> tuple[float, float]:
            state = (log_duals, self.duals, self.sums, self.bias, self.visits.gaps)
            return _visit(self.rows, logistic.problem.y, costs, stiffness, *state, penalties, order, update)

        converged = self.visits.close_gap(visit, self.penalty, progress, self.recentre, most_passes)
        return self.weights()[:, : logistic.classes].copy(), self.bias.copy(), converged


def solve(
    logistic: LogisticProblem, costs: Sequence[float], most_passes: int, progress: Progress
) -> Iterator[Solution]:
    """For each C in rising order, each starting from the last solution."""
    ascent = _Ascent(logistic, costs[0])
    for cost, step in zip(costs, progress.steps(len(costs)), strict=True):
        yield ascent.solve(cost, most_passes, step)
