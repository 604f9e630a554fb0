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
from ...classifiers.classifier import Classifier
from ...classifiers.fitted import Fitted
from ...corpus.shaping.folds import k_folds
from ...corpus.shaping.targets import UNLABELLED, Targets
from ...features.dataset import Dataset
from ...stats.calibration import finite
from ...training.fitting import fit, scores_of
from ...training.out_of_fold import FOLDS, Fold, out_of_fold
from .sample import sampled_units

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


def cross_fitted(targets: Targets, sample: Ints, folds: Folds, seed: int, progress: Progress) -> CrossFit:
    """For the training documents. `sample` is the rows whose labels were drawn at random."""
    task, outputs = targets.task, len(targets.scheme.outputs)
    rows = targets.train_rows
    scores = np.zeros((len(rows), outputs), np.float32)
    chosen = task.flags(targets.scheme.answers(np.zeros(len(rows), np.int32)), outputs)  # where no fit can be made
    if sampled_units(targets.groups[rows], np.searchsorted(rows, sample)) is None:
        # Documents were drawn singly, so the model may as well know each one's group from its other members.
        targets = replace(targets, groups=np.arange(len(targets)))
    splits = [(targets.labelled(kept), held_out) for kept, held_out in k_folds(targets, rows, FOLDS, seed)]
    for fold in folds([split for split in splits if len(split[0])], progress.wordless()):
        places = np.searchsorted(rows, fold.rows)
        scores[places] = finite(fold.scores)
        chosen[places] = task.flags(fold.predicted, outputs)
    y_true = targets.scheme.answers(targets.labels[sample])
    calibration = task.calibration(scores[np.searchsorted(rows, sample)], y_true, knows_prior=False)
    return CrossFit(np.exp(task.log_probabilities(calibration(scores))).astype(np.float32), chosen)
