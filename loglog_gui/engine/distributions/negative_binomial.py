"""A negative binomial count with mean length × θ and shape r = κ·θ^γ, κ and γ being shared.

With u = log(mean / r):   −log P(x) = r·log(1 + e^u) + x·log(1 + e^−u) − Σ_{k<x} log((r+k) / (1+k)).
"""

import numpy as np

from ..arrays import Array, Floats
from ..progress import Progress
from .cells import Cells
from .family import NewtonFamily
from .interpolation import Slopes, positive_slopes

# The first shared parameter is log r at this typical log θ; log κ itself moves in step with γ.
PIVOT = -9.0


def _log_shape(shared: Floats, own: Floats) -> Floats:
    log_shape: Floats = shared[0] + shared[1] * (own - PIVOT)
    return log_shape


class NegativeBinomial(NewtonFamily):
    name = "negative-binomial"
    title = "Negative binomial"
    summary = "The classic bursty model: the word's rate itself varies from document to document."
    shared_start = (-3.0, 0.8)
    shared_bounds = ((-15.0, 10.0), (0.0, 1.5))

    def describe(self, shared: Floats) -> dict[str, float]:
        return {"kappa": float(np.exp(shared[0] - shared[1] * PIVOT)), "gamma": float(shared[1])}

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        from scipy.special import betaln

        log_r = _log_shape(shared, own)
        r, u = np.exp(log_r), own + np.log(lengths) - log_r
        ways = np.where(x > 0, -betaln(r, x + 1.0) - np.log(r + x), 0.0)
        log_pmf: Floats = ways - r * np.logaddexp(0, u) - x * np.logaddexp(0, -u)
        return log_pmf

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        from scipy.special import betainc

        r, mean = np.exp(_log_shape(shared, own)), np.exp(own) * lengths
        survival: Floats = betainc(x, r, mean / (mean + r))
        return survival

    def slopes(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Slopes:
        gamma, (lengths, documents) = shared[1], cells.lengths.quadrature

        def zeros(log_rate: Floats) -> Floats:
            log_r = _log_shape(shared, log_rate)
            total: Floats = np.exp(log_r) * (np.log1p(np.exp(log_rate - log_r)[:, None] * lengths) @ documents)
            return total

        def occurrences(log_ratio: Floats, x: Floats, log_length: Floats) -> Slopes:
            odds = np.exp(log_ratio - log_length)  # e^−u
            rest = 1 / (1 + odds)
            slope = (gamma - 1) * x * odds * rest
            return Slopes(x * np.log1p(odds), slope, (gamma - 1) * slope * rest)

        def rising(r: Floats, k: Floats, above: Floats) -> Slopes:
            slope = -gamma * above * r / (r + k)
            return Slopes(above * np.log((1 + k) / (r + k)), slope, gamma * slope * k / (r + k))

        log_r = _log_shape(shared, own)
        total = positive_slopes(zeros, own).plus(cells.sums(log_r - own, occurrences, progress))
        return total.plus(cells.ladder.sums(np.exp(log_r), rising, progress))
