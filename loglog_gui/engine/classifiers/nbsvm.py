"""An SVM on naive Bayes features (Wang and Manning 2012), each class against the rest.

x says which words are present. With p = α + Σ s_i·x_i over the class, q the same over the rest, and s_i the sample
weight, the log-count ratio is

    r = log((p / ‖p‖₁) / (q / ‖q‖₁)).

`svm` finds w and b for the features r∘x. The weights are then drawn towards their mean magnitude w̄ = ‖w‖₁ / V:

    w′ = (1 − β)·w̄ + β·w,      score = w′·(r∘x) + β·b
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from ..base.settings import setting
from . import svm
from .classifier import Tunable, balance_setting, cost_setting
from .fitted import Fitted
from .naive_bayes import class_totals, complement_totals, log_probabilities, pseudocount_setting
from .predictors import Linear, linear
from .problem import Problem

MIN_RATIO = 1e-6  # too small to matter, but w is recovered from r∘w by dividing


@dataclass(frozen=True)
class NbSvm(Tunable):
    name = "nbsvm"
    title = "NB-SVM"
    summary = "An SVM that starts from naive Bayes's opinion of each word. Strong on sentiment, with phrases."
    credit = "Wang and Manning 2012"
    citation = (
        "Wang, S. and Manning, C. D. (2012). Baselines and bigrams: simple, "
        "good sentiment and topic classification. ACL."
    )
    bytes_per_weight = 40
    makes_passes = True
    tuned = "C"
    grid = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0)

    C: float = cost_setting(0.1)
    alpha: float = pseudocount_setting(1.0)
    beta: float = setting(0.25, "Trust in the SVM", "β. At 0 it is naive Bayes; at 1, the SVM alone.", bounds=(0, 1))
    balance: bool = balance_setting()

    @property
    def weighting_kind(self) -> str:
        return "binary"

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        totals = class_totals(problem)
        r = log_probabilities(totals, self.alpha) - log_probabilities(complement_totals(totals), self.alpha)  # V × K
        r = np.where(np.abs(r) < MIN_RATIO, MIN_RATIO, r).astype(np.float32)

        def interpolated(scaled_weights: Floats, bias: Floats) -> Linear:
            mean_magnitude = np.abs(scaled_weights / r).mean(axis=0)  # w̄, for each class
            weights = (1 - self.beta) * mean_magnitude * r + self.beta * scaled_weights  # r∘w′
            return linear(problem.weighting, weights, self.beta * bias, probabilistic=False)

        return svm.solve(problem, values, interpolated, progress, scales=r)
