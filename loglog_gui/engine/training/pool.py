"""Features that no label changes, so that the loop fits as the Models page does without making them again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..base.arrays import Bools, Floats, Ints, Sparse
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.progress import Progress
from ..classifiers.classifier import Learner
from ..classifiers.fitted import Fitted
from ..classifiers.predictors import Linear, folded, linear
from ..classifiers.problem import LossListener, Problem, ignore_loss
from ..classifiers.svm import Svm
from ..corpus.shaping.targets import Targets
from ..encoders.settings import Identity
from ..features.blocks import Blocks
from ..features.dataset import Dataset
from ..features.lsa import BOTH, CORPUS, DIMENSIONS, Lsa
from ..features.titles import title_counts
from ..features.vocabulary import Limits
from ..features.weighting import Weighting
from ..runtime.memory import FEWER_WORDS, require
from ..runtime.sparse import document_frequencies, document_lengths, keep_terms, row_view, take_rows
from ..tasks.codebook import Code, Codebook
from ..tasks.goal import Aim
from ..tasks.task import Task
from .definitions import definition_features
from .examples import Examples, Features
from .fitting import Fitting
from .model import Model, cannot_judge, knows_too_few
from .out_of_fold import Fold, out_of_fold
from .prior import Prior

# A handful of hits among many misses: weigh the two sides alike, trust no single word, and read phrases.
# It has no dense block, from the corpus or an encoder: the last hits are odd ones, which a shared word finds sooner.
FINDER = Svm(C=0.1, balance=True, ngrams=2, min_df=1)
TITLE_WEIGHT = 8  # how many times the finder counts a word of the title, before the logarithm
NO_SHARED_WORDS = "The documents have none of the codebook's words. Define the codes in their words, or add an encoder."


def page_classifier(encoder: Identity | None, task: Task) -> Svm:
    """The Label page's."""
    return Svm(meaning=BOTH if encoder else CORPUS, balance=task.balances)


