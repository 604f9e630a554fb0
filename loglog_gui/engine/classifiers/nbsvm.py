"""An SVM on naive Bayes features (Wang and Manning 2012), one class against the rest.

A word that is present has the value r = log(p / q), its smoothed share of the class over its share
of the rest. The weights are then drawn towards their mean size:  w′ = (1 − β)·‖w‖₁/V + β·w.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.progress import Progress
from ..base.settings import setting
from . import svm
from .classifier import Tunable, balance_setting, cost_setting
from .fitted import Fitted
from .naive_bayes import class_totals, log_shares, pseudocount_setting
from .predictors import linear
from .problem import Problem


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
        ratios = log_shares(totals, self.alpha) - log_shares(totals.sum(axis=1, keepdims=True) - totals, self.alpha)
        ratios = np.where(np.abs(ratios) < 1e-6, 1e-6, ratios).astype(np.float32)
        for weights, bias, converged in svm.solve(problem, values, progress, ratios):
            mean_size = np.abs(weights / ratios).mean(axis=0)
            blended = (1 - self.beta) * mean_size * ratios + self.beta * weights
            yield problem.fitted(linear(problem.weighting, blended, self.beta * bias, probabilistic=False), converged)
