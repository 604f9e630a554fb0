"""The loop's features, which no label changes, and the quick fits on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Array, Floats, Ints, Sparse
from ..base.lazy import lazy
from ..base.memory import FEWER_WORDS, require
from ..base.progress import Progress
from ..base.sparse import document_frequencies, keep_terms, row_view, take_rows
from ..classifiers.predictors import Linear, folded, linear
from ..classifiers.problem import Problem
from ..classifiers.svm import Svm
from ..encoders.settings import Identity
from ..evaluation.examples import Examples, balanced_weights
from ..features.blocks import Blocks
from ..features.dataset import Dataset
from ..features.meaning import BOTH, CORPUS, DIMENSIONS, Meaning
from ..features.vocabulary import Limits
from ..features.weighting import Weighting
from ..models.model import Model
from ..tasks.task import Scheme

TEACHER = Svm(meaning=CORPUS)
# A handful of hits among many misses: weigh the two sides alike, trust no single word, and read phrases.
# It has no encoder, which ranked the last hits lower.
FINDER = Svm(C=0.1, balance=True, meaning=CORPUS, ngrams=2, min_df=2)
FINDER_BLOCK = 0.3  # its length beside the words' 1: the last hits are odd ones, which a shared word finds sooner
LEAST_CHANCE = 1e-6


def teacher(encoder: Identity | None) -> Svm:
    """The Label page's classifier."""
    return TEACHER.replace(meaning=BOTH) if encoder else TEACHER


@dataclass(frozen=True, eq=False)
class Pool:
    """All the training documents' text goes into the features, labelled or not, so they are made once."""

    dataset: Dataset
    learner: Svm
    limits: Limits
    terms: Ints
    weighting: Weighting
    blocks: Blocks | None  # None if no model could make this block from a text
    X: Sparse  # every document of the corpus × terms
    block: Floats  # every document × the dense columns

    @classmethod
    def for_teaching(cls, dataset: Dataset, progress: Progress) -> Pool:
        return cls._of(dataset, teacher(dataset.encoder), progress)

    @classmethod
    def for_finding(cls, dataset: Dataset, progress: Progress) -> Pool:
        """Each document's block has the same length, so that short ones do not sink. No model of this pool is kept."""
        pool = cls._of(dataset, FINDER, progress)
        lengths = np.linalg.norm(pool.block, axis=1, keepdims=True)
        return replace(pool, blocks=None, block=FINDER_BLOCK * pool.block / np.where(lengths, lengths, 1))

    @classmethod
    def _of(cls, dataset: Dataset, learner: Svm, progress: Progress) -> Pool:
        progress.report(0, "Learning which words go together")
        corpus = dataset.corpus
        examples = Examples.of(dataset, learner, corpus.targets.train_rows, 0, progress)
        require(
            8 * examples.counts.nnz + 4 * DIMENSIONS * len(corpus) + 2 * dataset.vectors.nbytes,
            "Labelling with a model",
            FEWER_WORDS,
        )
        terms, weighting = examples.terms_and_weighting(learner.weighting, progress)
        X = weighting.transform(keep_terms(examples.counts, terms))
        meaning = Meaning.fit(take_rows(X, examples.rows), progress.part(0.1, 0.9))
        blocks = Blocks(meaning)
        if learner.uses_encoder:
            blocks = blocks.with_encoder(dataset.vectors[examples.rows], is_nonlinear=False)
        return cls(dataset, learner, examples.limits, terms, weighting, blocks, X, blocks.transform(X, dataset.vectors))

    @lazy
    def term_names(self) -> list[str]:
        return self.dataset.counts_for(self.limits.ngrams, Progress()).names(self.terms)

    @lazy
    def term_columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.term_names)}

    def fit(self, rows: Ints, labels: Ints, progress: Progress, scheme: Scheme | None = None) -> PoolModel:
        """`labels` are those of `rows`, and at least two differ. Without a `scheme` they are plain classes."""
        words = take_rows(self.X, rows)
        # A few documents use few words, and the solver need see no others.
        used = np.flatnonzero(document_frequencies(words))
        X = keep_terms(words, used)
        problem = Problem(X, self.block[rows], labels, np.ones(len(rows)), self.limits, self.weighting, used, labels)
        if scheme and scheme.is_several:
            codes = np.arange(len(scheme.outputs))
            return PoolModel(self, codes, used, self._fit_codes(problem, scheme.answers(labels), progress), scheme)
        classes, y = np.unique(labels, return_inverse=True)
        return PoolModel(self, classes, used, self._fit(problem, y, self.learner.is_balanced, progress), scheme)

    def _fit(self, problem: Problem, y: Ints, is_balanced: bool, progress: Progress) -> Linear:
        sample_weight = balanced_weights(y) if is_balanced else problem.sample_weight
        problem = replace(problem, y=y, sample_weight=sample_weight, classes=np.arange(y.max() + 1))
        fitted = self.learner.fit(problem, progress.wordless())
        assert isinstance(fitted.predictor, Linear)
        return fitted.predictor

    def _fit_codes(self, problem: Problem, has_code: Array, progress: Progress) -> Linear:
        """Each code against its absence, the two weighed alike. One that all have, or none, scores 1 or −1."""
        weights = np.zeros((problem.n_features, has_code.shape[1]), np.float32)
        intercepts = np.where(has_code.all(axis=0), 1.0, -1.0)
        varying = np.flatnonzero(has_code.any(axis=0) & ~has_code.all(axis=0))
        for code, step in zip(varying, progress.steps(len(varying)), strict=True):
            fitted = self._fit(problem, has_code[:, code].astype(np.int64), True, step)
            weights[:, code] = fitted.weights[:, 1]
            intercepts[code] = fitted.intercepts[1]
        return linear(self.weighting, weights, intercepts, False)


