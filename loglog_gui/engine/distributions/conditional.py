"""The length-conditional log-log model: Rennie (2005), section 3.

    J = Σ_i Σ_j log Σ_{x=0..l_j} (x + b_i)^a  −  Σ_i Σ_j a · log(x_ij + b_i)               (10)

The normaliser stops at the document's length l_j, so a may exceed −2: here a = −e^α. As in `loglog`,
s = −a, and both sums are divided through by b^a, which cancels between them.
"""

import numpy as np

from ..base.arrays import Array, Floats
from ..base.progress import Progress
from .cells import Cells
from .interpolation import Derivatives, positive_derivatives
from .loglog import LogLog, observed_derivatives
from .normaliser import log_finite_normaliser


def objective(s: float, beta: Floats, histograms: Cells, progress: Progress) -> Derivatives:
    """Each word's part of J (10). Its slope is ∂J/∂β, which is b times (14)."""
    lengths, documents = histograms.lengths.quadrature

    def log_normalisers(beta: Floats) -> Floats:
        """Σ_j log Σ_{x=0..l_j}: a smooth function of the word's β alone, so it is interpolated."""
        return log_finite_normaliser(s, np.exp(beta)[:, None], lengths) @ documents

    first_sum = positive_derivatives(log_normalisers, beta)
    second_sum = observed_derivatives(s, beta, histograms, progress)
    return first_sum.plus(second_sum)


class ConditionalLogLog(LogLog):
    name = "loglog-conditional"
    title = "Conditional log-log"
    summary = "Log-log, cut off at the document's length: no word can occur more often than that."
    uses_length = True
    least_s = 0.0
    shared_start = (1.2,)
    shared_bounds = ((float(np.log(0.05)), float(np.log(200.0))),)

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        s = self.s(shared)
        b = np.exp(own)
        return np.where(x > lengths, -np.inf, -s * np.log1p(x / b) - log_finite_normaliser(s, b, lengths))

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        rest = log_finite_normaliser(self.s(shared), np.exp(own) + x, lengths - x)
        return np.exp(self.log_pmf(shared, own, x, lengths) + rest)

    def derivatives(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Derivatives:
        return objective(self.s(shared), own, cells, progress)
