"""Intervals for fitted parameters, by the sandwich formula.

The likelihood treats every word × document cell as independent, which they are not. Each
document's influence on an estimate is instead found from the slope of that document's own loss.
"""

from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

import numpy as np

from ..base.arrays import Floats, Ints, Sparse
from ..base.progress import Progress
from ..base.uncertainty import Estimate
from ..runtime.sparse import keep_terms, take_rows, word_totals
from ..stats.folds import stratified_group_folds
from .cells import Lengths
from .family import Fit
from .sandwich import FEWEST_UNITS, effective_units, interval
from .scoring import losses
from .solver import DIFFERENCE, OWN_LIMIT

MOST_BIAS = 0.7  # beyond this, where the correction would halve −a − 2, it overshoots widely


class Withheld(Enum):
    """Why there may be no corrected exponent."""

    NO_EXPONENT = "none in this model"
    TOO_FEW = "too few to judge"  # documents, or groups of them
    AT_LIMIT = "none, as a fit hit its limit"  # the fit to all the documents, or to a half of them


CorrectedExponent: TypeAlias = Estimate | Withheld


def estimate_of(a: CorrectedExponent) -> Estimate | None:
    return None if isinstance(a, Withheld) else a


@dataclass(frozen=True, eq=False)
class SharedUncertainty:
    influence: Floats  # documents × shared parameters; zero where the fit cannot tell
    corrected: Floats | None  # the shared parameters less the exponent's bias; None if that is unknown
    allowance: float = 0.0  # for the error of that correction
    a: CorrectedExponent = Withheld.NO_EXPONENT


def _influence(fit: Fit, matrix: Sparse, lengths: Lengths, progress: Progress) -> Floats | None:
    drift = fit.solution.drift
    curvature = fit.solution.curvature
    if drift is None or curvature is None or fit.at_bound or np.linalg.eigvalsh(curvature).min() <= 0:
        return None

    def loss(step: Floats) -> Floats:
        own = fit.own + np.einsum("i,iw->w", step, drift)
        return losses(fit.family, fit.shared + step, own, matrix, lengths, progress.part(0, 0))[1][:, 0]

    slopes = np.array([loss(step) - loss(-step) for step in DIFFERENCE * np.eye(len(fit.shared))]) / (2 * DIFFERENCE)
    return -np.linalg.solve(curvature, slopes - slopes.mean(axis=1, keepdims=True)).T


def shared_uncertainty(
    fit: Fit, matrix: Sparse, lengths: Lengths, unit_ids: Ints, progress: Progress
) -> SharedUncertainty:
    no_influence = np.zeros((len(unit_ids), len(fit.shared)))

    def withheld(reason: Withheld) -> SharedUncertainty:
        return SharedUncertainty(no_influence, None, a=reason)

    if fit.a is not None and effective_units(lengths.each > 0, unit_ids) < FEWEST_UNITS:
        return withheld(Withheld.TOO_FEW)
    influence = _influence(fit, matrix, lengths, progress)
    if fit.a is None:
        return SharedUncertainty(no_influence if influence is None else influence, fit.shared)
    if influence is None:
        return withheld(Withheld.AT_LIMIT if fit.at_bound else Withheld.TOO_FEW)
    bias = half_sample_bias(fit, matrix, lengths, unit_ids, progress)
    if isinstance(bias, Withheld):
        return withheld(bias)
    allowance = remaining_error(bias)
    alphas = np.clip(interval(fit.shared[0] - bias, influence[:, 0], unit_ids, allowance), *fit.family.shared_bounds[0])
    a, high, low = (fit.family.describe(np.array([alpha]))["a"] for alpha in alphas)
    return SharedUncertainty(influence, alphas[:1], allowance, Estimate(a, low, high))


def _with_first(fit: Fit, first: Floats) -> Floats:
    """One word's parameters with other values for the first of them."""
    return np.stack(np.broadcast_arrays(first, *fit.own[0, 1:]), axis=-1) if fit.family.further_names else first


def own_interval(
    fit: Fit, x: Ints, lengths: Lengths, unit_ids: Ints, shared: SharedUncertainty, drift: Floats
) -> Estimate | None:
    """For a fit of one word under the corrected shared parameters, whose errors reach it through `drift`."""
    if len(np.unique(unit_ids[x > 0])) < FEWEST_UNITS:
        return None
    filled = lengths.each > 0 if fit.family.uses_length else np.ones(len(x), bool)
    # Few documents differ in both count and length, and the models are dear to evaluate.
    width = lengths.each.max() + 1
    length = lengths.each[filled] if fit.family.uses_length else 0
    keys, kind = np.unique(x[filled] * width + length, return_inverse=True)
    own = _with_first(fit, fit.own.flat[0] + DIFFERENCE * np.array([[-1.0], [0.0], [1.0]]))
    below, here, above = -fit.family.log_pmf(fit.shared, own, *np.divmod(keys, width))[:, kind]
    curvature = max((below - 2 * here + above).sum() / DIFFERENCE**2, 1e-12)
    influence = shared.influence @ drift
    influence[filled] -= (above - below) / (2 * DIFFERENCE) / curvature
    allowance = shared.allowance * float(np.abs(drift).sum())
    ends = np.clip(interval(float(fit.own.flat[0]), influence, unit_ids, allowance), -OWN_LIMIT, OWN_LIMIT)
    return Estimate(*fit.family.natural(_with_first(fit, ends)).tolist())


def half_sample_bias(
    fit: Fit, matrix: Sparse, lengths: Lengths, unit_ids: Ints, progress: Progress
) -> float | Withheld:
    """The bias of the exponent, by a half-sample jackknife: mean α of the halves − α of the whole.

    Fitting one b per word to a word's few counts makes the tail look too light. In α = log(−a − 2) that bias is nearly
    proportional to 1 / documents, so fits to halves of the documents have twice as much.
    """
    splits = 4 if unit_ids.max() < 150 else 1  # among many units, it hardly matters which go together
    sides = [stratified_group_folds(np.zeros_like(unit_ids), unit_ids, [0.5, 0.5], seed) for seed in range(splits)]
    halves = [np.flatnonzero(dealt == side) for dealt in sides for side in (0, 1)]
    alphas = []
    for rows, step in zip(halves, progress.wordless().steps(len(halves)), strict=True):
        half = take_rows(matrix, rows)
        if not half.nnz:
            return Withheld.TOO_FEW
        found = fit.family.fit(keep_terms(half, np.flatnonzero(word_totals(half))), Lengths(lengths.each[rows]), step)
        if found.at_bound:
            return Withheld.AT_LIMIT
        if not found.solution.converged:
            return Withheld.TOO_FEW
        alphas.append(found.shared[0])
    bias = float(np.mean(alphas) - fit.shared[0])
    return bias if abs(bias) <= MOST_BIAS else Withheld.TOO_FEW


def remaining_error(bias: float) -> float:
    """A standard deviation for what the correction misses, since the bias is only nearly proportional.

    Simulations leave up to 0.3·bias on many real documents, and up to 0.55·bias² on few: under twice this.
    """
    return float(np.hypot(0.2 * bias, 0.3 * bias**2))
