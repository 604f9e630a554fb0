"""A negative binomial count with mean length × θ and shape r = κ·θ^γ, κ and γ being shared.

With u = log(mean / r):   −log P(x) = r·log(1 + e^u) + x·log(1 + e^−u) − Σ_{k<x} log((r+k) / (1+k)).

Summed over the documents, that is a function of ρ = log r and t = log(θ / r) alone. Both are
linear in each parameter, so the chain rule gives every derivative from one pass over the counts.
"""

from typing import NamedTuple

import numpy as np
import scipy

from ..base.arrays import Array, Floats
from ..base.progress import Progress
from .cells import Cells
from .family import NewtonFamily
from .interpolation import Derivatives, positive_derivatives
from .solver import SharedDerivatives

# The first shared parameter is log r at this typical log θ; log κ itself moves in step with γ.
PIVOT = -9.0


def _log_shape(shared: Floats, own: Floats) -> Floats:
    log_shape: Floats = shared[0] + shared[1] * (own - PIVOT)
    return log_shape


Direction = tuple[float, float]  # how fast ρ and t change


class _Partials(NamedTuple):
    """Each word's negative log-likelihood, and its partial derivatives by ρ and t."""

    value: Floats
    rho: Floats
    t: Floats
    rho_rho: Floats
    rho_t: Floats
    t_t: Floats

    def slope(self, along: Direction) -> Floats:
        return along[0] * self.rho + along[1] * self.t

    def curvature(self, one: Direction, other: Direction) -> Floats:
        crossed = one[0] * other[1] + one[1] * other[0]
        total: Floats = one[0] * other[0] * self.rho_rho + crossed * self.rho_t + one[1] * other[1] * self.t_t
        return total


def _occurrence_terms(t: Floats, x: Floats, log_length: Floats) -> Derivatives:
    """x·log(1 + e^−u), by t."""
    odds = np.exp(-t - log_length)
    rest = 1 / (1 + odds)
    pull = x * odds * rest
    return Derivatives(x * np.log1p(odds), -pull, pull * rest)


def _rising_terms(r: Floats, k: Floats, documents: Floats) -> Derivatives:
    """−log((r+k) / (1+k)) for the documents that have x > k, by ρ."""
    slope = -documents * r / (r + k)
    return Derivatives(documents * np.log((1 + k) / (r + k)), slope, slope * k / (r + k))


def _partials(shared: Floats, own: Floats, cells: Cells, progress: Progress) -> _Partials:
    rho = _log_shape(shared, own)
    lengths, documents = cells.lengths.quadrature
    r = np.exp(rho)
    t = own - rho
    zeros = positive_derivatives(lambda at: np.log1p(np.exp(at)[:, None] * lengths) @ documents, t).times(r)
    occurrences = cells.sums(t, _occurrence_terms, progress)
    rising = cells.ladder.sums(r, _rising_terms, progress)
    return _Partials(
        value=zeros.value + occurrences.value + rising.value,
        rho=zeros.value + rising.slope,
        t=zeros.slope + occurrences.slope,
        rho_rho=zeros.value + rising.curvature,
        rho_t=zeros.slope,
        t_t=zeros.curvature + occurrences.curvature,
    )


class NegativeBinomial(NewtonFamily):
    name = "negative-binomial"
    title = "Negative binomial"
    summary = "The classic bursty model: the word's rate itself varies from document to document."
    shared_start = (-3.0, 0.8)
    shared_bounds = ((-15.0, 10.0), (0.0, 1.5))

    def describe(self, shared: Floats) -> dict[str, float]:
        return {"kappa": float(np.exp(shared[0] - shared[1] * PIVOT)), "gamma": float(shared[1])}

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        log_r = _log_shape(shared, own)
        r = np.exp(log_r)
        u = own + np.log(lengths) - log_r
        ways = np.where(x > 0, -scipy.special.betaln(r, x + 1.0) - np.log(r + x), 0.0)
        log_pmf: Floats = ways - r * np.logaddexp(0, u) - x * np.logaddexp(0, -u)
        return log_pmf

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        r = np.exp(_log_shape(shared, own))
        mean = np.exp(own) * lengths
        return scipy.special.betainc(x, r, mean / (mean + r))

    def derivatives(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Derivatives:
        loss = _partials(shared, own, cells, progress)
        gamma = shared[1]
        by_own = gamma, 1 - gamma
        return Derivatives(loss.value, loss.slope(by_own), loss.curvature(by_own, by_own))

    def shared_derivatives(
        self, shared: Floats, own: Floats, cells: Cells, here: Derivatives, progress: Progress
    ) -> SharedDerivatives:
        loss = _partials(shared, own, cells, progress)
        gamma = shared[1]
        # Both shared parameters move the shape at a fixed rate θ: the first by 1, and γ by log θ − PIVOT.
        by_own = (gamma, 1 - gamma)
        by_shape = (1.0, -1.0)
        levers = np.array([np.ones(len(own)), own - PIVOT])
        slope = loss.slope(by_shape)
        mixed = levers * loss.curvature(by_shape, by_own)
        mixed[1] += slope  # γ's lever itself grows with the word's own parameter
        weighted = levers * cells.multiplicity
        hessian = np.einsum("iw,jw,w->ij", weighted, levers, loss.curvature(by_shape, by_shape))
        return SharedDerivatives((weighted * slope).sum(axis=1), hessian, mixed)
