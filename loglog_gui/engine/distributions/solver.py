"""Maximum likelihood for a model with one parameter per word and a few shared by all.

    minimise  J(θ, β) = Σ_w m_w · J_w(θ, β_w)    for θ within `shared_bounds` and |β_w| ≤ OWN_LIMIT

    θ    `shared`        (n_shared,)   for log-log, the paper's α
    β    `own`           (n_columns,)  a column stands for all the words that have the same counts
    m    `multiplicity`  (n_columns,)  how many words those are
    J_w  `nll`           (n_columns,)  the negative log-likelihood of one such word

A general optimiser over all parameters at once crawls, because the curvature differs a
millionfold from word to word. Given θ, though, each word is a problem in one dimension. So Newton's
method solves all words side by side. With g_w = ∂J_w/∂β_w and h_w = ∂²J_w/∂β_w²,

    β_w ← β_w − g_w / h_w,    or the middle of the bracket around the optimum if that step leaves it.

Around that runs Newton's method on the profile P(θ) = min over β of J(θ, β). With c_w = ∂²J_w/∂θ∂β_w,

    d_w = −c_w / h_w                         `drift`     (n_shared, n_columns)  ∂β_w/∂θ along the profile
    ∇P  = ∂J/∂θ − Σ_w m_w · c_w · g_w / h_w   `gradient`  (n_shared,)
    ∇²P = ∂²J/∂θ² + Σ_w m_w · c_w · d_wᵀ      `hessian`   (n_shared, n_shared)   a Schur complement

    θ ← θ − t · |∇²P|⁻¹ ∇P,    with t halved until P does not rise.

|∇²P| has the absolute eigenvalues, so the step leads downhill even where P is not convex. The words
then start from β_w + d_w · Δθ.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from .cells import Cells
from .interpolation import Derivatives

OWN_LIMIT = 30.0  # β is a logarithm, and e^±30 is beyond any corpus; an optimum at infinity stops here
OWN_TOLERANCE = 1e-3  # on the last step, which is still taken: about its square remains
LONGEST_OWN_STEP = 2.0  # a factor of e² in the word's rate; a local parabola says little beyond that
LEAST_OWN_CURVATURE = 1e-12  # below this, h is rounding error and cannot be divided by

SHARED_TOLERANCE = 1e-4  # halving stops at a step that is far within θ's standard error
LAST_SHARED_STEP = 2e-3  # Newton's next one would be about its square
LONGEST_SHARED_STEP = 1.0  # further, the drift predicts the words too poorly to start from
LEAST_SHARED_CURVATURE = 1e-6  # keeps the step finite where P is flat, as towards the geometric limit
LEAST_GAIN = 1e-7  # in nats; a smaller fall of P is lost in the error of the words' solutions

DIFFERENCE = 1e-3  # for central differences: they err by its square, and rounding grows as that shrinks
MOST_STEPS = 80  # enough to cross β's whole range in longest steps (30), and then bisect to the tolerance
MOST_COLUMNS_WITHOUT_PILOT = 4000  # with fewer, a pilot saves too little and its sample is too small
PILOT_STRIDE = 16  # one word in so many, so that the whole pilot costs less than a step on them all


class SharedDerivatives(NamedTuple):
    """Derivatives of the whole negative log-likelihood by the shared parameters."""

    gradient: Floats  # (n_shared,) ∂J/∂θ
    hessian: Floats  # (n_shared, n_shared) ∂²J/∂θ²
    mixed: Floats  # (n_shared, n_columns) c


class WordObjective(Protocol):
    def own_start(self, shared: Floats, cells: Cells) -> Floats: ...

    @abstractmethod
    def derivatives(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Derivatives:
        """Each column's negative log-likelihood, with derivatives by its own parameter."""


class Objective(WordObjective, Protocol):
    shared_start: tuple[float, ...]
    shared_bounds: tuple[tuple[float, float], ...]

    @abstractmethod
    def shared_derivatives(
        self, shared: Floats, own: Floats, cells: Cells, here: Derivatives, progress: Progress
    ) -> SharedDerivatives:
        """`here` is what `derivatives` gave at these parameters."""


@dataclass(frozen=True, eq=False)
class Solution:
    shared: Floats  # (n_shared,)
    own: Floats  # (n_columns,)
    nll: Floats  # (n_columns,)
    converged: bool
    curvature: Floats | None = None  # (n_shared, n_shared) ∇²P
    drift: Floats | None = None  # (n_shared, n_columns) d


@dataclass(frozen=True, eq=False)
class _Point:
    """The last place evaluated, within OWN_TOLERANCE of every word's optimum."""

    own: Floats
    derivatives: Derivatives
    converged: bool

    @property
    def inverse_curvature(self) -> Floats:
        """1 / curvature, and 0 for a word held at a limit."""
        free = (self.derivatives.curvature > LEAST_OWN_CURVATURE) & (np.abs(self.own) < OWN_LIMIT)
        return np.divide(1, self.derivatives.curvature, out=np.zeros(len(free)), where=free)

    @property
    def step(self) -> Floats:
        return np.clip(-self.derivatives.slope * self.inverse_curvature, -OWN_TOLERANCE, OWN_TOLERANCE)

    @property
    def nll(self) -> Floats:
        return self.derivatives.value + 0.5 * self.derivatives.slope * self.step


