"""The automatic search, as flat lists of trials: one for each way of counting and each inner fold.

The best candidate by the goal is kept. If that is accuracy among classes, up to two more are averaged with it if each
puts right clearly more documents than it puts wrong.

With many documents it is a race. The fits are rough, and only those that do well on the first fold meet the others.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.wording import joined
from ..classifiers.auto import Auto, Line
from ..classifiers.fitted import Recipe
from ..classifiers.predictors import scores_in_pieces
from ..features.dataset import Dataset
from ..features.weighting import RAW
from ..runtime.stopwatch import Stopwatch
from ..tasks.goal import USUAL_GOAL, Aim, Goal
from .examples import Examples, NoWords
from .out_of_fold import OutOfFoldScores, calibrate_and_threshold
from .reductions import fit_task

MOST_MEMBERS = 3
CLEAR_GAIN = 2  # standard deviations of the gain, were it due to chance (McNemar)
RACE_FROM = 1500  # documents in the first fold; on fewer, a good candidate could lose by chance
FINALISTS = 3  # lines that are best alone, and as many that are best beside the leader
ScoresBySpec = dict[str, Floats]


class Scored(NamedTuple):
    scores: ScoresBySpec  # empty if these candidates could not be tried
    seconds: float
    was_refused: bool = False  # for want of memory


def score_candidates(
    lines: Sequence[Line], inner: Examples, held_out: Ints, outputs: Ints, progress: Progress
) -> Scored:
    """Each candidate's scores on one fold, for `outputs`. The lines all count words in the same way."""
    stopwatch = Stopwatch()
    inner = replace(inner)  # with matrices of its own, which go when this trial ends
    found = {}
    try:
        terms = inner.features(RAW, progress).terms
        inputs = inner.inputs(held_out)
        of_terms = inputs.terms(terms)
        for (learner, values), step in zip(lines, progress.steps(len(lines)), strict=True):
            for value, fitted in zip(values, fit_task(learner, inner, step, values, outputs), strict=True):
                own = of_terms if np.array_equal(fitted.terms, terms) else inputs.terms(fitted.terms)
                scores = scores_in_pieces(fitted.predictor, own, step)
                scores = inner.targets.task.relative(scores)
                # A class that this fold never saw does as badly as the worst that it did.
                wide = np.repeat(scores.min(axis=1, keepdims=True), len(outputs), axis=1)
                wide[:, np.searchsorted(outputs, fitted.classes)] = scores
                found[learner.at(value).spec] = wide
    except LogLogError as refusal:  # no word is common enough for this way of counting, or memory is short
        return Scored({}, stopwatch.seconds(), not isinstance(refusal, NoWords))
    return Scored(found, stopwatch.seconds())


def _weight(scores: Floats) -> float:
    """It puts a candidate's scores on a common scale."""
    return float(f"{1 / max(scores.std(), 1e-9):.4g}")


def _choose(scores: ScoresBySpec, y_true: Ints, most: int) -> Recipe:
    """Greedily."""
    weights = {spec: _weight(each) for spec, each in scores.items()}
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


@dataclass
class _Way:
    """One way of counting: what is still in the running, and its trials fold by fold."""

    lines: list[Line]
    examples: Examples
    steps: list[Progress]
    trials: list[Future[Scored]] = field(default_factory=list)


def _best_lines(lines: list[Line], scores: Iterable[tuple[str, Floats]], y_true: Ints) -> list[Line]:
    right = {spec: int((each.argmax(axis=1) == y_true).sum()) for spec, each in scores}
    return sorted(lines, key=lambda line: -max(right[line[0].at(value).spec] for value in line[1]))[:FINALISTS]


def _finalists(lines: list[Line], scores: ScoresBySpec, y_true: Ints, may_average: bool) -> list[Line]:
    """A weak candidate may still be the best partner, if its errors are other ones."""
    alone = _best_lines(lines, scores.items(), y_true)
    leader = max(scores.values(), key=lambda each: (each.argmax(axis=1) == y_true).sum())
    leader = _weight(leader) * leader
    sums = ((spec, leader + _weight(each) * each) for spec, each in scores.items())
    return alone + _best_lines(lines, sums, y_true) if may_average else alone


