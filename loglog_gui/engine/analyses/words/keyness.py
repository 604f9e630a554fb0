"""Which words set some documents apart from others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from ...base.arrays import Bools, Floats, Ints, Sparse, equal_parts, run_positions, starts_of
from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.wording import counted
from ...corpus.shaping.folds import unit_ids_of
from ...features.dataset import Dataset
from ...runtime.memory import require
from ...runtime.sparse import of_arrays
from ...text.counts import DROPPED, FEWER_DOCUMENTS, WordStream, matrix_of
from .goodness import LEVEL
from .lexicon import Lexicon
from .quasi_poisson import FEWEST_UNITS, Subcorpus, p_values

FEW_UNITS = 5  # with fewer on a side, even a large difference seldom passes


@dataclass(frozen=True, eq=False)
class Keyness:
    count: Ints
    reference_count: Ints
    g2: Floats  # negative where the word is rarer than in the reference
    log_ratio: Floats
    q: Floats  # of the document-level test, with the false discovery rate controlled
    further: Sequence[str]  # the last words, which only a second corpus has
    warning: str

    @property
    def is_significant(self) -> Bools:
        return self.q <= LEVEL

    def effect(self, word: int) -> str:
        if not (self.count[word] and self.reference_count[word]):
            return "only here" if self.count[word] else "never here" if self.reference_count[word] else ""
        times = 2 ** abs(self.log_ratio[word])
        return f"{times:,.{0 if times >= 10 else 1}f}× {'commoner' if self.log_ratio[word] > 0 else 'rarer'}"


def _cut(stream: WordStream, column_of: Ints, columns: int, rows: Ints, unit_ids: Ints, size: int) -> Subcorpus:
    """`column_of` is for each of the stream's words. A unit's documents are joined before they are cut."""
    ids, starts = stream.tokens.ids, stream.tokens.starts
    lengths = np.diff(starts)[rows]
    order = np.argsort(unit_ids, kind="stable")
    require(24 * int(lengths.sum()), "Finding keywords", FEWER_DOCUMENTS)
    _, bounds = equal_parts(starts_of(np.bincount(unit_ids, lengths).astype(np.int64)), size)
    tokens = ids[run_positions(starts[rows[order]], lengths[order])]
    column_of_form = np.append(column_of, DROPPED)[stream.word_of_form]
    matrix = matrix_of(tokens, bounds, columns, Progress.enclosing().part(1, 1), column_of_form)
    return Subcorpus(matrix, np.diff(bounds), np.arange(len(bounds) - 1))


def _subcorpus(dataset: Dataset, rows: Ints, matrix: Sparse, terms: Ints) -> Subcorpus:
    """`terms` has the dataset's term for each column, or DROPPED."""
    counts, unit_ids = dataset.counts, unit_ids_of(dataset.corpus.targets, rows)
    is_word = (terms != DROPPED) & (terms < len(counts.stream.words))
    column_of = np.full(len(counts.stream.words), DROPPED, np.int32)
    column_of[terms[is_word]] = np.flatnonzero(is_word)
    cut = partial(_cut, counts.stream, column_of, len(terms), rows, unit_ids)
    return Subcorpus(matrix, counts.running_words[rows], unit_ids, cut=cut)


def part_of(lexicon: Lexicon, places: Ints) -> Subcorpus:
    vocabulary = lexicon.vocabulary
    return _subcorpus(vocabulary.dataset, lexicon.rows[places], lexicon.columns.tocsr()[places], vocabulary.terms)


def other_classes(lexicon: Lexicon, label: int | None) -> Subcorpus:
    """One class of the training documents, or every class but the lexicon's own.

    A document with the lexicon's code too is left out, since the tests need two separate samples.
    """
    targets, vocabulary = lexicon.corpus.targets, lexicon.vocabulary
    rows = targets.train_rows
    inside = targets.labels[rows] >= 0 if label is None else targets.has(rows, label)
    if lexicon.label not in (None, label):
        inside &= ~np.isin(rows, lexicon.rows)
    return _subcorpus(vocabulary.dataset, rows[inside], vocabulary.matrix[inside], vocabulary.terms)


def other_corpus(lexicon: Lexicon, other: Dataset) -> Subcorpus:
    """Its columns are the lexicon's words, and then its own further ones."""
    rows = np.arange(len(other.corpus))
    columns = {key: word for word, key in enumerate(lexicon.vocabulary.keys)}
    own, own_words = other.select(rows)
    keys = other.counts.names(own)
    is_further = np.array([key not in columns for key in keys], bool)
    for key in compress(keys, is_further):
        columns[key] = len(columns)
    terms = np.full(len(columns), DROPPED)
    for word, key in enumerate(other.counts.stream.words):
        if key in columns:
            terms[columns[key]] = word
    further = other.counts.names(own[is_further], other.counts.stream.spellings)
    return replace(_subcorpus(other, rows, other.counts.arranged(columns), terms), own_words=own_words, further=further)


def benjamini_hochberg(p: Floats) -> Floats:
    """scipy.stats has this, but importing it would stall the window."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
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
    """Of the lexicon's words, and then of the reference's further ones."""
    own, vocabulary = lexicon.columns.tocsr(), lexicon.vocabulary
    matrix = of_arrays(own.data, own.indices, own.indptr, reference.matrix.shape[1])
    terms = np.append(vocabulary.terms, np.full(len(reference.further), DROPPED))
    return contrast(_subcorpus(vocabulary.dataset, lexicon.rows, matrix, terms), reference)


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
    q = benjamini_hochberg(p_values(target, reference))
    if min(target.filled_units, reference.filled_units) >= FEWEST_UNITS:
        q[np.isnan(q) & counts.any(axis=0)] = 1
    figures = signed_g2(counts, sizes), _log_ratio(counts, sizes), q
    return Keyness(target.totals, reference.totals, *figures, reference.further, _warning(target, reference))
