"""Choosing a classifier's strength of regularisation on folds within its training documents."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..classifiers.classifier import Tunable
from ..classifiers.fitted import Tuning
from ..tasks.goal import Aim
from .examples import INNER_FOLDS, Examples, NoWords
from .out_of_fold import OutOfFoldScores, calibrate_and_threshold
from .reductions import fit_task


def _path_scores(
    learner: Tunable, inner: Examples, held_out: Ints, outputs: Ints, progress: Progress
) -> Iterator[Floats]:
    """For each value of the grid."""
    inner = replace(inner)  # with a matrix of its own, which goes when this fold is done
    for fitted in fit_task(learner, inner, progress, learner.grid, outputs):
        yield inner.scores(fitted, held_out, progress)[:, outputs]


def try_grid(learner: Tunable, examples: Examples, aim: Aim, progress: Progress) -> Tuning | None:
    """None if the documents are too few to hold any out."""
    rows = []
    folds = []
    for (inner, held_out), step in zip(examples.inner_folds(), progress.steps(INNER_FOLDS), strict=False):
        with suppress(NoWords):
            path = _path_scores(learner, inner, held_out, examples.outputs, step)
            # The highest score is all that accuracy needs, and takes far less memory.
            folds.append([examples.outputs[scores.argmax(axis=1)] if aim.is_plain else scores for scores in path])
            rows.append(held_out)
    if not rows:
        return None
    tried = np.concatenate(rows)
    by_value = map(np.concatenate, zip(*folds, strict=True))
    if aim.is_plain:
        figures = [float((y_pred == examples.targets.labels[tried]).mean()) for y_pred in by_value]
    else:
        held = (OutOfFoldScores(examples.targets, examples.outputs, tried, scores) for scores in by_value)
        merits = (calibrate_and_threshold(aim, each, learner.is_balanced).merit for each in held)
        figures = [aim.sign * each for each in merits]
    return Tuning(learner.tuned, learner.grid, tuple(figures))


def best_of(learner: Tunable, tuning: Tuning, aim: Aim) -> Tunable:
    """Of equally good values, the nearest to the one that the user set."""
    distance = np.abs(np.log(np.array(tuning.values) / getattr(learner, learner.tuned)))
    return learner.at(tuning.values[np.lexsort((distance, -aim.sign * np.array(tuning.accuracies)))[0]])
