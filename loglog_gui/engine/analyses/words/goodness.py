"""Whether a curve fits a word's counts: Pearson's X² over bins that are pooled until each expects a few documents.

The word's parameter is fitted to the counts themselves and not to the bins, which costs less than a whole degree of
freedom (Chernoff and Lehmann 1954). None is taken off, so the test errs towards “fits”.

Pooling hides a single wild count, such as a hero's name in his own novel. So the chance of a largest count as large as
the word's is a second test, and the two share the level (Bonferroni).
"""

from dataclasses import dataclass

import numpy as np
import scipy

from ...base.arrays import Bools, Floats, Ints, SparseColumns, blocks, run_positions, starts_of
from ...distributions.cells import Lengths
from ...distributions.family import Fit
from ...distributions.own_exponent import FEWEST_DOCUMENTS
from ...runtime.mapped import release_pages
from .histogram import GROWTH, expected, observed, share_at_least

LEVEL = 0.05
LEAST_EXPECTED = 3.0  # documents in a pooled bin
FEWEST_BINS = 3  # the word's parameter alone can make two agree
SINGLE_BINS = 8
LARGEST_SHARE = 0.1  # of the level, for the test of the largest count
PLAIN_MISFIT = 0.005  # a p that counts even with too few bins


def _edges(largest: int) -> Ints:
    """They depend on the counts only for where they end: one bin past the largest, for all that lies beyond."""
    edges = [0]
    while len(edges) < 2 or edges[-2] <= largest:
        edges.append(edges[-1] + 1 if edges[-1] < SINGLE_BINS else round(edges[-1] * GROWTH))
    return np.array(edges)


def _pools(expecting: Floats) -> Ints:
    """Words × bins: the pooled bin that each joins. What is left over at the end joins the last."""
    pools = np.zeros(expecting.shape, np.int64)
    closed = np.zeros(len(expecting), np.int64)
    gathered = np.zeros(len(expecting))
    for place, column in enumerate(expecting.T):
        pools[:, place] = closed
        gathered += column
        is_full = gathered >= LEAST_EXPECTED
        closed += is_full
        gathered[is_full] = 0
    return np.minimum(pools, np.maximum(closed - 1, 0)[:, None])


def _pooled(documents: Floats, pools: Ints) -> Floats:
    places = pools + np.arange(len(pools))[:, None] * pools.shape[1]
    return np.bincount(places.ravel(), documents.ravel(), pools.size).reshape(pools.shape).astype(float)


def _p_values(seen: Floats, expecting: Floats, pools: Ints, as_large: Floats) -> tuple[Floats, Bools]:
    """With whether the largest count decides. `as_large` is how many documents are expected to reach that."""
    seen, expecting = _pooled(seen, pools), _pooled(expecting, pools)
    statistic = (np.square(seen - expecting) / np.maximum(expecting, 1e-300)).sum(axis=1)
    bins = pools[:, -1] + 1
    of_bins = scipy.special.chdtrc(np.maximum(bins - 1, 1), statistic) / (1 - LARGEST_SHARE)
    of_largest = as_large / LARGEST_SHARE
    p = np.minimum(of_bins, of_largest).clip(max=1)
    return np.where((bins >= FEWEST_BINS) | (p < PLAIN_MISFIT), p, np.nan), (of_largest < LEVEL) & (of_bins >= LEVEL)


def _with_open_end(at_least: Floats, documents: int) -> Floats:
    return np.maximum(-np.diff(at_least, append=0, axis=-1), 0) * documents


@dataclass(frozen=True)
class Goodness:
    p: float  # NaN if the documents are too few to judge
    # The pooled bin where the curve is furthest off.
    low: int
    high: int | None  # None if it has no end
    observed: int
    expected: float

    @property
    def is_judged(self) -> bool:
        return not np.isnan(self.p)

    @property
    def fits(self) -> bool:
        return self.p >= LEVEL


def goodness(x: Ints, fit: Fit, lengths: Lengths) -> Goodness:
    """`fit` is of this word alone."""
    edges = _edges(int(x.max()))
    seen = observed(x, edges).documents[None]
    expecting = _with_open_end(expected(fit.family, fit.shared, fit.own[0], edges, lengths).at_least, len(x))[None]
    pools = _pools(expecting)
    as_large = len(x) * share_at_least(fit.family, fit.shared, fit.own[0], x.max(keepdims=True), lengths)
    found, [is_by_largest] = _p_values(seen, expecting, pools, as_large)
    p = float(found[0]) if np.count_nonzero(x) >= FEWEST_DOCUMENTS else np.nan
    if is_by_largest:
        return Goodness(p, int(x.max()), None, int(np.count_nonzero(x == x.max())), float(as_large[0]))
    [seen], [expecting] = _pooled(seen, pools), _pooled(expecting, pools)
    worst = int((np.square(seen - expecting) / np.maximum(expecting, 1e-300)).argmax())
    first, end = np.searchsorted(pools[0], [worst, worst + 1])
    high = None if end == pools.shape[1] else int(edges[end]) - 1
    return Goodness(p, int(edges[first]), high, int(seen[worst]), float(expecting[worst]))


def _binned(columns: SparseColumns, words: Ints) -> tuple[Ints, Floats, Ints]:
    """The bins' edges; the documents in each, as words × bins; and each word's largest count."""
    begins = columns.indptr[words]
    sizes = columns.indptr[words + 1] - begins
    pieces = [(some, starts) for some, _, starts in blocks(starts_of(sizes))]

    def counts_of(some: slice) -> Ints:
        return columns.data.take(run_positions(begins[some], sizes[some]))

    largest = np.concatenate([np.maximum.reduceat(counts_of(some), starts[:-1]) for some, starts in pieces])
    edges = _edges(int(largest.max()))[:-1]
    bin_of = np.searchsorted(edges, np.arange(edges[-1]), side="right") - 1
    seen = np.empty((len(words), len(edges)))
    for some, starts in pieces:
        places = np.repeat(np.arange(len(starts) - 1) * len(edges), sizes[some]) + bin_of[counts_of(some)]
        seen[some] = np.bincount(places, minlength=seen[some].size).reshape(-1, len(edges))
    release_pages()
    seen[:, 0] = columns.shape[0] - sizes
    return edges, seen, largest


def goodness_of_words(columns: SparseColumns, fit: Fit, present: Ints) -> Floats:
    """The same p for every word at once, under a model that is not told the lengths. `fit` is of those `present`."""
    p = np.full(columns.shape[1], np.nan)
    judged = np.flatnonzero(np.diff(columns.indptr)[present] >= FEWEST_DOCUMENTS)
    if not len(judged):
        return p
    n_documents = columns.shape[0]
    edges, seen, largest = _binned(columns, present[judged])
    last = np.searchsorted(edges, largest, side="right")
    words, bins = np.nonzero((np.arange(len(edges)) <= last[:, None]) & (edges > 0))
    at_least = np.zeros(seen.shape)
    at_least[:, 0] = 1
    at_least[words, bins] = fit.family.survival(fit.shared, fit.own[judged][words], edges[bins], np.ones(1))
    expecting = _with_open_end(at_least, n_documents)
    as_large = n_documents * fit.family.survival(fit.shared, fit.own[judged], largest, np.ones(1))
    p[present[judged]] = _p_values(seen, expecting, _pools(expecting), as_large)[0]
    return p
