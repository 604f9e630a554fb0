"""The log-log model: Rennie (2005), "Learning a Log-Log Term Frequency Model", sections 1 and 2.

    P(x) = (x + b)^a / Z(a, b),    a = −e^α − 2,    b = e^β                              (1)

There is one β per word and one α for the corpus. With s = −a, dividing through by b^a turns
log(x + b) into log(1 + x/b) and Z into the Z̃ of `normaliser`; objective and gradients are unchanged.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats, Ints, Sparse, run_sums
from ..base.progress import Progress
from . import normaliser
from .cells import Cells, Lengths, by_histogram
from .family import NewtonFamily
from .interpolation import Derivatives
from .solver import DIFFERENCE, SharedDerivatives

CITATION = "Rennie, J. D. M. (2005). Learning a log-log term frequency model."
ALPHA_BOUNDS = (float(np.log(0.001)), float(np.log(198.0)))  # a from −2.001 to −200


class Expectations(NamedTuple):
    """What the objective and its gradient need of the model, for each word."""

    log_normaliser: Floats
    log_term: Floats  # E[log(1 + x/b)]
    q: Floats  # E[x / (x+b)], which is 1 − E[b / (x+b)]


def exact_expectations(s: float, b: Floats) -> Expectations:
    log_normaliser, q, _ = normaliser.q_moments(s, b)
    return Expectations(log_normaliser, normaliser.mean_log_term(s, b), q)


def objective_and_gradient(
    alpha: float,
    beta: Floats,
    histograms: Cells,
    expectations: Callable[[float, Floats], Expectations] = exact_expectations,
) -> tuple[Floats, float, Floats]:
    """Each histogram's part of J, then ∂J/∂α, then ∂J/∂β for one word with each histogram."""
    s = np.exp(alpha) + 2
    n = len(histograms.lengths.each)
    model = expectations(s, np.exp(beta))
    x = histograms.x
    b = np.repeat(np.exp(beta), np.diff(histograms.starts))
    seen_log_term = run_sums(histograms.detail * np.log1p(x / b), histograms.starts) / n
    seen_q = run_sums(histograms.detail * x / (x + b), histograms.starts) / n

    objective = n * (s * seen_log_term + model.log_normaliser)  # (2)
    by_alpha = n * np.exp(alpha) * (histograms.multiplicity * (seen_log_term - model.log_term)).sum()  # (7)
    by_beta = n * s * (model.q - seen_q)  # (9)
    return objective, by_alpha, by_beta


def observed_derivatives(s: float, beta: Floats, histograms: Cells, progress: Progress) -> Derivatives:
    """s · Σ_j log(1 + x_j/b), the first sum of (2) and the second of (10), and its derivatives by β."""

    def terms(b: Floats, x: Floats, documents: Floats) -> Derivatives:
        weight = s * documents
        q = x / (x + b)
        return Derivatives(weight * np.log1p(x / b), -weight * q, weight * q * (1 - q))

    return histograms.sums(np.exp(beta), terms, progress)


def log_probability(s: float | Floats, b: Floats, x: Array) -> Floats:
    """The logarithm of (1)."""
    return -s * np.log1p(x / b) - normaliser.log_normaliser(s, b)


def at_least(s: float | Floats, b: Floats, x: Array) -> Floats:
    """The terms from x on are f(x) times a normaliser whose b is b + x."""
    return np.exp(log_probability(s, b, x) + normaliser.log_normaliser(s, b + x))


class ExponentFamily(NewtonFamily):
    """What the log-log models share: an exponent a = −e^α − `least_s`."""

    least_s = 2.0
    shared_start: tuple[float, ...] = (0.4,)
    shared_bounds: tuple[tuple[float, float], ...] = (ALPHA_BOUNDS,)

    def s(self, shared: Floats) -> float:
        return float(np.exp(shared[0])) + self.least_s

    def describe(self, shared: Floats) -> dict[str, float]:
        return {"a": -self.s(shared)}

    def shared_derivatives(
        self, shared: Floats, own: Floats, cells: Cells, here: Derivatives, progress: Progress
    ) -> SharedDerivatives:
        """∂J/∂α, which is (7), or (12) times ∂a/∂α; by central differences, as there is only one α."""
        below, above = (self.derivatives(shared + step, own, cells, progress) for step in (-DIFFERENCE, DIFFERENCE))
        down, up = ((cells.multiplicity * (moved.value - here.value)).sum() for moved in (below, above))
        return SharedDerivatives(
            gradient=np.array([up - down]) / (2 * DIFFERENCE),
            hessian=np.array([[up + down]]) / DIFFERENCE**2,
            mixed=np.array([above.slope - below.slope]) / (2 * DIFFERENCE),
        )


class LogLog(ExponentFamily):
    name = "loglog"
    title = "Log-log"
    summary = "Rennie's heavy-tailed model: a word that has occurred once is likely to occur again."
    uses_length = False
    own_name = "b"

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        return log_probability(self.s(shared), np.exp(own), x)

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        return at_least(self.s(shared), np.exp(own), x)

    def surprise(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        surprise: Floats = self.s(shared) * np.log1p(x * np.exp(-own))  # the normalisers cancel
        return surprise

    def arrange(self, matrix: Sparse, lengths: Lengths) -> tuple[Cells, Ints]:
        return by_histogram(matrix, lengths)

    def own_start(self, shared: Floats, cells: Cells) -> Floats:
        return np.log(normaliser.b_of_odds(self.s(shared), 0.7 * cells.totals / len(cells.lengths.each)))

    def derivatives(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Derivatives:
        """Each word's part of (2), its slope (9), and the curvature that Newton's method needs."""
        s = self.s(shared)
        n = len(cells.lengths.each)
        log_normaliser, mean, square = normaliser.q_moments(s, np.exp(own))
        curvature = s * s * (square - mean * mean) - s * (mean - square)
        return observed_derivatives(s, own, cells, progress).plus(
            Derivatives(n * log_normaliser, n * s * mean, n * curvature)
        )
