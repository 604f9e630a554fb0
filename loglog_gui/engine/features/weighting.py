"""From counts to the values that a linear classifier multiplies by its weights."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Sparse, run_sums
from ..base.progress import Progress
from ..distributions.cells import Lengths
from ..distributions.loglog import LogLog
from ..runtime.mapped import scratch, streamed
from ..runtime.sparse import document_frequencies, document_lengths, of_arrays

WEIGHTINGS = {"tfidf": "Log TF-IDF", "loglog": "Log-log", "counts": "Counts", "binary": "Present or absent"}
RAW = "raw"  # the counts themselves, as whole numbers, for a classifier that models them
UNIT_LENGTH = ("tfidf", "loglog")  # these have a number per term, and scale each document to length 1


@dataclass(frozen=True, eq=False)
class Weighting:
    kind: str
    per_term: Floats | None = None  # the IDF, or the log-log model's b

    @classmethod
    def fit(cls, kind: str, counts: Sparse, progress: Progress) -> "Weighting":
        """`counts` are the training documents'."""
        if kind == "tfidf":
            idf = 1 + np.log((1 + counts.shape[0]) / (1 + document_frequencies(counts)))
            return cls(kind, idf.astype(np.float32))
        if kind == "loglog":
            fit = LogLog().fit(counts, Lengths(document_lengths(counts)), progress)
            return cls(kind, np.exp(fit.own).astype(np.float32))
        return cls(kind)

    def transform(self, counts: Sparse) -> Sparse:
        if self.kind == RAW:
            return counts
        values = scratch((counts.nnz,), np.float32)
        for _, cells, starts in streamed(counts.indptr):
            values[cells] = (
                1 if self.kind == "binary" else self._values(counts.data[cells], counts.indices[cells], starts)
            )
        return of_arrays(values, counts.indices, counts.indptr, counts.shape[1])

    def _values(self, counts: Ints, terms: Ints, starts: Ints) -> Floats:
        x: Floats = counts.astype(np.float32)
        if self.per_term is None:
            return x
        of_term = self.per_term.take(terms)
        x = (1 + np.log(x)) * of_term if self.kind == "tfidf" else np.log1p(x / of_term)
        lengths: Floats = np.sqrt(run_sums(x * x, starts)).astype(np.float32)
        return np.divide(x, np.repeat(lengths, np.diff(starts)))
