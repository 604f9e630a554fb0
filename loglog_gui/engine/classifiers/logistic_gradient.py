"""Logistic regression by proximal gradient steps, on all documents or on batches (Eisenstein 2019, section 2.6).

Both minimise the objective of `logistic_problem`. The gradient of a document's loss is its expected features less its
observed ones. With the residual r_i = C_i (p_i − e[y_i]) and the rate η, a step on m of the n documents is

    W ← shrink(W − η Σ_i x_i r_iᵀ, η·ρ·m/n) / (1 + η·(1 − ρ)·m/n),      b ← b − η·τ Σ_i r_i.

τ = ‖mean document‖² makes the intercepts move as fast as the weights do along the mean document.
"""

from functools import partial

import numpy as np
import scipy

from ..base.arrays import Array, Floats
from ..base.progress import Progress
from ..runtime.compiled import kernel, kernel_helper
from .logistic_problem import LogisticProblem, Solution
from .passes import (
    Rows,
    Visits,
    add_row,
    log_softmax,
    rows_of,
    score_row,
    shrink,
    squared_norm,
    squared_norm_of_mean,
    squared_row_norms,
    times,
    transposed_times,
    unpadded,
    zero_weights,
)

TOLERANCE = 1e-3  # what the objective lost, relatively, in the later half of the passes
MIN_PASSES = 4  # so that the later half holds more than one
MAX_HALVINGS = 40  # only a guard: the rate is then 10⁻¹² of what it was
RATE_GROWTH = 1.2  # the loss flattens as the fit improves; at this pace about one step in four is tried twice
ROUNDING = 1e-6  # of the loss, from float32 scores; the line search forgives this much
MIN_SCALE = 1e-9  # the stored weights grow as 1 / scale, and must stay well within float32


