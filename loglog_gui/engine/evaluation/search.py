"""The automatic search, as a flat list of trials: one for each way of counting and each inner fold.

The best candidate by the goal is kept. If that is accuracy among classes, up to two more are averaged with it if each
puts right clearly more documents than it puts wrong.
"""

from collections.abc import Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.stopwatch import Stopwatch
from ..classifiers.auto import Auto, Line
from ..classifiers.fitted import Recipe
from ..classifiers.predictors import centred
from ..features.dataset import Dataset
from ..features.weighting import RAW
from .deciding import Held, settle
from .examples import Examples
from .goal import USUAL_GOAL, Aim, Goal
from .reductions import fit_task

MOST_MEMBERS = 3
CLEAR_GAIN = 2  # standard deviations of the gain, were it due to chance (McNemar)
ScoresBySpec = dict[str, Floats]


class Scored(NamedTuple):
    scores: ScoresBySpec  # empty if these candidates could not be tried
    seconds: float


def score_candidates(
    lines: Sequence[Line], inner: Examples, held_out: Ints, outputs: Ints, progress: Progress
) -> Scored:
    """Each candidate's scores on one fold, for `outputs`. The lines all count words in the same way."""
    stopwatch = Stopwatch()
    inner = replace(inner)  # with matrices of its own, which go when this trial ends
    found = {}
    try:
        inner.features(RAW, progress)
        inputs = inner.inputs(held_out)
        for (learner, values), step in zip(lines, progress.steps(len(lines)), strict=True):
            for value, fitted in zip(values, fit_task(learner, inner, step, values, outputs), strict=True):
                scores = fitted.own_scores(inputs, step)
                scores = scores if inner.targets.scheme.is_several else centred(scores)
                # A class that this fold never saw does as badly as the worst that it did.
                wide = np.repeat(scores.min(axis=1, keepdims=True), len(outputs), axis=1)
                wide[:, np.searchsorted(outputs, fitted.classes)] = scores
                found[learner.at(value).spec] = wide
    except LogLogError:  # no word is common enough for this way of counting, or memory is short
        found = {}
    return Scored(found, stopwatch.seconds())


def _choose(scores: ScoresBySpec, y_true: Ints, most: int) -> Recipe:
    """Greedily. A candidate's weight puts its scores on a common scale."""
    weights = {spec: float(f"{1 / max(each.std(), 1e-9):.4g}") for spec, each in scores.items()}
    chosen: list[tuple[str, float]] = []
    total: Floats = np.zeros(1, np.float32)
    right = np.zeros(len(y_true), bool)
    while len(chosen) < most and weights:
        outcomes = {spec: (total + weight * scores[spec]).argmax(axis=1) == y_true for spec, weight in weights.items()}
        best = max(outcomes, key=lambda spec: outcomes[spec].sum())
        if chosen and outcomes[best].sum() - right.sum() <= CLEAR_GAIN * np.sqrt((outcomes[best] != right).sum()):
            break
        total = total + weights[best] * scores[best]
        right = outcomes[best]
        chosen.append((best, weights.pop(best)))
    return tuple(chosen) if len(chosen) > 1 else ((chosen[0][0], 1.0),)


class Search:
    """Making one hands its trials to the executor."""

    def __init__(
        self,
        auto: Auto,
        dataset: Dataset,
        rows: Ints,
        seed: int,
        executor: Executor,
        progress: Progress,
        goal: Goal = USUAL_GOAL,
    ) -> None:
        self._auto = auto
        self._trials: list[list[Future[Scored]]] = []  # by way of counting, then by fold
        outer = Examples.of(dataset, auto.fallback, rows, seed, progress)
        folds = [(inner.rows, held_out) for inner, held_out in outer.inner_folds()]
        self._aim = Aim.of(goal, outer.targets.scheme)
        self._held = partial(Held, outer.targets, outer.outputs)
        self._rows = [held_out for _, held_out in folds]
        ways = auto.lines(self._aim.task, dataset.encoded is not None) if folds else []
        steps = iter(progress.wordless().steps(len(ways) * len(folds)))
        for lines in ways:
            with suppress(LogLogError):  # phrases would take too much memory
                counted = Examples.of(dataset, lines[0][0], rows, seed, progress)
                self._trials.append(
                    [
                        executor.submit(
                            score_candidates, lines, replace(counted, rows=kept), held_out, outer.outputs, next(steps)
                        )
                        for kept, held_out in folds
                    ]
                )

    def result(self) -> tuple[Recipe, float]:
        """Waits for the trials, and lets their scores go. Gives what to fit, and the seconds that they took."""
        scores: ScoresBySpec = {}
        seconds = 0.0
        while self._trials:
            folds = [trial.result() for trial in self._trials.pop(0)]
            seconds += sum(fold.seconds for fold in folds)
            if all(fold.scores for fold in folds):
                scores |= {spec: np.concatenate([fold.scores[spec] for fold in folds]) for spec in folds[0].scores}
        if not scores:
            return ((self._auto.fallback.spec, 1.0),), seconds
        held = {spec: self._held(np.concatenate(self._rows), each) for spec, each in scores.items()}
        if not self._aim.is_plain:
            return ((max(held, key=lambda spec: settle(self._aim, held[spec]).merit), 1.0),), seconds
        y_true = next(iter(held.values())).own_y_true
        return _choose(scores, y_true, MOST_MEMBERS if self._auto.average else 1), seconds
