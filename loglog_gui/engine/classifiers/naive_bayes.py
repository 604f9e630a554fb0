"""Multinomial naive Bayes (Eisenstein 2019, section 2.2).

φ[y, j] = (α + c[y, j]) / (V·α + Σ_j c[y, j]),    score(y) = log μ[y] + Σ_j x_j · log φ[y, j]
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from ..base.arrays import Floats, Sparse
from ..base.progress import Progress
from ..base.settings import setting
from .classifier import Tunable, balance_setting, weighting_setting
from .predictors import linear
from .training import Trained, Training


def pseudocount_setting(default: float) -> float:
    return setting(
        default,
        "Pseudocount",
        "α. Added to every word's count in every class, so that no word is impossible.",
        bounds=(1e-4, 100),
    )


def class_totals(training: Training, values: Sparse, sample_weight: Floats) -> Floats:
    """Terms × classes."""
    rows = np.arange(len(training.rows), dtype=np.int32)
    members = scipy.sparse.csr_array((sample_weight, (training.labels.astype(np.int32), rows)))
    totals: Floats = (members @ values).T.toarray(order="C")
    return totals


def log_shares(totals: Floats, alpha: float) -> Floats:
    shares: Floats = np.log((totals + alpha) / (totals.sum(axis=0) + alpha * len(totals)))
    return shares


def log_prior(training: Training, sample_weight: Floats) -> Floats:
    prior: Floats = np.log(np.bincount(training.labels, sample_weight) / sample_weight.sum())
    return prior


@dataclass(frozen=True)
class NaiveBayes(Tunable):
    name = "naive-bayes"
    title = "Naive Bayes"
    overconfident = True
    summary = "Counts each word in each class. Fast, simple, and over-confident."
    tuned = "alpha"
    grid = (3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003)

    alpha: float = pseudocount_setting(0.1)
    weighting: str = weighting_setting("counts")
    balance: bool = balance_setting()

    def path(self, training: Training, values: Sequence[float], progress: Progress) -> Iterator[Trained]:
        weighting, features = training.weighted(self.weighting, progress)
        sample_weight = training.sample_weight(self.balance)
        totals, prior = class_totals(training, features, sample_weight), log_prior(training, sample_weight)
        for alpha in progress.each(values):
            yield Trained.on(training, linear(weighting, log_shares(totals, alpha), prior, probabilistic=True))


@dataclass(frozen=True)
class ComplementNaiveBayes(NaiveBayes):
    """Rennie, Shih, Teevan and Karger (2003): score a class by how unlike all the others a document is."""

    name = "complement-nb"
    title = "Complement NB"
    summary = "Naive Bayes that learns each class from all the others, which suits classes of unequal size."
    credit = "Rennie et al. 2003"
    citation = "Rennie, J. D. M. et al. (2003). Tackling the poor assumptions of naive Bayes text classifiers. ICML."

    alpha: float = pseudocount_setting(0.3)
    weighting: str = weighting_setting("tfidf")

    def path(self, training: Training, values: Sequence[float], progress: Progress) -> Iterator[Trained]:
        weighting, features = training.weighted(self.weighting, progress)
        totals = class_totals(training, features, training.sample_weight(self.balance))
        others = totals.sum(axis=1, keepdims=True) - totals
        for alpha in progress.each(values):
            weights = -log_shares(others, alpha)
            yield Trained.on(training, linear(weighting, weights, np.zeros(weights.shape[1]), probabilistic=False))
