"""Log-log with an exponent for each word: Rennie's model before he ties the exponents together."""

import numpy as np

from ..base.arrays import Array, Floats, Sparse, run_sums
from ..base.progress import Progress
from .cells import Lengths, by_histogram
from .family import Family
from .loglog import ALPHA_BOUNDS, LogLog, at_least, log_probability
from .solver import Solution, solve, solve_words

FEWEST_DOCUMENTS = 10  # below this, nothing is said of a word's own shape
# A word's likelihood is so flat in α that the nearest of these is as good as its optimum.
ALPHAS = np.linspace(-3, ALPHA_BOUNDS[1], 28)


def _s_and_b(own: Floats) -> tuple[Floats, Floats]:
    return np.exp(own[..., 1]) + 2, np.exp(own[..., 0])


class OwnExponent(Family):
    """A word in too few documents keeps the shared exponent."""

    name = "own-exponent"
    title = "Log-log, own exponent"
    summary = "Log-log with an exponent a fitted to this word alone."
    uses_length = False
    own_name = "b"
    further_names = ("alpha",)

    def log_pmf(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        return log_probability(*_s_and_b(own), x)

    def survival(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        return at_least(*_s_and_b(own), x)

    def surprise(self, shared: Floats, own: Floats, x: Array, lengths: Array) -> Floats:
        s, b = _s_and_b(own)
        return s * np.log1p(x / b)

    def estimate(self, matrix: Sparse, lengths: Lengths, shared: Floats | None, progress: Progress) -> Solution:
        cells, column = by_histogram(matrix, lengths)
        tied = solve(LogLog(), cells, progress.part(0, 0.2))
        own = np.stack(np.broadcast_arrays(tied.own, tied.shared), axis=1)
        nll = tied.nll.copy()
        free = np.flatnonzero(run_sums(cells.detail, cells.starts) >= FEWEST_DOCUMENTS)
        cells = cells.take(free)
        for alpha in progress.part(0.2, 1).each(ALPHAS.tolist() if len(free) else []):
            found = solve_words(LogLog(), np.array([alpha]), cells, progress)
            better = found.nll < nll[free]
            own[free[better]] = np.stack(np.broadcast_arrays(found.own[better], alpha), axis=1)
            nll[free[better]] = found.nll[better]
        return Solution(np.empty(0), own[column], nll[column], tied.converged)
