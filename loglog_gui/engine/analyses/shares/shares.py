"""Each class's share of the documents, and a rating's mean, for the whole corpus and for each group."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array, Bools, Floats, Ints
from ...base.lazy import lazy
from ...base.uncertainty import Estimate
from ...corpus.breakdown import Breakdown
from ...corpus.series import members_of
from ...corpus.shaping.folds import unit_ids_of
from ...corpus.shaping.targets import UNLABELLED, ShapedCorpus
from ...encoders.settings import Identity
from ...evaluation.plan import LEAST_SAMPLE
from ...labels.snapshot import LabelSnapshot
from ...stats.metrics import Metrics
from ...tasks.task import Scheme
from .cross_fit import CrossFit
from .estimator import LEVEL, Moments, Stratified, labels_without_a_model, totals, tuned_weights
from .sample import STRAY, Sample, sampled_units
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
    def blank(self) -> int:
        """The documents that are left out for having no text."""
        is_blank = self.corpus.targets.is_blank
        return int(is_blank.sum() - is_blank[self.rows].sum())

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

    def sums(self, values: Array, places: Array | slice) -> Floats:
        by_group = totals(values, self.groups[places], max(len(self.group_names), 1))
        return np.vstack([by_group.sum(axis=0), by_group[: len(self.group_names)]])

    @lazy
    def unit_ids(self) -> Ints | None:
        """Of the sample, if it was drawn in whole groups."""
        targets = self.corpus.targets
        return sampled_units(targets.groups[self.rows], self.places) if targets.group_name else None

    @lazy
    def _y(self) -> Floats:
        """Of the sample. NaN for a code that a document has not been read for."""
        y = self._y_true(self.places).astype(float)
        return y if self.sample.is_read is None else np.where(self.sample.is_read, y, np.nan)

    @lazy
    def weights(self) -> Floats:
        """Of each column's predictions."""
        y = self._y
        if self.cross_fit is None:
            return np.zeros(y.shape[1])
        probabilities = _with_mean(self.scheme, self.cross_fit.probabilities)
        weights = tuned_weights(y, probabilities, self.places, together=False)
        if not self.scheme.task.is_multilabel:
            own = slice(len(self.scheme.outputs))
            weights[own] = tuned_weights(y[:, own], probabilities[:, own], self.places, together=True)
        return weights

    def _moments(self, skipped_as: float | None = None) -> Stratified:
        """The skipped draws are left out, or all given this value."""
        y, places, unit_ids = self._y, self.places, self.unit_ids
        weighted = self.weights * (_with_mean(self.scheme, self.cross_fit.probabilities) if self.cross_fit else y)
        if skipped_as is not None:
            skipped = np.searchsorted(self.rows, self.sample.skipped)
            y, places = np.vstack([y, np.full((len(skipped), y.shape[1]), skipped_as)]), np.append(places, skipped)
            unit_ids = None if unit_ids is None else np.append(unit_ids, unit_ids.max() + 1 + np.arange(len(skipped)))
        strata = self.sample.strata if self.cross_fit else np.zeros(len(self.rows), np.int64)
        parts = []
        for stratum, members in enumerate(members_of(strata, int(strata.max()) + 1)):
            is_own = strata[places] == stratum
            own = y[is_own], weighted[members], np.searchsorted(members, places[is_own])
            units = None if unit_ids is None or not is_own.any() else unit_ids[is_own]
            whole = Moments.of(*own, np.zeros_like(members), 1, units)
            by_group = Moments.of(*own, self.groups[members], len(self.group_names), units) if self.breakdown else None
            parts.append(whole.stacked(by_group) if by_group else whole)
        return Stratified(parts)

    @lazy
    def moments(self) -> Stratified:
        return self._moments()

    @lazy
    def _extremes(self) -> tuple[Stratified, Stratified]:
        """Nothing is known of a skipped draw, so each end of an interval takes the worst."""
        return (self._moments(0), self._moments(1)) if len(self.sample.skipped) else (self.moments, self.moments)

    @lazy
    def _known(self) -> tuple[Floats, Floats]:
        """The shares that the labels alone account for, and the share of documents that have none."""
        documents = np.maximum(self.moments.documents, 1)
        unread = self.corpus.targets.unread
        is_unknown = ~self.is_known[:, None]
        if unread is not None:
            is_unknown = is_unknown | (unread[self.rows] & ~self.scheme.members[self.corpus.targets.labels[self.rows]])
        unknown = self.sums(is_unknown, slice(None))
        return self.sums(self._y_true(self.is_known), self.is_known) / documents, unknown / documents

    def _on_scale(self, values: Floats) -> Floats:
        if (mean := self.mean_column) is not None:
            values[:, mean] = self.scheme.values[0] + np.ptp(self.scheme.values) * values[:, mean]
        return values

    def _figures(self, level: float) -> Figures:
        """No share is less than its labelled documents alone make it, nor more than the others leave room for."""
        (least, unknown), moments = self._known, self.moments
        more = np.clip(moments.mean - least, 0, unknown)
        if not self.scheme.task.is_multilabel:
            own = more[:, : len(self.scheme.outputs)]
            own *= unknown / np.maximum(own.sum(axis=1, keepdims=True), 1e-12)
        value = least + more
        low, high = (np.clip(each.ends(level)[end], least, least + unknown) for end, each in enumerate(self._extremes))
        is_given = (moments.documents > 0) & (((moments.covered > 0.5) & ~self.is_unread) | (unknown == 0))
        ends = value, np.minimum(low, value), np.maximum(high, value)
        return Figures(*(self._on_scale(np.where(is_given, each.clip(0, 1), np.nan)) for each in ends))

    @lazy
    def is_unread(self) -> Bools:
        """For each column: a code that too few draws have been read for."""
        if self.sample.is_read is None:
            return np.zeros(self._y.shape[1], bool)
        is_short = [each.labels[WHOLE] < min(LEAST_SAMPLE, each.labels[WHOLE].max()) for each in self.moments.strata]
        return np.asarray(np.any(is_short, axis=0) | (self.moments.labels[WHOLE] < min(LEAST_SAMPLE, len(self.places))))

    @lazy
    def unmet(self) -> float:
        """With 95% confidence, no more documents than this share are of a kind that no draw has met."""
        documents, labels = self.sample.sizes
        if self.cross_fit is None or (is_drawn := labels > 0).sum() == 0:
            return 0.0
        rate = (labels / documents)[is_drawn].min()
        most = np.log(1 - LEVEL) / np.log1p(-rate) if rate < 1 else 0
        return float(min((most + len(self.sample.skipped) / rate + documents[~is_drawn].sum()) / len(self.rows), 1.0))

    @lazy
    def figures(self) -> Figures:
        return self._figures(LEVEL)

    @lazy
    def counted(self) -> Floats:
        """The labels, and for the other documents the model's answers, with no correction."""
        least, _ = self._known
        documents = np.where(self.moments.documents > 0, self.moments.documents, np.nan)
        if self.cross_fit is None:
            return self._on_scale(least + 0 * documents)
        said = self.sums(_with_mean(self.scheme, self.cross_fit.chosen[~self.is_known]), ~self.is_known)
        return self._on_scale(least + said / documents)

    def differences(self, first: Ints, second: Ints, comparisons: int = 1) -> Figures:
        """Between these rows, pair by pair (Newcombe 1998). The intervals hold for that many comparisons at once."""
        value, low, high = self._figures(1 - (1 - LEVEL) / max(comparisons, 1))
        below, above = value - low, high - value
        gap = value[first] - value[second]
        return Figures(gap, gap - np.hypot(below[first], above[second]), gap + np.hypot(above[first], below[second]))

    @lazy
    def metrics(self) -> Metrics | None:
        """How the model's own answers fare on the labels that are one sample of the whole."""
        targets = self.corpus.targets
        rows = targets.scorable(self.rows)
        if self.cross_fit is None or len(self.scheme.labels) < 2 or len(rows) < LEAST_SAMPLE:
            return None
        y_pred = self.scheme.task.from_flags(self.cross_fit.chosen[np.searchsorted(self.rows, rows)])
        return self.scheme.measure(
            self.scheme.answers(targets.labels[rows]), y_pred, None, unit_ids_of(targets, rows), True
        )

    @lazy
    def margin(self) -> float:
        """Half the widest interval of the whole corpus's shares."""
        return float(np.nan_to_num(self.figures.high - self.figures.low)[WHOLE, : len(self.scheme.outputs)].max() / 2)

    @lazy
    def more_labels(self) -> tuple[int, int]:
        """That would bring every share within the wanted margin: of the whole corpus, and of each group."""
        margin = self.settings.margin
        low, high = self.moments.ends()  # without the skipped draws, for which no further draw makes up
        widths = np.minimum(high - low, np.nan_to_num(self.figures.high - self.figures.low, nan=1))
        is_late = self.moments.labels[WHOLE] < self.moments.labels[WHOLE].max()  # and wants reading again
        own = np.flatnonzero(~is_late[: len(self.scheme.outputs)])
        half_widths = widths[:, own].max(axis=1) / 2
        is_wide = (half_widths > margin) & (self.moments.documents[:, 0] > 0)
        groups = np.flatnonzero(self.moments.documents[1:, 0]) + 1
        whole, each = (
            min(max(self.moments.more_labels(rows, own, margin), 1), self.sample.unlabelled) if wanted else 0
            for rows, wanted in ((np.array([WHOLE]), is_wide[WHOLE]), (groups, is_wide[1:].any()))
        )
        return whole, each