@dataclass(frozen=True, eq=False)
class Pool:
    """All the training documents' text goes into the features, labelled or not, so they are made once."""

    dataset: Dataset
    limits: Limits
    terms: Ints
    weighting: Weighting
    blocks: Blocks | None  # None if no model could make this block from a text
    X: Sparse  # every document of the corpus × terms
    block: Floats  # every document × the dense columns
    is_bare: Bools | None = None  # for finding: whether each document is only a title
    _priors: dict[Codebook, Prior] = field(default_factory=dict, init=False)  # the latest
    leads: dict[Code, Floats | None] = field(default_factory=dict, init=False)  # likewise: see `seeking.likeness_to`

    @classmethod
    def for_finding(cls, dataset: Dataset, progress: Progress) -> Pool:
        """No model of this pool is kept.

        A term that one document has can rank no other, so it is dropped; but only once it has added to that document's
        length. Otherwise a document on something else entirely would be judged by its few ordinary words.
        """
        progress.report(0, "Reading the titles")
        corpus = dataset.corpus
        examples = Examples.of(dataset, FINDER, corpus.targets.train_rows, 0, progress)
        require(24 * examples.counts.nnz, "Labelling with a model", FEWER_WORDS)
        terms, weighting = examples.terms_and_weighting(FINDER.weighting, progress)
        titles = title_counts(corpus.documents, dataset.counts_for(2, progress), progress.part(0.1, 0.8).wordless())
        X = weighting.transform(keep_terms(examples.counts + (TITLE_WEIGHT - 1) * titles, terms))
        frequencies = document_frequencies(X)
        shared = np.flatnonzero(frequencies >= min(2, frequencies.max()))
        assert weighting.per_term is not None
        weighting = replace(weighting, per_term=weighting.per_term[shared])
        no_block = np.empty((len(corpus), 0), np.float32)
        lengths = document_lengths(examples.counts)
        is_bare = (document_lengths(titles) == lengths) & (lengths > 0)
        return cls(dataset, examples.limits, terms[shared], weighting, None, keep_terms(X, shared), no_block, is_bare)

    @classmethod
    def for_labelling(cls, dataset: Dataset, progress: Progress) -> Pool:
        progress.report(0, "Learning which words go together")
        learner = page_classifier(dataset.encoder, dataset.corpus.targets.task)
        corpus = dataset.corpus
        examples = Examples.of(dataset, learner, corpus.targets.train_rows, 0, progress)
        require(
            8 * examples.counts.nnz + 4 * DIMENSIONS * len(corpus) + 2 * dataset.vectors.nbytes,
            "Labelling with a model",
            FEWER_WORDS,
        )
        terms, weighting = examples.terms_and_weighting(learner.weighting, progress)
        X = weighting.transform(keep_terms(examples.counts, terms))
        lsa = Lsa.fit(take_rows(X, examples.rows), progress.part(0.1, 0.9))
        blocks = Blocks(lsa)
        if learner.uses_encoder:
            blocks = blocks.with_encoder(dataset.vectors[examples.rows], is_nonlinear=False)
        return cls(dataset, examples.limits, terms, weighting, blocks, X, blocks.transform(X, dataset.vectors))

    def fit(
        self, targets: Targets, rows: Ints, progress: Progress, learner: Svm | None = None, scaled: bool = False
    ) -> Fitted:
        """Its weights are on the words of these rows and on the block, so only `scores` and `standalone` can use it.

        To be `scaled` changes no answer, so only what is exported pays for it.
        """
        kind = _GuidedExamples if targets.codebook else _PoolExamples
        examples = kind(
            self.X, targets, self.limits, np.sort(rows), 0, self.dataset.vectors, self.dataset.second, pool=self
        )
        if isinstance(examples, _GuidedExamples) and not len(rows):
            return examples.first_pass(progress)
        learner = learner or page_classifier(self.dataset.encoder, targets.task)
        fitting = Fitting(((learner, examples),), Aim(targets.scheme, calibrate=scaled), tabulates=False)
        return fitting.scaled(fitting.fit(progress.wordless()), progress.part(1, 1))

    def features_of(self, codebook: Codebook, progress: Progress) -> tuple[Sparse, Floats]:
        """Words and vectors."""
        columns = self._term_columns
        return definition_features(codebook, self.dataset, self.limits.ngrams, columns, self.weighting, progress)

    def prior(self, targets: Targets, progress: Progress) -> Prior:
        if (prior := self._priors.get(targets.codebook)) is None:
            assert self.blocks
            words, vectors = self.features_of(targets.codebook, progress)
            definitions = words, self.blocks.transform(words, vectors)
            [origin] = self.blocks.transform(0 * words[:1], 0 * vectors[:1])
            rows = targets.train_rows[~targets.is_blank[targets.train_rows]]
            documents, has_encoder = (self.X, self.block), bool(self.dataset.encoder)
            prior = Prior.of(targets.task, documents, rows, definitions, origin, has_encoder, progress.part(0, 0))
            self._priors.clear()
            self._priors[targets.codebook] = prior
        return prior

    def out_of_fold(
        self, targets: Targets, splits: Sequence[tuple[Ints, Ints]], progress: Progress, scaled: bool = False
    ) -> Iterator[Fold]:
        def score(fitted: Fitted, rows: Ints, progress: Progress) -> Floats:
            return fitted.widened(self.scores(fitted, rows), len(targets.scheme.outputs))

        return out_of_fold(splits, partial(self.fit, targets, scaled=scaled), score, progress)

    def _weights(self, fitted: Fitted) -> tuple[Linear, Ints, Floats, Floats]:
        """Which of the pool's columns it has, its weights on those, and those on the block."""
        assert isinstance(fitted.predictor, Linear)
        used = np.searchsorted(self.terms, fitted.terms)
        return fitted.predictor, used, fitted.predictor.weights[: len(used)], fitted.predictor.weights[len(used) :]

    def _on_all_words(self, used: Ints, on_words: Floats) -> Floats:
        weights = np.zeros((len(self.terms), on_words.shape[1]), np.float32)
        weights[used] = on_words
        return weights

    def scores(self, fitted: Fitted, rows: Ints | slice) -> Floats:
        """Rows × the fit's classes."""
        predictor, used, on_words, on_block = self._weights(fitted)
        if isinstance(rows, slice):  # many: spreading the weights over all the words spares a copy of the documents
            words = row_view(self.X, *rows.indices(self.X.shape[0])[:2]) @ self._on_all_words(used, on_words)
        else:
            words = keep_terms(self.X[rows], used) @ on_words
        return words + self.block[rows][:, : len(on_block)] @ on_block + predictor.intercepts

    def standalone(self, fitted: Fitted) -> Fitted:
        """The same fit with a weight for each word, so that it can read any text."""
        assert self.blocks
        predictor, used, on_words, on_block = self._weights(fitted)
        weights = np.vstack([self._on_all_words(used, on_words), on_block])
        return replace(fitted, predictor=folded(replace(predictor, weights=weights), self.blocks), terms=self.terms)

    @lazy
    def is_blind(self) -> Bools:
        """For each document: whether no model of this pool can judge it."""
        counts = self.dataset.counts_for(self.limits.ngrams, Progress())
        tokens = counts.words_in()
        too_few = knows_too_few(counts.words_in(self.terms), tokens, len(self.terms))
        return cannot_judge(too_few, tokens, self.dataset.encoder, self.dataset.corpus.documents.texts)

    @lazy
    def _term_names(self) -> list[str]:
        return self.dataset.counts_for(self.limits.ngrams, Progress()).names(self.terms)

    @lazy
    def _term_columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self._term_names)}

    def model(self, fitted: Fitted, outputs: Sequence[str]) -> Model:
        """With no card. To name and index the terms again after each label would stall the window."""
        classes = tuple(outputs[each] for each in fitted.classes.tolist())
        predictor = self.standalone(fitted).predictor
        model = Model(
            classes, {}, self.dataset.settings, self._term_names, predictor, fitted.rule, self.dataset.encoder
        )
        vars(model)["columns"] = self._term_columns
        return model


