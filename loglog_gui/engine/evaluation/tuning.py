"""Choosing a classifier's strength of regularisation on folds within its training documents."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..base.arrays import Ints
from ..base.progress import Progress
from ..classifiers.classifier import Tunable
from ..classifiers.fitted import Tuning
from .examples import INNER_FOLDS, Examples, NoWords


def _right_answers(learner: Tunable, inner: Examples, held_out: Ints, progress: Progress) -> Ints:
    """For each value of the grid."""
    inner = replace(inner)  # with a matrix of its own, which goes when this fold is done
    y_true = inner.targets.labels[held_out]
    path = learner.fit_path(inner.problem(learner, progress), learner.grid, progress)
    return np.array([(inner.scores(fitted, held_out, progress).argmax(axis=1) == y_true).sum() for fitted in path])


def try_grid(learner: Tunable, examples: Examples, progress: Progress) -> Tuning | None:
    """None if the documents are too few to hold any out."""
    right = np.zeros(len(learner.grid))
    tried = 0
    for (inner, held_out), step in zip(examples.inner_folds(), progress.steps(INNER_FOLDS), strict=False):
        with suppress(NoWords):
            right += _right_answers(learner, inner, held_out, step)
            tried += len(held_out)
    return Tuning(learner.tuned, learner.grid, tuple((right / tried).tolist())) if tried else None


def best_of(learner: Tunable, tuning: Tuning) -> Tunable:
    """Of equally good values, the nearest to the one that the user set."""
    distance = np.abs(np.log(np.array(tuning.values) / getattr(learner, learner.tuned)))
    return learner.at(tuning.values[np.lexsort((distance, -np.array(tuning.accuracies)))[0]])
