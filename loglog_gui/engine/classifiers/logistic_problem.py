"""The objective that every logistic optimiser minimises (Eisenstein 2019, section 2.5):

C · Σ_i −log softmax(W·x_i + b)[y_i]  +  ρ·Σ|W|  +  (1 − ρ)/2 · ‖W‖²
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from .passes import squared_size
from .problem import Problem

Solution = tuple[Floats, Floats, bool]  # weights, intercepts, converged


@dataclass(frozen=True, eq=False)
class LogisticProblem:
    problem: Problem
    l1_share: float  # ρ

    @property
    def classes(self) -> int:
        return len(self.problem.classes)

    def penalty(self, weights: Floats) -> float:
        l1 = float(np.abs(weights).sum(dtype=float)) if self.l1_share else 0.0
        return self.l1_share * l1 + (1 - self.l1_share) / 2 * squared_size(weights)

    def first_bias(self) -> Floats:
        """The best intercepts while all weights are zero."""
        log_sizes = np.log(np.bincount(self.problem.y, self.problem.sample_weight))
        bias: Floats = log_sizes - log_sizes.mean()
        return bias
