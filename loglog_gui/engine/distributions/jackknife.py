"""The bias of the exponent, by a half-sample jackknife.

Fitting one b per word to a word's few counts makes the tail look too light. In α = log(−a − 2) that
bias is nearly proportional to 1 / documents, so fits to halves of the documents have twice as much:

    bias ≈ mean α of the halves − α of the whole
"""

import numpy as np

from ..base.arrays import Ints, Sparse
from ..base.dealing import deal
from ..base.progress import Progress
from ..base.sparse import keep_terms, take_rows, word_totals
from .cells import Lengths
from .family import Fit
from .withheld import Withheld

MOST_BIAS = 0.7  # beyond this, where the correction would halve −a − 2, it overshoots widely


def half_sample_bias(
    fit: Fit, matrix: Sparse, lengths: Lengths, cluster_ids: Ints, progress: Progress
) -> float | Withheld:
    splits = 4 if cluster_ids.max() < 150 else 1  # among many clusters, it hardly matters which go together
    sides = [deal(np.zeros_like(cluster_ids), cluster_ids, [0.5, 0.5], seed) for seed in range(splits)]
    halves = [np.flatnonzero(dealt == side) for dealt in sides for side in (0, 1)]
    alphas = []
    for rows, step in zip(halves, progress.wordless().steps(len(halves)), strict=True):
        half = take_rows(matrix, rows)
        if not half.nnz:
            return Withheld.TOO_FEW
        found = fit.family.fit(keep_terms(half, np.flatnonzero(word_totals(half))), Lengths(lengths.each[rows]), step)
        if found.at_bound:
            return Withheld.AT_LIMIT
        if not found.solution.converged:
            return Withheld.TOO_FEW
        alphas.append(found.shared[0])
    bias = float(np.mean(alphas) - fit.shared[0])
    return bias if abs(bias) <= MOST_BIAS else Withheld.TOO_FEW


def remaining_error(bias: float) -> float:
    """A standard deviation for what the correction misses, since the bias is only nearly proportional.

    Simulations leave up to 0.3·bias on many real documents, and up to 0.55·bias² on few: under twice this.
    """
    return float(np.hypot(0.2 * bias, 0.3 * bias**2))
