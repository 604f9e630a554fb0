"""Logistic regression by stochastic dual coordinate ascent (Shalev-Shwartz and Zhang 2013, 2016).

L-BFGS would spend most of its time on vectors as long as W; this touches only the rows of a document's words.

A dual needs a squared penalty on everything, which the intercepts lack, and under L1 the weights too. So each pass
works on the objective of `logistic_problem` plus  κ/2·‖W − W̄‖² + ‖b − b̄‖²/(2τ).  The centres W̄ and b̄ move to W and b
after each pass (the proximal point method), so these terms vanish at the solution.

Document i has a probability vector α_i over the classes. With λ = 1 − ρ + κ, entropy H and unit vectors e, the dual is

    maximise  Σ_i C_i H(α_i) − λ/2·‖W‖² − ‖b‖²/(2τ),

    U = κW̄ + Σ_i C_i x_i (e[y_i] − α_i)ᵀ,      W = shrink(U, ρ) / λ,      b = b̄ + τ Σ_i C_i (e[y_i] − α_i).

A visit maximises over α_i (if ρ > 0, it maximises a lower bound), by solving

    log α + q_i α = log p_i + q_i α_i − ν,      q_i = C_i (‖x_i‖²/λ + τ),   ν such that Σ α = 1.

Document i holds C_i·KL(α_i ‖ p_i) of the duality gap. In the code, κ is `kappa`, τ is `tau` and λ is `l2`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.progress import Progress
from ..runtime.compiled import kernel, kernel_helper
from .duality import DualVisits
from .logistic_problem import LogisticProblem, Solution
from .passes import (
    Rows,
    add_row,
    block_weights,
    log_softmax,
    rows_of,
    score_row,
    shrink,
    squared_norm,
    squared_norm_of_mean,
    squared_row_norms,
    unpadded,
    zero_weights,
)

# Newton's method may be rough, since the document comes round again and the duality gap decides when to stop.
NEWTON_TOLERANCE = 0.2  # in log α
MAX_NEWTON_STEPS = 50  # only a guard
LONG_STEP = 0.5  # in log α; beyond it, the tangent is a poor guide to the exponential
MIN_DIVERGENCE = 1e-7  # the precision of the float32 scores: a step would be noise
MIN_ALPHA = 1e-12  # α starts at e[y], whose zeros have no logarithm
MIN_L2 = 0.5  # κ tops λ up to this. Less makes the dual steps short, and more holds W to its centre.


@kernel_helper
def _solve_alpha(target: Array, q: float, log_alpha: Array, alpha: Array) -> None:
    """Newton's method in log α, in place, on  log α + q·α = target − ν  with Σ α = 1. All arrays have length K."""
    for _ in range(MAX_NEWTON_STEPS):
        # ν is the mean residual, weighted so that the step leaves Σ α as it is.
        weighted_residuals = 0.0
        total_weight = 0.0
        for k in range(len(alpha)):
            weight = alpha[k] / (1 + q * alpha[k])
            weighted_residuals += weight * (target[k] - log_alpha[k] - q * alpha[k])
            total_weight += weight
        nu = weighted_residuals / total_weight
        largest_step = 0.0
        for k in range(len(alpha)):
            q_alpha = q * alpha[k]
            step = (target[k] - log_alpha[k] - q_alpha - nu) / (1 + q_alpha)
            if step > LONG_STEP:
                # Upwards the exponential outruns its tangent: stop where q·α alone would suffice.
                step = min(step, np.log((1 + q_alpha) * (1 + step) / q) - log_alpha[k])
            log_alpha[k] += step
            # Where α + q·α is under a tenth, and not rising fast, an error in log α hardly moves the weights.
            relevance = 1.0 if step > LONG_STEP else min(1.0, 10 * (q_alpha + alpha[k]))
            largest_step = max(largest_step, abs(step) * relevance)
        log_softmax(log_alpha, alpha)
        if largest_step < NEWTON_TOLERANCE:
            return


@kernel_helper
def _score_shrunk_row(rows: Rows, row: int, U: Array, threshold: float, scores: Array) -> None:
    """scores ← shrink(U, threshold)ᵀx"""
    starts, terms, values, block = rows
    scores[:] = 0
    for cell in range(starts[row], starts[row + 1]):
        for k in range(len(scores)):
            u = U[terms[cell], k]
            scores[k] += values[cell] * (u - min(max(u, -threshold), threshold))
    dense = block_weights(U, block.shape[1])
    for k in range(len(scores)):
        for j in range(block.shape[1]):
            u = dense[k, j]
            scores[k] += block[row, j] * (u - min(max(u, -threshold), threshold))


