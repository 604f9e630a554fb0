"""Intervals that treat documents, or groups of them, as the sampled unit.

An estimate's error is, to first order, a sum of one influence per document. Summing influences
within each group before squaring allows for documents of one group being alike.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def _spread(influence: Floats, cluster_ids: Ints) -> tuple[float, float, int]:
    """The variance, Student's 97.5% point, and the number of clusters."""
    from scipy.special import stdtrit

    number = max(int(np.count_nonzero(np.bincount(cluster_ids))), 2)
    totals = np.bincount(cluster_ids, influence)
    return float((totals * totals).sum()) * number / (number - 1), float(stdtrit(number - 1, 0.975)), number


def symmetric(value: float, influence: Floats, cluster_ids: Ints) -> Estimate:
    variance, quantile, _ = _spread(influence, cluster_ids)
    return Estimate(value, value - quantile * variance**0.5, value + quantile * variance**0.5)
