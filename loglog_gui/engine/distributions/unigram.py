"""The unigram model's marginal: a word's count is Binomial(length, p)."""

import numpy as np
import scipy

from ..base.arrays import Array, Floats, Sparse
from ..base.progress import Progress
from ..runtime.mapped import streamed
from ..runtime.sparse import word_totals
from .cells import Lengths
from .family import Family
from .solver import Solution


def _log_choose(lengths: Array, x: Array) -> Floats:
    from scipy.special import gammaln

    ways: Floats = gammaln(lengths + 1.0) - gammaln(x + 1.0) - gammaln(np.maximum(lengths - x, -1) + 1.0)
    return ways


class Unigram(Family):
    """Its own parameter is the log odds of p."""

    name = "unigram"
    title = "Unigram"
    summary = "Every token is drawn independently, so a word has the same rate in every document."

    def natural(self, own: Floats) -> Floats:
        result: Floats = 1 / (1 + np.exp(-own))
        return result

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        log_pmf: Floats = _log_choose(lengths, x) + x * own - lengths * np.logaddexp(0, own)
        return log_pmf

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        return np.where(x > lengths, 0.0, scipy.special.bdtrc(np.minimum(x, lengths) - 1.0, lengths, self.natural(own)))

    def estimate(self, matrix: Sparse, lengths: Lengths, shared: Floats | None, progress: Progress) -> Solution:
        matrix = matrix.tocsr()
        totals = word_totals(matrix)
        ways = np.zeros(matrix.shape[1])
        own = np.log(totals) - np.log(np.maximum(lengths.total - totals, 1e-9))
        for rows, cells, starts in streamed(matrix.indptr, max(1 << 17, len(own)), progress):
            x = matrix.data[cells]
            of_cells = np.repeat(lengths.each[rows], np.diff(starts))
            log_ways = np.log(of_cells)
            repeated = np.flatnonzero(x > 1)
            log_ways[repeated] = _log_choose(of_cells[repeated], x[repeated])
            ways += np.bincount(matrix.indices[cells], log_ways, len(own))
        nll = totals * np.logaddexp(0, -own) + (lengths.total - totals) * np.logaddexp(0, own) - ways
        return Solution(np.empty(0), own, nll, converged=True)
