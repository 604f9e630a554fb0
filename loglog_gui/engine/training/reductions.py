"""Any task as questions of yes or no, for a classifier that knows only classes. The scores are not yet calibrated."""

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
from ..runtime.sparse import read_only, take_rows
from ..tasks.rules import CERTAIN
from .examples import Examples, balanced_weights


def _among(problem: Problem, rows: Ints) -> Problem:
    groups = None if problem.groups is None else problem.groups[rows]
    X = read_only(take_rows(problem.X, rows))
    return replace(problem, X=X, block=problem.block[rows], sample_weight=problem.sample_weight[rows], groups=groups)


def _problems(learner: Learner, problem: Problem, answers: Bools, unread: Bools) -> list[tuple[Ints, Problem]]:
    """One for all the questions with both answers, or one for each. A document is left out where it is `unread`."""
    plain = replace(problem, sample_weight=np.ones(len(answers)), blocks=None)
    is_asked = (answers & ~unread).any(axis=0) & (~answers & ~unread).any(axis=0)
    is_joint = is_asked & ~unread.any(axis=0) & learner.takes_questions
    problems: list[tuple[Ints, Problem]] = []
    if len(joint := np.flatnonzero(is_joint)):
        problems.append((joint, replace(plain, questions=answers[:, joint], classes=np.arange(len(joint)))))
    for question in np.flatnonzero(is_asked & ~is_joint)[:, None]:
        rows = np.flatnonzero(~unread[:, question[0]])
        own = plain if len(rows) == len(answers) else _among(plain, rows)
        y = answers[rows, question[0]].astype(problem.y.dtype)
        weights = balanced_weights(y) if learner.is_balanced else own.sample_weight
        on_loss = ignore_loss if problems else problem.on_loss
        problems.append((question, replace(own, y=y, sample_weight=weights, classes=np.arange(2), on_loss=on_loss)))
    return problems


def _margins(
    learner: Learner,
    path: Callable[[Problem, Progress], Iterator[Fitted]],
    problem: Problem,
    answers: Bools,
    unread: Bools,
    models: int,
    progress: Progress,
) -> tuple[list[Floats], list[bool]]:
    """For each model of the path, (V + k + 1) × questions: the weights for yes over no, then the intercepts."""
    shape = problem.n_features + 1, answers.shape[1]
    # Questions that come one at a time are kept by column, or each would pass over the memory of all.
    margins = [np.zeros(shape, np.float32, order="C" if learner.takes_questions else "F") for _ in range(models)]
    for table in margins:
        table[-1] = np.where((answers & ~unread).any(axis=0), CERTAIN, -CERTAIN)  # where all the answers are alike
    converged = [True] * models
    problems = _problems(learner, problem, answers, unread)
    for (questions, each), step in zip(problems, progress.steps(len(problems)), strict=True):
        first, end = questions[0], questions[-1] + 1
        columns = slice(first, end) if end - first == len(questions) else questions  # a slice is filled much sooner
        for place, fitted in enumerate(path(each, step)):
            assert isinstance(fitted.predictor, Linear)
            weights = np.vstack([fitted.predictor.weights, fitted.predictor.intercepts])
            margins[place][:, columns] = np.diff(weights) if each.questions is None else 2 * weights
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
    outputs = examples.outputs if outputs is None else outputs
    answers = scheme.task.questions(scheme, examples.targets.labels[examples.rows], outputs, learner.reads_text)
    if answers is None:
        yield from (examples.with_prior(fitted, progress) for fitted in path(problem, progress))
        return
    targets = examples.targets
    unread = np.zeros_like(answers) if targets.unread is None else targets.unread[examples.rows][:, outputs] & ~answers
    every, converged = _margins(learner, path, problem, answers, unread, len(values) or 1, progress)
    for margins, has_converged in zip(every, converged, strict=True):
        table = scheme.task.from_questions(np.ascontiguousarray(margins), scheme.values_of(outputs))
        weighting = problem.weighting if learner.reads_text else replace(problem.weighting, kind="counts")
        predictor = linear(weighting, table[:-1], table[-1], probabilistic=not learner.reads_text)
        yield examples.with_prior(replace(problem, classes=outputs).fitted(predictor, has_converged), progress)
