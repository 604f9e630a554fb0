"""The online multiclass support vector machine (Eisenstein 2019, section 2.4):

    minimise  ½‖θ‖² + C · Σ_i max(0, 1 − margin_i),    margin = θ·f(x, y) − max_{y′≠y} θ·f(x, y′)

by stochastic subgradient steps at the rate 1/(λt), λ = 1/(C·n) (Pegasos; Shalev-Shwartz et al. 2007).
At that rate θ is the plain sum of the updates over λt, so the regulariser never has to touch it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array
from ..base.compiled import kernel
from ..base.progress import Progress
from .classifier import Tunable, balance_setting, cost_setting, epochs_setting, weighting_setting
from .fitted import Fitted
from .passes import Rows, Visits, rows_of, score_row, shift_row, squared_size, zero_weights
from .predictors import linear
from .problem import Problem

SETTLED = 0.02  # the objective's relative change in the last pass


@kernel
def _visit(
    rows: Rows,
    labels: Array,
    classes: int,
    sample_weight: Array,
    updates: Array,
    order: Array,
    steps: int,
    strength: float,
) -> float:
    scores, loss = np.empty(updates.shape[1], np.float32), 0.0
    for place, row in enumerate(order):
        score_row(rows, row, updates, scores)
        own = labels[row]
        rival = 1 if own == 0 else 0
        for label in range(classes):
            rival = label if label != own and scores[label] > scores[rival] else rival
        margin = (scores[own] - scores[rival]) / (strength * max(steps + place, 1))
        if margin < 1:
            loss += sample_weight[row] * (1 - margin)
            shift_row(rows, row, updates, own, rival, sample_weight[row])
    return loss


@dataclass(frozen=True)
class OnlineSvm(Tunable):
    name = "online-svm"
    title = "Online SVM"
    summary = "An SVM learned one document at a time, pushing the right class past its nearest rival."
    tuned = "C"
    grid = (0.03, 0.1, 0.3, 1.0, 3.0)

    C: float = cost_setting(1.0)
    epochs: int = epochs_setting(30)
    weighting: str = weighting_setting("tfidf")
    balance: bool = balance_setting()

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        classes, rows, sample_weight = len(problem.classes), rows_of(problem.X), problem.sample_weight
        for cost, step in zip(values, progress.steps(len(values)), strict=True):
            strength, steps, objectives = 1 / (cost * len(problem.y)), 0, [np.inf]
            updates, visits = zero_weights(problem.X.shape[1], classes), Visits(problem)
            for _ in step.each(range(self.epochs)):
                loss = 0.0
                for order in visits.shuffled(step):
                    loss += _visit(rows, problem.y, classes, sample_weight, updates, order, steps, strength)
                    steps += len(order)
                objectives.append(0.5 * squared_size(updates) / (strength * steps) ** 2 + cost * loss)
                problem.on_loss(objectives[-1])
            weights = updates[:, :classes] / (strength * steps)
            predictor = linear(problem.weighting, weights, np.zeros(classes), probabilistic=False)
            yield problem.fitted(predictor, objectives[-2] - objectives[-1] < SETTLED * objectives[-1])
