"""What the solvers that visit one document at a time have in common.

There are n documents, V terms and K classes. Weights are V × K, so one walk along a document serves every class.
Inside a solver, rows of weights, scores and steps are padded from K to K′, a multiple of LANES; the padding stays zero.

A dense block of k columns adds k rows to the weights. Their memory is used as K′ × k, class by class, so that a score
is one long dot product and a class that does not move costs nothing. A penalty treats all weights alike anyway.
"""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Array, Floats, Ints, blocks, run_sums
from ..base.progress import Progress
from ..runtime.compiled import kernel, kernel_helper
from ..runtime.simd import LANES, prefetch, simd_load, simd_store
from .problem import Problem

Rows = tuple[Array, Array, Array, Array]  # a CSR matrix's starts, terms and values; and the dense block
WORK_BETWEEN_CHECKS = 1 << 26  # multiplications: a fraction of a second, so that Cancel is prompt
PREFETCH_CELLS = 20  # far enough ahead for memory to answer, and well within most documents
CACHE_LINE = 64  # bytes


def rows_of(problem: Problem) -> Rows:
    # Unsigned indices spare numba its check for negative ones; fixed types, a second compilation.
    X = problem.X
    block = problem.block.view()
    block.flags.writeable = False
    return X.indptr.astype(np.uint64), X.indices.astype(np.int32, copy=False).view(np.uint32), X.data, block


def squared_row_norms(problem: Problem) -> Floats:
    X = problem.X
    of_words = np.concatenate([run_sums(X.data[cells] ** 2, starts) for _, cells, starts in blocks(X.indptr)])
    norms: Floats = of_words + np.einsum("ij,ij->i", problem.block, problem.block)
    return norms


def squared_norm_of_mean(problem: Problem) -> float:
    """‖mean document‖², which says how much of the data an intercept competes with."""
    mean = transposed_times(problem, np.full(len(problem.y), 1 / len(problem.y), np.float32))
    return float((mean * mean).sum())


def times(problem: Problem, weights: Floats) -> Floats:
    """[X, block]·W, for plain (V + k) × K weights."""
    on_words, on_block = np.split(weights, [problem.X.shape[1]])
    return problem.X @ on_words + problem.block @ on_block


def transposed_times(problem: Problem, values: Floats) -> Floats:
    return np.concatenate([problem.X.T @ values, problem.block.T @ values])


