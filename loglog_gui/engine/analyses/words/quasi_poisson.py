"""Whether a word's rate differs between two sets of documents, allowing for its coming in bursts.

A t-test on the documents' rates fails on words: one that a small or short side happens to lack seems to have no
variance there. So this is a quasi-Poisson test. Dividing a word's counts by their dispersion φ = variance / mean
leaves about as many events as are independent. If the rates are equal, each event falls on a side in proportion
to its running words, and the binomial tail says how odd the observed split is, however uneven the sides.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from ...base.arrays import Floats, Ints, Sparse, blocks
from ...base.lazy import lazy
from ...runtime.sparse import word_totals

FEWEST_UNITS = 2  # one alone says nothing of how a side varies


@dataclass(frozen=True, eq=False)
class Subcorpus:
    """Some documents' counts of the lexicon's words."""

    matrix: Sparse  # CSR
    lengths: Ints  # in running words
    unit_ids: Ints
    own_words: Sparse | None = None  # a second corpus's counts under its own vocabulary
    unlisted: int = 0  # how many of those words the lexicon lacks

    @lazy
    def totals(self) -> Ints:
        return word_totals(self.matrix)

    @lazy
    def unit_lengths(self) -> Floats:
        return np.bincount(self.unit_ids, self.lengths).astype(float)

    @lazy
    def unit_counts(self) -> Sparse:
        rows = np.arange(len(self.unit_ids))
        if np.array_equal(self.unit_ids, rows):
            return self.matrix
        return scipy.sparse.csr_array((np.ones(len(rows), np.int32), (self.unit_ids, rows))) @ self.matrix

    @property
    def filled_units(self) -> int:
        return int(np.count_nonzero(self.unit_lengths))

    def squared_residuals(self, totals: Ints, size: float) -> Floats:
        """Σ over units of (x − rate·length)² / (1 − length/size), where rate = totals / size.

        The divisor makes up for a long unit's pulling the rate towards itself.
        """
        rate = totals / size
        lengths = self.unit_lengths
        counts = self.unit_counts
        weights = 1 / (1 - lengths / size)
        sums: Floats = rate**2 * (weights * lengths**2).sum()  # as if every count were zero
        for rows, cells, starts in blocks(counts.indptr, max(1 << 17, len(rate))):
            words = counts.indices[cells]
            x = counts.data[cells]
            weight, length = (np.repeat(each[rows], np.diff(starts)) for each in (weights, lengths))
            sums += np.bincount(words, weight * x * (x - 2 * rate[words] * length), len(rate))
        return sums


def dispersion(target: Subcorpus, reference: Subcorpus) -> Floats:
    """The largest of φ over both sides, φ within each, and 1, which is that of tokens scattered at random."""
    sides = (target, reference)
    totals = target.totals + reference.totals
    size = float(target.lengths.sum() + reference.lengths.sum())
    pooled = sum(side.squared_residuals(totals, size) for side in sides) / np.maximum(totals, 1)
    within = [side.squared_residuals(side.totals, side.lengths.sum()) / np.maximum(side.totals, 1) for side in sides]
    largest: Floats = np.max([pooled, *within], axis=0).clip(min=1)
    return largest


def p_values(target: Subcorpus, reference: Subcorpus) -> Floats:
    """Two-sided. NaN for a word on neither side, and for all if a side has too few units."""
    if min(target.filled_units, reference.filled_units) < FEWEST_UNITS:
        return np.full(len(target.totals), np.nan)
    here, there = np.array([target.totals, reference.totals]) / dispersion(target, reference)
    share = target.lengths.sum() / (target.lengths.sum() + reference.lengths.sum())
    events = np.where(here + there > 0, here + there, np.nan)
    more_here = here > share * events
    excess = np.where(more_here, here, there)
    its_share = np.where(more_here, share, 1 - share)
    # P(Binomial(events, its_share) ≥ excess), which the incomplete beta function extends to fractions.
    p: Floats = np.minimum(2 * scipy.special.betainc(excess, events - excess + 1, its_share), 1)
    return p
