"""Log-log with b set for each document, so that the mean count is length × θ.

A word's own parameter is log θ, and m = log θ + log length is the log of its mean in a document.
"""

from functools import lru_cache

import numpy as np

from ..base.arrays import Array, Floats
from ..base.progress import Progress
from . import normaliser
from .cells import Cells, Lengths
from .interpolation import Derivatives, SmoothTable, lattice, log_table
from .loglog import ExponentFamily, at_least

LOG_MEANS = (-34.0, 52.0)  # covers the solver's limits on log θ at any length


class MeanTables:
    """β and log Z̃ as functions of m, for one s."""

    def __init__(self, s: float) -> None:
        from scipy.interpolate import CubicSpline

        # Even steps in the log odds are roughly even in m whatever s is; steps in β are not.
        b = normaliser.b_of_odds(s, np.exp(lattice(LOG_MEANS[0] - 10, LOG_MEANS[1] + 2)))
        m = lattice(*LOG_MEANS)
        beta = CubicSpline(np.log(normaliser.mean_count(s, b)), np.log(b))(m)
        self.beta = SmoothTable(m, beta)
        self._log_zero = SmoothTable(m, np.log(normaliser.log_normaliser(s, np.exp(beta))))

    def log_normaliser(self, m: Floats) -> Floats:
        return np.exp(self._log_zero(m))


mean_tables = lru_cache(maxsize=8)(MeanTables)


class ScaledLogLog(ExponentFamily):
    name = "loglog-scaled"
    title = "Scaled log-log"
    summary = "Log-log, stretched for each document so that a longer one expects more of the word."
    shared_start: tuple[float, ...] = (0.8,)

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        s = self.s(shared)
        m = own + np.log(lengths)
        tables = mean_tables(s)
        result: Floats = -s * np.log1p(x * np.exp(-tables.beta(m))) - tables.log_normaliser(m)
        return result

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        s = self.s(shared)
        return at_least(s, np.exp(mean_tables(s).beta(own + np.log(lengths))), x)

    def log_normalisers(self, s: float, lengths: Lengths, own: Floats) -> SmoothTable:
        """log Σ_documents log Z̃, over the range of these log rates."""
        nodes, documents = lengths.quadrature
        return log_table(lambda at: mean_tables(s).log_normaliser(at[:, None] + np.log(nodes)) @ documents, own)

    def derivatives(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Derivatives:
        s = self.s(shared)
        tables = mean_tables(s)

        def terms(log_rate: Floats, x: Floats, log_length: Floats) -> Derivatives:
            beta = tables.beta.derivatives(log_rate + log_length)
            ratio = x * np.exp(-beta.value)
            rest = 1 / (1 + ratio)
            q = ratio * rest
            return Derivatives(-np.log(rest), -q * beta.slope, q * (rest * beta.slope**2 - beta.curvature))

        normalisers = self.log_normalisers(s, cells.lengths, own).derivatives(own).exp()
        return normalisers.plus(cells.sums(own, terms, progress).times(s))
