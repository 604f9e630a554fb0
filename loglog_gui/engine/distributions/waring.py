"""The generalised Waring distribution, or beta negative binomial (Irwin 1968):

    P(x) = Γ(r+x) / (Γ(r)·x!) · B(α+r, β+x) / B(α, β),    with mean r·β / (α−1) = L·θ.

At r = 1 it has log-log's tail, with a = −(α+1); as α grows it becomes the negative binomial. A word has a rate θ,
a balance f, a steadiness d and a tilt e. With u = (log θ − PIVOT) / SPREAD and ℓ = log(L / L₀), seven shared c give

    log r = c₀ + c₁·u + c₂·u² + f + d + (c₆ + e)·ℓ,        log(α−1) = c₃ + c₄·u + c₅·u² + 2·d.

So f trades r against β; d raises both, towards the Poisson; e suits a word that keeps to short or to long documents.

The fit is in stages, each a job for `solver`: c, with each θ at its observed rate and f = d = e = 0; then each f, d and
e in turn, under normal priors; then each θ. Fitted at once, c bends to flatter the rarest words, and predicts worse.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats, Sparse, blocks, run_sums
from ..base.progress import Progress
from .cells import Cells, Lengths, by_count_and_length
from .family import Family
from .interpolation import Derivatives
from .poisson import log_factorial
from .solver import SharedDerivatives, Solution, solve, solve_words
from .waring_sums import share_below, word_sums

RATE, BALANCE, STEADINESS, TILT = OWN = range(4)  # a word's own parameters: log θ, f, d and e
USUAL = 7  # among the shared parameters, after c: log L₀, the mean log length of the training documents
DEVIATIONS = {STEADINESS: 0.7, TILT: 0.5, BALANCE: 0.7}
LEAST_COUNT = 3  # a rarer word says nothing of its shape
PIVOT = -9.0
SPREAD = 4.0
LOG_LIMIT = 14.0  # on log r and log(α−1): beyond it the curve no longer changes, but differences of log Γ lose digits
START = (-1.0, 1.5, 0.5, 1.5, 1.5, 1.5, 0.3)
# Of a faint prior around START. Where words never repeat, as in tweets, r and α would otherwise run off for ever.
SHARED_DEVIATION = 3.0
BLOCK = 1 << 17  # cells between looks at Cancel

# How log r, log(α−1), log β and the slope of log r move with each of these, the others staying.
_BY_R = np.array([1.0, 0.0, -1.0, 0.0])
_BY_EXCESS = np.array([0.0, 1.0, 1.0, 0.0])
_BY_MEAN = np.array([0.0, 0.0, 1.0, 0.0])
_BY_LENGTH = np.array([0.0, 0.0, 0.0, 1.0])
_DIRECTIONS = {STEADINESS: _BY_R + 2 * _BY_EXCESS, TILT: _BY_LENGTH, BALANCE: _BY_R}


def _powers(log_rate: Floats) -> Floats:
    """1, u and u², along a last axis."""
    u = (log_rate - PIVOT) / SPREAD
    return np.stack([np.ones_like(u), u, u * u], axis=-1)


def _logs(shared: Floats, own: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """log r, log(α−1) and log β in a document of length L₀, and the slope of log r."""
    powers = _powers(own[..., RATE])
    log_r = np.clip(powers @ shared[:3] + own[..., STEADINESS] + own[..., BALANCE], -LOG_LIMIT, LOG_LIMIT)
    log_excess = np.clip(powers @ shared[3:6] + 2 * own[..., STEADINESS], -LOG_LIMIT, LOG_LIMIT)
    return log_r, log_excess, own[..., RATE] + shared[USUAL] + log_excess - log_r, shared[6] + own[..., TILT]


def parameters(shared: Floats, own: Floats, lengths: Array) -> tuple[Floats, Floats, Floats]:
    """r, α and β."""
    log_r, log_excess, log_beta, slope = _logs(shared, own)
    longer = np.log(lengths) - shared[USUAL]
    return np.exp(log_r + slope * longer), 1 + np.exp(log_excess), np.exp(log_beta + (1 - slope) * longer)


class _LossDerivatives(NamedTuple):
    """Each word's negative log-likelihood, with derivatives by the four of `_logs`."""

    value: Floats
    gradient: Floats  # (words, 4)
    hessian: Floats  # (words, 4, 4)

    def along(self, direction: Floats) -> Derivatives:
        """`direction` is (words, 4), or the same for all."""
        turned = np.einsum("wij,wj->wi", self.hessian, np.broadcast_to(direction, self.gradient.shape))
        return Derivatives(self.value, (self.gradient * direction).sum(axis=1), (turned * direction).sum(axis=1))


def _partials(shared: Floats, own: Floats, cells: Cells, progress: Progress) -> _LossDerivatives:
    logs = np.stack(_logs(shared, own), axis=1)
    nodes, documents = cells.lengths.gauss_quadrature
    sums = np.zeros((len(cells), 5, 5))
    for words, part, starts in blocks(cells.starts, BLOCK):
        progress.check()
        longer = cells.detail[part] - shared[USUAL]
        word_sums(logs[words], nodes - shared[USUAL], documents, starts, cells.x[part], longer, sums[words])
    upper = sums[:, 1:, 1:]
    return _LossDerivatives(sums[:, 0, 0], sums[:, 0, 1:], upper + np.triu(upper, 1).transpose(0, 2, 1))


