"""Two classes and a few of their documents: little enough to follow by hand."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...base.arrays import Floats, Ints, Sparse
from ...base.errors import LogLogError
from ...base.lazy import lazy
from ...base.progress import Progress
from ...classifiers.classifier import Learner
from ...classifiers.predictors import Linear
from ...classifiers.problem import Problem
from ...features.dataset import Dataset
from ...features.vocabulary import Limits
from ...features.weighting import Weighting
from ...runtime.sparse import take_rows

MOST, FEWEST = 125, 5  # documents of each class
HELD_OUT = 5  # one in so many


@dataclass(frozen=True, eq=False)
class Classroom:
    classes: tuple[str, str]
    words: list[str]
    X: Sparse  # the training documents' counts, in the order in which they are met
    y: Ints
    names: list[str]
    unseen: Sparse  # the same of the held-out documents
    unseen_y: Ints
    unseen_names: list[str]
    limits: Limits
    _fits: dict[Learner, Linear] = field(default_factory=dict)

    @classmethod
    def of(cls, dataset: Dataset, progress: Progress) -> Classroom:
        """Of the two commonest labels."""
        targets = dataset.corpus.targets
        rows = targets.labelled(targets.train_rows)
        rows = np.random.default_rng(0).permutation(rows[dataset.counts.running_words[rows] > 0])
        sizes = np.bincount(targets.labels[rows], minlength=2)
        labels = np.argsort(-sizes, kind="stable")[:2]
        if sizes[labels[1]] < FEWEST:
            raise LogLogError(f"These lessons need two classes with {FEWEST} documents each. Try the sample.")
        chosen = [rows[targets.labels[rows] == label][:MOST] for label in labels]
        unseen = rows[np.isin(rows, np.concatenate([each[::HELD_OUT] for each in chosen]))]
        seen = rows[np.isin(rows, np.concatenate(chosen)) & ~np.isin(rows, unseen)]
        seen = np.roll(seen, -np.argmax(targets.labels[seen] == labels[1]))  # so the perceptron begins with a mistake
        terms, X = dataset.select(seen)
        progress.check()
        documents = dataset.corpus.documents
        return cls(
            (targets.classes[labels[0]], targets.classes[labels[1]]),
            dataset.counts.names(terms, dataset.counts.stream.spellings),
            X,
            (targets.labels[seen] == labels[1]).astype(np.int64),
            [documents.short_name(row) for row in seen.tolist()],
            take_rows(dataset.counts.matrix, unseen)[:, terms],
            (targets.labels[unseen] == labels[1]).astype(np.int64),
            [documents.short_name(row) for row in unseen.tolist()],
            dataset.limits,
        )

    @lazy
    def totals(self) -> Floats:
        """Each word's count in each class."""
        totals: Floats = self.X.T @ np.eye(2)[self.y]
        return totals

    def phi(self, alpha: float) -> Floats:
        smoothed: Floats = (alpha + self.totals) / (len(self.words) * alpha + self.totals.sum(axis=0))
        return smoothed

    def fit(self, learner: Learner, progress: Progress) -> Linear:
        """On TF-IDF values, as the Models page would."""
        if learner in self._fits:
            return self._fits[learner]
        weighting = Weighting.fit("tfidf", self.X, progress)
        block, weights = np.empty((len(self.y), 0), np.float32), np.ones(len(self.y))
        terms = np.arange(len(self.words))
        problem = Problem(
            weighting.transform(self.X), block, self.y, weights, self.limits, weighting, terms, np.arange(2)
        )
        predictor = learner.fit(problem, progress).predictor
        assert isinstance(predictor, Linear)
        return self._fits.setdefault(learner, predictor)
