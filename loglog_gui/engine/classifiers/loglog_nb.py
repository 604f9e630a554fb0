"""Naive Bayes in which each word's count follows the scaled log-log model.

Rennie (2005, equation 1) has P(x) = (x + b)^a / Z(a, b). With s = −a, that is (1 + x/b)^−s / Z̃, where P(0) = 1 / Z̃.
One such model per class would confuse topic with length. So here a class has a rate θ for each word, and in a document
of length l, b = e^β is whatever makes the mean count l·θ.

First s is fitted by maximum likelihood, to all classes together. Then, for each class and word, over the class's
documents i, `solve_words` finds log θ to

    minimise  Σ_i [s·log(1 + x_i / b_i) + log Z̃(s, b_i)]  +  α·V·θ − α·log θ.

In the unigram model that penalty would give exactly add-α smoothing. Sample weights enter only through the prior μ:

    score(y) = log μ[y] + Σ_j log P(x_j | l, θ[y, j]),   over all V words, the absent ones too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..base.arrays import Floats, Ints, Sparse, starts_of
from ..base.lazy import lazy
from ..base.progress import Progress
from ..distributions.cells import Cells, Lengths, by_document
from ..distributions.interpolation import STEP, Derivatives, SmoothTable, lattice, over_parameters
from ..distributions.loglog import CITATION as RENNIE
from ..distributions.scaled import ScaledLogLog, mean_tables
from ..distributions.solver import OWN_LIMIT, solve_words
from ..features.inputs import Inputs
from ..runtime.compiled import kernel
from ..runtime.sparse import document_lengths, word_totals
from .classifier import Tunable, balance_setting
from .fitted import Fitted
from .naive_bayes import log_prior, pseudocount_setting
from .predictors import centred
from .problem import Problem

MAX_LOG_LENGTH = 21.0  # e²¹ is over 10⁹ tokens, more than the largest document that can be read
WORDS_FOR_EXPONENT = 3000  # one number needs no more than an even sample of the words, from rare to common


@kernel
def _add_log_terms(
    cells: tuple[Ints, Ints, Floats], log_lengths: Floats, log_rates: Floats, first: float, pieces: Floats, sums: Floats
) -> None:
    """Σ log(1 + x/b) over each run of cells, with log b from its spline. A product spares most of the logarithms."""
    starts, terms, x = cells
    for run in range(len(sums)):
        products = np.ones(sums.shape[1])
        for cell in range(starts[run], starts[run + 1]):
            for k in range(len(products)):
                position = (log_rates[terms[cell], k] + log_lengths[run] - first) * (1 / STEP)
                at = min(max(int(position), 0), len(pieces) - 1)
                d = (position - at) * STEP
                beta = ((pieces[at, 0] * d + pieces[at, 1]) * d + pieces[at, 2]) * d + pieces[at, 3]
                products[k] *= 1 + x[cell] * np.exp(-beta)
                if products[k] > 1e200:
                    sums[run, k] += np.log(products[k])
                    products[k] = 1
        for k in range(len(products)):
            sums[run, k] += np.log(products[k])


@dataclass(frozen=True, eq=False)
class LogLogBayes:
    s: float
    log_rates: Floats  # log θ: V × K, float32
    log_prior: Floats  # K
    probabilistic: bool = True
    uses_encoder = False

    @lazy
    def _log_absence_costs(self) -> list[SmoothTable]:
        """For each class, log Σ_words log Z̃ against log length. The sum is −log P(every count is 0)."""
        log_lengths = lattice(0, MAX_LOG_LENGTH)
        rates, n_words = zip(*(np.unique(each, return_counts=True) for each in self.log_rates.T), strict=True)
        nodes, weights = over_parameters(np.concatenate(rates).astype(float))
        at_nodes = mean_tables(self.s).log_normaliser(log_lengths[:, None] + nodes)
        bounds = pairwise(starts_of(np.array(list(map(len, rates)))))
        totals = (at_nodes @ (n @ weights[start:end]) for n, (start, end) in zip(n_words, bounds, strict=True))
        return [SmoothTable(log_lengths, np.log(total)) for total in totals]

    def _log_ratios(self, counts: Sparse, starts: Ints, log_lengths: Floats) -> Floats:
        """Runs of cells × classes: Σ log P(x) − log P(0)."""
        sums, beta = np.zeros((len(log_lengths), len(self.log_prior))), mean_tables(self.s).beta
        cells = starts.astype(np.int64), counts.indices.astype(np.int64), counts.data.astype(float)
        _add_log_terms(cells, log_lengths, self.log_rates, beta.nodes[0], np.ascontiguousarray(beta.pieces.T), sums)
        return -self.s * sums

    def encoder_scores(self, vectors: Floats) -> Floats:
        return np.zeros((len(vectors), len(self.log_prior)))

    def scores(self, inputs: Inputs) -> Floats:
        """Start as if every word were absent, and correct for those that are present."""
        counts = inputs.counts
        lengths = document_lengths(counts)
        log_lengths = np.log(np.maximum(lengths, 1))
        absence_costs = np.exp([table(log_lengths) for table in self._log_absence_costs]).T  # n × K
        absence_costs[lengths == 0] = 0
        scores: Floats = self.log_prior - absence_costs + self._log_ratios(counts, counts.indptr, log_lengths)
        return scores

    def contributions(self, counts: Sparse) -> Floats:
        log_lengths = np.full(counts.nnz, np.log(max(int(counts.sum()), 1)))
        return self._log_ratios(counts, np.arange(counts.nnz + 1), log_lengths)

    def strengths(self) -> Floats:
        return centred(self.log_rates)

    @property
    def size(self) -> int:
        return self.log_rates.size + len(self.log_prior) + 1


class _Penalised(ScaledLogLog):
    """For one class, with α·V·θ − α·log θ added. A word's own parameter is log θ."""

    def __init__(self, alpha: float, n_terms: int) -> None:
        self.alpha = alpha
        self.pseudo_length = alpha * n_terms
        self._table: SmoothTable | None = None

    def log_normalisers(self, s: float, lengths: Lengths, own: Floats) -> SmoothTable:
        """One table serves every step, since s and the lengths stay as they are."""
        if self._table is None or own.min() < self._table.nodes[6] or own.max() > self._table.nodes[-7]:
            self._table = super().log_normalisers(
                s, lengths, np.clip([own.min() - 1, own.max() + 1], -OWN_LIMIT, OWN_LIMIT)
            )
        return self._table

    def own_start(self, shared: Floats, cells: Cells) -> Floats:
        return np.log((cells.totals + self.alpha) / (cells.lengths.total + self.pseudo_length))

    def derivatives(self, shared: Floats, own: Floats, cells: Cells, progress: Progress) -> Derivatives:
        expected = self.pseudo_length * np.exp(own)
        penalty = Derivatives(expected - self.alpha * own, expected - self.alpha, expected)
        return super().derivatives(shared, own, cells, progress).plus(penalty)


