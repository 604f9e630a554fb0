"""Logistic regression by following the gradient, in batches or all at once (Eisenstein 2019, section 2.6).

The gradient of a document's loss is its expected features less its observed ones: (p − e[y])·x.
"""

import numpy as np
import scipy

from ..base.arrays import Array, Floats
from ..base.compiled import kernel, kernel_helper
from ..base.progress import Progress
from .logistic_problem import LogisticProblem, Solution
from .passes import (
    Rows,
    Visits,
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

SETTLED = 1e-3  # what the objective would still lose, relatively, in as many passes again


def _settled(objectives: list[float]) -> bool:
    return len(objectives) > 3 and objectives[len(objectives) // 2] - objectives[-1] < SETTLED * objectives[-1]


def descend(logistic: LogisticProblem, cost: float, most_passes: int, progress: Progress) -> Solution:
    """Plain (proximal) gradient descent. The rate is halved whenever a step would be too long."""
    features, labels, costs = logistic.problem.X, logistic.problem.y, cost * logistic.problem.sample_weight
    documents, reach = np.arange(len(labels)), squared_mean(features)

    def loss_at(weights: Floats, bias: Floats) -> tuple[float, Floats]:
        progress.check()
        logs = scipy.special.log_softmax((features @ weights + bias).astype(float), axis=1)
        return float(-(costs * logs[documents, labels]).sum()), logs

    weights: Floats = np.zeros((features.shape[1], logistic.classes), np.float32)
    bias, objectives = logistic.first_bias(), []
    (loss, logs), rate = loss_at(weights, bias), float(4 / (costs.sum() * reach))
    for _ in progress.each(range(most_passes)):
        residuals = np.exp(logs)
        residuals[documents, labels] -= 1
        residuals *= costs[:, None]
        by_weights, by_bias = features.T @ residuals.astype(np.float32), residuals.sum(axis=0)
        for _ in range(40):
            moved = shrink(weights - rate * by_weights, rate * logistic.l1_share) / (1 + rate * (1 - logistic.l1_share))
            step, bias_step = moved - weights, -rate * reach * by_bias
            new_loss, logs = loss_at(moved, bias + bias_step)
            promised = (
                float((by_weights * step).sum(dtype=float)) + squared_size(step) / (2 * rate) + by_bias @ bias_step / 2
            )
            if new_loss <= loss + promised + 1e-6 * loss:
                break
            rate /= 2
        weights, bias, loss, rate = moved, bias + bias_step, new_loss, rate * 1.2
        objectives.append(loss + logistic.penalty(weights))
        logistic.problem.on_loss(objectives[-1])
        if _settled(objectives):
            break
    return weights, bias, _settled(objectives)


@kernel_helper
def _catch_up(rows: Rows, row: int, weights: Array, shrunk: Array, owed: float) -> None:
    starts, terms, _ = rows
    for cell in range(starts[row], starts[row + 1]):
        term = terms[cell]
        due, shrunk[term] = owed - shrunk[term], owed
        for label in range(weights.shape[1]):
            weights[term, label] -= min(max(weights[term, label], -due), due)


@kernel
def _visit(
    rows: Rows,
    labels: Array,
    sample_weight: Array,
    weights: Array,
    bias: Array,
    order: Array,
    batch: int,
    rates: Array,
    penalties: tuple[float, float],
    reach: float,
) -> float:
    """One step for each batch, with lazy regularisation; returns the loss met on the way.

    The L2 decay of all weights is kept as one `scale`. The L1 shrinkage is run up as `owed`, and a
    word pays what it owes when it is next seen. Both give exactly what the eager step would.
    """
    (l1, l2), width = penalties, weights.shape[1]
    scores, steps = np.empty(width, np.float32), np.zeros((batch, width), np.float32)
    logs, shares, shrunk = np.empty(len(bias)), np.empty(len(bias)), np.zeros(len(weights))
    loss, scale, owed = 0.0, 1.0, 0.0
    for number, rate in enumerate(rates):
        members = order[number * batch : (number + 1) * batch]
        for place, row in enumerate(members):
            if l1:
                _catch_up(rows, row, weights, shrunk, owed)
            score_row(rows, row, weights, scores)
            for label in range(len(bias)):
                logs[label] = scale * scores[label] + bias[label]
            normalise(logs, shares)
            loss -= sample_weight[row] * logs[labels[row]]
            for label in range(len(bias)):
                steps[place, label] = rate / scale * sample_weight[row] * ((label == labels[row]) - shares[label])
        for place, row in enumerate(members):
            add_row(rows, row, weights, steps[place])
            for label in range(len(bias)):
                bias[label] += reach * scale * steps[place, label]
        owed += rate * len(members) * l1 / scale
        scale /= 1 + rate * len(members) * l2
        if scale < 1e-9 or number == len(rates) - 1:
            for term in range(len(weights)):
                due, shrunk[term] = owed - shrunk[term], 0
                for label in range(width):
                    weights[term, label] = scale * (weights[term, label] - min(max(weights[term, label], -due), due))
            scale, owed = 1.0, 0.0
    return loss


def descend_in_batches(
    logistic: LogisticProblem, cost: float, passes: int, batch: int, rate: float, progress: Progress
) -> Solution:
    """Stochastic gradient descent. After t passes the rate has fallen to 1 / (1 + t) of the first."""
    features, problem = logistic.problem.X, logistic.problem
    documents, reach, batch = len(problem.y), squared_mean(features), min(batch, len(problem.y))
    # In units of the longest stable step, so that one setting suits any weighting and batch size.
    rate /= squared_norms(features).mean() + (batch - 1) * reach
    penalties = (logistic.l1_share / (cost * documents), (1 - logistic.l1_share) / (cost * documents))
    rate = min(rate, 2 * cost)  # or a strong penalty would undo each pass's work within the pass
    rows, visits = rows_of(features), Visits(problem, batch)
    weights, bias = zero_weights(features.shape[1], logistic.classes), logistic.first_bias()
    seen, objectives = 0, []
    for _ in progress.each(range(passes)):
        loss = 0.0
        for order in visits.shuffled(progress):
            rates = rate / (1 + (seen + np.arange(0, len(order), batch)) / documents)
            loss += _visit(
                rows, problem.y, logistic.problem.sample_weight, weights, bias, order, batch, rates, penalties, reach
            )
            seen += len(order)
        objectives.append(cost * loss + logistic.penalty(weights))
        problem.on_loss(objectives[-1])
    return weights[:, : logistic.classes], bias, _settled(objectives)
