"""Multinomial naive Bayes (Eisenstein 2019, section 2.2).

It maximises Σ_i s_i log p(x_i, y_i) + α Σ log φ, with s_i the sample weight. The solution has a closed form. With
c[y, j] the sum of s_i·x_ij over the documents of class y, and μ[y] that class's part of Σ s_i:

    φ[y, j] = (α + c[y, j]) / (V·α + Σ_j c[y, j]),      score(y) = log μ[y] + Σ_j x_j · log φ[y, j]

x holds counts or, under another weighting, values that are treated as counts.

At α = 0 a word that a class never had has φ = 0, and rules that class out. Its logarithm is kept as LOG_ZERO, since −∞
would make NaN of every difference between scores. Where all classes are ruled out, the least often ruled out then wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats
from ..base.progress import Progress
from ..base.settings import setting
from ..runtime.compiled import kernel
from .classifier import Tunable, balance_setting, weighting_setting
from .fitted import Fitted
from .passes import Rows, rows_of
from .predictors import linear
from .problem import Problem

LOG_ZERO = -1e5  # outweighs a document's other words, yet a double-precision sum keeps their part
UNSMOOTHED = (
    "Naive Bayes with α = 0 is for showing why smoothing is needed: one word that a class never had in training "
    "rules that class out. Where all are ruled out, the class with the fewest such words wins, which flatters its "
    "accuracy. For real work, set α above 0."
)


def pseudocount_setting(default: float, least: float = 1e-4) -> float:
    return setting(
        default,
        "Pseudocount",
        "α. Added to every word's count in every class, so that no word is impossible.",
        bounds=(least, 100),
    )


@kernel
def _add_up(rows: Rows, y: Array, sample_weight: Array, totals: Array) -> None:
    starts, terms, values, _ = rows
    for i in range(len(y)):
        for cell in range(starts[i], starts[i + 1]):
            totals[terms[cell], y[i]] += sample_weight[i] * values[cell]


def class_totals(problem: Problem) -> Floats:
    """c, as V × K."""
    totals = np.zeros((problem.X.shape[1], problem.n_classes))
    _add_up(rows_of(problem), problem.y, problem.sample_weight, totals)
    return totals


def complement_totals(totals: Floats) -> Floats:
    """V × K: for each class, the totals of all the others."""
    complement: Floats = totals.sum(axis=1, keepdims=True) - totals
    return complement


def log_probabilities(totals: Floats, alpha: float) -> Floats:
    """log φ, as V × K."""
    with np.errstate(divide="ignore", invalid="ignore"):  # log 0, and 0 / 0 for a class with no words
        log_phi: Floats = totals + alpha
        log_phi /= np.ones(len(totals)) @ totals + alpha * len(totals)  # `sum` is slow down a few columns
        np.log(log_phi, out=log_phi)
    np.fmax(log_phi, LOG_ZERO, out=log_phi)
    return log_phi


def log_prior(problem: Problem) -> Floats:
    """log μ, of length K."""
    log_mu: Floats = np.log(np.bincount(problem.y, problem.sample_weight) / problem.sample_weight.sum())
    return log_mu


@dataclass(frozen=True)
class NaiveBayes(Tunable):
    name = "naive-bayes"
    title = "Naive Bayes"
    overconfident = True
    summary = "Counts each word in each class. Fast, simple, and over-confident."
    tuned = "alpha"
    grid = (3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003)

    alpha: float = pseudocount_setting(0.1, least=0)
    weighting: str = weighting_setting("counts")
    balance: bool = balance_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tune and not self.alpha:  # tuning leans towards the value that is set, and falls back on it
            object.__setattr__(self, "alpha", self.declaration("alpha").default)

    @property
    def warning(self) -> str:
        return "" if self.alpha else UNSMOOTHED

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        totals = class_totals(problem)
        intercepts = log_prior(problem)
        for alpha in progress.each(values):
            weights = log_probabilities(totals, alpha)
            yield problem.fitted(linear(problem.weighting, weights, intercepts, probabilistic=True))


@dataclass(frozen=True)
class ComplementNaiveBayes(NaiveBayes):
    """Rennie, Shih, Teevan and Karger (2003): score a class by how unlike all the others a document is.

    score(y) = −Σ_j x_j · log φ̃[y, j], where φ̃[y] is φ estimated from every class but y. There is no prior, and the
    weights are not normalised.
    """

    name = "complement-nb"
    title = "Complement NB"
    summary = "Naive Bayes that learns each class from all the others, which suits classes of unequal size."
    credit = "Rennie et al. 2003"
    citation = "Rennie, J. D. M. et al. (2003). Tackling the poor assumptions of naive Bayes text classifiers. ICML."

    alpha: float = pseudocount_setting(0.3)
    weighting: str = weighting_setting("tfidf")

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        complement = complement_totals(class_totals(problem))
        for alpha in progress.each(values):
            weights = -log_probabilities(complement, alpha)
            yield problem.fitted(linear(problem.weighting, weights, np.zeros(weights.shape[1]), probabilistic=False))
