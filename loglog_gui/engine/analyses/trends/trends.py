"""A word's rate in each of a series of groups, with intervals that allow for its coming in bursts.

As in `quasi_poisson`, a count divided by its dispersion φ is about as many events as are independent, and those get
the exact Poisson interval. A group's own φ is too unsure to stand alone: one that happens to lack a burst looks calm.
So φ is the largest of its own, of the φ pooled over all groups, and of what a negative binomial pooled over them
gives at the group's rate. Each is widened by Student's t for the few units behind it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ...corpus.series import Series
from ..words.keyness import Keyness, contrast, part_of
from ..words.lexicon import Lexicon
from ..words.profile import Subject

MILLION = 1e6
FEWEST_FOR_OWN = 5  # units; with fewer, a group's own spread has its say only through the pool
TAIL = 0.025


@dataclass(frozen=True, eq=False)
class Units:
    """The units within each group. A document may be in several groups, or in none."""

    documents: Ints  # places among the lexicon's rows, group after group
    unit_of: Ints  # for each of those
    group: Ints  # for each unit
    length: Floats
    groups: int

    @classmethod
    def of(cls, members: Sequence[Ints], lengths: Ints, unit_ids: Ints) -> "Units":
        members = [each[lengths[each] > 0] for each in members]
        documents = np.concatenate(members)
        groups = np.repeat(np.arange(len(members)), [len(each) for each in members])
        keys, unit_of = np.unique(groups * len(unit_ids) + unit_ids[documents], return_inverse=True)
        length = np.bincount(unit_of, lengths[documents]).astype(float)
        return cls(documents, unit_of, keys // len(unit_ids), length, len(members))

    def totals(self, values: Floats) -> Floats:
        return np.bincount(self.group, values, self.groups).astype(float)


def _widening(freedom: float | Floats) -> Floats:
    from scipy.special import ndtri, stdtrit

    return np.square(stdtrit(np.maximum(freedom, 1), TAIL) / ndtri(TAIL))


def _dispersions(x: Floats, units: Units) -> Floats:
    count, size, number = (units.totals(each) for each in (x, units.length, np.ones(len(x))))
    mean = (count / size)[units.group] * units.length
    shared = number[units.group] > 1
    around, whole = mean, size[units.group]
    if 2 * np.count_nonzero(number > 1) < len(number) or not x[shared].any():
        # With one unit to a group, a burst cannot be told from a change, and all the spread is taken for bursts.
        shared = np.ones(len(x), bool)
        around, whole = x.sum() / size.sum() * units.length, np.full(len(x), size.sum())
    # The divisor makes up for a long unit's pulling the rate towards itself.
    squares = np.square(x - around) / np.where(shared, 1 - units.length / whole, np.inf)
    events = np.count_nonzero(x[shared])
    pooled = squares.sum() / max(around[shared].sum(), 1)
    excess = max(squares.sum() - around[shared].sum(), 0) / max(np.square(around[shared]).sum(), 1e-300)
    at_its_rate = 1 + excess * units.totals(mean * mean) / np.maximum(count, 1)
    own = np.where(number >= FEWEST_FOR_OWN, units.totals(squares) / np.maximum(count, 1) * _widening(number - 1), 0)
    freedom = min(np.count_nonzero(shared) - np.count_nonzero(number > 1), events)
    of_all = 1 + (np.maximum(pooled, at_its_rate) - 1) * _widening(float(freedom))
    dispersions: Floats = np.maximum(own if around is mean else 0, of_all)
    return dispersions


def rates(x: Ints, units: Units) -> tuple[Ints, Floats]:
    """Each group's count, and its rate per million with the interval's ends. With one unit in all, those are NaN."""
    from scipy.special import gammaincinv

    of_units = np.bincount(units.unit_of, x[units.documents]).astype(float)
    count = units.totals(of_units)
    dispersion = _dispersions(of_units, units) if len(of_units) > 1 else np.nan
    events = count / dispersion
    low = np.where(count > 0, gammaincinv(np.maximum(events, 1e-9), TAIL), 0.0) * dispersion
    high = gammaincinv(events + 1, 1 - TAIL) * dispersion
    per_million = np.stack([count, low, high], axis=1) * MILLION / units.totals(units.length)[:, None]
    return count.astype(np.int64), np.minimum(per_million, MILLION)


@dataclass(frozen=True, eq=False)
class Trend:
    word: str  # as typed
    subject: Subject
    counts: Ints
    per_million: Floats  # groups × (value, low, high)


@dataclass(frozen=True, eq=False)
class Trends:
    series: Series
    running_words: Ints  # in each group
    lines: list[Trend]
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class RateChange:
    """Every word in the later half of a series against the earlier."""

    first_later: int  # the group with which the later half begins
    earlier: Floats  # per million
    later: Floats
    keyness: Keyness


def change_along(lexicon: Lexicon, members: Sequence[Ints]) -> RateChange:
    """`members` are in order. The cut leaves the halves' running words as nearly equal as it can."""
    lengths = lexicon.lengths.each
    running = np.cumsum([lengths[each].sum() for each in members])
    cut = int(np.abs(running[:-1] - running[-1] / 2).argmin()) + 1
    halves = [part_of(lexicon, np.concatenate(part)) for part in (members[:cut], members[cut:])]
    earlier, later = (half.totals * MILLION / half.lengths.sum() for half in halves)
    return RateChange(cut, earlier, later, contrast(halves[1], halves[0]))
