"""Rennie's (2005) equations worked through for one word, at any a and b, in the paper's own terms."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.settings import Settings, setting
from ...base.wording import short, superscript
from ...distributions import normaliser
from ...distributions.loglog import ALPHA_BOUNDS, LogLog, exact_expectations
from ...distributions.solver import OWN_LIMIT
from .histogram import Histogram, expected
from .profile import Profile

MOST_TERMS = 10**9
GRID = 161


@dataclass(frozen=True)
class Values(Settings):
    a: float = setting(-4.0, "Exponent a", "Nearer −2, the tail is heavier.", bounds=(-200.001, -2.0009))
    b: float = setting(1.0, "Offset b", "The larger, the commoner the word.", bounds=(1e-15, 1e15))

    @classmethod
    def at(cls, alpha: float, beta: float) -> Values:
        return cls(
            -2 - float(np.exp(np.clip(alpha, *ALPHA_BOUNDS))), float(np.exp(np.clip(beta, -OWN_LIMIT, OWN_LIMIT)))
        )

    @property
    def logarithms(self) -> tuple[float, float]:
        """The paper's α and β."""
        return float(np.log(-self.a - 2)), float(np.log(self.b))


class Gradient(NamedTuple):
    """n × factor × (a mean over the documents − the same mean under the model)."""

    factor: float
    empirical: float
    model: float
    value: float


@dataclass(frozen=True, eq=False)
class Working:
    values: Values
    documents: int
    log_z: float
    nll: float  # the word's part of J (2)
    conditional_nll: float  # the same of (10), where Z sums only to each document's length
    by_alpha: Gradient  # (7), of log(x + b)
    by_beta: Gradient  # (9), of b / (x + b)
    curve: Histogram
    terms: Ints  # ever more of them, until their sum has all but converged
    partial_sums: Floats  # as shares of Z


def work_through(profile: Profile, at: Values) -> Working:
    a, b = at.a, at.b
    x = profile.subject.x
    values, documents = np.unique(x, return_counts=True)
    s = -a
    log_normaliser, log_term, q = (float(each[0]) for each in exact_expectations(s, np.array([b])))
    seen_log_term = float(np.log1p(values / b) @ documents) / len(x)
    seen_q = float(values / (values + b) @ documents) / len(x)
    log_b = float(np.log(b))

    def gradient(factor: float, empirical: float, model: float) -> Gradient:
        return Gradient(factor, empirical, model, len(x) * factor * (empirical - model))

    terms = np.unique(np.rint(np.geomspace(1, MOST_TERMS, 90)).astype(np.int64))
    sums = np.exp(normaliser.log_finite_normaliser(s, np.array([b]), terms - 1) - log_normaliser)
    shown = max(int(np.searchsorted(np.maximum.accumulate(sums), 1 - 1e-5)) + 1, 8)
    lengths, times = np.unique(profile.subject.lexicon.lengths.each, return_counts=True)
    finite = float(normaliser.log_finite_normaliser(s, np.array([b]), lengths) @ times)
    return Working(
        values=at,
        documents=len(x),
        log_z=log_normaliser + a * log_b,
        nll=len(x) * (s * seen_log_term + log_normaliser),
        conditional_nll=len(x) * s * seen_log_term + finite,
        by_alpha=gradient(s - 2, seen_log_term + log_b, log_term + log_b),
        by_beta=gradient(s, 1 - seen_q, 1 - q),
        curve=expected(LogLog(), np.log([s - 2]), log_b, profile.observed.edges, profile.subject.lexicon.lengths),
        terms=terms[:shown],
        partial_sums=sums[:shown],
    )