class Search:
    """Making one hands its first trials to the executor, and `narrow` any others."""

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
        self._executor = executor
        self._outer = Examples.of(dataset, auto.fallback, rows, seed, progress)
        self._folds = [(inner.rows, held_out) for inner, held_out in self._outer.inner_folds()]
        self._aim = Aim.of(goal, self._outer.targets.scheme)
        # Any other goal may rest on a few documents of a rare class, however many there are in all.
        self._is_racing = self._aim.is_plain and len(self._folds) > 1 and len(self._folds[0][1]) >= RACE_FROM
        self._ways: list[_Way] = []
        self.notes: list[str] = []
        ways = auto.lines(self._aim.task, dataset.encoded is not None) if self._folds else []
        for lines, step in zip(ways, progress.wordless().steps(len(ways)), strict=True):
            try:
                examples = replace(Examples.of(dataset, lines[0][0], rows, seed, progress), is_rough=self._is_racing)
            except LogLogError:  # phrases would take too much memory
                self._leave_out(lines)
            else:
                self._ways.append(_Way(lines, examples, step.steps(len(self._folds))))
                self._submit(self._ways[-1], 1 if self._is_racing else len(self._folds))

    def _leave_out(self, lines: Sequence[Line]) -> None:
        names = joined([learner.caption for learner, _ in lines])
        self.notes += [f"For want of memory, the search did not try {names}."] * bool(lines)

    def _submit(self, way: _Way, n_folds: int) -> None:
        for fold in range(len(way.trials), n_folds):
            kept, held_out = self._folds[fold]
            inner = replace(way.examples, rows=kept)
            way.trials.append(
                self._executor.submit(
                    score_candidates, way.lines, inner, held_out, self._outer.outputs, way.steps[fold]
                )
            )

    def _held(self, scores: Floats, n_folds: int) -> OutOfFoldScores:
        rows = np.concatenate([held_out for _, held_out in self._folds[:n_folds]])
        return OutOfFoldScores(self._outer.targets, self._outer.outputs, rows, scores)

    def narrow(self) -> None:
        """In a race, waits for the first fold and hands over the finalists' other trials."""
        if not self._is_racing:
            return
        self._is_racing = False
        scores = {spec: each for way in self._ways for spec, each in way.trials[0].result().scores.items()}
        if lines := [line for way in self._ways if way.trials[0].result().scores for line in way.lines]:
            y_true = self._held(next(iter(scores.values())), 1).own_y_true
            lines = _finalists(lines, scores, y_true, self._auto.average)
        for way in self._ways:
            if way.trials[0].result().was_refused:
                self._leave_out(way.lines)
            way.lines = [line for line in way.lines if line in lines]
            if way.lines:
                self._submit(way, len(self._folds))
            for step in way.steps[len(way.trials) :]:
                step.report(1)

    def result(self) -> tuple[Recipe, float]:
        """Waits for the trials, and lets their scores go. Gives what to fit, and the seconds that they took."""
        self.narrow()
        scores: ScoresBySpec = {}
        seconds = 0.0
        while self._ways:
            way = self._ways.pop(0)
            folds = [trial.result() for trial in way.trials]
            if any(fold.was_refused for fold in folds):
                self._leave_out(way.lines)
            seconds += sum(fold.seconds for fold in folds)
            if len(folds) == len(self._folds) and all(fold.scores for fold in folds):
                scores |= {spec: np.concatenate([fold.scores[spec] for fold in folds]) for spec in folds[-1].scores}
        if not scores:
            return ((self._auto.fallback.spec, 1.0),), seconds
        held = {spec: self._held(each, len(self._folds)) for spec, each in scores.items()}
        if not self._aim.is_plain:
            merits = {spec: calibrate_and_threshold(self._aim, held[spec], self._auto.balance).merit for spec in held}
            return ((max(merits, key=merits.__getitem__), 1.0),), seconds
        y_true = next(iter(held.values())).own_y_true
        return _choose(scores, y_true, MOST_MEMBERS if self._auto.average else 1), seconds
