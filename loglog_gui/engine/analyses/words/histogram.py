"""A word's counts per document in bins, and a model's expectation in the same bins."""

from dataclasses import dataclass

import numpy as np
import scipy

from ...base.arrays import Floats, Ints
from ...distributions.cells import Lengths
from ...distributions.family import Family

GROWTH = 1.3  # of the bins in the tail


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Ints  # bin i holds the counts from edges[i] up to, but not including, edges[i + 1]
    documents: Floats  # in each bin
    at_least: Floats  # the share of documents at or beyond each bin

    def density(self, documents: int) -> Floats:
        """The share of documents per count, so that wide bins compare with narrow ones."""
        return self.documents / documents / np.diff(self.edges)


def choose_edges(x: Ints) -> Ints:
    """A bin for each count until the bars thin out, then ever wider ones."""
    end = max(int(x.max(initial=0)) + 1, 4)
    bars = np.bincount(np.minimum(x, 31), minlength=32)
    edges = list(range(min(end, 6 + int(np.argmax(np.append(bars[6:30] < 5, True)))) + 1))
    while edges[-1] < end:
        edges.append(max(edges[-1] + 2, round(edges[-1] * GROWTH)))
    return np.array(edges)


def observed(x: Ints, edges: Ints) -> Histogram:
    documents = np.bincount(np.searchsorted(edges, x, side="right") - 1, minlength=len(edges) - 1).astype(float)
    return Histogram(edges, documents, np.cumsum(documents[::-1])[::-1] / len(x))


def share_at_least(family: Family, shared: Floats, own: float | Floats, x: Ints, lengths: Lengths) -> Floats:
    """P(X ≥ x) for each x ≥ 1, averaged over the documents' real lengths."""
    distinct, shares = lengths.distinct if family.uses_length else (np.ones(1, np.int64), np.ones(1))
    filled = distinct > 0
    by_length = family.survival(shared, np.array([own]), x[:, None], distinct[filled])
    result: Floats = (by_length * shares[filled]).sum(axis=1)
    return result


def expected(family: Family, shared: Floats, own: float | Floats, edges: Ints, lengths: Lengths) -> Histogram:
    at_least = np.append(1.0, share_at_least(family, shared, own, edges[1:], lengths))
    return Histogram(edges, np.maximum(-np.diff(at_least), 0) * len(lengths.each), at_least[:-1])


def _design_effect(bins: Ints, unit_ids: Ints) -> float:
    """How many times more the numbers of documents up to each bin vary because a unit's documents are alike."""
    sizes = np.bincount(unit_ids)
    if sizes.max() == 1:
        return 1.0
    clustered = independent = 0.0
    for last in np.unique(bins)[:-1]:
        below = bins <= last
        clustered += np.square(np.bincount(unit_ids, below) - sizes * below.mean()).sum()
        independent += len(bins) * below.var()
    return max(clustered / independent, 1.0) if independent else 1.0


def has_hump(x: Ints, edges: Ints, unit_ids: Ints) -> bool:
    """Whether documents are clearly denser over some range of counts than over all lower ones.

    Every pair of ranges is tried, so they share a level of 2.5% (Bonferroni).
    """
    bins = np.searchsorted(edges, x, side="right") - 1
    widths = edges[1:]
    below = np.cumsum(np.bincount(bins, minlength=len(widths)))
    cut, end = np.triu_indices(len(below), k=1)
    even = widths[cut] / widths[end]
    variance = np.maximum(below[end], 1) * even * (1 - even) * _design_effect(bins, unit_ids)
    return bool(((below[end] * even - below[cut]) / np.sqrt(variance) > -scipy.special.ndtri(0.025 / len(cut))).any())
