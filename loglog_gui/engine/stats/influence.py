"""Measures of some answers, each with every document's influence on it.

Answers are outputs' numbers, or with several codes a row of yes or no for each document.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints


def is_right(y_true: Array, y_pred: Array) -> Bools:
    same: Bools = y_true == y_pred
    return same if same.ndim == 1 else np.asarray(same.all(axis=1))


def has(answers: Array, output: int) -> Bools:
    return answers == output if answers.ndim == 1 else answers[:, output]


def sizes_of(answers: Array, outputs: int) -> Ints:
    return np.bincount(answers, minlength=outputs) if answers.ndim == 1 else answers.sum(axis=0)


def _hits(y_true: Array, y_pred: Array, outputs: int) -> Ints:
    return sizes_of(y_true[y_true == y_pred] if y_true.ndim == 1 else y_true & y_pred, outputs)


def _involved(y_true: Array, y_pred: Array, outputs: int) -> Ints:
    """F1's denominator."""
    return sizes_of(y_true, outputs) + sizes_of(y_pred, outputs)


def _f1_influences(y_true: Array, y_pred: Array, f1: Floats, weights: Floats) -> Floats:
    """For each document, the weighted sum over the outputs of 2 × hit − F1 × (true + predicted)."""
    costs = f1 * weights
    if y_true.ndim == 1:
        return np.asarray(2 * (y_true == y_pred) * weights[y_true] - costs[y_true] - costs[y_pred])
    return np.asarray(2 * ((y_true & y_pred) @ weights) - y_true @ costs - y_pred @ costs)


def macro_f1(y_true: Array, y_pred: Array, outputs: int) -> tuple[float, Floats]:
    """Over the outputs that occur; and each document's influence on it."""
    involved = _involved(y_true, y_pred, outputs)
    each = 1 / np.maximum(involved, 1)
    f1 = 2 * _hits(y_true, y_pred, outputs) * each
    occurring = max(int(np.count_nonzero(involved)), 1)
    return float(f1.sum() / occurring), _f1_influences(y_true, y_pred, f1, each) * len(y_true) / occurring


def macro_f1_advantages(y_true: Array, first: Array, second: Array, outputs: int) -> Floats:
    """They add up to the outputs' differences in F1. Pooled weights would slight an output that one gives far more."""
    involved = np.maximum([_involved(y_true, each, outputs) for each in (first, second)], 1)
    pooled_f1 = 2 * (_hits(y_true, first, outputs) + _hits(y_true, second, outputs)) / involved.sum(axis=0)
    weights = (1 / involved).mean(axis=0)
    return _f1_influences(y_true, first, pooled_f1, weights) - _f1_influences(y_true, second, pooled_f1, weights)


def distance_kappa(u: Floats, v: Floats, weights: Floats | None = None) -> tuple[float, Floats]:
    """1 − the mean of ‖u − v‖² over its mean were the rows paired by chance; and each row's influence on that.

    With a column of ratings this is quadratic-weighted kappa; with a column for each code, Cohen's pooled over them.
    """
    weights = np.full(len(u), 1 / len(u)) if weights is None else weights
    mean_u = weights @ u
    mean_v = weights @ v
    observed = ((u - v) ** 2).sum(axis=1)
    by_chance = ((u - mean_v) ** 2).sum(axis=1) + ((v - mean_u) ** 2).sum(axis=1)
    expected = float(weights @ by_chance - ((mean_u - mean_v) ** 2).sum())
    if expected < 1e-12:  # one answer, and never another
        return 0.0, np.zeros(len(u))
    unexplained = float(weights @ observed) / expected
    influence = unexplained * (by_chance - weights @ by_chance) - (observed - weights @ observed)
    return round(1 - unexplained, 14) + 0.0, influence / expected  # guessing gives exactly 0


def ratio(above: Array, below: Array) -> tuple[float, Floats]:
    value = float(above.sum() / max(below.sum(), 1))
    return value, above - value * below


def micro_f1(y_true: Bools, y_pred: Bools) -> tuple[float, Floats]:
    return ratio(2 * (y_true & y_pred).sum(axis=1), y_true.sum(axis=1) + y_pred.sum(axis=1))
