"""Support vector machines with squared hinge loss, each class against the rest, by dual coordinate descent.

The method and symbols are LIBLINEAR's (`solve_l2r_l1l2_svc`, after Hsieh et al. 2008). For one class, with y_i = ±1
and C_i = C·sample_weight_i, it solves the dual

    minimise  ½ αᵀ(Q + D)α − Σ_i α_i   over α ≥ 0,      Q_ij = y_i y_j (x_i·x_j + 1),   D_ii = 1 / (2 C_i)

of  ½‖w‖² + ½b² + Σ_i C_i max(0, slack_i)²,  where slack_i = 1 − y_i (w·x_i + b). The intercept is the weight of a
constant feature: hence its penalty, and the 1 in Q. A visit to document i minimises over α_i exactly,

    G = D_ii α_i − slack_i,      α_i ← max(α_i − G / (Q_ii + D_ii), 0),

and keeps w = Σ_i α_i y_i x_i and b = Σ_i α_i y_i up to date. Unlike LIBLINEAR, it serves all classes in one visit, and
stops on the duality gap, of which document i holds  C_i max(0, slack_i)² − α_i slack_i + ½ D_ii α_i².
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.arrays import Array, Floats
from ..base.progress import Progress
from ..runtime.compiled import kernel
from .classifier import Tunable, balance_setting, cost_setting, meaning_setting, nonlinear_setting, weighting_setting
from .duality import DualVisits
from .fitted import Fitted
from .passes import Rows, add_row, rows_of, score_row, squared_norm, squared_row_norms, unpadded, zero_weights
from .predictors import Linear, linear
from .problem import Problem


@kernel
def _visit(
    rows: Rows,
    y: Array,  # n
    questions: Array,  # n × K, or empty
    sides: Array,  # K × 2: what multiplies C for a no, and for a yes
    row_norms: Array,  # ‖x_i‖²: n × 1, or n × K with scales
    squared_scales: Array,  # V × K, or empty
    alpha: Array,  # n × K
    weights: Array,  # V × K′
    bias: Array,  # K
    gaps: Array,  # n
    C: Array,  # n
    order: Array,
    update: bool,
) -> tuple[float, float]:
    """Returns the loss and the duality gap, each document's part taken just before its update."""
    starts, terms, values, _ = rows
    is_scaled = len(squared_scales) > 0
    has_questions = len(questions) > 0
    scores = np.empty(weights.shape[1], np.float32)
    steps = np.zeros(weights.shape[1], np.float32)  # y_i · the change in α_i, for each class
    loss = 0.0
    gap = 0.0
    for i in order:
        score_row(rows, i, weights, scores)
        moved = False
        gaps[i] = 0
        for k in range(len(bias)):
            is_yes = questions[i, k] if has_questions else k == y[i]
            y_i = 1.0 if is_yes else -1.0
            alpha_i = alpha[i, k]
            slack = 1 - y_i * (scores[k] + bias[k])
            steps[k] = 0
            if alpha_i == 0 and slack <= 0:  # not a support vector: no loss, no gap, no step
                continue
            C_i = C[i] * sides[k, int(is_yes)]
            D_ii = 0.5 / C_i
            loss_i = C_i * max(slack, 0.0) ** 2
            loss += loss_i
            gaps[i] += loss_i - alpha_i * slack + 0.5 * D_ii * alpha_i * alpha_i
            if update:
                Q_ii = row_norms[i, k if is_scaled else 0] + 1
                G = D_ii * alpha_i - slack
                alpha[i, k] = max(alpha_i - G / (Q_ii + D_ii), 0.0)
                steps[k] = y_i * (alpha[i, k] - alpha_i)
                bias[k] += steps[k]
                moved = True
        gap += gaps[i]
        if moved and not is_scaled:
            add_row(rows, i, weights, steps)
        elif moved:
            for k in range(len(bias)):
                if steps[k] == 0:
                    continue
                for cell in range(starts[i], starts[i + 1]):
                    weights[terms[cell], k] += steps[k] * values[cell] * squared_scales[terms[cell], k]
    return loss, gap


def solve(
    problem: Problem,
    costs: Sequence[float],
    predictor_of: Callable[[Floats, Floats], Linear],
    progress: Progress,
    scales: Floats | None = None,
    balance: bool = False,
) -> Iterator[Fitted]:
    """For each C in turn, each starting from the last solution. `predictor_of` gets weights (V × K) and intercepts.

    With `scales` (V × K), a class whose column is r sees r∘x in place of x. What is kept and handed on is then r∘w,
    which scores x as given, and which a step moves along r²∘x. So no scaled copy of X is ever made.
    `balance` gives the two sides of each of the problem's questions the same total.
    """
    n_documents = len(problem.y)
    n_classes = problem.n_classes
    rows = rows_of(problem)
    visits = DualVisits(problem)
    if scales is None:
        squared_scales = np.empty((0, 0), np.float32)
        row_norms = squared_row_norms(problem)[:, None]
    else:
        squared_scales = (scales * scales).astype(np.float32)
        row_norms = (problem.X.power(2) @ squared_scales).astype(float)
    questions = np.empty((0, 0), bool) if problem.questions is None else np.ascontiguousarray(problem.questions)
    sides = np.ones((n_classes, 2))
    if balance and len(questions):
        sides = n_documents / 2 / np.column_stack([(~questions).sum(axis=0), questions.sum(axis=0)])
    alpha = np.zeros((n_documents, n_classes), np.float32)
    weights = zero_weights(problem.n_features, n_classes)
    bias = np.zeros(n_classes)
    unscaled = np.empty_like(squared_scales)  # room for w itself
    state = alpha, weights, bias, visits.gaps
    visit = partial(_visit, rows, problem.y, questions, sides, row_norms, squared_scales, *state)

    def penalty() -> tuple[float, float]:
        w = weights if scales is None else np.divide(weights[:, :n_classes], scales, out=unscaled)
        return 0.5 * (squared_norm(w) + float(bias @ bias)), 0.0  # the documents hold all of the gap

    def predictor() -> Linear:
        return predictor_of(unpadded(weights, problem), bias)

    after_pass = partial(problem.passed, predictor)
    for cost, part in zip(costs, progress.steps(len(costs)), strict=True):
        converged = visits.close_gap(partial(visit, cost * problem.sample_weight), penalty, after_pass, part)
        yield problem.fitted(predictor(), converged)


@dataclass(frozen=True)
class Svm(Tunable):
    name = "svm"
    title = "SVM"
    summary = "A support vector machine keeps each class apart from the rest by a wide margin. Often the best."
    bytes_per_weight = 12
    takes_questions = True
    makes_passes = True
    tuned = "C"
    grid = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)

    C: float = cost_setting(1.0)
    weighting: str = weighting_setting("tfidf")
    balance: bool = balance_setting()
    meaning: str = meaning_setting()
    nonlinear: bool = nonlinear_setting()

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        predictor_of = partial(linear, problem.weighting, probabilistic=False)
        return solve(problem, values, predictor_of, progress, balance=self.balance)
