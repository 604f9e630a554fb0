"""The documents that a classifier may learn from, as arrays."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import scipy

from ..base.arrays import Floats, Ints, Sparse
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.memory import FEWER_WORDS, require
from ..base.progress import Progress
from ..base.sparse import read_only
from ..classifiers.classifier import Learner
from ..classifiers.fitted import Fitted
from ..classifiers.problem import LossListener, Problem, ignore_loss
from ..features.dataset import Dataset
from ..features.meaning import CORPUS, Meaning, side_by_side
from ..features.vocabulary import Limits
from ..features.weighting import RAW, Weighting
from ..targets.folds import k_folds
from ..targets.targets import Targets

INNER_FOLDS = 3
LEAST_WEIGHT_COLUMNS = 8  # the solvers pad the classes to this many
BYTES_PER_CELL = 8  # of a weighted matrix: a value and an index


class NoWords(LogLogError):
    pass


class Features(NamedTuple):
    terms: Ints
    weighting: Weighting
    X: Sparse
    meaning: Meaning | None = None


def balanced_weights(y: Ints) -> Floats:
    """Every class gets the same total."""
    sizes = np.bincount(y)
    return (len(y) / len(sizes) / sizes)[y]


@dataclass(frozen=True, eq=False)
class Examples:
    """Only `rows` and the unlabelled training documents are learned from, which is what keeps evaluation honest."""

    counts: Sparse  # of the whole corpus: documents × every term of up to `limits.ngrams` words
    targets: Targets
    limits: Limits
    rows: Ints
    seed: int = 0
    # Threads share this without a lock: at worst, two work out the same matrix.
    _features: dict[str, Features] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, dataset: Dataset, learner: Learner, rows: Ints, seed: int, progress: Progress) -> Examples:
        limits = learner.limits(dataset.limits)
        counts = dataset.counts_for(limits.ngrams, progress.part(0, 0).wordless())
        return cls(counts.matrix, dataset.corpus.targets, limits, rows, seed)

    @lazy
    def classes(self) -> Ints:
        """The corpus's classes that occur in these rows."""
        return np.flatnonzero(self.targets.class_sizes(self.rows))

    @lazy
    def outputs(self) -> Ints:
        """The same, or under `several` the codes that do. A model needs one, even if these rows have none."""
        sizes = self.targets.scheme.sizes(self.targets.class_sizes(self.rows))
        return np.flatnonzero(sizes) if sizes.any() else np.arange(1)

    @lazy
    def y(self) -> Ints:
        """Each row's index into `classes`."""
        return np.searchsorted(self.classes, self.targets.labels[self.rows])

    def features(self, kind: str, progress: Progress) -> Features:
        """Kept for the next classifier. Asking for RAW first spares choosing the terms for each other kind."""
        if kind not in self._features:
            raw = self._features.get(RAW)
            terms, counts = (raw.terms, raw.X) if raw else self.limits.select(self.counts, self.rows)
            if not len(terms):
                raise NoWords("The training documents have no words: they are empty, or every word is left out.")
            weighting = Weighting.fit(kind, counts, progress.part(0, 0))
            self._features[kind] = Features(terms, weighting, read_only(weighting.transform(counts)))
        return self._features[kind]

    def _with_meaning(self, kind: str, progress: Progress) -> Features:
        """The vocabulary, the weighting and the block all come from the unlabelled documents too."""
        key = f"{kind} and {CORPUS}"
        if key not in self._features:
            text_rows = np.union1d(self.rows, self.targets.unlabelled(self.targets.train_rows))
            terms, weighting, X, _ = replace(self, rows=text_rows).features(kind, progress)
            meaning = Meaning.fit(X, progress.part(0, 0))
            X = X[np.searchsorted(text_rows, self.rows)]
            self._features[key] = Features(terms, weighting, read_only(side_by_side(X, meaning.transform(X))), meaning)
        return self._features[key]

    def problem(self, learner: Learner, progress: Progress, on_loss: LossListener = ignore_loss) -> Problem:
        if learner.reads_text:
            features_of = self._with_meaning if learner.meaning_kind == CORPUS else self.features
            terms, weighting, X, meaning = features_of(learner.weighting_kind, progress)
            weights = sum(X.shape) * max(len(self.outputs), LEAST_WEIGHT_COLUMNS)  # primal and dual
            require(learner.bytes_per_weight * weights + BYTES_PER_CELL * X.nnz, learner.caption, FEWER_WORDS)
        else:
            terms = np.empty(0, np.int64)
            weighting = Weighting(RAW)
            X = scipy.sparse.csr_array((len(self.rows), 0))
            meaning = None
        sample_weight = balanced_weights(self.y) if learner.is_balanced else np.ones(len(self.rows))
        return Problem(
            X, self.y, sample_weight, self.limits, weighting, terms, self.classes, self.seed, on_loss, meaning
        )

    def scores(self, fitted: Fitted, rows: Ints, progress: Progress) -> Floats:
        """Of any rows of the corpus, for all its outputs."""
        return fitted.scores(self.counts[rows], len(self.targets.scheme.outputs), progress)

    def inner_folds(self, folds: int = INNER_FOLDS) -> Iterator[tuple[Examples, Ints]]:
        """Folds of these rows, for choosing settings; only those with two classes to tell apart."""
        for kept, held_out in k_folds(self.targets, self.rows, folds, self.seed):
            if len((inner := replace(self, rows=kept)).classes) > 1:
                yield inner, held_out
