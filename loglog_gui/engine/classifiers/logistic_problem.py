"""The objective that every logistic optimiser minimises (Eisenstein 2019, section 2.5):

    Σ_i −C_i log p_i[y_i]  +  ρ·Σ|W|  +  (1 − ρ)/2 · ‖W‖²,      p_i = softmax(Wᵀx_i + b),   C_i = C·sample_weight_i

W is V × K. The K intercepts b are not penalised.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from .passes import squared_norm
from .predictors import Linear, linear
from .problem import Problem

Solution = tuple[Floats, Floats, bool]  # weights (V × K), intercepts (K), converged


@dataclass(frozen=True, eq=False)
class LogisticProblem(Problem):
    l1_ratio: float = 0.0  # ρ

    def penalty(self, weights: Floats) -> float:
        l1 = float(np.abs(weights).sum(dtype=float)) if self.l1_ratio else 0.0
        return self.l1_ratio * l1 + (1 - self.l1_ratio) / 2 * squared_norm(weights)

    def predictor(self, weights: Floats, bias: Floats) -> Linear:
        return linear(self.weighting, weights, bias, probabilistic=True)

    def initial_bias(self) -> Floats:
        """The best intercepts while all weights are zero."""
        log_sizes = np.log(np.bincount(self.y, self.sample_weight))
        bias: Floats = log_sizes - log_sizes.mean()
        return bias
