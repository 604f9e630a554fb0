"""A Poisson count with one mean per word, whatever the document's length."""

import numpy as np
import scipy

from ..base.arrays import Array, Floats, Sparse
from ..base.progress import Progress
from ..runtime.sparse import word_totals
from .cells import Lengths
from .family import Family
from .solver import Solution


def log_factorial(x: Array) -> Floats:
    return scipy.special.gammaln(x + 1.0)


class Poisson(Family):
    name = "poisson"
    title = "Poisson"
    summary = "Occurrences fall at random, at the same mean in every document, long or short."
    uses_length = False
    own_name = "mean"

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        return x * own - np.exp(own) - log_factorial(x)

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        return scipy.special.gammainc(x, np.exp(own))

    def estimate(self, matrix: Sparse, lengths: Lengths, shared: Floats | None, progress: Progress) -> Solution:
        matrix = matrix.tocsr()
        totals = word_totals(matrix)
        own = np.log(totals / len(lengths.each))
        repeated = np.flatnonzero(matrix.data > 1)
        nll = totals * (1 - own) + np.bincount(matrix.indices[repeated], log_factorial(matrix.data[repeated]), len(own))
        return Solution(np.empty(0), own, nll, converged=True)
