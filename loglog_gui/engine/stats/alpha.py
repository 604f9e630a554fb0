"""Krippendorff's alpha, for any number of coders and with missing labels.

A label is a point, and two differ by their squared distance. With a column of 0 and 1 for each class that is the
nominal metric; with one for each code, the number of codes that differ; and with one of ratings, the interval metric.
All the pairs of m values then add up to 2 (m Σx² − (Σx)²), so no coincidence matrix is needed.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.uncertainty import Estimate
from .sampling import HIGH, LOW, Sampling, beta_quantile

LEAST_UNITS = 10  # for an interval


class _Sums(NamedTuple):
    """Documents × columns, over the coders. All are 0 where fewer than two answered."""

    coders: Floats
    total: Floats
    squares: Floats

    @classmethod
    def of(cls, values: Floats) -> "_Sums":
        coders = (~np.isnan(values)).sum(axis=0)
        sums = coders, np.nansum(values, axis=0, dtype=float), np.nansum(values**2, axis=0, dtype=float)
        return cls(*(each * (coders > 1) for each in sums))


def _alpha(sums: _Sums, weights: Floats) -> tuple[float, Floats]:
    """And each document's influence on it. `weights` sum to 1."""
    coders, total, squares = sums
    observed = ((coders * squares - total**2) / np.maximum(coders - 1, 1)).sum(axis=1)
    size = weights @ coders
    mean = weights @ total / size
    spread = squares - 2 * mean * total + mean**2 * coders
    expected = spread @ (size / (size - 1 / len(weights)))  # a value is never paired with itself
    unexplained = float(weights @ observed / (weights @ expected))
    return round(1 - unexplained, 14) + 0.0, (unexplained * expected - observed) / (weights @ expected)


def alpha(values: Floats, unit_ids: Ints, answers: Floats) -> Estimate | None:
    """`values` are coders × documents × columns, with NaN where a coder gave none. `answers` could have been given.

    None if nothing varies. The interval is built as in sampling.py, and is NaN if there are too few units.
    """
    sums = _Sums.of(values)
    rows, columns = np.asarray(sums.coders.any(axis=1)), sums.coders.any(axis=0)
    sums = _Sums(*(each[rows][:, columns] for each in sums))
    mean = sums.total.sum(axis=0) / sums.coders.sum(axis=0)
    if not rows.any() or (sums.squares.sum(axis=0) / sums.coders.sum(axis=0) - mean**2).sum() < 1e-9:
        return None
    value, _ = _alpha(sums, np.full(rows.sum(), 1 / rows.sum()))
    sampling = Sampling(unit_ids).among(rows)
    if sampling.count < LEAST_UNITS:
        return Estimate(value, np.nan, np.nan)
    sampling = replace(sampling, least_added=sampling.typical_size)
    most = int(sums.coders.max())

    def end(one: Floats, other: Floats, level: float) -> float:
        """With a unit added in which half of the coders give each answer. Alpha runs from −1 to 1."""
        added = _Sums.of(np.array([one, other])[np.arange(most) % 2, None])
        shifted, influence = _alpha(_Sums(*map(np.vstack, zip(sums, added, strict=True))), sampling.weights)
        return 2 * beta_quantile((shifted + 1) / 2, sampling.variance(influence) / 4, level) - 1

    answers = answers[:, columns]
    distances = ((answers - mean) ** 2).sum(axis=1)
    usual, rare = answers[distances.argmin()], answers[distances.argmax()]
    opposite = answers[((answers - rare) ** 2).sum(axis=1).argmax()]
    low = min(end(usual, rare, LOW), end(opposite, rare, LOW))
    return Estimate(value, min(low, value), max(end(rare, rare, HIGH), value))
