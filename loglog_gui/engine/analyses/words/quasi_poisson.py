"""Whether a word's rate differs between two sets of documents, allowing for its coming in bursts.

A t-test on the documents' rates fails on words: one that a small or short side happens to lack seems to have no
variance there. So this is a quasi-Poisson test. Dividing a word's counts by their dispersion φ = variance / mean
leaves about as many events as are independent. If the rates are equal, each event falls on a side in proportion
to its running words, and the binomial tail says how odd the observed split is, however uneven the sides.

One φ for all is that of the longest documents, and beside a few novels it leaves nothing of what seventy essays show.
So where lengths differ that much, a second test scales each long unit down to the shorter side's usual length. Its φ
is at least that of passages of this length, which is how a short document would vary. Bonferroni's rule joins the two.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from ...base.arrays import Array, Floats, Ints, Sparse
from ...base.lazy import lazy
from ...runtime.mapped import streamed
from ...runtime.sparse import document_frequencies, word_totals

FEWEST_UNITS = 2  # one alone says nothing of how a side varies
FEWEST_USING = 3  # units; a word in fewer could hardly pass, and would only raise the bar for the rest
LEAST_CAP = 100  # running words


@dataclass(frozen=True, eq=False)
class Subcorpus:
    """Some documents' counts of the lexicon's words."""

    matrix: Sparse  # CSR
    lengths: Array  # in running words
    unit_ids: Ints
    own_words: Sparse | None = None  # a second corpus's counts under its own vocabulary
    further: Sequence[str] = ()  # those of its words that the lexicon lacks, which have the last columns
    # Its units in passages of about so many words, each a unit. They hold only single words.
    cut: Callable[[int], "Subcorpus"] | None = None

    @lazy
    def totals(self) -> Ints:
        return word_totals(self.matrix)

    def capped(self, cap: float) -> "Subcorpus":
        """A row for each unit, scaled down if it is longer."""
        weights = cap / np.maximum(self.unit_lengths, cap)
        matrix = scipy.sparse.csr_array(scipy.sparse.diags_array(weights) @ self.unit_counts)
        scaled = replace(self, matrix=matrix, lengths=weights * self.unit_lengths, unit_ids=np.arange(len(weights)))
        vars(scaled)["totals"] = matrix.sum(axis=0)
        return scaled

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
        for rows, cells, starts in streamed(counts.indptr, max(1 << 17, len(rate))):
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


def _binomial_p(target: Subcorpus, reference: Subcorpus, phi: Floats) -> Floats:
    here, there = np.array([target.totals, reference.totals]) / phi
    share = target.lengths.sum() / (target.lengths.sum() + reference.lengths.sum())
    events = np.where(here + there > 0, here + there, np.nan)
    more_here = here > share * events
    excess = np.where(more_here, here, there)
    its_share = np.where(more_here, share, 1 - share)
    # P(Binomial(events, its_share) ≥ excess), which the incomplete beta function extends to fractions.
    p: Floats = np.minimum(2 * scipy.special.betainc(excess, events - excess + 1, its_share), 1)
    return p


def _capped_p(target: Subcorpus, reference: Subcorpus) -> Floats | None:
    """None if the cap would change little."""
    sides = target, reference
    lengths = [side.unit_lengths[side.unit_lengths > 0] for side in sides]
    cap = max(int(min(map(np.median, lengths))), LEAST_CAP)
    if not (target.cut and reference.cut) or sum(np.minimum(each, cap).sum() - each.sum() / 3 for each in lengths) > 0:
        return None
    passages = target.cut(cap), reference.cut(cap)
    here, there = (side.capped(cap) for side in sides)
    p = _binomial_p(here, there, np.maximum(dispersion(here, there), dispersion(*passages)))
    # The scaling must not turn the direction that is stated, which is that of the plain rates.
    plain, scaled = (
        np.sign(one.totals / one.lengths.sum() - other.totals / other.lengths.sum())
        for one, other in (sides, (here, there))
    )
    return np.where((passages[0].totals + passages[1].totals > 0) & (plain == scaled), p, 1)


def p_values(target: Subcorpus, reference: Subcorpus) -> Floats:
    """Two-sided. NaN for a word that is too rare to be tested, and for all if a side has too few units."""
    if min(target.filled_units, reference.filled_units) < FEWEST_UNITS:
        return np.full(len(target.totals), np.nan)
    p = _binomial_p(target, reference, dispersion(target, reference))
    if (capped := _capped_p(target, reference)) is not None:
        p = np.minimum(2 * np.minimum(p, capped), 1)
    using = document_frequencies(target.unit_counts) + document_frequencies(reference.unit_counts)
    return np.where(using >= FEWEST_USING, p, np.nan)
