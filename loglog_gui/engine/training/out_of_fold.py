"""Scores from models that did not see the documents, and the calibration and rule that are set on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.lazy import lazy
from ..base.progress import Progress
from ..classifiers.fitted import Coverage, Fitted
from ..corpus.shaping.targets import Targets
from ..stats.calibration import Calibration, finite
from ..stats.influence import has, is_right
from ..stats.sampling import Sampling
from ..tasks.goal import Aim, merit
from ..tasks.names import ACCURACY
from ..tasks.rules import Decision, Rule
from ..tasks.task import Task
from .examples import Examples, NoWords

FOLDS = 5
LEAST_FAIR = 50  # labels drawn at random, for a rule to be set on them alone
LEAST_FAIR_SOUGHT = 10
ALWAYS = 1000.0  # an offset that outweighs any log prior


@dataclass(frozen=True, eq=False)
class Fold:
    rows: Ints  # held out
    fitted: Fitted
    scores: Floats  # rows × the corpus's outputs; −∞ for one that the fit never saw

    @lazy
    def predicted(self) -> Array:
        return self.fitted.decision.decide(self.scores)

    @lazy
    def confidence(self) -> Floats:
        return self.fitted.decision.confidence(self.scores, self.fitted.predictor.probabilistic)

    def margins(self, task: Task, y_true: Array) -> Floats:
        """How far each document is on the side of its rule that `y_true` is on."""
        return task.margins(y_true, self.predicted, self.fitted.decision.shifted(self.scores), self.confidence)


def out_of_fold(
    splits: Sequence[tuple[Ints, Ints]],
    fit: Callable[[Ints, Progress], Fitted],
    score: Callable[[Fitted, Ints, Progress], Floats],
    progress: Progress,
) -> Iterator[Fold]:
    """Without any split whose training rows have no words."""
    for (kept, held_out), step in zip(splits, progress.steps(len(splits)), strict=True):
        try:
            fitted = fit(kept, step)
        except NoWords:
            continue
        yield Fold(held_out, fitted, score(fitted, held_out, step))


@dataclass(frozen=True, eq=False)
class OutOfFoldScores:
    """Of training documents."""

    targets: Targets
    outputs: Ints  # those that training has
    rows: Ints
    scores: Floats  # rows × outputs

    @property
    def y_true(self) -> Array:
        return self.targets.scheme.answers(self.targets.labels[self.rows])

    @property
    def own_y_true(self) -> Array:
        return self.targets.task.among(self.y_true, self.outputs)

    def predicted(self, rule: Rule) -> Array:
        """In the form of `y_true`."""
        wide = np.full((len(self.rows), len(self.targets.scheme.outputs)), -np.inf)
        wide[:, self.outputs] = finite(self.scores)
        return Decision(rule, tuple(self.outputs.tolist())).decide(wide)

    def fair(self, aim: Aim) -> OutOfFoldScores:
        """A queue picks the unsure or the likely, so the random labels serve alone if they are enough."""
        if self.targets.picked is None:
            return self
        is_drawn = ~self.targets.picked[self.rows]
        drawn = replace(self, rows=self.rows[is_drawn], scores=self.scores[is_drawn])
        enough_sought = not aim.is_finding or has(drawn.y_true, aim.sought).sum() >= LEAST_FAIR_SOUGHT
        return drawn if len(drawn.rows) >= LEAST_FAIR and enough_sought else self


class Thresholded(NamedTuple):
    calibration: Calibration | None  # that turns the scores into log probabilities, if they are to be
    rule: Rule  # on the scores after that
    merit: float
    held: OutOfFoldScores  # with the scores after that


def calibrate_and_threshold(aim: Aim, held: OutOfFoldScores, is_balanced: bool) -> Thresholded:
    held = held.fair(aim)
    if aim.target == "recall":  # a copy is no further hit to vouch for it
        firsts = np.sort(np.unique(held.targets.copies[held.rows], return_index=True)[1])
        held = replace(held, rows=held.rows[firsts], scores=held.scores[firsts])
    y_true = held.own_y_true
    calibration = aim.task.calibration(held.scores, y_true) if aim.gives_probabilities else None
    scores = calibration(finite(held.scores)) if calibration else held.scores
    values = aim.scheme.values_of(held.outputs)
    is_own = is_balanced and aim.goal == ACCURACY
    own = aim.task.balanced_rule(calibration, scores, y_true, values) if is_own and calibration else None
    rules = [own] if own else aim.task.rules(scores, y_true, values, aim.goal, aim.sought_among(held.outputs))
    held = replace(held, scores=finite(scores))
    merits = [merit(aim, held.y_true, held.predicted(rule)) for rule in rules]
    best = int(np.argmax(merits))
    return Thresholded(calibration, rules[best], merits[best], held)


def baseline_rule(aim: Aim, examples: Examples) -> Rule:
    """For scores that ignore the text: the commonest answer, or the class sought every time if that meets the goal."""
    outputs = examples.outputs
    y_true = aim.scheme.answers(examples.targets.labels[examples.rows])
    finds_all = aim.is_met_by_all(has(y_true, aim.sought).mean())
    offsets = tuple((ALWAYS * ((outputs == aim.sought) & finds_all)).tolist())
    return aim.task.constant_rule(aim.task.among(y_true, outputs), aim.scheme.values_of(outputs), offsets)


STEPS = 20


def coverage_table(
    confidence: Floats, y_true: Array, y_pred: Array, sampling: Sampling, sought: int | None = None
) -> tuple[Coverage, ...]:
    """From keeping every held-out document, down to the surest twentieth."""
    right = is_right(y_true, y_pred).astype(float)
    rows = []
    for least in np.unique(np.quantile(confidence, np.arange(STEPS) / STEPS, method="lower")).tolist():
        kept = confidence >= least
        row = Coverage(least, float(kept.mean()), *sampling.among(kept).proportion(right[kept]))
        if sought is not None and (hits := has(y_true, sought)).any():
            caught = sampling.among(hits).proportion((has(y_pred, sought) | ~kept)[hits].astype(float))
            row = row._replace(caught=caught.value, least_caught=caught.low)
        rows.append(row)
    return tuple(rows)
