"""95% intervals for scores on held-out documents, sampled singly or in groups.

A variance read off the data vanishes just where doubt is greatest: with no errors, no hits in a
rare class, or a few groups that happen to agree. So each end of an interval is found with one
more unit added, of the mean size and as adverse as can be, as a quantile of the Beta (or gamma)
distribution with that sample's mean and variance. For a proportion of single documents this is
exactly the Clopper-Pearson interval.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.lazy import lazy
from ..base.uncertainty import Estimate

LOW, HIGH = 0.025, 0.975


@dataclass(frozen=True, eq=False)
class Sampling:
    unit_ids: Ints  # of each document
    inflation: float = 1.0  # of the variance, where the folds learned from one another's documents
    least_added: float = 0.0  # documents in the added unit

    def among(self, chosen: Bools) -> Sampling:
        return replace(self, unit_ids=np.unique(self.unit_ids[chosen], return_inverse=True)[1])

    @property
    def typical_size(self) -> float:
        """The size of a document's unit, on average over the documents."""
        return float(np.bincount(self.unit_ids)[self.unit_ids].mean())

    @lazy
    def weights(self) -> Floats:
        """Of each document, and last of the added unit. They sum to 1."""
        weights: Floats = np.append(np.ones(len(self.unit_ids)), max(len(self.unit_ids) / self.count, self.least_added))
        return weights / float(weights.sum())

    @lazy
    def count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.unit_ids)))

    def variance(self, deviations: Floats) -> float:
        """Of a weighted mean, given how far each document and the added unit lie from it."""
        unit_ids = np.append(self.unit_ids, self.unit_ids.max() + 1)
        totals = np.bincount(unit_ids, self.weights * deviations)
        leverage = np.bincount(unit_ids, self.weights)
        # A large unit pulls the mean towards itself, which hides part of its deviation.
        return self.inflation * float((totals**2 / (1 - leverage)).sum()) * self.count / (self.count + 2)

    def _with_cluster(self, values: Floats, added: float) -> tuple[float, float]:
        """The mean and its variance."""
        values = np.append(values, added)
        mean = float(self.weights @ values)
        return mean, self.variance(values - mean)

    def proportion(self, values: Floats) -> Estimate:
        """The mean of the documents' values, which is known to lie between 0 and 1."""
        mean = float(values.mean())
        low = beta_quantile(*self._with_cluster(values, 0), LOW)
        high = beta_quantile(*self._with_cluster(values, 1), HIGH)
        return Estimate(mean, min(low, mean), max(high, mean))

    def difference(self, first: Floats, second: Floats) -> Estimate:
        """Between two proportions of the same documents."""
        share_won = self.proportion((1.0 + first - second) / 2)  # a tie counts half
        return Estimate(*(2 * end - 1 for end in share_won))

    def loss(self, values: Floats, worst: float) -> Estimate:
        """The mean of losses, which are never negative. Each document of an adverse unit would lose `worst`."""
        mean = float(values.mean())
        low = _gamma_quantile(*self._with_cluster(values, 0), LOW)
        high = _gamma_quantile(*self._with_cluster(values, worst), HIGH)
        return Estimate(mean, min(low, mean), max(high, mean))


def beta_quantile(mean: float, variance: float, level: float) -> float:
    from scipy.special import betaincinv

    if variance < 1e-24 or not 0 < mean < 1:
        return min(max(mean, 0.0), 1.0)
    size = mean * (1 - mean) / variance - 1
    if size <= 0:  # as spread out as a proportion can be
        return float(level > 0.5)
    return float(betaincinv(mean * size, (1 - mean) * size, level))


def _gamma_quantile(mean: float, variance: float, level: float) -> float:
    from scipy.special import gammaincinv

    if variance < 1e-24 or mean <= 0:
        return mean
    return float(gammaincinv(mean**2 / variance, level)) * variance / mean
