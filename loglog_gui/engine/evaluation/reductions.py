"""Any task, learned by a classifier that knows only classes. The scores are not yet probabilities.

Several labels: each code against its absence. A rating: one sum of the models for “above this step” (after Frank and
Hall 2001), which each step then scales by its own value, as in the adjacent-category logit model.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress
from ..classifiers.classifier import Learner, Tunable
from ..classifiers.fitted import Fitted
from ..classifiers.predictors import Linear, linear
from ..classifiers.problem import LossListener, Problem, ignore_loss
from .examples import Examples, balanced_weights

MOST_DIVIDES = 8  # of a long scale; more would say the same again
CERTAIN = 4.0  # the margin of a code that all these documents have, or that none has


def _divides(y: Ints) -> Bools:
    """Documents × questions: whether each is above a step. The steps are spread evenly among the documents."""
    steps = np.unique(y)[:-1]
    if len(steps) > MOST_DIVIDES:
        quantiles = np.quantile(y, np.arange(1, MOST_DIVIDES + 1) / (MOST_DIVIDES + 1), method="lower")
        steps = np.unique(np.minimum(quantiles, steps[-1]))
    above: Bools = y[:, None] > steps
    return above


def _margins(
    path: Callable[[Problem, Progress], Iterator[Fitted]],
    problem: Problem,
    answers: Bools,
    models: int,
    is_balanced: bool,
    progress: Progress,
) -> tuple[Floats, list[bool]]:
    """For each model of the path, (V + k + 1) × questions: the weights for yes over no, then the intercepts."""
    margins = np.zeros((models, problem.n_features + 1, answers.shape[1]), np.float32)
    converged = [True] * models
    for question, step in enumerate(progress.steps(answers.shape[1])):
        y = answers[:, question].astype(problem.y.dtype)
        if y.min() == y.max():
            margins[:, -1, question] = CERTAIN if y[0] else -CERTAIN
            continue
        weights = balanced_weights(y) if is_balanced else problem.sample_weight
        on_loss = ignore_loss if question else problem.on_loss
        binary = replace(problem, y=y, sample_weight=weights, classes=np.arange(2), on_loss=on_loss, blocks=None)
        for place, fitted in enumerate(path(binary, step)):
            assert isinstance(fitted.predictor, Linear)
            margins[place, :, question] = np.vstack([fitted.predictor.weights, fitted.predictor.intercepts]) @ [-1, 1]
            converged[place] &= fitted.converged
    return margins, converged


def fit_task(
    learner: Learner,
    examples: Examples,
    progress: Progress,
    values: Sequence[float] = (),
    outputs: Ints | None = None,
    on_loss: LossListener = ignore_loss,
) -> Iterator[Fitted]:
    """One model, or one for each of `values` of the tuned setting.

    Codes and ratings get a score for each of `outputs`, even for those that these examples lack.
    """

    def path(problem: Problem, step: Progress) -> Iterator[Fitted]:
        if values and isinstance(learner, Tunable):
            yield from learner.fit_path(problem, values, step)
        else:
            yield learner.fit(problem, step)

    scheme = examples.targets.scheme
    problem = examples.problem(learner, progress, on_loss)
    if not (scheme.is_several or (scheme.is_rating and learner.reads_text)):
        yield from path(problem, progress)
        return
    outputs = examples.outputs if outputs is None else outputs
    labels = examples.targets.labels[examples.rows]
    answers = scheme.members[labels][:, outputs] if scheme.is_several else _divides(labels)
    every, converged = _margins(path, problem, answers, len(values) or 1, learner.is_balanced, progress)
    for margins, has_converged in zip(every, converged, strict=True):
        steps = scheme.values[outputs] if scheme.is_rating else None
        table = margins if steps is None else np.outer(margins.mean(axis=1), (steps - steps.mean()) / np.ptp(steps))
        weighting = problem.weighting if learner.reads_text else replace(problem.weighting, kind="counts")
        predictor = linear(weighting, table[:-1], table[-1], probabilistic=not learner.reads_text)
        yield replace(problem, classes=outputs).fitted(predictor, has_converged)