class Headway(NamedTuple):
    given: int  # random labels since the shares were worked out
    wanted: int  # more, as they foresaw
    margin: float
    in_groups: bool  # the whole corpus has that margin already
    is_further: bool = True  # otherwise there are no shares yet, and it counts from the start

    @classmethod
    def at_first(cls, snapshot: LabelSnapshot, margin: float) -> Headway | None:
        """None if every document has a label."""
        if snapshot.is_known[snapshot.draws].all():
            return None
        sample = Sample.of(snapshot)
        documents, labels = sample.sizes
        if len(documents) > 1:  # as after next month's were added: those with fewest labels need a margin of their own
            own = int(np.argmin(np.where(documents > STRAY * sample.documents, labels / documents, np.inf)))
            return cls(int(labels[own]), labels_without_a_model(int(documents[own]), margin), margin, False, False)
        return cls(sample.drawn, labels_without_a_model(len(snapshot.draws), margin), margin, False, False)

    @classmethod
    def since(cls, shares: Shares, snapshot: LabelSnapshot) -> Headway | None:
        """None if the shares wanted no more labels."""
        if shares.cross_fit is None or not any(shares.more_labels):
            return None
        whole, each = shares.more_labels
        given = len(Sample.of(snapshot).rows) - len(shares.sample.rows)
        taken_back = max(-given, 0)
        return cls(max(given, 0), (whole or each) + taken_back, shares.settings.margin, not whole)
