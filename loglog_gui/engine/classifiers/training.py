"""The documents that a classifier may learn from, and what it hands back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ..base.arrays import Floats, Ints, Sparse
from ..base.lazy import lazy
from ..base.progress import Progress
from ..base.sparse import document_lengths
from ..distributions.cells import Lengths
from ..distributions.loglog import LogLog
from ..features.dataset import Dataset
from ..features.weighting import Weighting, inverse_document_frequency
from ..targets.folds import split
from ..text.settings import TextSettings
from .predictors import Predictor, scores_in_pieces

INNER_FOLDS = 3
Recipe = tuple[tuple[str, float], ...]  # what a search chose: each classifier's spec, and its share of the score


@dataclass(frozen=True, eq=False)
class Training:
    """Everything here is computed from `rows` alone, which is what keeps evaluation honest."""

    dataset: Dataset
    rows: Ints
    seed: int = 0
    on_loss: Callable[[float], None] = lambda loss: None  # told the objective after each pass
    _weighted: dict[str, tuple[Weighting, Sparse]] = field(default_factory=dict, init=False)

    @lazy
    def classes(self) -> Ints:
        """The corpus's classes that occur in these rows."""
        return np.flatnonzero(self.dataset.corpus.targets.class_sizes(self.rows))

    @lazy
    def labels(self) -> Ints:
        """Each row's index into `classes`."""
        return np.searchsorted(self.classes, self.dataset.corpus.targets.labels[self.rows])

    @lazy
    def _selection(self) -> tuple[Ints, Sparse]:
        return self.dataset.select(self.rows)

    @property
    def terms(self) -> Ints:
        return self._selection[0]

    @property
    def counts(self) -> Sparse:
        return self._selection[1]

    def under(self, settings: TextSettings, progress: Progress) -> Training:
        if settings == self.dataset.settings:
            return self
        return replace(self, dataset=self.dataset.under(settings, progress))

    def inner_folds(self) -> Iterator[tuple[Training, Ints]]:
        """Folds of these rows, for choosing settings; only those that leave something to learn.

        They come one at a time, because each holds its own copy of the counts.
        """
        for kept, held_out in split(self.dataset.corpus.targets, self.rows, INNER_FOLDS, self.seed):
            inner = Training(self.dataset, kept, self.seed)
            if len(inner.classes) > 1 and len(inner.terms):
                yield inner, held_out

    def sample_weight(self, balance: bool) -> Floats:
        """Each row's weight. Balanced, every class has the same total."""
        if not balance:
            return np.ones(len(self.rows))
        return (len(self.rows) / len(self.classes) / np.bincount(self.labels))[self.labels]

    def weighted(self, kind: str, progress: Progress) -> tuple[Weighting, Sparse]:
        if kind not in self._weighted:
            per_term = None
            if kind == "tfidf":
                per_term = inverse_document_frequency(self.counts)
            elif kind == "loglog":
                fit = LogLog().fit(self.counts, Lengths(document_lengths(self.counts)), progress.part(0, 0))
                per_term = np.exp(fit.own).astype(np.float32)
            weighting = Weighting(kind, per_term)
            self._weighted[kind] = weighting, weighting.apply(self.counts)
        return self._weighted[kind]


@dataclass(frozen=True)
class Tuning:
    setting: str
    values: tuple[float, ...]
    accuracies: tuple[float, ...]  # on the inner folds


@dataclass(frozen=True, eq=False)
class Trained:
    dataset: Dataset
    classes: Ints
    terms: Ints
    predictor: Predictor
    converged: bool = True
    recipe: Recipe = ()
    tuning: Tuning | None = None

    @classmethod
    def on(cls, training: Training, predictor: Predictor, converged: bool = True) -> Trained:
        return cls(training.dataset, training.classes, training.terms, predictor, converged)

    def counts(self, rows: Ints) -> Sparse:
        return self.dataset.counts.matrix[rows][:, self.terms]

    def scores(self, rows: Ints, progress: Progress) -> Floats:
        """A column for each class of the corpus; −∞ for one that training never saw."""
        scores = np.full((len(rows), len(self.dataset.corpus.targets.classes)), -np.inf)
        scores[:, self.classes] = scores_in_pieces(self.predictor, self.counts(rows), progress)
        return scores
