"""Sums and selections over a documents × terms matrix in CSR form. A large result lies in a file: see `mapped`."""

import copy

import numpy as np
import scipy

from ..base.arrays import Array, Ints, Sparse, SparseColumns, run_positions, starts_of
from . import mapped
from .compiled import kernel
from .mapped import scratch, streamed


def of_arrays(data: Array, indices: Ints, starts: Ints, width: int) -> Sparse:
    """With no copy of the first two, which scipy makes if they are a small part of others or `starts` is wider."""
    matrix: Sparse = scipy.sparse.csr_array((len(starts) - 1, width), dtype=data.dtype)
    index_type = np.int32 if starts[-1] < 2**31 else np.int64
    matrix.data = data
    matrix.indices = indices.astype(index_type, copy=False)
    matrix.indptr = starts.astype(index_type, copy=False)
    return matrix


def word_totals(matrix: Sparse | SparseColumns) -> Ints:
    if not _is_large(matrix):
        return _column_sums(matrix)
    if matrix.format == "csc":
        return document_lengths(matrix.T)
    totals = np.zeros(matrix.shape[1], np.int64)
    for rows, _, _ in streamed(matrix.indptr, max(1 << 22, 4 * len(totals))):
        totals += _column_sums(row_view(matrix, rows.start, rows.stop))
    return totals


def _column_sums(matrix: Sparse | SparseColumns) -> Ints:
    return (np.ones(matrix.shape[0], np.int32) @ matrix).astype(np.int64)


def document_lengths(matrix: Sparse, is_counted: Ints | None = None) -> Ints:
    """`is_counted` has a 1 or a 0 for each term."""
    lengths = np.zeros(matrix.shape[0], np.int64)
    weights = np.ones(matrix.shape[1], np.int32) if is_counted is None else is_counted
    for rows, _, _ in streamed(matrix.indptr, 1 << 22):
        lengths[rows] = row_view(matrix, rows.start, rows.stop) @ weights
    return lengths


def tally(values: Ints, size: int) -> Ints:
    """`np.bincount`, which would first copy the values to 64 bits, and then hold the interpreter."""
    counts = np.zeros(size, np.int64)
    stride = max(1 << 19, 4 * size)
    ones = np.ones(min(stride, len(values)), np.int32)
    for _, cells, starts in streamed(np.append(np.arange(0, len(values), stride), len(values)), stride):
        counts += _column_sums(of_arrays(ones[: starts[-1]], values[cells], starts[[0, -1]], size))
    return counts


def document_frequencies(matrix: Sparse) -> Ints:
    return tally(matrix.indices, matrix.shape[1])


def _is_large(matrix: Sparse | SparseColumns) -> bool:
    return bool(matrix.indices.nbytes >= mapped.LARGE_BYTES)


def row_view(matrix: Sparse, first: int, end: int) -> Sparse:
    starts = matrix.indptr[first : end + 1]
    cells = slice(starts[0], starts[-1])
    return of_arrays(matrix.data[cells], matrix.indices[cells], starts - starts[0], matrix.shape[1])


def take_rows(matrix: Sparse, rows: Ints) -> Sparse:
    """`matrix[rows]`, as a view if they are neighbours."""
    if len(rows) and (np.diff(rows) == 1).all():
        return row_view(matrix, int(rows[0]), int(rows[-1]) + 1)
    if not _is_large(matrix):
        return matrix[rows]
    begins = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - begins
    starts = starts_of(sizes)
    arrays = []
    for source in (matrix.data, matrix.indices):
        arrays.append(scratch((int(starts[-1]),), source.dtype))
        for some, cells, _ in streamed(starts):
            arrays[-1][cells] = source.take(run_positions(begins[some], sizes[some]))
    return of_arrays(arrays[0], arrays[1], starts, matrix.shape[1])


def keep_terms(matrix: Sparse, terms: Ints) -> Sparse:
    """`matrix[:, terms]` for sorted terms, sharing the counts when only empty columns go."""
    if len(terms) == matrix.shape[1]:
        return matrix
    column = np.full(matrix.shape[1], -1, np.int32)
    column[terms] = np.arange(len(terms))
    indices = scratch((matrix.nnz,), np.int32)
    for _, cells, _ in streamed(matrix.indptr):
        indices[cells] = column.take(matrix.indices[cells])
        if indices[cells].min(initial=0) == -1:
            del indices
            return _without_cells(matrix, column, len(terms)) if _is_large(matrix) else matrix[:, terms]
    return of_arrays(matrix.data, indices, matrix.indptr, len(terms))


def _without_cells(matrix: Sparse, column: Ints, width: int) -> Sparse:
    """Those of a term whose `column` is −1."""
    data, indices = mapped.Spool(matrix.dtype), mapped.Spool(np.int32)
    sizes = np.zeros(matrix.shape[0], np.int64)
    for rows, cells, starts in streamed(matrix.indptr):
        renumbered = column.take(matrix.indices[cells])
        kept = np.flatnonzero(renumbered >= 0)
        data.append(matrix.data[cells].take(kept))
        indices.append(renumbered.take(kept))
        sizes[rows] = np.diff(np.searchsorted(kept, starts))
    return of_arrays(data.array(), indices.array(), starts_of(sizes), width)


@kernel
def _scatter_to_columns(
    starts: Array, columns: Array, values: Array, rows: tuple[int, int], free: Array, dealt: Array
) -> None:
    """`free` is each column's next place. With no `values`, the cells' rows are dealt."""
    for row in range(*rows):
        for cell in range(starts[row], starts[row + 1]):
            dealt[free[columns[cell]]] = values[cell] if len(values) else row
            free[columns[cell]] += 1


def by_columns(matrix: Sparse) -> SparseColumns:
    if not _is_large(matrix):
        return matrix.tocsc()
    starts = starts_of(document_frequencies(matrix))
    frozen = read_only(matrix)  # one type, and so one compilation
    arrays = []
    for values in (frozen.data, frozen.data[:0]):
        arrays.append(scratch((matrix.nnz,), np.int32))
        free = starts.copy()
        for rows, _, _ in streamed(matrix.indptr, 1 << 22):
            _scatter_to_columns(frozen.indptr, frozen.indices, values, (rows.start, rows.stop), free, arrays[-1])
    columns: SparseColumns = of_arrays(arrays[0], arrays[1], starts, matrix.shape[0]).T
    return columns


def read_only(matrix: Sparse) -> Sparse:
    """A view, for a matrix that several threads share."""
    frozen = copy.copy(matrix)
    for name in ("data", "indices", "indptr"):
        view = getattr(matrix, name).view()
        view.flags.writeable = False
        setattr(frozen, name, view)
    return frozen
