"""Sums and selections over a documents × terms matrix in CSR form."""

import copy

import numpy as np
import scipy

from .arrays import Ints, Sparse, SparseColumns, blocks, tally


def word_totals(matrix: Sparse | SparseColumns) -> Ints:
    totals: Ints = (np.ones(matrix.shape[0], np.int32) @ matrix).astype(np.int64)
    return totals


def document_lengths(matrix: Sparse) -> Ints:
    lengths: Ints = (matrix @ np.ones(matrix.shape[1], np.int32)).astype(np.int64)
    return lengths


def document_frequencies(matrix: Sparse) -> Ints:
    return tally(matrix.indices, matrix.shape[1])


def keep_terms(matrix: Sparse, terms: Ints) -> Sparse:
    """`matrix[:, terms]` for sorted terms, sharing the counts when only empty columns go."""
    if len(terms) == matrix.shape[1]:
        return matrix
    column = np.full(matrix.shape[1], -1, np.int32)
    column[terms] = np.arange(len(terms))
    indices = np.empty(matrix.nnz, np.int32)
    for _, cells, _ in blocks(matrix.indptr):
        indices[cells] = column.take(matrix.indices[cells])
        if indices[cells].min(initial=0) == -1:
            del indices
            return matrix[:, terms]
    return scipy.sparse.csr_array((matrix.data, indices, matrix.indptr), (matrix.shape[0], len(terms)))


def read_only(matrix: Sparse) -> Sparse:
    """A view, for a matrix that several threads share."""
    frozen = copy.copy(matrix)
    for name in ("data", "indices", "indptr"):
        view = getattr(matrix, name).view()
        view.flags.writeable = False
        setattr(frozen, name, view)
    return frozen
