"""The multiclass perceptron and its averaged form (Eisenstein 2019, section 2.3).

It minimises nothing: it seeks any θ that labels every training document rightly. There is no intercept, and a tie goes
to the first class. With ŷ = argmax_y θ·f(x_i, y) and s_i the sample weight:

    if ŷ ≠ y_i:   θ ← θ + s_i (f(x_i, y_i) − f(x_i, ŷ))

Averaging every step's θ would touch all weights at every step. An update made after t of T steps
is part of T − t of them, so the average is θ − Σ t·update / T, and that sum is as sparse as the updates.
"""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from ..base.arrays import Array
from ..base.progress import Progress
from ..runtime.compiled import kernel
from .classifier import WordClassifier, balance_setting, epochs_setting, weighting_setting
from .fitted import Fitted
from .passes import Rows, Visits, rows_of, score_row, shift_row, zero_weights
from .predictors import Linear, linear
from .problem import Problem


@kernel
def _visit(
    rows: Rows,
    y: Array,  # n
    n_classes: int,
    sample_weight: Array,  # n
    weights: Array,  # θ: V × K′
    timed_updates: Array,  # Σ t·update: V × K′, or empty if there is no averaging
    order: Array,
    t: int,  # steps before these
) -> int:
    """Returns the number of mistakes."""
    scores = np.empty(weights.shape[1], np.float32)
    mistakes = 0
    for position, i in enumerate(order):
        score_row(rows, i, weights, scores)
        y_pred = 0
        for k in range(1, n_classes):
            if scores[k] > scores[y_pred]:
                y_pred = k
        if y_pred != y[i]:
            mistakes += 1
            shift_row(rows, i, weights, y[i], y_pred, sample_weight[i])
            if len(timed_updates):
                shift_row(rows, i, timed_updates, y[i], y_pred, sample_weight[i] * (t + position))
    return mistakes


@dataclass(frozen=True)
class Perceptron(WordClassifier):
    name = "perceptron"
    title = "Perceptron"
    summary = "Changes its weights only when it makes a mistake. Settles if the classes can be separated."
    loss_name = "Mistakes"
    makes_passes = True
    averaged: ClassVar[bool] = False

    epochs: int = epochs_setting(50)
    weighting: str = weighting_setting("tfidf")
    balance: bool = balance_setting()

    def fit(self, problem: Problem, progress: Progress) -> Fitted:
        n_documents, n_terms = problem.X.shape
        n_classes = problem.n_classes
        rows = rows_of(problem)
        visits = Visits(problem)
        weights = zero_weights(n_terms, n_classes)
        timed_updates = zero_weights(n_terms if self.averaged else 0, n_classes)

        def predictor(n_passes: int) -> Linear:
            theta = weights - timed_updates / np.float32(n_passes * n_documents) if self.averaged else weights
            return linear(problem.weighting, theta[:, :n_classes], np.zeros(n_classes), probabilistic=False)

        t = 0
        for n_passes in progress.each(range(1, self.epochs + 1)):
            mistakes = 0
            for order in visits.shuffled(progress):
                mistakes += _visit(rows, problem.y, n_classes, problem.sample_weight, weights, timed_updates, order, t)
                t += len(order)
            problem.on_loss(mistakes)
            problem.passed(partial(predictor, n_passes))
            if not mistakes:
                break
        if self.averaged:
            # Once it has stopped erring, the passes left only add the last weights to the average again.
            for later in range(n_passes + 1, self.epochs + 1):
                problem.passed(partial(predictor, later))
        return problem.fitted(predictor(self.epochs), converged=self.averaged or not mistakes)


@dataclass(frozen=True)
class AveragedPerceptron(Perceptron):
    name = "averaged-perceptron"
    title = "Averaged perceptron"
    summary = "The perceptron's weights averaged over its whole training, which is steadier."
    averaged = True

    epochs: int = epochs_setting(10)
