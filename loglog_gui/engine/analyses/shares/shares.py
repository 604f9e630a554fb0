"""Each class's share of the documents, and a rating's mean, for the whole corpus and for each group."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array, Bools, Floats, Ints
from ...base.lazy import lazy
from ...base.uncertainty import Estimate
from ...corpus.breakdown import Breakdown
from ...corpus.shaping.folds import unit_ids_of
from ...corpus.shaping.targets import UNLABELLED, ShapedCorpus
from ...encoders.settings import Identity
from ...labels.snapshot import LabelSnapshot
from ...stats.metrics import Metrics
from ...tasks.task import Scheme
from .cross_fit import CrossFit
from .estimator import LEVEL, Moments, labels_for, labels_for_each_group, totals, tuned_weights
from .sample import Sample, sampled_units
from .settings import ShareSettings

WHOLE = 0  # the first row of every table here; the groups follow


class Figures(NamedTuple):
    """Each is (1 + groups) × columns. A column is an output, or last a rating's mean. NaN is for want of labels."""

    value: Floats
    low: Floats
    high: Floats

    def at(self, row: int, column: int) -> Estimate:
        return Estimate(*(float(each[row, column]) for each in self))


def _with_mean(scheme: Scheme, values: Array) -> Floats:
    """A rating's mean is one more column, running from 0 at the lowest step to 1 at the highest."""
    values = values.astype(np.float32, copy=False)
    if not scheme.task.is_ordinal:
        return values
    steps = (scheme.values - scheme.values[0]) / (np.ptp(scheme.values) or 1)
    return np.column_stack([values, values @ steps])