@kernel
def _visit(
    rows: Rows,
    y: Array,  # n
    C: Array,  # n
    q: Array,  # n
    log_alpha: Array,  # n × K
    alpha: Array,  # n × K
    U: Array,  # V × K′
    bias: Array,  # K
    gaps: Array,  # n
    penalties: tuple[float, float, float],  # ρ, λ, τ
    order: Array,
    update: bool,
) -> tuple[float, float]:
    """Returns the loss and the duality gap, each document's part taken just before its update."""
    l1, l2, tau = penalties
    n_classes = len(bias)
    scores = np.empty(U.shape[1], np.float32)
    steps = np.zeros(U.shape[1], np.float32)
    log_p = np.empty(n_classes)
    p = np.empty(n_classes)
    target = np.empty(n_classes)
    new_log_alpha = np.empty(n_classes)
    new_alpha = np.empty(n_classes)
    loss = 0.0
    gap = 0.0
    for i in order:
        if l1:
            _score_shrunk_row(rows, i, U, np.float32(l1), scores)  # type: ignore[arg-type]
        else:
            score_row(rows, i, U, scores)
        for k in range(n_classes):
            log_p[k] = scores[k] / l2 + bias[k]
        log_softmax(log_p, p)
        loss -= C[i] * log_p[y[i]]
        divergence = 0.0
        for k in range(n_classes):
            divergence += alpha[i, k] * (log_alpha[i, k] - log_p[k])
            target[k] = log_p[k] + q[i] * alpha[i, k]
        gaps[i] = C[i] * divergence
        gap += gaps[i]
        if not update or divergence < MIN_DIVERGENCE:
            continue
        for k in range(n_classes):
            new_log_alpha[k] = log_alpha[i, k]
            new_alpha[k] = alpha[i, k]
        _solve_alpha(target, q[i], new_log_alpha, new_alpha)
        for k in range(n_classes):
            steps[k] = C[i] * (alpha[i, k] - new_alpha[k])
            log_alpha[i, k] = new_log_alpha[k]
            alpha[i, k] = new_alpha[k]
            bias[k] += tau * steps[k]
        add_row(rows, i, U, steps)
    return loss, gap


class _Ascent:
    """The state of the dual, which is carried from one C to the next."""

    def __init__(self, problem: LogisticProblem, cost: float) -> None:
        self.problem = problem
        self.visits = DualVisits(problem)
        self.rows = rows_of(problem)
        self.row_norms = squared_row_norms(problem)  # n
        self.norm_of_mean = squared_norm_of_mean(problem)
        self.one_hot = np.eye(problem.n_classes)[problem.y]  # n × K
        self.alpha = self.one_hot.copy()  # which makes W zero
        self.cost = cost
        self.bias = problem.initial_bias()
        self.bias_centre = self.bias.copy()
        self.tau = 1.0  # any value will do while b = b̄; `solve` sets it
        self.kappa = max(problem.l1_ratio - (1 - MIN_L2), 0.0)
        self.l2 = 1 - problem.l1_ratio + self.kappa
        self.U = zero_weights(problem.n_features, problem.n_classes)
        self.weights_centre: Floats = np.zeros_like(self.U) if self.kappa else np.empty(0)

    def weights(self) -> Floats:
        return shrink(self.U, self.problem.l1_ratio) / self.l2 if self.problem.l1_ratio else self.U

    def penalty(self) -> tuple[float, float]:
        """With, for the gap, about how much may still be gained by moving the centres."""
        weights = self.weights()
        bias_offset = self.bias - self.bias_centre
        gap = 0.5 * float(bias_offset @ bias_offset) / self.tau
        if self.kappa:
            # The true objective still has the slope κ‖W − W̄‖. Suppose that a tenth of ‖W‖ is left to go.
            gap += 0.1 * self.kappa * (squared_norm(weights - self.weights_centre) * squared_norm(weights)) ** 0.5
        return self.problem.penalty(weights), gap

    def recentre(self) -> None:
        """α stays as it is, so b and U move with their centres."""
        old_centre = self.bias_centre
        self.bias_centre = self.bias
        self.bias = 2 * self.bias - old_centre
        if self.kappa:
            weights = self.weights()
            self.U += self.kappa * (weights - self.weights_centre)
            self.weights_centre = weights

    def _set_tau(self, C: Floats) -> None:
        """1/τ is about the intercepts' own curvature, which the weights and the smallest class limit."""
        # A class counts as at least 1% of the whole, or a tiny one would shorten every document's steps.
        smallest_class = max(np.bincount(self.problem.y, C).min(), C.sum() / 100)
        tau = self.norm_of_mean / self.l2 + 2 / smallest_class
        self.bias_centre = self.bias - (self.bias - self.bias_centre) * tau / self.tau  # leaves b as it is
        self.tau = tau

    def solve(self, cost: float, max_passes: int, progress: Progress) -> Solution:
        problem = self.problem
        self.alpha = self.one_hot + (self.alpha - self.one_hot) * (self.cost / cost)  # leaves U as it is
        self.cost = cost
        C = cost * problem.sample_weight
        self._set_tau(C)
        q = C * (self.row_norms / self.l2 + self.tau)
        log_alpha = np.log(np.maximum(self.alpha, MIN_ALPHA))
        penalties = (float(problem.l1_ratio), float(self.l2), float(self.tau))

        def visit(order: Ints, update: bool) -> tuple[float, float]:
            state = (log_alpha, self.alpha, self.U, self.bias, self.visits.gaps)
            return _visit(self.rows, problem.y, C, q, *state, penalties, order, update)

        def after_pass() -> None:
            problem.passed(lambda: problem.predictor(unpadded(self.weights(), problem), self.bias))

        converged = self.visits.close_gap(visit, self.penalty, after_pass, progress, self.recentre, max_passes)
        return unpadded(self.weights(), problem), self.bias.copy(), converged


def solve(problem: LogisticProblem, costs: Sequence[float], max_passes: int, progress: Progress) -> Iterator[Solution]:
    """For each C in rising order, each starting from the last solution."""
    ascent = _Ascent(problem, costs[0])
    for cost, part in zip(costs, progress.steps(len(costs)), strict=True):
        yield ascent.solve(cost, max_passes, part)
