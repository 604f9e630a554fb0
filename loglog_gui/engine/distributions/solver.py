"""Maximum likelihood for a model with one parameter per word and one or two shared by all.

A general optimiser over all parameters at once crawls, because the curvature differs a
millionfold from word to word. Given the shared parameters, though, each word is a problem in
one dimension. So Newton's method solves all words side by side, inside a Newton search on the
profile likelihood of the shared parameters.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress
from .cells import Cells
from .interpolation import Slopes

OWN_LIMIT = 30.0
OWN_TOLERANCE = 1e-3  # on the last step, which is still taken: about its square remains
SHARED_TOLERANCE = 1e-4
LAST_SHARED_STEP = 2e-3  # Newton's next one would be about its square
DIFFERENCE = 1e-3
MOST_STEPS = 80
MOST_COLUMNS_WITHOUT_PILOT = 4000
PILOT_STRIDE = 16


class SharedSlopes(NamedTuple):
    """Derivatives of the whole negative log-likelihood by the shared parameters."""

    gradient: Floats
    hessian: Floats
    mixed: Floats  # shared × columns: the derivative of each column's slope by its own parameter


class Objective(Protocol):
    shared_start: tuple[float, ...]
    shared_bounds: tuple[tuple[float, float], ...]

    def own_start(self, shared: Floats, cells: Cells) -> Floats: ...

    def slopes(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Slopes:
        """Each column's negative log-likelihood, with derivatives by its own parameter."""

    def shared_slopes(
        self, shared: Floats, own: Floats, cells: Cells, here: Slopes, progress: Progress
    ) -> SharedSlopes:
        """`here` is what `slopes` gave at these parameters."""


@dataclass(frozen=True, eq=False)
class Solution:
    shared: Floats
    own: Floats
    nll: Floats  # of each column
    converged: bool
    curvature: Floats | None = None  # of the profile likelihood
    drift: Floats | None = None  # ∂ own / ∂ shared along the profile


@dataclass(frozen=True, eq=False)
class _Point:
    """The last place evaluated, within OWN_TOLERANCE of every word's optimum."""

    own: Floats
    slopes: Slopes
    converged: bool

    @property
    def inverse_curvature(self) -> Floats:
        """1 / curvature, and 0 for a word held at a limit."""
        free = (self.slopes.curvature > 1e-12) & (np.abs(self.own) < OWN_LIMIT)
        inverse_curvature: Floats = np.divide(1, self.slopes.curvature, out=np.zeros(len(free)), where=free)
        return inverse_curvature

    @property
    def step(self) -> Floats:
        step: Floats = np.clip(-self.slopes.slope * self.inverse_curvature, -OWN_TOLERANCE, OWN_TOLERANCE)
        return step

    @property
    def nll(self) -> Floats:
        return self.slopes.value + 0.5 * self.slopes.slope * self.step


def _solve_words(objective: Objective, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> _Point:
    own = np.clip(own, -OWN_LIMIT, OWN_LIMIT)
    found = np.empty((3, len(own)))
    low, high = np.full(len(own), -np.inf), np.full(len(own), np.inf)
    active = np.arange(len(own))
    for _ in range(MOST_STEPS):
        here = own[active]
        value, slope, curvature = objective.slopes(shared, here, cells, progress)
        found[:, active] = value, slope, curvature
        low, high = np.where(slope < 0, here, low), np.where(slope > 0, here, high)
        target = here - slope / np.maximum(curvature, np.abs(slope) / 2 + 1e-12)
        overshot = np.flatnonzero((target < low) | (target > high))
        target[overshot] = (low[overshot] + high[overshot]) / 2
        target = np.clip(target, -OWN_LIMIT, OWN_LIMIT)
        moving = np.flatnonzero(np.abs(target - here) > OWN_TOLERANCE)
        if not len(moving):
            return _Point(own, Slopes(*found), True)
        if len(moving) < len(active):
            active, low, high, cells = active[moving], low[moving], high[moving], cells.take(moving)
        own[active] = target[moving]
    return _Point(own, Slopes(*found), False)


def _profile(
    objective: Objective, shared: Floats, point: _Point, cells: Cells, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """The profile likelihood's gradient and Hessian (a Schur complement), and the words' drift."""
    gradient, hessian, mixed = objective.shared_slopes(shared, point.own, cells, point.slopes, progress)
    drift = -mixed * point.inverse_curvature
    weighted = mixed * cells.multiplicity
    return gradient + (weighted * point.step).sum(axis=1), hessian + np.einsum("iw,jw->ij", weighted, drift), drift


def _shared_step(shared: Floats, gradient: Floats, hessian: Floats, bounds: Floats) -> Floats:
    free = ~(((shared <= bounds[0]) & (gradient > 0)) | ((shared >= bounds[1]) & (gradient < 0)))
    sizes, axes = np.linalg.eigh(hessian[np.ix_(free, free)])
    step = np.zeros(len(shared))
    step[free] = -axes @ (axes.T @ gradient[free] / np.maximum(np.abs(sizes), 1e-6))
    step /= max(1.0, np.abs(step).max())
    clipped: Floats = np.clip(shared + step, *bounds) - shared
    return clipped


def solve_words(objective: Objective, shared: Floats, cells: Cells, progress: Progress) -> Solution:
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
        progress.report(1 - 0.6 ** (number + 1))
        gradient, hessian, drift = _profile(objective, shared, point, cells, progress)
        step = _shared_step(shared, gradient, hessian, bounds)
        while np.abs(step).max() > SHARED_TOLERANCE and -gradient @ step > 1e-7:
            guess = point.own + point.step + np.clip(np.einsum("i,iw->w", step, drift), -2, 2)
            trial = _solve_words(objective, shared + step, guess, cells, progress)
            if (cells.multiplicity * (trial.nll - point.nll)).sum() <= 0:
                shared, point = shared + step, trial
                break
            step /= 2
        else:
            step[:] = 0
        if np.abs(step).max() <= LAST_SHARED_STEP:
            converged = point.converged
            break
    return Solution(shared, point.own + point.step, point.nll, converged, hessian, drift)