@dataclass(frozen=True)
class CoordinateObjective:
    """The objective for one of a word's parameters. The cells are `given` them all."""

    which: int

    def own_start(self, shared: Floats, cells: Cells) -> Floats:
        assert cells.given is not None
        return cells.given[:, self.which]

    def derivatives(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Derivatives:
        assert cells.given is not None
        loss = _partials(shared, np.where(np.array(OWN) == self.which, own[:, None], cells.given), cells, progress)
        if self.which != RATE:
            prior = Derivatives(own * own / 2, own, np.ones(len(own))).times(DEVIATIONS[self.which] ** -2)
            return loss.along(_DIRECTIONS[self.which]).plus(prior)
        linear, square = np.outer(shared[1:3], _BY_R) + np.outer(shared[4:6], _BY_EXCESS)
        value, slope, curvature = loss.along(_BY_MEAN + (linear + 2 * _powers(own)[:, 1:2] * square) / SPREAD)
        return Derivatives(value, slope, curvature + loss.gradient @ square * 2 / SPREAD**2)


class ShapeObjective:
    """The objective for c. It gives the words' parameters no slope, so the solver leaves them as they are `given`."""

    shared_start: tuple[float, ...] = START
    shared_bounds: tuple[tuple[float, float], ...] = ((-12.0, 12.0),) * len(START)

    def __init__(self, words: float, usual: float) -> None:
        self._prior = SHARED_DEVIATION**-2 / words  # each word bears its part
        self._usual = usual
        self._last: _LossDerivatives | None = None

    def own_start(self, shared: Floats, cells: Cells) -> Floats:
        return CoordinateObjective(RATE).own_start(shared, cells)

    def derivatives(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Derivatives:
        assert cells.given is not None
        self._last = _partials(np.append(shared, self._usual), cells.given, cells, progress)
        flat = np.zeros(len(own))
        return Derivatives(self._last.value + self._prior * np.square(shared - START).sum() / 2, flat, flat)

    def shared_derivatives(
        self, shared: Floats, own: Floats, cells: Cells, here: Derivatives, progress: Progress
    ) -> SharedDerivatives:
        """The solver asks for these only where it last asked for `derivatives`."""
        assert self._last
        powers = _powers(own)[..., None]
        by_length = np.broadcast_to(_BY_LENGTH, (len(own), 1, 4))
        by_shared = np.concatenate([powers * _BY_R, powers * _BY_EXCESS, by_length], axis=1)  # (words, 7, 4)
        weighted = by_shared * cells.multiplicity[:, None, None]
        prior = self._prior * cells.multiplicity.sum()
        return SharedDerivatives(
            np.tensordot(weighted, self._last.gradient, ((0, 2), (0, 1))) + prior * (shared - START),
            np.tensordot(weighted, by_shared @ self._last.hessian, ((0, 2), (0, 2))) + prior * np.eye(len(shared)),
            np.zeros((len(shared), len(own))),
        )


def _fit_shapes(cells: Cells, progress: Progress) -> tuple[Floats, bool]:
    nodes, documents = cells.lengths.gauss_quadrature
    usual = float(np.average(nodes, weights=documents))
    if not len(cells):
        return np.append(START, usual), True
    found = solve(ShapeObjective(float(cells.multiplicity.sum()), usual), cells, progress)
    return np.append(found.shared, usual), found.converged


class Waring(Family):
    name = "waring"
    title = "Waring"
    summary = "Log-log's heavy tail and the negative binomial's hump in one family, with a shape for each word."
    further_names = ("balance", "steadiness", "tilt")
    shared_start = (*START, 5.0)
    shared_bounds = (*ShapeObjective.shared_bounds, (-np.inf, np.inf))

    def describe(self, shared: Floats) -> dict[str, float]:
        shapes = {f"c{place}": value for place, value in enumerate(shared[:USUAL].tolist())}
        return shapes | {"usual_length": float(np.exp(shared[USUAL]))}

    def surprise(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        from scipy.special import gammaln

        r, alpha, beta, x = np.broadcast_arrays(*parameters(shared, own, lengths), x)
        whole = alpha + beta + r
        surprise: Floats = np.where(x > 0, np.log(whole / (r * beta)), 0.0)
        more = x > 1  # most counts are 1
        for sign, z in ((1, whole[more]), (1, 1.0), (-1, r[more]), (-1, beta[more])):
            surprise[more] += sign * (gammaln(z + x[more]) - gammaln(z + 1))
        return surprise

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        from scipy.special import betaln

        r, alpha, beta = parameters(shared, own, lengths)
        return betaln(alpha + r, beta) - betaln(alpha, beta) - self.surprise(shared, own, x, lengths)

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        log_zero = self.log_pmf(shared, own, np.zeros(1), lengths)
        parts = np.broadcast_arrays(*parameters(shared, own, lengths), log_zero, x.astype(np.int64))
        below = share_below(*(part.flatten() for part in parts))
        return np.maximum(1 - below, 0).reshape(parts[0].shape)

    def estimate(self, matrix: Sparse, lengths: Lengths, shared: Floats | None, progress: Progress) -> Solution:
        cells, column = by_count_and_length(matrix, lengths)
        own = np.zeros((len(cells), len(OWN)))
        own[:, RATE] = np.log(cells.totals / lengths.total)
        cells = replace(cells, given=own)
        telling = np.flatnonzero(cells.totals >= LEAST_COUNT)
        converged = True
        if shared is None:
            shared, converged = _fit_shapes(cells.take(telling), progress.part(0, 0.4))
        stages = [(BALANCE, telling), (STEADINESS, telling), (TILT, telling), (RATE, np.arange(len(cells)))]
        for which, words in progress.part(0.4, 1).each(stages):
            found = solve_words(CoordinateObjective(which), shared, cells.take(words), progress)
            own[words, which] = found.own
            converged &= found.converged
        nll = found.nll + run_sums(log_factorial(cells.x), cells.starts)
        return Solution(shared, own[column], nll[column], converged)
