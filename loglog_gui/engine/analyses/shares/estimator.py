"""Means over all the documents, from predictions for all of them and true values for a random sample.

The estimate is that of prediction-powered inference with its tuned weight (Angelopoulos, Duchi and Zrnic 2023): the
sample's mean, moved by how far the predictions for the sample lie from those for everything. docs/results.md gives
the interval. Every value here lies between 0 and 1.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, fields, replace

import numpy as np
import scipy

from ...base.arrays import Array, Floats, Ints

LEVEL = 0.95
TINY = 1e-12
FITTED_NUMBERS = 2  # the weight and the calibration's slope come from the sample that they are judged on


def tuned_weights(y: Floats, predicted: Floats, sample: Ints, together: bool) -> Floats:
    """For each column. Classes get one weight `together`, so that their shares add up to 1."""
    documents = len(predicted)
    own = predicted[sample].astype(float)
    covariances = ((y - y.mean(axis=0)) * (own - own.mean(axis=0))).mean(axis=0)
    variances = predicted.var(axis=0, ddof=1, dtype=float)
    if together:
        covariances, variances = (np.full(len(each), each.sum()) for each in (covariances, variances))
    most = documents / max(documents - len(sample), 1)  # the paper's λ = 1
    weights: Floats = np.clip(covariances / np.maximum(variances, TINY), 0, most) * (variances > TINY)
    return weights


def totals(values: Array, groups: Ints, count: int) -> Floats:
    """The sums of each group's rows."""
    members = scipy.sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))), (count, len(groups)))
    return members @ values


@dataclass(frozen=True, eq=False)
class Moments:
    """All that an interval needs. Each array has a row for each group, and one column or one for each value."""

    documents: Floats
    labels: Floats  # of the sample
    units: Floats  # the units that those lie in; infinite if they were drawn singly
    mean: Floats  # which may lie a little outside 0 to 1
    variance: Floats  # of a true value less its weighted prediction
    spread: Floats  # the variance of the weighted predictions
    design_effect: Floats

    @classmethod
    def of(
        cls, y: Floats, weighted: Floats, sample: Ints, groups: Ints, count: int, unit_ids: Ints | None = None
    ) -> Moments:
        """`y` and `unit_ids` are of the sample; `weighted` and `groups` of every document."""
        own = groups[sample]
        documents, labels = (np.bincount(each, minlength=count)[:, None].astype(float) for each in (groups, own))
        residuals = y - weighted[sample]
        correction = totals(residuals, own, count) / np.maximum(labels, 1)
        deviations = residuals - correction[own]
        squares = totals(deviations**2, own, count)
        predicted = totals(weighted, groups, count) / np.maximum(documents, 1)
        spread = np.maximum(totals(weighted**2, groups, count) / np.maximum(documents, 1) - predicted**2, 0)
        unbiasing = len(sample) / max(len(sample) - FITTED_NUMBERS, 1) if weighted.any() else 1
        variance = unbiasing * squares / np.maximum(labels, 1)
        singly = np.full(labels.shape, np.inf)
        moments = cls(documents, labels, singly, predicted + correction, variance, spread, np.ones(squares.shape))
        return moments if unit_ids is None else moments._in_units(deviations, squares, own, unit_ids)

    def _in_units(self, deviations: Floats, squares: Floats, groups: Ints, unit_ids: Ints) -> Moments:
        count = len(self.labels)
        _, firsts, cells = np.unique(unit_ids * count + groups, return_index=True, return_inverse=True)
        owners = groups[firsts]
        units = np.bincount(owners, minlength=count)[:, None].astype(float)
        leverage = np.bincount(cells)[:, None] / self.labels[owners]
        # A large unit pulls the mean towards itself, which hides part of its deviation.
        between = totals(totals(deviations, cells, len(firsts)) ** 2 / np.maximum(1 - leverage, TINY), owners, count)
        if_alike = totals(leverage**2, owners, count) * self.labels
        effect = np.where((squares > TINY) & (units > 1), between / np.maximum(squares, TINY), if_alike)
        return replace(self, units=units, design_effect=np.maximum(effect, 1))

    def __getitem__(self, rows: Ints) -> Moments:
        return Moments(*(getattr(self, each.name)[rows] for each in fields(self)))

    def stacked(self, other: Moments) -> Moments:
        return Moments(*(np.vstack([getattr(self, each.name), getattr(other, each.name)]) for each in fields(self)))

    def _reach(self, room: Floats, scale: Floats) -> Floats:
        """The shift δ at which δ² = scale × the variance, had the sample missed enough documents `room` away."""
        slope = (room**2 + self.spread - self.variance) / np.maximum(room, TINY)
        root = np.sqrt((scale * slope) ** 2 + 4 * (1 + scale) * scale * self.variance)
        return np.where(room > TINY, (scale * slope + root) / (2 * (1 + scale)), 0)

    def ends(self, level: float = LEVEL) -> tuple[Floats, Floats]:
        """Wilson's score interval if the predictions have no weight, narrowed as the sample nears the whole."""
        quantile = scipy.special.stdtrit(np.maximum(self.units - 1, 1), (1 + level) / 2)
        unseen = np.maximum(self.documents - self.labels, 0) / np.maximum(self.documents - 1, 1)
        scale = quantile**2 * self.design_effect * unseen / np.maximum(self.labels, 1)
        mean = self.mean.clip(0, 1)
        low, high = mean - self._reach(mean, scale), mean + self._reach(1 - mean, scale)
        return np.where(self.labels > 0, low, 0).clip(0, 1), np.where(self.labels > 0, high, 1).clip(0, 1)


LEAST_TO_GO_BY = 30  # labels; a group with fewer is taken to be like the whole


def labels_for(moments: Moments, columns: slice, margin: float) -> int:
    """In all, for no interval of these groups to reach farther than `margin` on average, if they stay as they seem."""
    documents = int(moments.documents.sum())

    def is_enough(labels: int) -> bool:
        own = moments.documents * labels / documents
        units = moments.units * own / np.maximum(moments.labels, 1)
        low, high = replace(moments, labels=own, units=units).ends()
        return bool((high - low)[:, columns].max() <= 2 * margin)

    return bisect_left(range(documents + 1), True, lo=1, hi=documents, key=is_enough)


def labels_for_each_group(moments: Moments, columns: slice, margin: float) -> int:
    """The first row of `moments` is the whole."""
    groups = np.flatnonzero(moments.documents[1:, 0]) + 1
    like = moments[np.where(moments.labels[groups, 0] >= LEAST_TO_GO_BY, groups, 0)]
    return labels_for(replace(like, documents=moments.documents[groups]), columns, margin)


def labels_without_a_model(documents: int, margin: float) -> int:
    """For a share of a half, which takes the most."""
    values = documents, 1, np.inf, 0.5, 0.25, 0, 1
    return labels_for(Moments(*(np.full((1, 1), float(each)) for each in values)), slice(None), margin)
