"""A dense block learned from text alone, so that a label also says something of the documents that are like its own.

With X the weighted words (n × V) and B its leading right singular vectors (V × k), a classifier sees [X, XB]. The block
has one scale for all documents, not unit length for each. So it is linear in X, and the weights [W; U] that are fitted
fold into W + BU: the model that is kept is an ordinary linear one, with a weight for each word.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from ..base.arrays import Floats, Ints, Sparse
from ..base.progress import Progress
from ..runtime.mapped import release_pages, scratch, streamed
from ..runtime.memory import FEWER_WORDS, require
from ..runtime.sparse import document_frequencies, keep_terms, row_view

NO_MEANING = "none"
CORPUS = "corpus"
ENCODER = "encoder"
BOTH = "both"
MEANINGS = {
    NO_MEANING: "Words alone",
    CORPUS: "Learned from this corpus",
    ENCODER: "From the sentence encoder",
    BOTH: "From corpus and encoder",
}
DIMENSIONS = 100
WEIGHT = 1.5  # a typical document's length in the block, over its length in the words
MOST_DOCUMENTS = 30_000  # more would hardly move the leading vectors
SPARE_DIMENSIONS = 10  # with the next, what a randomised SVD needs for text's slowly falling spectrum
POWER_STEPS = 3
CELLS_AT_ONCE = 1 << 22


@dataclass(frozen=True, eq=False)
class Lsa:
    columns: Ints  # of X: the terms that two documents share, since no others can relate documents
    basis: Floats  # len(columns) × k, float32, with the block's scale in it

    @classmethod
    def fit(cls, X: Sparse, progress: Progress) -> Lsa:
        rng = np.random.default_rng(0)  # the block is a property of the text, whatever a run's seed
        if X.shape[0] > MOST_DOCUMENTS:
            X = X[np.sort(rng.choice(X.shape[0], MOST_DOCUMENTS, replace=False))]
            release_pages()
        columns = np.flatnonzero(document_frequencies(X) > 1)
        require(16 * (len(columns) + X.shape[0]) * DIMENSIONS, "Learning from the text", FEWER_WORDS)
        values, vectors = leading_singular(keep_terms(X, columns), rng, progress)
        words_length = np.linalg.norm(X.data.astype(float))
        scale = WEIGHT * words_length / np.linalg.norm(values) if len(values) else 0.0
        return cls(columns, (scale * vectors).astype(np.float32))

    def transform(self, X: Sparse) -> Floats:
        """n × k."""
        block: Floats = scratch((X.shape[0], self.basis.shape[1]), np.float32)
        for rows, _, _ in streamed(X.indptr, CELLS_AT_ONCE):
            block[rows] = keep_terms(row_view(X, rows.start, rows.stop), self.columns) @ self.basis
        return block

    def word_weights(self, weights: Floats) -> Floats:
        """V × K weights that score X as these (V + k) × K score [X, XB]."""
        words = len(weights) - self.basis.shape[1]
        folded = weights[:words].copy()
        folded[self.columns] += self.basis @ weights[words:]
        return folded


def leading_singular(X: Sparse, rng: np.random.Generator, progress: Progress) -> tuple[Floats, Floats]:
    """Values (k) and right vectors (V × k), by subspace iteration on the documents' side, where it is narrow."""
    # With as many dimensions as documents, the block would only repeat the words.
    k = min(DIMENSIONS, X.shape[0] // 2, X.shape[1])
    if not k:
        return np.empty(0), np.empty((X.shape[1], 0))
    left: Floats = rng.standard_normal((X.shape[0], min(k + SPARE_DIMENSIONS, X.shape[0])), np.float32)
    for _ in progress.each(range(POWER_STEPS + 1)):
        left = scipy.linalg.qr(X @ (X.T @ left), mode="economic", check_finite=False)[0]
    right = (X.T @ left).astype(float)
    squares, rotation = np.linalg.eigh(right.T @ right)
    leading = np.flatnonzero(squares > 1e-8 * squares[-1])[::-1][:k]  # the rest are rounding errors
    values = np.sqrt(squares[leading])
    return values, right @ (rotation[:, leading] / values)