def _solve_words(objective: WordObjective, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> _Point:
    own = np.clip(own, -OWN_LIMIT, OWN_LIMIT)
    found = np.empty((3, len(own)))  # J, g and h
    low = np.full(len(own), -np.inf)
    high = np.full(len(own), np.inf)
    active = np.arange(len(own))
    for _ in range(MOST_STEPS):
        here = own[active]
        value, slope, curvature = objective.derivatives(shared, here, cells, progress)
        found[:, active] = value, slope, curvature
        low = np.where(slope < 0, here, low)
        high = np.where(slope > 0, here, high)
        target = here - slope / np.maximum(curvature, np.abs(slope) / LONGEST_OWN_STEP + LEAST_OWN_CURVATURE)
        overshot = np.flatnonzero((target < low) | (target > high))
        target[overshot] = (low[overshot] + high[overshot]) / 2
        target = np.clip(target, -OWN_LIMIT, OWN_LIMIT)
        moving = np.flatnonzero(np.abs(target - here) > OWN_TOLERANCE)
        if not len(moving):
            return _Point(own, Derivatives(*found), True)
        if len(moving) < len(active):
            active, low, high = active[moving], low[moving], high[moving]
            cells = cells.take(moving)
        own[active] = target[moving]
    return _Point(own, Derivatives(*found), False)


def _profile(
    objective: Objective, shared: Floats, point: _Point, cells: Cells, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """∇P, ∇²P and d."""
    gradient, hessian, mixed = objective.shared_derivatives(shared, point.own, cells, point.derivatives, progress)
    drift = -mixed * point.inverse_curvature
    weighted = mixed * cells.multiplicity
    return gradient + (weighted * point.step).sum(axis=1), hessian + np.einsum("iw,jw->ij", weighted, drift), drift


def _shared_step(shared: Floats, gradient: Floats, hessian: Floats, bounds: Floats) -> Floats:
    """−|∇²P|⁻¹ ∇P over the parameters that are not pressing on a bound. `bounds` is (2, n_shared)."""
    free = ~(((shared <= bounds[0]) & (gradient > 0)) | ((shared >= bounds[1]) & (gradient < 0)))
    eigenvalues, axes = np.linalg.eigh(hessian[np.ix_(free, free)])
    step = np.zeros(len(shared))
    step[free] = -axes @ (axes.T @ gradient[free] / np.maximum(np.abs(eigenvalues), LEAST_SHARED_CURVATURE))
    step /= max(1.0, np.abs(step).max() / LONGEST_SHARED_STEP)
    return np.clip(shared + step, *bounds) - shared


def solve_words(objective: WordObjective, shared: Floats, cells: Cells, progress: Progress) -> Solution:
    """The words' own parameters, the shared ones being given."""
    point = _solve_words(objective, shared, objective.own_start(shared, cells), cells, progress)
    return Solution(shared, point.own + point.step, point.nll, point.converged)


def _pilot(cells: Cells) -> Cells:
    """An even sample of the words by frequency, which finds the shared parameters nearly, at little cost."""
    order = np.lexsort((cells.multiplicity, cells.totals))
    sampled = np.diff(np.cumsum(cells.multiplicity[order]) // PILOT_STRIDE, prepend=0)
    return replace(cells.take(order[sampled > 0]), multiplicity=sampled[sampled > 0])


def solve(objective: Objective, cells: Cells, progress: Progress) -> Solution:
    shared = np.array(objective.shared_start)
    bounds = np.array(objective.shared_bounds).T
    if len(cells) > MOST_COLUMNS_WITHOUT_PILOT:
        shared = solve(objective, _pilot(cells), progress.part(0, 0.2)).shared
        progress = progress.part(0.2, 1)
    point = _solve_words(objective, shared, objective.own_start(shared, cells), cells, progress)
    converged = False
    for number in range(MOST_STEPS):
        progress.report(1 - 0.6 ** (number + 1))  # the number of steps is not known ahead
        gradient, hessian, drift = _profile(objective, shared, point, cells, progress)
        step = _shared_step(shared, gradient, hessian, bounds)
        while np.abs(step).max() > SHARED_TOLERANCE and -gradient @ step > LEAST_GAIN:
            drifted = np.clip(np.einsum("i,iw->w", step, drift), -LONGEST_OWN_STEP, LONGEST_OWN_STEP)
            guess = point.own + point.step + drifted
            trial = _solve_words(objective, shared + step, guess, cells, progress)
            if (cells.multiplicity * (trial.nll - point.nll)).sum() <= 0:
                shared = shared + step
                point = trial
                break
            step /= 2
        else:
            step[:] = 0
        if np.abs(step).max() <= LAST_SHARED_STEP:
            converged = point.converged
            break
    return Solution(shared, point.own + point.step, point.nll, converged, hessian, drift)
