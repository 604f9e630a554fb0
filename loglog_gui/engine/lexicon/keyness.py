"""Which words set some documents apart from others."""

from dataclasses import dataclass

import numpy as np
import scipy

from ..arrays import Floats, Ints, Sparse
from ..corpus.folds import units_of
from ..errors import LogLogError
from ..text.counts import document_lengths, word_totals
from ..text.dataset import Dataset
from .lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Sample:
    """Some documents' counts of the lexicon's words."""

    matrix: Sparse
    lengths: Ints
    units: Ints


@dataclass(frozen=True, eq=False)
class Keyness:
    reference_count: Ints
    g2: Floats  # negative where the word is rarer than in the reference
    log_ratio: Floats
    q: Floats  # of the document-level test, with the false discovery rate controlled


def other_classes(lexicon: Lexicon, label: int | None) -> Sample:
    """One class of the training documents, or every class but the lexicon's own."""
    rows = lexicon.corpus.train_rows
    labels = lexicon.corpus.labels[rows]
    inside = (labels != lexicon.label) & (labels >= 0) if label is None else labels == label
    matrix = lexicon.vocabulary.matrix[inside]
    return Sample(matrix, document_lengths(matrix), units_of(lexicon.corpus, rows[inside]))


def other_corpus(lexicon: Lexicon, other: Dataset) -> Sample:
    rows = np.arange(len(other.corpus))
    lengths = document_lengths(other.select(rows)[1])
    matrix = other.counts.arranged({key: word for word, key in enumerate(lexicon.vocabulary.keys)})
    return Sample(matrix, lengths, units_of(other.corpus, rows))


def _rates(sample: Sample) -> tuple[Floats, Floats, int]:
    """Each word's mean rate over the units, that mean's variance, and the number of units."""
    sizes = np.bincount(sample.units, sample.lengths)
    n = int(np.count_nonzero(sizes))
    pooling = scipy.sparse.csr_array(
        (1 / np.maximum(sizes, 1)[sample.units], (sample.units, np.arange(len(sample.units))))
    )
    rates = pooling @ sample.matrix
    mean, square = (np.bincount(rates.indices, rates.data**power, rates.shape[1]) / n for power in (1, 2))
    return mean, np.maximum(square - mean**2, 0) / max(n - 1, 1), n


def _welch(target: Sample, reference: Sample) -> Floats:
    from scipy.special import stdtr

    (mean, variance, n), (other_mean, other_variance, other_n) = _rates(target), _rates(reference)
    if min(n, other_n) < 2:
        return np.full(len(mean), np.nan)
    both = np.where(variance + other_variance > 0, variance + other_variance, np.nan)
    freedom = 1 / ((variance / both) ** 2 / (n - 1) + (other_variance / both) ** 2 / (other_n - 1))
    p: Floats = 2 * stdtr(freedom, -np.abs(mean - other_mean) / np.sqrt(both))
    return p


def benjamini_hochberg(p: Floats) -> Floats:
    """scipy.stats has this and Welch's test, but importing it would stall the window."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate((p[order] * len(order) / np.arange(1, len(order) + 1))[::-1])[::-1]
    return q


def keyness(lexicon: Lexicon, reference: Sample) -> Keyness:
    from scipy.special import rel_entr

    sizes = np.array([[lexicon.lengths.total], [reference.lengths.sum()]], float)
    if not sizes[1]:
        raise LogLogError("There is nothing to compare with: the other documents hold no words.")
    counts = np.array([lexicon.statistics.count, word_totals(reference.matrix)])
    expected = sizes * counts.sum(axis=0) / sizes.sum()
    g2 = 2 * (rel_entr(counts, expected) + rel_entr(np.maximum(sizes - counts, 0), sizes - expected)).sum(axis=0)
    rates = np.maximum(counts, 0.5) / sizes
    log_ratio = np.where(counts.any(axis=0), np.log2(rates[0] / rates[1]), np.nan)
    p = _welch(Sample(lexicon.columns.tocsr(), lexicon.lengths.each, lexicon.units), reference)
    return Keyness(counts[1], np.copysign(g2, counts[0] - expected[0]), log_ratio, benjamini_hochberg(p))