def zero_weights(n_terms: int, n_classes: int) -> Floats:
    """V × K′, float32, starting on a cache line."""
    width = -(-n_classes // LANES) * LANES
    itemsize = np.dtype(np.float32).itemsize
    memory = np.zeros(n_terms * width + CACHE_LINE // itemsize, np.float32)
    start = -memory.ctypes.data % CACHE_LINE // itemsize
    return memory[start : start + n_terms * width].reshape(n_terms, width)


def unpadded(weights: Floats, problem: Problem) -> Floats:
    """A solver's weights as a new (V + k) × K array."""
    dense = block_weights(weights, problem.block.shape[1])
    return np.concatenate([weights[: problem.X.shape[1], : problem.n_classes], dense[: problem.n_classes].T])


@kernel
def squared_norm(weights: Floats) -> float:
    """In double precision, for which numpy would need a copy."""
    cells = weights.ravel()
    total = 0.0
    for at in range(len(cells)):
        total += np.float64(cells[at]) * np.float64(cells[at])
    return total


class Visits:
    """Passes over the documents, each in a new order and in pieces short enough for Cancel."""

    def __init__(self, problem: Problem, batch_size: int = 1) -> None:
        self._n_documents = problem.X.shape[0]
        self._rng = np.random.default_rng(problem.seed)
        n_pieces = (problem.X.nnz + problem.block.size) * max(problem.n_classes, LANES) // WORK_BETWEEN_CHECKS + 1
        self._piece_size = (self._n_documents // n_pieces // batch_size + 1) * batch_size  # whole batches

    def shuffled(self, progress: Progress) -> Iterator[Ints]:
        order = self._rng.permutation(self._n_documents)
        for start in range(0, len(order), self._piece_size):
            progress.check()
            yield order[start : start + self._piece_size]


@kernel_helper
def block_weights(weights: Array, k: int) -> Array:
    """K′ × k, a view."""
    return weights[len(weights) - k :].reshape(weights.shape[1], k)


@kernel_helper
def _dot(one: Array, other: Array) -> np.float32:
    total = np.float32(0)
    for j in range(len(one)):
        total += one[j] * other[j]
    return total


@kernel_helper
def _add_multiple(target: Array, source: Array, factor: float) -> None:
    for j in range(len(target)):
        target[j] += factor * source[j]


@kernel_helper
def _weights_at(terms: Array, cell: int, end: int, weights: Array, lane: int, span: int) -> int:
    """The weights are too many for the cache, so this also sends for `span` of those that will be wanted soon."""
    upcoming = terms[min(cell + np.uint64(PREFETCH_CELLS), end - np.uint64(1))] * weights.shape[1] + lane
    prefetch(weights, upcoming)
    prefetch(weights, upcoming + span - 1)
    at: int = terms[cell] * weights.shape[1] + lane
    return at


@kernel_helper
def score_row(rows: Rows, row: int, weights: Array, scores: Array) -> None:
    """scores ← Wᵀx. The sums stay in registers, three at a time so that none waits for its last addition."""
    starts, terms, values, block = rows
    first, end = starts[row], starts[row + 1]
    width = len(scores)
    scores[:] = 0
    in_threes = width - width % (3 * LANES)
    for lane in range(0, in_threes, 3 * LANES):
        low = middle = high = simd_load(scores, lane)
        for cell in range(first, end):
            at = _weights_at(terms, cell, end, weights, lane, 3 * LANES)
            low = low + simd_load(weights, at) * values[cell]
            middle = middle + simd_load(weights, at + LANES) * values[cell]
            high = high + simd_load(weights, at + 2 * LANES) * values[cell]
        simd_store(scores, lane, low)
        simd_store(scores, lane + LANES, middle)
        simd_store(scores, lane + 2 * LANES, high)
    for lane in range(in_threes, width, LANES):
        total = simd_load(scores, lane)
        for cell in range(first, end):
            total = total + simd_load(weights, _weights_at(terms, cell, end, weights, lane, LANES)) * values[cell]
        simd_store(scores, lane, total)
    if block.shape[1]:
        dense = block_weights(weights, block.shape[1])
        for label in range(width):
            scores[label] += _dot(dense[label], block[row])


@kernel_helper
def _any_in_lanes(steps: Array, lane: int) -> bool:
    found = False
    for label in range(lane, lane + LANES):
        found |= steps[label] != 0
    return found


@kernel_helper
def add_row(rows: Rows, row: int, weights: Array, steps: Array) -> None:
    """W ← W + x·stepsᵀ"""
    starts, terms, values, block = rows
    width = len(steps)
    for lane in range(0, width, LANES):
        if not _any_in_lanes(steps, lane):
            continue
        step = simd_load(steps, lane)
        for cell in range(starts[row], starts[row + 1]):
            at = terms[cell] * width + lane
            simd_store(weights, at, simd_load(weights, at) + step * values[cell])
    if block.shape[1]:
        dense = block_weights(weights, block.shape[1])
        for label in range(width):
            if steps[label]:
                _add_multiple(dense[label], block[row], steps[label])


@kernel_helper
def shift_row(rows: Rows, row: int, weights: Array, towards: int, away: int, step: float) -> None:
    """θ ← θ + step · (f(x, towards) − f(x, away))."""
    starts, terms, values, _ = rows
    for cell in range(starts[row], starts[row + 1]):
        weights[terms[cell], towards] += step * values[cell]
        weights[terms[cell], away] -= step * values[cell]


@kernel_helper
def log_softmax(log_p: Array, p: Array) -> None:
    """In place: shift `log_p` to the logarithms of a probability vector, and put that vector in `p`."""
    largest = -np.inf
    for k in range(len(log_p)):
        largest = max(largest, log_p[k])
    total = 0.0
    for k in range(len(log_p)):
        p[k] = np.exp(log_p[k] - largest)
        total += p[k]
    shift = largest + np.log(total)
    for k in range(len(log_p)):
        log_p[k] -= shift
        p[k] /= total


def shrink(weights: Floats, threshold: float) -> Floats:
    """Soft thresholding: the step that makes an L1 penalty give exact zeros."""
    return weights - np.clip(weights, -threshold, threshold)
