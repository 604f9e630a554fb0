"""What the solvers that visit one document at a time have in common.

Weights are terms × classes, so one walk along a document serves every class.
"""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Array, Floats, Ints, Sparse, blocks, run_sums
from ..base.compiled import LANES, add_lanes, kernel_helper, prefetch
from ..base.progress import Progress
from .problem import Problem

Rows = tuple[Array, Array, Array]  # a CSR matrix's starts, terms and values
WORK_BETWEEN_CHECKS = 1 << 26
AHEAD = 20  # how many cells ahead to prefetch weights


def rows_of(values: Sparse) -> Rows:
    # Unsigned indices spare numba its check for negative ones; fixed types, a second compilation.
    return (values.indptr.astype(np.uint64), values.indices.astype(np.int32, copy=False).view(np.uint32), values.data)


def squared_norms(values: Sparse) -> Floats:
    return np.concatenate([run_sums(values.data[cells] ** 2, starts) for _, cells, starts in blocks(values.indptr)])


def squared_mean(values: Sparse) -> float:
    """‖mean document‖², which says how much of the data an intercept competes with."""
    mean = values.T @ np.full(values.shape[0], 1 / values.shape[0], np.float32)
    return float((mean * mean).sum())


def zero_weights(terms: int, classes: int) -> Floats:
    """With spare columns up to a multiple of LANES, and starting on a cache line."""
    width = -(-classes // LANES) * LANES
    memory = np.zeros(terms * width + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + terms * width].reshape(terms, width)


def squared_size(weights: Floats) -> float:
    return float(np.einsum("ij,ij->i", weights, weights).sum(dtype=float))


class Visits:
    """Passes over the documents, each in a new order and in pieces short enough for Cancel."""

    def __init__(self, problem: Problem, batch: int = 1) -> None:
        self._documents = problem.X.shape[0]
        self._rng = np.random.default_rng(problem.seed)
        pieces = problem.X.nnz * max(len(problem.classes), LANES) // WORK_BETWEEN_CHECKS + 1
        self._piece = (self._documents // pieces // batch + 1) * batch

    def shuffled(self, progress: Progress) -> Iterator[Ints]:
        order = self._rng.permutation(self._documents)
        for start in range(0, len(order), self._piece):
            progress.check()
            yield order[start : start + self._piece]


@kernel_helper
def score_row(rows: Rows, row: int, weights: Array, scores: Array) -> None:
    starts, terms, values = rows
    width = len(scores)
    scores[:] = 0
    for cell in range(starts[row], starts[row + 1]):
        # The weights are too many for the cache, and waiting for a rare word's is most of the time.
        soon = terms[min(cell + np.uint64(AHEAD), starts[row + 1] - np.uint64(1))] * width
        prefetch(weights, soon)
        prefetch(weights, soon + width - 1)
        for lane in range(0, width, LANES):
            add_lanes(scores, lane, weights, terms[cell] * width + lane, values[cell])


@kernel_helper
def add_row(rows: Rows, row: int, weights: Array, steps: Array) -> None:
    starts, terms, values = rows
    width = len(steps)
    for cell in range(starts[row], starts[row + 1]):
        for lane in range(0, width, LANES):
            add_lanes(weights, terms[cell] * width + lane, steps, lane, values[cell])


@kernel_helper
def shift_row(rows: Rows, row: int, weights: Array, to: int, away: int, step: float) -> None:
    """θ ← θ + step · (f(x, to) − f(x, away))."""
    starts, terms, values = rows
    for cell in range(starts[row], starts[row + 1]):
        weights[terms[cell], to] += step * values[cell]
        weights[terms[cell], away] -= step * values[cell]


@kernel_helper
def normalise(logs: Array, shares: Array) -> None:
    """Make `logs` the logarithms of a probability vector, and `shares` that vector."""
    top, total = -np.inf, 0.0
    for label in range(len(logs)):
        top = max(top, logs[label])
    for label in range(len(logs)):
        shares[label] = np.exp(logs[label] - top)
        total += shares[label]
    shift = top + np.log(total)
    for label in range(len(logs)):
        logs[label] -= shift
        shares[label] /= total


def shrink(weights: Floats, threshold: float) -> Floats:
    """Soft thresholding: the step that makes an L1 penalty give exact zeros."""
    return weights - np.clip(weights, -threshold, threshold)
