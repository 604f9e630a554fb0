"""Naive Bayes in which each word's count follows the scaled log-log model.

One plain log-log model per class would confuse topic with length. Here a class has a rate θ for
each word, the mean count is length × θ, and the exponent is shared. The pseudocount enters as the
penalty α·V·θ − α·log θ, which in the unigram model would give exactly add-α smoothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Sparse
from ..base.lazy import lazy
from ..base.progress import Progress
from ..base.sparse import document_lengths, word_totals
from ..distributions.cells import BLOCK, Cells, Lengths, by_document
from ..distributions.interpolation import Slopes, SmoothTable, lattice, over_parameters
from ..distributions.loglog import CITATION as RENNIE
from ..distributions.scaled import ScaledLogLog, mean_tables
from ..distributions.solver import solve_words
from .classifier import Tunable, balance_setting
from .fitted import Fitted
from .naive_bayes import log_prior, pseudocount_setting
from .predictors import centred
from .problem import Problem

LONGEST_LOG_LENGTH = 21.0
WORDS_FOR_EXPONENT = 3000


@dataclass(frozen=True, eq=False)
class LogLogBayes:
    s: float
    log_rates: Floats  # terms × classes, float32
    log_prior: Floats
    probabilistic: bool = True

    @lazy
    def _zeros(self) -> list[SmoothTable]:
        """For each class, log Σ_words log Z̃ against log length: the cost of holding no word at all."""
        grid, tables = lattice(0, LONGEST_LOG_LENGTH), mean_tables(self.s)
        zeros = []
        for log_rates in self.log_rates.T:
            distinct, words = np.unique(log_rates.astype(float), return_counts=True)
            nodes, weights = over_parameters(distinct)
            total = (tables.log_normaliser(grid[:, None] + nodes) * (words @ weights)).sum(axis=1)
            zeros.append(SmoothTable(grid, np.log(total)))
        return zeros

    def _log_ratios(self, terms: Ints, x: Ints, log_lengths: Floats) -> Floats:
        """Cells × classes: log P(x) − log P(0)."""
        beta = mean_tables(self.s).beta(self.log_rates[terms] + log_lengths[:, None])
        log_ratios: Floats = -self.s * np.log1p(x[:, None] * np.exp(-beta))
        return log_ratios

    def scores(self, counts: Sparse) -> Floats:
        lengths, starts = document_lengths(counts), counts.indptr
        filled, log_lengths = np.flatnonzero(lengths), np.log(np.maximum(lengths, 1))
        scores = self.log_prior - (lengths > 0)[:, None] * np.exp([zero(log_lengths) for zero in self._zeros]).T
        stride = max(int(2 * BLOCK / len(self.log_prior) * len(filled) / max(counts.nnz, 1)), 1)
        for rows in (filled[first : first + stride] for first in range(0, len(filled), stride)):
            cells = slice(starts[rows[0]], starts[rows[-1] + 1])
            of_cells = np.repeat(log_lengths[rows], starts[rows + 1] - starts[rows])
            ratios = self._log_ratios(counts.indices[cells], counts.data[cells], of_cells)
            scores[rows] += np.add.reduceat(ratios, starts[rows] - cells.start)
        result: Floats = scores
        return result

    def contributions(self, counts: Sparse) -> Floats:
        return self._log_ratios(counts.indices, counts.data, np.full(counts.nnz, np.log(max(int(counts.sum()), 1))))

    def strengths(self) -> Floats:
        return centred(self.log_rates)

    @property
    def size(self) -> int:
        return self.log_rates.size + len(self.log_prior) + 1


class _Penalised(ScaledLogLog):
    def __init__(self, alpha: float, vocabulary: int) -> None:
        self.alpha, self.mass = alpha, alpha * vocabulary

    def own_start(self, shared: Floats, cells: Cells) -> Floats:
        return np.log((cells.totals + self.alpha) / (cells.lengths.total + self.mass))

    def slopes(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Slopes:
        pull = self.mass * np.exp(own)
        penalty = Slopes(pull - self.alpha * own, pull - self.alpha, pull)
        return super().slopes(shared, own, cells, progress).plus(penalty)


def _class_cells(counts: Sparse) -> tuple[Cells, Ints]:
    """A column for each word that the class has, and one for all that it lacks; and each word's column."""
    cells, _ = by_document(counts, Lengths(document_lengths(counts)))
    present, absent = np.flatnonzero(cells.totals), np.flatnonzero(cells.totals == 0)
    column = np.full(len(cells), len(present))
    column[present] = np.arange(len(present))
    return cells.take(np.append(present, absent[:1])), column


@dataclass(frozen=True)
class LogLogNaiveBayes(Tunable):
    name = "loglog-nb"
    title = "Log-log NB"
    overconfident = True
    summary = "Naive Bayes that expects bursts, so that a word's tenth occurrence counts less than its first."
    credit = "LogLog's own classifier, on a length-scaled form of the distribution in Rennie 2005"
    citation = RENNIE
    tuned = "alpha"
    grid = (1.0, 0.3, 0.1, 0.03, 0.01)

    alpha: float = pseudocount_setting(0.1)
    balance: bool = balance_setting()

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        counts, words = problem.X, len(problem.terms)
        # One number needs no more than an even sample of the words, from rare to common.
        some = np.sort(np.argsort(word_totals(counts), kind="stable")[:: words // WORDS_FOR_EXPONENT + 1])
        fit = ScaledLogLog().fit(counts[:, some], Lengths(document_lengths(counts)), progress.part(0, 0.2))
        classes = [_class_cells(counts[problem.y == label]) for label in range(len(problem.classes))]
        prior = log_prior(problem)
        for alpha, step in zip(values, progress.part(0.2, 1).steps(len(values)), strict=True):
            log_rates, converged = np.empty((words, len(classes)), np.float32), fit.solution.converged
            for label, (cells, column) in enumerate(step.each(classes)):
                solution = solve_words(_Penalised(alpha, words), fit.shared, cells, step)
                log_rates[:, label], converged = solution.own[column], converged and solution.converged
            yield problem.fitted(LogLogBayes(ScaledLogLog().s(fit.shared), log_rates, prior), converged)