def _has_converged(objectives: list[float]) -> bool:
    if len(objectives) < MIN_PASSES:
        return False
    return objectives[len(objectives) // 2] - objectives[-1] < TOLERANCE * objectives[-1]


def descend(problem: LogisticProblem, cost: float, max_passes: int, progress: Progress) -> Solution:
    """Gradient descent: m = n. The rate is halved until the loss is below the quadratic bound that the step assumes."""
    y = problem.y
    C = cost * problem.sample_weight
    l1_ratio = problem.l1_ratio
    documents = np.arange(len(y))
    tau = squared_norm_of_mean(problem)

    def loss_at(weights: Floats, bias: Floats) -> tuple[float, Floats]:
        """With log p, n × K."""
        progress.check()
        log_p = scipy.special.log_softmax((times(problem, weights) + bias).astype(float), axis=1)
        return float(-(C * log_p[documents, y]).sum()), log_p

    weights: Floats = np.zeros((problem.n_features, problem.n_classes), np.float32)
    bias = problem.initial_bias()
    loss, log_p = loss_at(weights, bias)
    rate = float(4 / (C.sum() * tau))  # 1 / the curvature along the mean document, with p(1 − p) at its largest, ¼
    objectives = []
    for _ in progress.each(range(max_passes)):
        residuals = np.exp(log_p)  # n × K
        residuals[documents, y] -= 1
        residuals *= C[:, None]
        gradient = transposed_times(problem, residuals.astype(np.float32))  # V × K
        bias_gradient = residuals.sum(axis=0)
        for _ in range(MAX_HALVINGS):
            new_weights = shrink(weights - rate * gradient, rate * l1_ratio) / (1 + rate * (1 - l1_ratio))
            step = new_weights - weights
            bias_step = -rate * tau * bias_gradient
            new_loss, log_p = loss_at(new_weights, bias + bias_step)
            linear_change = float((gradient * step).sum(dtype=float))
            bound = linear_change + squared_norm(step) / (2 * rate) + bias_gradient @ bias_step / 2
            if new_loss <= loss + bound + ROUNDING * loss:
                break
            rate /= 2
        weights = new_weights
        bias = bias + bias_step
        loss = new_loss
        rate *= RATE_GROWTH
        objectives.append(loss + problem.penalty(weights))
        problem.on_loss(objectives[-1])
        problem.passed(partial(problem.predictor, weights, bias))
        if _has_converged(objectives):
            break
    return weights, bias, _has_converged(objectives)


@kernel_helper
def _shrink_term(term: int, weights: Array, applied_l1: Array, total_l1: float) -> None:
    threshold = total_l1 - applied_l1[term]
    applied_l1[term] = total_l1
    for k in range(weights.shape[1]):
        weights[term, k] -= min(max(weights[term, k], -threshold), threshold)


@kernel_helper
def _catch_up(rows: Rows, row: int, weights: Array, applied_l1: Array, total_l1: float) -> None:
    """Give a document's words, and the dense block, the shrinkage that they have missed."""
    starts, terms, _, block = rows
    for cell in range(starts[row], starts[row + 1]):
        _shrink_term(terms[cell], weights, applied_l1, total_l1)
    for term in range(len(weights) - block.shape[1], len(weights)):
        _shrink_term(term, weights, applied_l1, total_l1)


@kernel
def _visit(
    rows: Rows,
    y: Array,  # n
    sample_weight: Array,  # n
    weights: Array,  # V × K′
    bias: Array,  # K
    order: Array,
    batch_size: int,
    rates: Array,  # η·C, for each batch
    penalties: tuple[float, float],  # ρ and 1 − ρ, each over C·n
    tau: float,
) -> float:
    """One step for each batch, with lazy regularisation; returns the loss met on the way, over C.

    The L2 decay of all weights is kept as one `scale`. The L1 shrinkage is summed in `total_l1`, and a word
    catches up when it is next seen. Both give exactly what the eager step would.
    """
    l1, l2 = penalties
    n_terms, width = weights.shape
    scores = np.empty(width, np.float32)
    steps = np.zeros((batch_size, width), np.float32)
    log_p = np.empty(len(bias))
    p = np.empty(len(bias))
    applied_l1 = np.zeros(n_terms)
    total_l1 = 0.0
    scale = 1.0
    loss = 0.0
    for t, rate in enumerate(rates):
        batch = order[t * batch_size : (t + 1) * batch_size]
        for position, i in enumerate(batch):
            if l1:
                _catch_up(rows, i, weights, applied_l1, total_l1)
            score_row(rows, i, weights, scores)
            for k in range(len(bias)):
                log_p[k] = scale * scores[k] + bias[k]
            log_softmax(log_p, p)
            loss -= sample_weight[i] * log_p[y[i]]
            for k in range(len(bias)):
                observed = 1.0 if k == y[i] else 0.0
                steps[position, k] = rate / scale * sample_weight[i] * (observed - p[k])
        for position, i in enumerate(batch):
            add_row(rows, i, weights, steps[position])
            for k in range(len(bias)):
                bias[k] += tau * scale * steps[position, k]
        total_l1 += rate * len(batch) * l1 / scale
        scale /= 1 + rate * len(batch) * l2
        if scale < MIN_SCALE or t == len(rates) - 1:
            for term in range(n_terms):
                threshold = total_l1 - applied_l1[term]
                applied_l1[term] = 0
                for k in range(width):
                    weights[term, k] = scale * (weights[term, k] - min(max(weights[term, k], -threshold), threshold))
            scale = 1.0
            total_l1 = 0.0
    return loss


def descend_in_batches(
    problem: LogisticProblem, cost: float, passes: int, batch_size: int, rate: float, progress: Progress
) -> Solution:
    """Stochastic gradient descent. After t passes the rate has fallen to 1 / (1 + t) of the first."""
    n_documents = len(problem.y)
    batch_size = min(batch_size, n_documents)
    tau = squared_norm_of_mean(problem)
    # In units of the longest stable step, so that one setting suits any weighting and batch size.
    rate /= squared_row_norms(problem).mean() + (batch_size - 1) * tau
    rate = min(rate, 2 * cost)  # or a strong penalty would undo each pass's work within the pass
    penalties = (problem.l1_ratio / (cost * n_documents), (1 - problem.l1_ratio) / (cost * n_documents))
    rows = rows_of(problem)
    visits = Visits(problem, batch_size)
    weights = zero_weights(problem.n_features, problem.n_classes)
    bias = problem.initial_bias()
    n_visited = 0
    objectives = []
    for _ in progress.each(range(passes)):
        loss = 0.0
        for order in visits.shuffled(progress):
            rates = rate / (1 + (n_visited + np.arange(0, len(order), batch_size)) / n_documents)
            loss += _visit(
                rows, problem.y, problem.sample_weight, weights, bias, order, batch_size, rates, penalties, tau
            )
            n_visited += len(order)
        objectives.append(cost * loss + problem.penalty(weights))
        problem.on_loss(objectives[-1])
        problem.passed(lambda: problem.predictor(unpadded(weights, problem), bias))
    return unpadded(weights, problem), bias, _has_converged(objectives)