PoolMaker = Callable[[Progress], Pool]


@dataclass(frozen=True, eq=False)
class _PoolExamples(Examples):
    pool: Pool = field(kw_only=True)

    def features_for(self, learner: Learner, progress: Progress) -> Features:
        if not learner.reads_text:
            return super().features_for(learner, progress)
        pool = self.pool
        words = take_rows(pool.X, self.rows)
        used = np.flatnonzero(document_frequencies(words))  # few documents use few words: the solver needs no others
        features = Features(pool.terms[used], pool.weighting, keep_terms(words, used), pool.block[self.rows])
        if not learner.uses_encoder or not (weights := self.block_weights(features.X)):
            return features
        features.block[:, -len(weights.factors) :] *= weights.factors
        return features._replace(blocks=Blocks(factors=weights.factors)).times(weights.overall)

    def scores(self, fitted: Fitted, rows: Ints, progress: Progress) -> Floats:
        return fitted.widened(self.pool.scores(fitted, rows), len(self.targets.scheme.outputs))


@dataclass(frozen=True, eq=False)
class _GuidedExamples(_PoolExamples):
    """With a codebook, every output gets a score, whether or not these rows have it."""

    @lazy
    def outputs(self) -> Ints:
        return np.arange(len(self.targets.codebook))

    @property
    def can_teach(self) -> bool:
        return True

    def problem(self, learner: Learner, progress: Progress, on_loss: LossListener = ignore_loss) -> Problem:
        labels = self.targets.labels[self.rows].astype(self.y.dtype)
        return replace(super().problem(learner, progress, on_loss), y=labels, classes=self.outputs)

    def with_prior(self, fitted: Fitted, progress: Progress) -> Fitted:
        pool, has = self.pool, self.targets.scheme.members[self.targets.labels[self.rows]]
        return pool.prior(self.targets, progress).added_to(fitted, pool.terms, pool.X, pool.block, self.rows, has)

    def first_pass(self, progress: Progress) -> Fitted:
        """From the codebook alone."""
        pool, task, zeros = self.pool, self.targets.task, np.zeros(len(self.outputs))
        if pool.prior(self.targets, progress).is_blank:
            raise LogLogError(NO_SHARED_WORDS)
        nothing = linear(pool.weighting, np.zeros((pool.block.shape[1], len(zeros))), zeros, False)
        rule = task.constant_rule(task.from_flags(zeros[None] > 0), zeros[:0], tuple(zeros.tolist()))
        return self.with_prior(Fitted(nothing, self.limits, pool.terms[:0], self.outputs, rule=rule), progress)