@dataclass(frozen=True, eq=False)
class Surface:
    """The word's negative log-likelihood around its fit. At each α it has one valley in β."""

    alphas: Floats
    betas: Floats
    excess: Floats  # alphas × betas: how far above the lowest point of the grid
    fitted: tuple[float, float]  # α and β

    def within(self, level: float) -> tuple[Floats, Floats, Floats]:
        """For each α that has any: the least and greatest β that come within `level` of the lowest point."""
        rows = np.flatnonzero(self.excess.min(axis=1) <= level)
        ends = np.empty((2, len(rows)))
        for place, excess in enumerate(self.excess[rows]):
            floor = int(excess.argmin())
            ends[0, place] = np.interp(level, excess[floor::-1], self.betas[floor::-1])
            ends[1, place] = np.interp(level, excess[floor:], self.betas[floor:])
        return self.alphas[rows], ends[0], ends[1]


def likelihood_surface(profile: Profile) -> Surface:
    fit = profile.curves["loglog"].fit
    alpha, beta = float(fit.shared[0]), float(fit.own[0])
    alphas = np.linspace(max(alpha - 2, ALPHA_BOUNDS[0]), min(alpha + 2, ALPHA_BOUNDS[1]), GRID)
    betas = np.linspace(beta - 2.5, beta + 2.5, 2 * GRID - 1)
    values, documents = np.unique(profile.subject.x, return_counts=True)
    s, b = np.broadcast_arrays(np.exp(alphas)[:, None] + 2, np.exp(betas))
    nll = s * (np.log1p(values / b[0, :, None]) @ documents) + documents.sum() * normaliser.log_normaliser(s, b)
    return Surface(alphas, betas, nll - nll.min(), (alpha, beta))


def _from_logarithm(log: float) -> str:
    """Z can be far beyond what a float holds."""
    power, fraction = divmod(log / math.log(10), 1)
    return f"{math.exp(log):,.4g}" if -3 <= power < 4 else f"({10**fraction:.3f} × 10{superscript(int(power))})"


def _signed(value: float, format_spec: str) -> str:
    return format(value, format_spec).replace("-", "−")


def formula(working: Working) -> str:
    a, b = _signed(working.values.a, ".4g"), f"{working.values.b:.4g}"
    z = _from_logarithm(working.log_z)
    return (
        f"P(x) = (x + b)<sup>a</sup> / Z = <b>(x + {b})<sup>{a}</sup> / {z}</b><br>"
        f"Z = {b}<sup>{a}</sup> + (1 + {b})<sup>{a}</sup> + (2 + {b})<sup>{a}</sup> + …"
    )


def loss_line(working: Working, fitted_nll: float) -> str:
    return f"J = −Σ log P(x) = {working.nll:,.1f}, which is {_signed(working.nll - fitted_nll, '+z,.1f')} from the fit"


def conditional_line(working: Working) -> str:
    """Equation 10."""
    gain = working.nll - working.conditional_nll
    return (
        "Given each length l<sub>j</sub>, equation 10 sums Z only that far:<br>"
        "J = Σ<sub>j</sub> log Σ<sub>x=0…l<sub>j</sub></sub> (x + b)<sup>a</sup> − "
        f"a Σ<sub>j</sub> log(x<sub>j</sub> + b) = <b>{working.conditional_nll:,.1f}</b>, "
        f"{'the same to two decimals' if gain < 0.005 else f'lower by {gain:,.2f}'}"
    )


def gradients(working: Working) -> str:
    """Equations 7 and 9."""

    def lines(by: str, factor: str, of: str, gradient: Gradient) -> str:
        means = f"{_signed(gradient.empirical, '.5f')} {'+' if gradient.model < 0 else '−'} {abs(gradient.model):.5f}"
        return (
            f"∂J/∂{by} = n · {factor} · (data − model), in the mean of {of}<br>&nbsp;&nbsp;&nbsp;= "
            f"{working.documents:,} · {short(gradient.factor)} · ({means}) = <b>{_signed(gradient.value, 'z,.2f')}</b>"
        )

    by_alpha = lines("α", "e<sup>α</sup>", "log(x + b)", working.by_alpha)
    return f"{by_alpha}<br>{lines('β', '|a|', 'b / (x + b)', working.by_beta)}"
