"""Means over all the documents, from predictions for all of them and true values for a random sample.

The estimate is that of prediction-powered inference with its tuned weight (Angelopoulos, Duchi and Zrnic 2023): the
sample's mean, moved by how far the predictions for the sample lie from those for everything.
docs/reference/results.md gives the interval. Every value here lies between 0 and 1.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache

import numpy as np
import scipy

from ...base.arrays import Array, Floats, Ints
from ...base.lazy import lazy

LEVEL = 0.95
TINY = 1e-12
FEW_HITS = 3
LEAST_TO_GO_BY = 30  # labels; in planning, a group with fewer is taken to be like the whole
FITTED_NUMBERS = 2  # the weight and the calibration's slope come from the sample that they are judged on


def tuned_weights(y: Floats, predicted: Floats, sample: Ints, together: bool) -> Floats:
    """For each column. Classes get one weight `together`, so that their shares add up to 1."""
    documents = len(predicted)
    own = predicted[sample].astype(float)
    is_known = ~np.isnan(y)
    labels, y = np.maximum(is_known.sum(axis=0), 1), np.nan_to_num(y)
    covariances = ((y - y.sum(axis=0) / labels) * own * is_known).sum(axis=0) / labels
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
    hits: Floats  # the sum of the sample's true values

    @classmethod
    def of(
        cls, y: Floats, weighted: Floats, sample: Ints, groups: Ints, count: int, unit_ids: Ints | None = None
    ) -> Moments:
        """`y`, with NaN where it is unknown, and `unit_ids` are of the sample; the others of every document."""
        own = groups[sample]
        documents = np.bincount(groups, minlength=count)[:, None].astype(float)
        is_known = ~np.isnan(y)
        labels = totals(is_known, own, count)
        residuals = np.nan_to_num(y - weighted[sample])
        correction = totals(residuals, own, count) / np.maximum(labels, 1)
        deviations = (residuals - correction[own]) * is_known
        squares = totals(deviations**2, own, count)
        predicted = totals(weighted, groups, count) / np.maximum(documents, 1)
        spread = np.maximum(totals(weighted**2, groups, count) / np.maximum(documents, 1) - predicted**2, 0)
        unbiasing = len(sample) / max(len(sample) - FITTED_NUMBERS, 1) if weighted.any() else 1
        variance = unbiasing * squares / np.maximum(labels, 1)
        singly, hits = np.full(documents.shape, np.inf), totals(np.nan_to_num(y), own, count)
        moments = cls(documents, labels, singly, predicted + correction, variance, spread, np.ones(squares.shape), hits)
        return moments if unit_ids is None else moments._in_units(deviations, squares, own, unit_ids)

    def _in_units(self, deviations: Floats, squares: Floats, groups: Ints, unit_ids: Ints) -> Moments:
        count = len(self.labels)
        _, firsts, cells = np.unique(unit_ids * count + groups, return_index=True, return_inverse=True)
        owners = groups[firsts]
        units = np.bincount(owners, minlength=count)[:, None].astype(float)
        leverage = np.bincount(cells)[:, None] / np.bincount(groups, minlength=count)[owners, None]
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

    def _poisson_end(self, hits: Floats, level: float, unseen: Floats) -> Floats:
        """1 where there are more than a few."""
        least = scipy.special.gammaincinv(np.maximum(hits, TINY), (1 - level) / 2)
        end = (hits - (hits - least) * np.sqrt(unseen)) / np.maximum(self.labels, 1)
        return np.where(hits <= FEW_HITS, end, 1)

    def ends(self, level: float = LEVEL) -> tuple[Floats, Floats]:
        """Wilson's score interval if the predictions have no weight, narrowed as the sample nears the whole."""
        quantile = scipy.special.stdtrit(np.maximum(self.units - 1, 1), (1 + level) / 2)
        unseen = np.maximum(self.documents - self.labels, 0) / np.maximum(self.documents - 1, 1)
        scale = quantile**2 * self.design_effect * unseen / np.maximum(self.labels, 1)
        mean = self.mean.clip(0, 1)
        low, high = mean - self._reach(mean, scale), mean + self._reach(1 - mean, scale)
        # Wilson's end lies too near after one to three hits (Brown, Cai and DasGupta 2001), so Poisson's stands in.
        lowest, highest = (self._poisson_end(hits, level, unseen) for hits in (self.hits, self.labels - self.hits))
        low, high = np.minimum(low, lowest), np.maximum(high, 1 - highest)
        return np.where(self.labels > 0, low, 0).clip(0, 1), np.where(self.labels > 0, high, 1).clip(0, 1)


