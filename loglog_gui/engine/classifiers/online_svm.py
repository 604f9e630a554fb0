"""The online multiclass support vector machine (Eisenstein 2019, section 2.4). With s_i the sample weight:

    minimise  ½‖θ‖² + C Σ_i s_i max(0, 1 − γ_i),      γ_i = θ·f(x_i, y_i) − θ·f(x_i, ŷ),

where ŷ is the wrong class with the highest score. There is no intercept. Step t is a subgradient step on one document
at the rate 1/(λt), λ = 1/(C·n) (Pegasos, without its projection; Shalev-Shwartz et al. 2007). At that rate
θ = u / (λt) for the plain sum u of the updates, so the penalty never has to touch the weights:

    if γ_i < 1:   u ← u + s_i (f(x_i, y_i) − f(x_i, ŷ))
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.arrays import Array
from ..base.progress import Progress
from ..runtime.compiled import kernel
from .classifier import Tunable, balance_setting, cost_setting, epochs_setting, weighting_setting
from .fitted import Fitted
from .passes import Rows, Visits, rows_of, score_row, shift_row, squared_norm, zero_weights
from .predictors import Linear, linear
from .problem import Problem

TOLERANCE = 0.02  # the objective's relative fall in the last pass; loose, as it is summed while θ moves


@kernel
def _visit(
    rows: Rows,
    y: Array,  # n
    n_classes: int,
    sample_weight: Array,  # n
    update_sum: Array,  # u: V × K′
    order: Array,
    t: int,  # steps before these
    l2: float,  # λ
) -> float:
    """Returns the hinge loss met on the way."""
    scores = np.empty(update_sum.shape[1], np.float32)
    loss = 0.0
    for position, i in enumerate(order):
        score_row(rows, i, update_sum, scores)
        y_true = y[i]
        rival = 1 if y_true == 0 else 0
        for k in range(n_classes):
            if k != y_true and scores[k] > scores[rival]:
                rival = k
        margin = (scores[y_true] - scores[rival]) / (l2 * max(t + position, 1))
        if margin < 1:
            loss += sample_weight[i] * (1 - margin)
            shift_row(rows, i, update_sum, y_true, rival, sample_weight[i])
    return loss


@dataclass(frozen=True)
class OnlineSvm(Tunable):
    name = "online-svm"
    title = "Online SVM"
    summary = "An SVM learned one document at a time, pushing the right class past its nearest rival."
    makes_passes = True
    tuned = "C"
    grid = (0.03, 0.1, 0.3, 1.0, 3.0)

    C: float = cost_setting(1.0)
    epochs: int = epochs_setting(30)
    weighting: str = weighting_setting("tfidf")
    balance: bool = balance_setting()

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        n_documents, n_terms = problem.X.shape
        n_classes = problem.n_classes
        rows = rows_of(problem)

        def predictor(update_sum: Array, divisor: float) -> Linear:
            weights = update_sum[:, :n_classes] / divisor
            return linear(problem.weighting, weights, np.zeros(n_classes), probabilistic=False)

        for cost, part in zip(values, progress.steps(len(values)), strict=True):
            l2 = 1 / (cost * n_documents)
            update_sum = zero_weights(n_terms, n_classes)
            visits = Visits(problem)
            t = 0
            objectives = [np.inf]
            for _ in part.each(range(self.epochs)):
                loss = 0.0
                for order in visits.shuffled(part):
                    loss += _visit(rows, problem.y, n_classes, problem.sample_weight, update_sum, order, t, l2)
                    t += len(order)
                objectives.append(0.5 * squared_norm(update_sum) / (l2 * t) ** 2 + cost * loss)
                problem.on_loss(objectives[-1])
                problem.passed(partial(predictor, update_sum, l2 * t))
            converged = objectives[-2] - objectives[-1] < TOLERANCE * objectives[-1]
            yield problem.fitted(predictor(update_sum, l2 * t), converged)