def _class_cells(counts: Sparse) -> tuple[Cells, Ints]:
    """A column for each word that the class has, and one for all that it lacks; and each word's column."""
    cells, _ = by_document(counts, Lengths(document_lengths(counts)))
    present = np.flatnonzero(cells.totals)
    absent = np.flatnonzero(cells.totals == 0)
    column = np.full(len(cells), len(present))
    column[present] = np.arange(len(present))
    return cells.take(np.append(present, absent[:1])), column


@dataclass(frozen=True)
class LogLogNaiveBayes(Tunable):
    name = "loglog-nb"
    title = "Log-log NB"
    overconfident = True
    is_linear = False
    summary = "Naive Bayes that expects bursts, so that a word's tenth occurrence counts less than its first."
    credit = "LogLog's own classifier, on a length-scaled form of the distribution in Rennie 2005"
    citation = RENNIE
    tuned = "alpha"
    grid = (1.0, 0.3, 0.1, 0.03, 0.01)

    alpha: float = pseudocount_setting(0.1)
    balance: bool = balance_setting()

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        counts = problem.X
        n_terms = len(problem.terms)
        n_classes = problem.n_classes
        by_frequency = np.argsort(word_totals(counts), kind="stable")
        sampled_terms = np.sort(by_frequency[:: n_terms // WORDS_FOR_EXPONENT + 1])
        pooled = ScaledLogLog().fit(counts[:, sampled_terms], Lengths(document_lengths(counts)), progress.part(0, 0.2))
        class_cells = [_class_cells(counts[problem.y == k]) for k in range(n_classes)]
        log_mu = log_prior(problem)
        for alpha, part in zip(values, progress.part(0.2, 1).steps(len(values)), strict=True):
            log_rates = np.empty((n_terms, n_classes), np.float32)
            converged = pooled.solution.converged
            for k, (cells, column) in enumerate(part.each(class_cells)):
                solution = solve_words(_Penalised(alpha, n_terms), pooled.shared, cells, part)
                log_rates[:, k] = solution.own[column]
                converged = converged and solution.converged
            yield problem.fitted(LogLogBayes(ScaledLogLog().s(pooled.shared), log_rates, log_mu), converged)