@dataclass(frozen=True, eq=False)
class Shares:
    corpus: ShapedCorpus
    settings: ShareSettings
    sample: Sample
    rows: Ints  # the documents that the shares are of
    cross_fit: CrossFit | None  # None if they are all labelled
    breakdown: Breakdown | None
    encoder: Identity | None = None  # if the model could use it

    @property
    def scheme(self) -> Scheme:
        return self.corpus.targets.scheme

    @property
    def group_names(self) -> tuple[str, ...]:
        return self.breakdown.names if self.breakdown else ()

    @property
    def mean_column(self) -> int | None:
        return len(self.scheme.outputs) if self.scheme.task.is_ordinal else None

    @property
    def is_mirrored(self) -> bool:
        """Whether there are two shares, each 1 less the other."""
        return len(self.scheme.outputs) == 2 and not self.scheme.task.is_multilabel and self.mean_column is None

    @property
    def order(self) -> list[int]:
        """In which to show the outputs."""
        shares = self.figures.value[WHOLE, : len(self.scheme.outputs)]
        return self.scheme.task.listed(np.argsort(-shares, kind="stable").tolist())

    @lazy
    def groups(self) -> Ints:
        return self.breakdown.groups[self.rows] if self.breakdown else np.zeros(len(self.rows), np.int32)

    @lazy
    def places(self) -> Ints:
        """Of the sample, among `rows`."""
        return np.searchsorted(self.rows, self.sample.rows) if self.cross_fit else np.arange(len(self.rows))

    @lazy
    def is_known(self) -> Bools:
        is_known: Bools = self.corpus.targets.labels[self.rows] != UNLABELLED
        return is_known

    def _y_true(self, places: Array) -> Floats:
        return _with_mean(self.scheme, self.scheme.members[self.corpus.targets.labels[self.rows[places]]])

    def _sums(self, values: Array, places: Array | slice) -> Floats:
        by_group = totals(values, self.groups[places], max(len(self.group_names), 1))
        return np.vstack([by_group.sum(axis=0), by_group[: len(self.group_names)]])

    @lazy
    def unit_ids(self) -> Ints | None:
        """Of the sample, if it was drawn in whole groups."""
        targets = self.corpus.targets
        return sampled_units(targets.groups[self.rows], self.places) if targets.group_name else None

    @lazy
    def weights(self) -> Floats:
        """Of each column's predictions."""
        y = self._y_true(self.places).astype(float)
        if self.cross_fit is None:
            return np.zeros(y.shape[1])
        probabilities = _with_mean(self.scheme, self.cross_fit.probabilities)
        weights = tuned_weights(y, probabilities, self.places, together=False)
        if not self.scheme.task.is_multilabel:
            own = slice(len(self.scheme.outputs))
            weights[own] = tuned_weights(y[:, own], probabilities[:, own], self.places, together=True)
        return weights

    def _moments(self, weights: Floats) -> Moments:
        y = self._y_true(self.places).astype(float)
        weighted = weights * (_with_mean(self.scheme, self.cross_fit.probabilities) if self.cross_fit else y)
        whole = Moments.of(y, weighted, self.places, np.zeros_like(self.groups), 1, self.unit_ids)
        if not self.breakdown:
            return whole
        return whole.stacked(Moments.of(y, weighted, self.places, self.groups, len(self.group_names), self.unit_ids))

    @lazy
    def moments(self) -> Moments:
        return self._moments(self.weights)

    @lazy
    def _known(self) -> tuple[Floats, Floats]:
        """The shares that the labels alone account for, and the share of documents that have none."""
        documents = np.maximum(self.moments.documents, 1)
        unknown = self._sums((~self.is_known)[:, None], slice(None))
        return self._sums(self._y_true(self.is_known), self.is_known) / documents, unknown / documents

    def _on_scale(self, values: Floats) -> Floats:
        if (mean := self.mean_column) is not None:
            values[:, mean] = self.scheme.values[0] + np.ptp(self.scheme.values) * values[:, mean]
        return values

    def _figures(self, moments: Moments, level: float) -> Figures:
        """No share is less than its labelled documents alone make it, nor more than the others leave room for."""
        least, unknown = self._known
        more = np.clip(moments.mean - least, 0, unknown)
        if not self.scheme.task.is_multilabel:
            own = more[:, : len(self.scheme.outputs)]
            own *= unknown / np.maximum(own.sum(axis=1, keepdims=True), 1e-12)
        value = least + more
        low, high = (np.clip(end, least, least + unknown) for end in moments.ends(level))
        is_given = (moments.documents > 0) & ((moments.labels > 0) | (unknown == 0))
        ends = value, np.minimum(low, value), np.maximum(high, value)
        return Figures(*(self._on_scale(np.where(is_given, each.clip(0, 1), np.nan)) for each in ends))

    @lazy
    def figures(self) -> Figures:
        return self._figures(self.moments, LEVEL)

    @lazy
    def counted(self) -> Floats:
        """The labels, and for the other documents the model's answers, with no correction."""
        least, _ = self._known
        documents = np.where(self.moments.documents > 0, self.moments.documents, np.nan)
        if self.cross_fit is None:
            return self._on_scale(least + 0 * documents)
        said = self._sums(_with_mean(self.scheme, self.cross_fit.chosen[~self.is_known]), ~self.is_known)
        return self._on_scale(least + said / documents)

    def differences(self, first: Ints, second: Ints, comparisons: int = 1) -> Figures:
        """Between these rows, pair by pair (Newcombe 1998). The intervals hold for that many comparisons at once."""
        value, low, high = self._figures(self.moments, 1 - (1 - LEVEL) / max(comparisons, 1))
        below, above = value - low, high - value
        gap = value[first] - value[second]
        return Figures(gap, gap - np.hypot(below[first], above[second]), gap + np.hypot(above[first], below[second]))

    @lazy
    def metrics(self) -> Metrics | None:
        """How the model's own answers fare on the random sample."""
        if self.cross_fit is None or len(self.scheme.labels) < 2:
            return None
        targets = self.corpus.targets
        chosen = self.cross_fit.chosen[self.places]
        y_true = self.scheme.answers(targets.labels[self.sample.rows])
        y_pred = self.scheme.task.from_flags(chosen)
        return self.scheme.measure(y_true, y_pred, None, unit_ids_of(targets, self.sample.rows), True)

    @lazy
    def margin(self) -> float:
        """Half the widest interval of the whole corpus's shares."""
        return float((self.figures.high - self.figures.low)[WHOLE, : len(self.scheme.outputs)].max() / 2)

    @lazy
    def more_labels(self) -> tuple[int, int]:
        """That would bring every share within the wanted margin: of the whole corpus, and of each group."""
        own = slice(len(self.scheme.outputs))
        margin = self.settings.margin
        half_widths = np.nan_to_num(self.figures.high - self.figures.low, nan=1)[:, own].max(axis=1) / 2
        is_wide = (half_widths > margin) & (self.moments.documents[:, 0] > 0)
        whole = labels_for(self.moments[np.array([WHOLE])], own, margin) if is_wide[WHOLE] else 0
        each = labels_for_each_group(self.moments, own, margin) if is_wide[1:].any() else 0
        have = len(self.places)
        return max(whole - have, int(is_wide[WHOLE])), max(each - have, int(is_wide[1:].any()))


class Headway(NamedTuple):
    given: int  # random labels since the shares were worked out
    wanted: int  # more, as they foresaw
    margin: float
    in_groups: bool  # the whole corpus has that margin already

    @classmethod
    def since(cls, shares: Shares, snapshot: LabelSnapshot) -> Headway | None:
        """None if the shares wanted no more labels."""
        if shares.cross_fit is None or not any(shares.more_labels):
            return None
        whole, each = shares.more_labels
        given = len(Sample.of(snapshot, shares.settings).rows) - len(shares.sample.rows)
        taken_back = max(-given, 0)
        return cls(max(given, 0), (whole or each) + taken_back, shares.settings.margin, not whole)
