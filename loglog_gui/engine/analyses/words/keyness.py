"""Which words set some documents apart from others."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.errors import LogLogError
from ...base.wording import counted
from ...corpus.shaping.folds import unit_ids_of
from ...features.dataset import Dataset
from .lexicon import Lexicon
from .quasi_poisson import FEWEST_UNITS, Subcorpus, p_values

FEW_UNITS = 5  # with fewer on a side, even a large difference seldom passes


@dataclass(frozen=True, eq=False)
class Keyness:
    reference_count: Ints
    g2: Floats  # negative where the word is rarer than in the reference
    log_ratio: Floats
    q: Floats  # of the document-level test, with the false discovery rate controlled
    warning: str


def other_classes(lexicon: Lexicon, label: int | None) -> Subcorpus:
    """One class of the training documents, or every class but the lexicon's own.

    A document with the lexicon's code too is left out, since the tests need two separate samples.
    """
    targets = lexicon.corpus.targets
    rows = targets.train_rows
    inside = targets.labels[rows] >= 0 if label is None else targets.has(rows, label)
    if lexicon.label not in (None, label):
        inside &= ~np.isin(rows, lexicon.rows)
    lengths = lexicon.vocabulary.dataset.counts.running_words[rows[inside]]
    return Subcorpus(lexicon.vocabulary.matrix[inside], lengths, unit_ids_of(lexicon.corpus.targets, rows[inside]))


def other_corpus(lexicon: Lexicon, other: Dataset) -> Subcorpus:
    rows = np.arange(len(other.corpus))
    words = {key: word for word, key in enumerate(lexicon.vocabulary.keys)}
    terms, own_words = other.select(rows)
    unlisted = sum(name not in words for name in other.counts.names(terms))
    lengths = other.counts.running_words
    unit_ids = unit_ids_of(other.corpus.targets, rows)
    return Subcorpus(other.counts.arranged(words), lengths, unit_ids, own_words, unlisted)


def benjamini_hochberg(p: Floats, unlisted: int = 0) -> Floats:
    """With `unlisted` more tests at p = 1. scipy.stats has this, but importing it would stall the window."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * (len(order) + unlisted) / np.arange(1, len(order) + 1)
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return q


def _log_ratio(counts: Floats, sizes: Floats) -> Floats:
    """A zero stands for half a use, or for half of what the other side's rate predicts if that is less."""
    stand_in = np.minimum(0.5, 0.5 * counts[::-1] * sizes / sizes[::-1])
    here, there = np.where(counts.any(axis=0), np.where(counts > 0, counts, stand_in), np.nan) * sizes[::-1]
    log_ratio: Floats = np.log2(here / there)
    return log_ratio


def _warning(target: Subcorpus, reference: Subcorpus) -> str:
    smaller = min(target, reference, key=lambda side: side.filled_units)
    if smaller.filled_units >= FEW_UNITS:
        return ""
    grouped = np.count_nonzero(smaller.lengths) > smaller.filled_units
    has = f"One side has only {counted(smaller.filled_units, 'group' if grouped else 'document')}"
    has += " of related documents" if grouped else ""
    if smaller.filled_units < FEWEST_UNITS:
        return f"{has}: too few to judge which differences are real, so FDR is blank."
    return f"{has}: too few to judge most words. Even a real difference may have a high FDR."


def keyness(lexicon: Lexicon, reference: Subcorpus) -> Keyness:
    return contrast(Subcorpus(lexicon.columns.tocsr(), lexicon.lengths.each, lexicon.unit_ids), reference)


def signed_g2(counts: Floats, sizes: Floats) -> Floats:
    """Of each word's 2 × 2 table; negative where it is rarer on the first side. `sizes` is a column of two."""
    from scipy.special import rel_entr

    expected = sizes * counts.sum(axis=0) / sizes.sum()
    g2 = 2 * (rel_entr(counts, expected) + rel_entr(sizes - counts, sizes - expected)).sum(axis=0)
    signed: Floats = np.abs(g2) * np.sign(counts[0] * sizes[1] - counts[1] * sizes[0])
    return signed


def contrast(target: Subcorpus, reference: Subcorpus) -> Keyness:
    if not reference.lengths.any():
        raise LogLogError("There is nothing to compare with: the other documents hold no words.")
    sizes = np.array([[target.lengths.sum()], [reference.lengths.sum()]], float)
    counts = np.array([target.totals, reference.totals], float)
    # A second corpus's own words count as tests too: leaving them out would pick the words that lean this way.
    q = benjamini_hochberg(p_values(target, reference), reference.unlisted)
    return Keyness(
        reference.totals, signed_g2(counts, sizes), _log_ratio(counts, sizes), q, _warning(target, reference)
    )
