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
from ..base.progress import Progress
from ..classifiers.classifier import Learner
from ..classifiers.fitted import Fitted
from ..classifiers.problem import LossListener, Problem, ignore_loss
from ..corpus.shaping.folds import k_folds
from ..corpus.shaping.targets import Targets
from ..features.block_weights import BlockWeights, weigh_blocks
from ..features.blocks import Blocks
from ..features.dataset import Dataset
from ..features.encoder_block import block_width
from ..features.inputs import Inputs
from ..features.lsa import Lsa
from ..features.vocabulary import Limits
from ..features.weighting import RAW, Weighting
from ..runtime.memory import FEWER_WORDS, require
from ..runtime.sparse import read_only, take_rows

INNER_FOLDS = 3
LEAST_WEIGHT_COLUMNS = 8  # the solvers pad the classes to this many
BYTES_PER_CELL = 8  # of a weighted matrix: a value and an index
NEEDS_ENCODER = "It needs a sentence encoder. Choose one with Analyse → Sentence encoder (--encoder english)."


class NoWords(LogLogError):
    pass


class Features(NamedTuple):
    terms: Ints
    weighting: Weighting
    X: Sparse
    block: Floats
    blocks: Blocks | None = None

    def times(self, factor: float) -> Features:
        """What is fitted to them still reads the features as they were. The block is changed in place."""
        if factor == 1:
            return self
        self.block[:] *= factor
        return self._replace(X=read_only(self.X * factor), blocks=replace(self.blocks or Blocks(), overall=factor))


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
    seed: int
    vectors: Floats  # of the whole corpus
    second: int = 0  # how many of the vectors' dimensions are a second network's
    is_rough: bool = False  # see `Problem`
    # Threads share this without a lock: at worst, two work out the same matrix.
    _features: dict[object, Features] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, dataset: Dataset, learner: Learner, rows: Ints, seed: int, progress: Progress) -> Examples:
        limits = learner.limits(dataset.limits)
        counts = dataset.counts_for(limits.ngrams, progress.part(0, 0).wordless())
        return cls(counts.matrix, dataset.corpus.targets, limits, rows, seed, dataset.vectors, dataset.second)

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

    @property
    def _no_block(self) -> Floats:
        return np.empty((len(self.rows), 0), np.float32)

    def _counted(self) -> tuple[Ints, Sparse]:
        raw = self._features.get(RAW)
        terms, counts = (raw.terms, raw.X) if raw else self.limits.select(self.counts, self.rows)
        if not len(terms):
            raise NoWords("The training documents have no words: they are empty, or every word is left out.")
        return terms, counts

    def terms_and_weighting(self, kind: str, progress: Progress) -> tuple[Ints, Weighting]:
        terms, counts = self._counted()
        return terms, Weighting.fit(kind, counts, progress.part(0, 0))

    def features(self, kind: str, progress: Progress) -> Features:
        """Kept for the next classifier. Asking for RAW first spares choosing the terms for each other kind."""
        if kind not in self._features:
            terms, counts = self._counted()
            weighting = Weighting.fit(kind, counts, progress.part(0, 0))
            self._features[kind] = Features(terms, weighting, read_only(weighting.transform(counts)), self._no_block)
        return self._features[kind]

    def _with_lsa(self, kind: str, progress: Progress) -> Features:
        """The vocabulary, the weighting and the block all come from the unlabelled documents too."""
        if (key := (kind, Lsa)) not in self._features:
            text_rows = np.union1d(self.rows, self.targets.unlabelled(self.targets.train_rows))
            terms, weighting, X, *_ = replace(self, rows=text_rows).features(kind, progress)
            lsa = Lsa.fit(X, progress.part(0, 0))
            X = take_rows(X, np.searchsorted(text_rows, self.rows))
            self._features[key] = Features(terms, weighting, read_only(X), lsa.transform(X), Blocks(lsa))
        return self._features[key]

    def block_weights(self, X: Sparse) -> BlockWeights | None:
        """If the vectors are two networks'. X has these rows' weighted words."""
        if not self.second:
            return None
        has = self.targets.scheme.members[self.targets.labels[self.rows]]
        return weigh_blocks(X, self.vectors[self.rows], self.second, has)

    def features_for(self, learner: Learner, progress: Progress) -> Features:
        if not learner.reads_text:
            nothing = scipy.sparse.csr_array((len(self.rows), 0))
            return Features(np.empty(0, np.int64), Weighting(RAW), nothing, self._no_block)
        if learner.uses_encoder and not self.vectors.shape[1]:
            raise LogLogError(NEEDS_ENCODER)
        words = (self._with_lsa if learner.uses_lsa else self.features)(learner.weighting_kind, progress)
        if not learner.uses_encoder:
            return words
        if learner.features_key not in self._features:
            width = block_width(self.vectors.shape[1], learner.is_nonlinear)
            require(2 * words.block.itemsize * len(self.rows) * width, learner.caption, "Use fewer documents.")
            vectors = self.vectors[self.rows]
            factors, overall = self.block_weights(words.X) or (None, 1.0)
            blocks = (words.blocks or Blocks()).with_encoder(vectors, learner.is_nonlinear, factors)
            features = words._replace(block=blocks.transform(words.X, vectors), blocks=blocks)
            self._features[learner.features_key] = features.times(overall)
        return self._features[learner.features_key]

    def problem(self, learner: Learner, progress: Progress, on_loss: LossListener = ignore_loss) -> Problem:
        terms, weighting, X, block, blocks = self.features_for(learner, progress)
        if learner.reads_text:
            weights = (sum(X.shape) + block.shape[1]) * max(len(self.outputs), LEAST_WEIGHT_COLUMNS)  # primal and dual
            require(learner.bytes_per_weight * weights + BYTES_PER_CELL * X.nnz, learner.caption, FEWER_WORDS)
        sample_weight = balanced_weights(self.y) if learner.is_balanced else np.ones(len(self.rows))
        return Problem(
            X,
            block,
            self.y,
            sample_weight,
            self.limits,
            weighting,
            terms,
            self.classes,
            self.seed,
            on_loss,
            blocks,
            groups=self.targets.groups[self.rows],
            is_rough=self.is_rough,
        )

    @property
    def can_teach(self) -> bool:
        return self.targets.has_two_labels(self.rows)

    def with_prior(self, fitted: Fitted, progress: Progress) -> Fitted:
        """Whatever was known before these examples is added here."""
        return fitted

    def inputs(self, rows: Ints) -> Inputs:
        return Inputs(take_rows(self.counts, rows), self.vectors[rows])

    def scores(self, fitted: Fitted, rows: Ints, progress: Progress) -> Floats:
        """Of any rows of the corpus, for all its outputs."""
        return fitted.scores(self.inputs(rows), len(self.targets.scheme.outputs), progress)

    def inner_folds(self, folds: int = INNER_FOLDS) -> Iterator[tuple[Examples, Ints]]:
        """Folds of these rows, for choosing settings; only those with two classes to tell apart."""
        for kept, held_out in k_folds(self.targets, self.rows, folds, self.seed):
            if len((inner := replace(self, rows=kept)).classes) > 1:
                yield inner, held_out