@dataclass(frozen=True, eq=False)
class PoolModel:
    pool: Pool
    classes: Ints  # its outputs, as labels; under `several`, every one of the scheme's codes
    used: Ints  # of the pool's columns
    linear: Linear  # on those, then on the block
    scheme: Scheme | None = None

    def scores(self, rows: Ints | slice) -> Floats:
        """Rows × `classes`."""
        on_words, on_block = np.split(self.linear.weights, [len(self.used)])
        X = self.pool.X
        if isinstance(rows, slice):  # many: spreading the weights over all the words spares a copy of the documents
            words = row_view(X, *rows.indices(X.shape[0])[:2]) @ self._on_all_words(on_words)
        else:
            words = X[rows][:, self.used] @ on_words
        scores: Floats = words + self.pool.block[rows] @ on_block + self.linear.intercepts
        return scores

    def _on_all_words(self, on_words: Floats) -> Floats:
        weights = np.zeros((len(self.pool.terms), on_words.shape[1]), np.float32)
        weights[self.used] = on_words
        return weights

    def verdicts(self, rows: Ints | slice) -> tuple[Array, Floats]:
        """The answers, in the form of `Scheme.answers`, and how sure each is: 0 at the least."""
        scores = self.scores(rows)
        if self.scheme and self.scheme.is_several:
            return scores > 0, np.abs(scores).min(axis=1)
        if self.scheme and self.scheme.is_rating:
            steps, margins = _median_steps(scores, self.scheme.values[self.classes])
            return self.classes[steps], margins
        runner_up, best = np.partition(scores, -2, axis=1)[:, -2:].T
        return self.classes[scores.argmax(axis=1)], best - runner_up

    def predict(self, rows: Ints) -> Array:
        return self.verdicts(rows)[0]

    def as_model(self, class_names: Sequence[str]) -> Model:
        """The same with a weight for each word, as evidence needs it."""
        return self._word_model(tuple(class_names[label] for label in self.classes.tolist()), self.linear)

    def as_contrast(self, sides: tuple[str, str], direction: Floats) -> Model:
        """A model of two classes, whose first leads by this weighted sum of the scores."""
        both = np.outer(direction, [0.5, -0.5])
        fitted = linear(self.pool.weighting, self.linear.weights @ both, self.linear.intercepts @ both, False)
        return self._word_model(sides, fitted)

    def _word_model(self, classes: tuple[str, ...], fitted: Linear) -> Model:
        pool = self.pool
        assert pool.blocks
        words = len(pool.terms)
        weights = np.zeros((words + pool.block.shape[1], len(classes)), np.float32)
        weights[np.append(self.used, np.arange(words, len(weights)))] = fitted.weights
        predictor = folded(linear(pool.weighting, weights, fitted.intercepts, False), pool.blocks)
        model = Model(classes, {}, pool.dataset.settings, pool.term_names, predictor, encoder=pool.dataset.encoder)
        vars(model)["columns"] = pool.term_columns  # to index the terms again after each label would stall the window
        return model


def _median_steps(scores: Floats, values: Floats) -> tuple[Ints, Floats]:
    """The step with the least expected error, and 1 less that error as a share of the scale.

    Squared hinge loss is least where a score is 2p − 1, which gives each step its chance p.
    """
    chances = np.clip((1 + scores) / 2, LEAST_CHANCE, 1)
    errors = chances @ np.abs(values[:, None] - values) / chances.sum(axis=1, keepdims=True)
    return errors.argmin(axis=1), 1 - errors.min(axis=1) / (np.ptp(values) or 1)
