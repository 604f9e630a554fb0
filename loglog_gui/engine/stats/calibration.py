"""Turning scores into probabilities, by a slope and an intercept for each output, fitted on held-out scores.

Classes share one slope (temperature scaling with a bias; Guo et al. 2017). Each code has a sigmoid of its own (Platt
1999), with its slope drawn towards the others'. Targets are smoothed as Platt does, so that no fit is infinitely sure.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from ..base.arrays import Bools, Floats, Ints

MOST_CELLS = 2_000_000  # so few numbers need no more scores than this
MOST_FOR_A_SLOPE = 3000  # documents
LEAST_SLOPE = 0.01  # a model that is no better than chance keeps its order of the classes
# Precisions of normal priors. Log slopes are for scores of deviation 1.
ON_LOG_SLOPE = 1.0
ON_OWN_LOG_SLOPE = 4.0
ON_CLASS_INTERCEPT = 1.0
ON_FREE_INTERCEPT = 0.02  # where the scores say nothing of how common each output is


class Calibration(NamedTuple):
    slopes: Floats
    intercepts: Floats

    def __call__(self, scores: Floats) -> Floats:
        return scores * self.slopes + self.intercepts


def finite(scores: Floats) -> Floats:
    """A class that training never saw gets each document's lowest score instead of −∞."""
    is_finite = np.isfinite(scores)
    return np.where(is_finite, scores, np.where(is_finite, scores, np.inf).min(axis=1, keepdims=True))


def _minimum(objective: Callable[[Floats], tuple[float, Floats]], start: Floats, log_slopes: int) -> Floats:
    from scipy.optimize import minimize

    bounds = [(-10.0, 10.0)] * log_slopes + [(-np.inf, np.inf)] * (len(start) - log_slopes)
    return minimize(objective, start.astype(np.float64), jac=True, method="L-BFGS-B", bounds=bounds).x


def _thinning(scores: Floats) -> slice:
    return slice(None, None, scores.size // MOST_CELLS + 1)


def softmax_calibration(scores: Floats, y: Ints, on_intercepts: float = ON_CLASS_INTERCEPT) -> Calibration:
    """`scores` are finite, n × K, and `y` indexes their columns."""
    y = y[_thinning(scores)]
    scores = scores[_thinning(scores)].astype(float)
    n, classes = scores.shape
    scores = scores - scores.mean(axis=1, keepdims=True)
    means = scores.mean(axis=0) if on_intercepts < ON_CLASS_INTERCEPT else np.zeros(classes)
    spread = max(float((scores - means).std()), 1e-6)
    standard = (scores - means) / spread
    targets = np.full((n, classes), 1 / classes / (n + 1))
    targets[np.arange(n), y] += n / (n + 1)

    def objective(x: Floats) -> tuple[float, Floats]:
        stretched = np.exp(x[0]) * standard
        log_p = scipy.special.log_softmax(stretched + x[1:], axis=1)
        excess = np.exp(log_p) - targets
        prior = np.append(ON_LOG_SLOPE * x[0], on_intercepts * x[1:])
        gradient = np.append((excess * stretched).sum(), excess.sum(axis=0)) + prior
        return float(prior @ x / 2 - (targets * log_p).sum()), gradient

    x = _minimum(objective, np.zeros(classes + 1), 1)
    slope = np.exp(x[0]) / spread
    return Calibration(np.full(classes, slope), x[1:] - slope * means)


def temperature_slope(scores: Floats, y: Ints) -> float:
    """One slope and no intercept, by Newton's method. `scores` may be −∞ for a class that training never saw."""
    rows = np.flatnonzero(np.isfinite(scores[np.arange(len(y)), y]))
    rows = rows[:: len(rows) // MOST_FOR_A_SLOPE + 1]
    if not len(rows):
        return 1.0
    scores = finite(scores[rows]).astype(float)
    scores -= scores.mean(axis=1, keepdims=True)
    spread = max(float(scores.std()), 1e-6)
    scores /= spread
    wanted = scores[np.arange(len(rows)), y[rows]].sum() * len(rows) / (len(rows) + 1)
    slope = 0.0
    for _ in range(50):
        p = scipy.special.softmax(slope * scores, axis=1)
        means = (p * scores).sum(axis=1)
        step = (wanted - means.sum()) / max((p * scores**2).sum() - means @ means, 1e-9)
        slope += min(step, 2 * slope + 1)
        if abs(step) < 1e-3 * slope or slope <= 0:
            break
    return max(float(slope), LEAST_SLOPE) / spread


def sigmoid_calibration(scores: Floats, chosen: Bools) -> Calibration:
    """Both are documents × codes."""
    chosen = chosen[_thinning(scores)]
    scores = scores[_thinning(scores)].astype(float)
    n, codes = scores.shape
    means = scores.mean(axis=0)
    spread = max(float((scores - means).std()), 1e-6)
    standard = (scores - means) / spread
    sizes = chosen.sum(axis=0)
    targets = np.where(chosen, (sizes + 1) / (sizes + 2), 1 / (n - sizes + 2))
    precisions = np.repeat([ON_LOG_SLOPE, ON_OWN_LOG_SLOPE, ON_FREE_INTERCEPT], [1, codes, codes])

    def objective(x: Floats) -> tuple[float, Floats]:
        stretched = np.exp(x[0] + x[1 : codes + 1]) * standard
        log_odds = stretched + x[codes + 1 :]
        excess = scipy.special.expit(log_odds) - targets
        by_slope = (excess * stretched).sum(axis=0)
        gradient = np.concatenate([[by_slope.sum()], by_slope, excess.sum(axis=0)]) + precisions * x
        return float((np.logaddexp(0, log_odds) - targets * log_odds).sum() + precisions @ x**2 / 2), gradient

    start = np.append(np.zeros(codes + 1), scipy.special.logit(targets.mean(axis=0)))
    x = _minimum(objective, start, codes + 1)
    slopes = np.exp(x[0] + x[1 : codes + 1]) / spread
    return Calibration(slopes, x[codes + 1 :] - slopes * means)
