"""Every document's answer and probabilities, from a model that has not seen its label.

Labelled and unlabelled documents are dealt into the same folds and treated alike, so the model's errors on the random
sample are a fair sample of its errors on all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.progress import Progress
from ...base.values import loose_key
from ...classifiers.classifier import Classifier
from ...classifiers.fitted import Fitted
from ...corpus.shaping.folds import k_folds
from ...corpus.shaping.targets import UNLABELLED, Guesses, ShapedCorpus
from ...evaluation.plan import LEAST_SAMPLE
from ...features.dataset import Dataset
from ...stats.calibration import finite
from ...tasks.task import Scheme
from ...training.fitting import fit, scores_of
from ...training.out_of_fold import FOLDS, Fold, out_of_fold
from .estimator import totals
from .sample import Sample, sampled_units

PRIOR_LABELS = 4
Splits = Sequence[tuple[Ints, Ints]]
Folds = Callable[[Splits, Progress], Iterator[Fold]]


def classifier_folds(
    dataset: Dataset, classifier: Classifier, seed: int, splits: Splits, progress: Progress
) -> Iterator[Fold]:
    def fit_on(rows: Ints, progress: Progress) -> Fitted:
        # A model that learns from unlabelled text must read all of the fold or none of it.
        targets = dataset.corpus.targets
        labels = np.full_like(targets.labels, UNLABELLED)
        labels[rows] = targets.labels[rows]
        hidden = replace(dataset, corpus=replace(dataset.corpus, targets=replace(targets, labels=labels)))
        return fit(hidden, classifier, rows, seed, progress)

    return out_of_fold(splits, fit_on, lambda fitted, rows, step: scores_of(fitted, dataset, rows, step), progress)


@dataclass(frozen=True, eq=False)
class CrossFit:
    """Both arrays are documents × outputs, for the documents that the shares are of."""

    probabilities: Floats  # calibrated on the random sample
    chosen: Bools  # the model's own answer


def guessed_flags(guesses: Guesses, scheme: Scheme, rows: Ints) -> Bools:
    """Documents × the scheme's outputs, by name. A guess that is none of them has no flag."""
    theirs = np.array(list(map(loose_key, guesses.names or guesses.scheme.outputs)), str)
    is_same = theirs[:, None] == np.array(list(map(loose_key, scheme.outputs)), str)
    flags: Bools = (np.pad(guesses.scheme.members, ((0, 1), (0, 0))) @ is_same)[guesses.labels[rows]]  # −1 is no guess
    return flags


def _evidence(corpus: ShapedCorpus, kept: Ints, rows: Ints) -> Floats:
    """The log likelihood ratio of another model's guess for each output, as the `kept` labels show it to be."""
    assert corpus.guesses
    scheme = corpus.targets.scheme
    has = scheme.members[corpus.targets.labels[kept]]
    if scheme.task.nothing:  # each code by its own flag
        known, flags = (guessed_flags(corpus.guesses, scheme, each) for each in (kept, rows))
        yes, no = (((known & side).sum(axis=0) + 1) / (side.sum(axis=0) + 2) for side in (has, ~has))
        return np.asarray(np.where(flags, np.log(yes / no), np.log((1 - yes) / (1 - no))))
    # A table of guesses by classes, drawn towards one in which every class is guessed rightly equally often.
    guess = corpus.guesses.labels + 1
    values = len(corpus.guesses.scheme.labels) + 1
    every = replace(corpus.guesses, labels=np.arange(-1, values - 1))
    is_right = guessed_flags(every, scheme, np.arange(values))
    accuracy = (np.count_nonzero(is_right[guess[kept]] & has) + 1) / (len(kept) + 2)
    usual = (np.bincount(guess, minlength=values)[:, None] + 1) / (len(guess) + values)
    prior = np.where(is_right.any(axis=0), accuracy * is_right + (1 - accuracy) * usual, usual)
    table = (totals(has, guess[kept], values) + PRIOR_LABELS * prior) / (has.sum(axis=0) + PRIOR_LABELS)
    return np.asarray(np.log(table)[guess[rows]])


def cross_fitted(corpus: ShapedCorpus, sample: Sample, folds: Folds, seed: int, progress: Progress) -> CrossFit:
    """For the sample's frame. Another model's guesses, if there are any, are weighed in with our own."""
    targets, rows = corpus.targets, sample.frame
    task, outputs = targets.task, len(targets.scheme.outputs)
    scores, evidence = np.zeros((2, len(rows), outputs), np.float32)
    chosen = task.flags(targets.scheme.answers(np.zeros(len(rows), np.int32)), outputs)  # where no fit can be made
    if sampled_units(targets.groups[rows], np.searchsorted(rows, sample.rows)) is None:
        # Documents were drawn singly, so the model may as well know each one's group from its other members.
        targets = replace(targets, groups=np.arange(len(targets)), related=targets.copies)
    splits = [(targets.labelled(kept), held_out) for kept, held_out in k_folds(targets, rows, FOLDS, seed)]
    for fold in folds([split for split in splits if len(split[0])], progress.wordless()):
        places = np.searchsorted(rows, fold.rows)
        scores[places] = finite(fold.scores)
        chosen[places] = task.flags(fold.predicted, outputs)
    is_read = slice(None) if sample.is_read is None else sample.is_read.all(axis=1)
    known = sample.rows[is_read] if len(sample.rows[is_read]) >= LEAST_SAMPLE else sample.rows
    y_true = targets.scheme.answers(targets.labels[known])

    def calibrated(scores: Floats) -> Floats:
        return task.calibration(scores[np.searchsorted(rows, known)], y_true, knows_prior=False)(scores)

    scores = calibrated(scores)
    if corpus.guesses:
        for kept, held_out in splits:
            evidence[np.searchsorted(rows, held_out)] = _evidence(corpus, np.intersect1d(kept, known), held_out)
        scores = calibrated(scores + evidence)
    return CrossFit(np.exp(task.log_probabilities(scores)).astype(np.float32), chosen)
