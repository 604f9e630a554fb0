"""The counts that are not zero, arranged word by word for fitting."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints, Sparse, blocks, run_positions, run_sums, starts_of
from ..base.lazy import lazy
from ..base.progress import Progress
from ..runtime.mapped import streamed
from ..runtime.memory import FEWER_WORDS, require
from ..runtime.sparse import tally
from .interpolation import Derivatives, over_lengths

BLOCK = 1 << 14  # cells at a time
SORTED_AT_ONCE = 1 << 23
GAUSS_NODES = 8


@dataclass(frozen=True, eq=False)
class Lengths:
    """The documents' lengths, and a short stand-in for sums over them."""

    each: Ints

    @lazy
    def quadrature(self) -> tuple[Ints, Floats]:
        """Σ over non-empty documents of f(length) ≈ f(nodes) @ weights."""
        nodes, weights = over_lengths(self.each[self.each > 0])
        return nodes, weights.sum(axis=0).astype(float)

    @lazy
    def gauss_quadrature(self) -> tuple[Floats, Floats]:
        """The same in far fewer nodes, which are log lengths and not whole. From the Lanczos recurrence."""
        lengths, documents = np.unique(self.each[self.each > 0], return_counts=True)
        points = np.log(lengths)
        basis = np.sqrt(documents / documents.sum())[:, None]
        while basis.shape[1] < min(GAUSS_NODES, len(points)):
            basis = np.linalg.qr(np.column_stack([basis, points * basis[:, -1]]))[0]
        nodes, vectors = np.linalg.eigh(basis.T * points @ basis)
        return nodes, vectors[0] ** 2 * documents.sum()

    @lazy
    def distinct(self) -> tuple[Ints, Floats]:
        """Each length once, and the share of documents that have it."""
        lengths, documents = np.unique(self.each, return_counts=True)
        return lengths, documents / len(self.each)

    @lazy
    def total(self) -> int:
        return int(self.each.sum())


@dataclass(frozen=True, eq=False)
class Cells:
    starts: Ints  # of each column's run
    x: Floats
    # Histograms: how many documents have that x. Otherwise: the log length of the cell's document.
    detail: Floats
    totals: Floats  # occurrences in each column
    multiplicity: Floats  # how many words each column stands for
    lengths: Lengths
    given: Floats | None = None  # a row for each column, of a word with several parameters

    def __len__(self) -> int:
        return len(self.totals)

    def take(self, columns: Ints) -> Cells:
        sizes = self.starts[columns + 1] - self.starts[columns]
        cells = run_positions(self.starts[columns], sizes)
        return replace(
            self,
            starts=starts_of(sizes),
            x=self.x[cells],
            detail=self.detail[cells],
            totals=self.totals[columns],
            multiplicity=self.multiplicity[columns],
            given=None if self.given is None else self.given[columns],
        )

    def sums(
        self, own: Floats, terms: Callable[[Floats, Floats, Floats], Derivatives], progress: Progress
    ) -> Derivatives:
        """Each column's sums of terms(own, x, detail) over its cells."""
        sums = np.zeros((3, len(self)))
        for columns, cells, starts in blocks(self.starts, BLOCK):
            progress.check()
            values = terms(np.repeat(own[columns], np.diff(starts)), self.x[cells], self.detail[cells])
            sums[:, columns] = [run_sums(value, starts) for value in values]
        return Derivatives(*sums)

    @lazy
    def ladder(self) -> Cells:
        """For cells by document: x runs 0, 1, … and `detail` is how many documents have more than x."""
        x = self.x.astype(np.int64)
        starts = starts_of(np.maximum.reduceat(x, self.starts[:-1]))
        sizes = np.diff(starts)
        ending = np.bincount(np.repeat(starts[:-1], np.diff(self.starts)) + x - 1, minlength=starts[-1] + 1)
        later = np.cumsum(ending[::-1])[::-1].astype(float)
        rungs = run_positions(np.zeros(len(self), np.int64), sizes).astype(float)
        return replace(self, starts=starts, x=rungs, detail=later[:-1] - np.repeat(later[starts[1:]], sizes))


def by_document(matrix: Sparse, lengths: Lengths) -> tuple[Cells, Ints]:
    """Cells that remember their document's length, and each word's column."""
    require(48 * matrix.nnz, "This fit", FEWER_WORDS)
    columns = matrix.tocsc()
    x = columns.data.astype(float)
    starts = columns.indptr.astype(np.int64)
    log_lengths = np.log(np.maximum(lengths.each, 1))[columns.indices]
    words = matrix.shape[1]
    return Cells(starts, x, log_lengths, run_sums(x, starts), np.ones(words), lengths), np.arange(words)


def _histograms(matrix: Sparse) -> tuple[Ints, Ints, Ints]:
    """Where each word's bars start; and each bar's x, and how many documents have it."""
    words = matrix.shape[1]
    width = int(matrix.data.max(initial=1)) + 1
    # Most counts are 1, and those need no sorting.
    parts = [np.empty((2, 0), np.int64)]
    for _, cells, _ in streamed(matrix.indptr, SORTED_AT_ONCE):
        repeated = cells.start + np.flatnonzero(matrix.data[cells] > 1)
        keys = matrix.indices.take(repeated) * np.int64(width) + matrix.data.take(repeated)
        parts.append(np.array(np.unique(keys, return_counts=True)))
    every_key, in_part = np.hstack(parts)
    keys, place = np.unique(every_key, return_inverse=True)
    documents = np.bincount(place, in_part).astype(np.int64)
    once = tally(matrix.indices, words) - np.bincount(keys // width, documents, words).astype(np.int64)
    keys = np.append(np.flatnonzero(once) * width + 1, keys)
    documents = np.append(once[once > 0], documents)
    order = np.argsort(keys, kind="stable")
    word, x = np.divmod(keys[order], width)
    documents = documents[order]
    return starts_of(np.bincount(word, minlength=words)), x, documents


def _digests(x: Ints, documents: Ints, starts: Ints) -> Ints:
    """Histograms are told apart by a 64-bit sum of their scrambled bars (the SplitMix64 finaliser)."""
    bars = (x << 32 | documents).astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bars = (bars ^ (bars >> np.uint64(shift))) * np.uint64(factor)
    return run_sums(bars.view(np.int64), starts)


def _distinct(every: Cells, digests: Ints) -> tuple[Cells, Ints]:
    _, column, multiplicity = np.unique(digests, return_inverse=True, return_counts=True)
    example = np.empty(len(multiplicity), np.int64)
    example[column] = np.arange(len(every))
    return replace(every.take(example), multiplicity=multiplicity.astype(float)), column


def by_histogram(matrix: Sparse, lengths: Lengths) -> tuple[Cells, Ints]:
    """Each distinct histogram once, and each word's column. Most words share theirs with many."""
    starts, x, documents = _histograms(matrix.tocsr())
    totals = run_sums(x * documents, starts).astype(float)
    every = Cells(starts, x.astype(float), documents.astype(float), totals, np.ones(len(totals)), lengths)
    return _distinct(every, _digests(x, documents, starts))


def by_count_and_length(matrix: Sparse, lengths: Lengths) -> tuple[Cells, Ints]:
    """As `by_document`, but words with the same counts in equally long documents share a column."""
    every, _ = by_document(matrix, lengths)
    of_cells = np.rint(np.exp(every.detail)).astype(np.int64)
    return _distinct(every, _digests(every.x.astype(np.int64), of_cells, every.starts))