@dataclass(frozen=True, eq=False)
class Stratified:
    """Each stratum is estimated from its own draws, and weighted by its size."""

    strata: Sequence[Moments]

    @lazy
    def documents(self) -> Floats:
        return np.asarray(np.sum([each.documents for each in self.strata], axis=0))

    @lazy
    def labels(self) -> Floats:
        return np.asarray(np.sum([each.labels for each in self.strata], axis=0))

    @lazy
    def _weights(self) -> Floats:
        """Strata × groups × columns; 0 where there is no label."""
        weights: Floats = np.array([each.documents * (each.labels > 0) for each in self.strata]) / np.maximum(
            self.documents, 1
        )
        return weights

    @property
    def covered(self) -> Floats:
        """The share of each group that lies in strata where it has labels."""
        return np.asarray(self._weights.sum(axis=0))

    @property
    def mean(self) -> Floats:
        total = (self._weights * [each.mean for each in self.strata]).sum(axis=0)
        return np.asarray(total / np.maximum(self.covered, TINY))

    def ends(self, level: float = LEVEL) -> tuple[Floats, Floats]:
        """The strata's own intervals, added in squares (Zou and Donner 2008). Without a label, anything goes."""
        means = np.array([each.mean for each in self.strata]).clip(0, 1)
        lows, highs = np.array([each.ends(level) for each in self.strata]).swapaxes(0, 1)
        centre = (self._weights * means).sum(axis=0)
        below, above = (np.sqrt(((self._weights * (ends - means)) ** 2).sum(axis=0)) for ends in (lows, highs))
        return (centre - below).clip(0, 1), (centre + above + 1 - self.covered).clip(0, 1)

    def more_labels(self, rows: Ints, columns: Ints, margin: float) -> int:
        """For no interval of these rows to reach farther than `margin` on average, if they stay as they seem.

        The first row is the whole. The draws go first to the stratum that has had the smallest part.
        """
        sizes, have = (
            np.array([getattr(each, name)[0].max() for each in self.strata]) for name in ("documents", "labels")
        )
        richest = self.strata[int(have.argmax())]

        def planned(own: Moments, size: float, labels: float) -> Moments:
            like = own if own.labels[0].max() >= LEAST_TO_GO_BY else richest
            like = like[np.where(like.labels[rows].max(axis=1) >= LEAST_TO_GO_BY, rows, 0)]
            growth = own.documents[rows] * labels / max(size, 1) / np.maximum(like.labels, 1)
            grown = {name: getattr(like, name) * growth for name in ("labels", "hits")}
            units = like.units * growth.max(axis=1, keepdims=True).clip(TINY)
            return replace(like, documents=own.documents[rows], units=units, **grown)

        def after(labels: int) -> Floats:
            return np.asarray(np.maximum(have, sizes * labels / sizes.sum()))

        def is_enough(labels: int) -> bool:
            plan = Stratified(list(map(planned, self.strata, sizes, after(labels))))
            low, high = plan.ends()
            return bool(((high - low) * (plan.covered > 0))[:, columns].max() <= 2 * margin)

        total = int(sizes.sum())
        return round(float((after(bisect_left(range(total + 1), True, lo=1, hi=total, key=is_enough)) - have).sum()))


@lru_cache
def labels_without_a_model(documents: int, margin: float) -> int:
    """For a share of a half, which takes the most."""
    values = documents, 1, np.inf, 0.5, 0.25, 0, 1, 0.5
    half = Moments(*(np.full((1, 1), float(each)) for each in values))
    return 1 + Stratified([half]).more_labels(np.zeros(1, int), np.zeros(1, int), margin)
