"""The multiclass perceptron and its averaged form (Eisenstein 2019, section 2.3).

    if ŷ ≠ y:   θ ← θ + f(x, y) − f(x, ŷ)

Averaging every step's θ would touch all weights at every step. An update made after t of T steps
is part of T − t of them, so the average is θ − Σ t·update / T, and that sum is as sparse as the updates.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..base.arrays import Array
from ..base.compiled import kernel
from ..base.progress import Progress
from .classifier import WordClassifier, balance_setting, epochs_setting, weighting_setting
from .fitted import Fitted
from .passes import Rows, Visits, rows_of, score_row, shift_row, zero_weights
from .predictors import linear
from .problem import Problem


@kernel
def _visit(
    rows: Rows, labels: Array, classes: int, sample_weight: Array, weights: Array, lag: Array, order: Array, steps: int
) -> int:
    scores, mistakes = np.empty(weights.shape[1], np.float32), 0
    for place, row in enumerate(order):
        score_row(rows, row, weights, scores)
        guess = 0
        for label in range(1, classes):
            guess = label if scores[label] > scores[guess] else guess
        if guess != labels[row]:
            mistakes += 1
            shift_row(rows, row, weights, labels[row], guess, sample_weight[row])
            if len(lag):
                shift_row(rows, row, lag, labels[row], guess, sample_weight[row] * (steps + place))
    return mistakes


@dataclass(frozen=True)
class Perceptron(WordClassifier):
    name = "perceptron"
    title = "Perceptron"
    summary = "Changes its weights only when it makes a mistake. Settles if the classes can be separated."
    loss_name = "Mistakes"
    averaged: ClassVar[bool] = False

    epochs: int = epochs_setting(50)
    weighting: str = weighting_setting("tfidf")
    balance: bool = balance_setting()

    def fit(self, problem: Problem, progress: Progress) -> Fitted:
        classes, rows, visits = len(problem.classes), rows_of(problem.X), Visits(problem)
        sample_weight, steps = problem.sample_weight, 0
        weights = zero_weights(problem.X.shape[1], classes)
        lag = zero_weights(problem.X.shape[1] if self.averaged else 0, classes)  # Σ t·update
        for _ in progress.each(range(self.epochs)):
            mistakes = 0
            for order in visits.shuffled(progress):
                mistakes += _visit(rows, problem.y, classes, sample_weight, weights, lag, order, steps)
                steps += len(order)
            problem.on_loss(mistakes)
            if not mistakes:
                break
        if self.averaged:
            # Once it has stopped erring, the passes left would only repeat the last weights.
            weights -= lag / np.float32(self.epochs * len(problem.y))
        predictor = linear(problem.weighting, weights[:, :classes], np.zeros(classes), probabilistic=False)
        return problem.fitted(predictor, converged=self.averaged or not mistakes)


@dataclass(frozen=True)
class AveragedPerceptron(Perceptron):
    name = "averaged-perceptron"
    title = "Averaged perceptron"
    summary = "The perceptron's weights averaged over its whole training, which is steadier."
    averaged = True

    epochs: int = epochs_setting(10)
