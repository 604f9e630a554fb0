"""Every document's scores, from a model that has not seen its label, and their probabilities.

Labelled and unlabelled documents are dealt into the same folds and treated alike, so the model's errors on the random
sample are a fair sample of its errors on all.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..classifiers.classifier import Classifier
from ..evaluation.deciding import finite
from ..evaluation.examples import NoWords
from ..evaluation.fitting import fit, scores_of
from ..features.dataset import Dataset
from ..labelling.pool import Pool
from ..stats.calibration import ON_FREE_INTERCEPT, sigmoid_lines, softmax_line
from ..targets.folds import k_folds
from ..targets.targets import UNLABELLED, Targets
from ..tasks.rules import probabilities
from .sample import sampled_clusters

FOLDS = 5
Scorer = Callable[[Ints, Ints, Progress], Floats]  # from labelled rows to learn from, the scores of some others


def pool_scorer(pool: Pool, targets: Targets) -> Scorer:
    def score(taught: Ints, rows: Ints, progress: Progress) -> Floats:
        model = pool.fit(taught, targets.labels[taught], progress, targets.scheme)
        scores = np.full((len(rows), len(targets.scheme.outputs)), -np.inf, np.float32)
        scores[:, model.classes] = model.scores(rows)
        return scores

    return score


def classifier_scorer(dataset: Dataset, classifier: Classifier, seed: int) -> Scorer:
    def score(taught: Ints, rows: Ints, progress: Progress) -> Floats:
        # A model that learns from unlabelled text must read all of the fold or none of it.
        labels = np.full_like(dataset.corpus.targets.labels, UNLABELLED)
        labels[taught] = dataset.corpus.targets.labels[taught]
        hidden = replace(
            dataset, corpus=replace(dataset.corpus, targets=replace(dataset.corpus.targets, labels=labels))
        )
        return scores_of(fit(hidden, classifier, taught, seed, progress), hidden, rows, progress)

    return score


@dataclass(frozen=True, eq=False)
class Guesses:
    """Both arrays are documents × outputs, for the documents that the shares are of."""

    chances: Floats
    chosen: Floats  # 1 for the model's own answer, before calibration


def cross_fitted(targets: Targets, sample: Ints, scorer: Scorer, seed: int, progress: Progress) -> Guesses:
    """For the training documents. `sample` is the rows whose labels were drawn at random."""
    scheme = targets.scheme
    rows = targets.train_rows
    scores = np.zeros((len(rows), len(scheme.outputs)), np.float32)
    if sampled_clusters(targets.groups[rows], np.searchsorted(rows, sample)) is None:
        # Documents were drawn singly, so the model may as well know each one's group from its other members.
        targets = replace(targets, groups=np.arange(len(targets)))
    folds = k_folds(targets, rows, FOLDS, seed)
    for (kept, held_out), step in zip(folds, progress.wordless().steps(len(folds)), strict=True):
        taught = targets.labelled(kept)
        if len(np.unique(targets.labels[taught])) > 1:
            with suppress(NoWords):
                scores[np.searchsorted(rows, held_out)] = finite(scorer(taught, held_out, step))
        step.report(1)
    y = scheme.answers(targets.labels[sample])
    own = scores[np.searchsorted(rows, sample)]
    chances: Floats
    if scheme.is_several:
        chances = scipy.special.expit(sigmoid_lines(own, y)(scores))
        return Guesses(chances.astype(np.float32), (scores > 0).astype(np.float32))
    chances = probabilities(softmax_line(own, y, ON_FREE_INTERCEPT)(scores))
    return Guesses(chances.astype(np.float32), np.eye(scores.shape[1], dtype=np.float32)[scores.argmax(axis=1)])
