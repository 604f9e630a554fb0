"""What the user wants of a classifier, and what that means for one corpus."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.errors import LogLogError
from ..base.settings import Settings, setting
from ..base.values import key_of
from ..base.wording import listed, percentage
from ..stats.influence import distance_kappa, has, is_right, macro_f1, macro_f1_advantages, micro_f1, ratio
from ..stats.measures import MEASURES
from .names import ACCURACY, BALANCED, FIND
from .rules import Sought
from .task import Scheme, Task
from .words import GOALS

USUAL_RECALL = 0.95


@dataclass(frozen=True)
class Goal(Settings):
    goal: str = setting(
        ACCURACY, "Goal", "What counts: the ranking, the tests, tuning and thresholds follow it.", choices=GOALS
    )
    find: str = setting("", "Class to find", "Find this class, at a wanted recall or precision.")
    recall: float = setting(
        0.0,
        "Wanted recall",
        f"The share of that class to find; {USUAL_RECALL} unless a precision is given.",
        bounds=(0, 1),
        zero="None",
    )
    precision: float = setting(
        0.0,
        "Wanted precision",
        "The share of the documents found that should be of that class.",
        bounds=(0, 1),
        zero="None",
    )
    calibrate: bool = setting(
        True, "Calibrate", "Give probabilities that mean what they say. Otherwise, the classifier's raw scores."
    )

    def unused(self) -> set[str]:
        return set() if self.find or self.goal == FIND else {"find", "recall", "precision"}

    @property
    def own(self) -> Goal:
        """Without whatever a subclass adds."""
        return Goal(**{declared.name: getattr(self, declared.name) for declared in Goal.declared()})


USUAL_GOAL = Goal()


def output_named(scheme: Scheme, name: str) -> int:
    keys = [key_of(output) for output in scheme.outputs]
    if name not in scheme.outputs and key_of(name) not in keys:
        raise LogLogError(f"There is no class “{name}” to find. The classes are: {listed(scheme.outputs, 12)}.")
    return scheme.outputs.index(name) if name in scheme.outputs else keys.index(key_of(name))


@dataclass(frozen=True, eq=False)
class Aim:
    """A goal that has been checked against a corpus's classes."""

    scheme: Scheme
    goal: str = ACCURACY
    calibrate: bool = False
    sought: int = 0  # this and what follows, when finding: which output
    target: str = ""  # "recall" or "precision"
    wanted: float = 0.0

    @classmethod
    def of(cls, goal: Goal, scheme: Scheme) -> Aim:
        if not goal.find:
            if goal.goal == FIND or goal.recall or goal.precision:
                raise LogLogError(f"Name the class to find (find). The classes are: {listed(scheme.outputs, 12)}.")
            return cls(scheme, goal.goal, goal.calibrate)
        if goal.goal == BALANCED:
            raise LogLogError("Choose one goal: all classes equally, or finding a class.")
        if reason := scheme.task.words.cannot.get(FIND):
            raise LogLogError(reason)
        if goal.recall and goal.precision:
            raise LogLogError(
                "Give a wanted recall or a wanted precision, not both: one threshold can promise only one."
            )
        target, wanted = ("precision", goal.precision) if goal.precision else ("recall", goal.recall or USUAL_RECALL)
        return cls(scheme, FIND, goal.calibrate, output_named(scheme, goal.find), target, wanted)

    @property
    def task(self) -> Task:
        return self.scheme.task

    @property
    def is_finding(self) -> bool:
        return self.goal == FIND

    @property
    def sought_name(self) -> str:
        return self.scheme.outputs[self.sought] if self.is_finding else ""

    @property
    def measure(self) -> str:
        """When finding, the threshold fixes one of recall and precision, so the other tells models apart."""
        if self.is_finding:
            return "precision" if self.target == "recall" else "recall"
        return self.task.measures[self.goal == BALANCED]

    @property
    def measure_name(self) -> str:
        return MEASURES[self.measure].name

    @property
    def sign(self) -> int:
        """1 if more of the measure is better."""
        return MEASURES[self.measure].sign

    @property
    def gives_probabilities(self) -> bool:
        return self.calibrate or self.task.is_calibrated

    def sought_among(self, outputs: Ints) -> Sought | None:
        if not self.is_finding:
            return None
        place = int(np.searchsorted(outputs, self.sought)) if self.sought in outputs else None
        return Sought(place, self.target, self.wanted)

    def is_met_by_all(self, share: float) -> bool:
        """Whether finding every document would do, if this share of them are of the class sought."""
        return self.is_finding and (self.target == "recall" or share >= self.wanted)

    @property
    def is_plain(self) -> bool:
        """Whether the highest score is the best answer, so that no rule need be set."""
        return self.measure == "accuracy"

    @property
    def needs_inner_folds(self) -> bool:
        return not self.is_plain

    @property
    def is_scaled(self) -> bool:
        """Whether one slope is to make probabilities of the scores. That changes no answer, so it can come last."""
        return self.calibrate and self.is_plain

    @property
    def description(self) -> str:
        if self.is_finding:
            return f"finding “{self.sought_name}” at {percentage(self.wanted)} {self.target}"
        return f"the {'lowest' if self.sign < 0 else 'highest'} {self.measure_name}"


def figure(aim: Aim, measure: str, y_true: Array, y_pred: Array) -> tuple[float, Floats]:
    """The figure, and each document's influence: to first order, the figure rises in step with their sum."""
    values = aim.scheme.values
    match measure:
        case "accuracy":
            right = is_right(y_true, y_pred).astype(float)
            return float(right.mean()), right
        case "macro_f1":
            return macro_f1(y_true, y_pred, len(aim.scheme.outputs))
        case "micro_f1":
            return micro_f1(y_true, y_pred)
        case "mean_error":
            errors = np.abs(values[y_true] - values[y_pred])
            return float(errors.mean()), errors
        case "weighted_kappa":
            return distance_kappa(values[y_true, None], values[y_pred, None])
    sought = has(y_true, aim.sought)
    flagged = has(y_pred, aim.sought)
    return ratio(sought & flagged, flagged if measure == "precision" else sought)


def merit(aim: Aim, y_true: Array, y_pred: Array) -> float:
    """Higher is better. A model that cannot reach a wanted precision comes below all that can."""
    if aim.target == "precision" and (reached := figure(aim, "precision", y_true, y_pred)[0]) < aim.wanted:
        return reached - 1
    return aim.sign * figure(aim, aim.measure, y_true, y_pred)[0]


def advantages(aim: Aim, measure: str, y_true: Array, first: Array, second: Array) -> Floats:
    """What each document adds to the first answers' lead over the second's.

    Credits are taken with both sets of answers pooled, so that swapping a document's two only changes the sign.
    """
    if measure == "macro_f1":
        return macro_f1_advantages(y_true, first, second, len(aim.scheme.outputs))
    _, influences = figure(aim, measure, np.concatenate([y_true, y_true]), np.concatenate([first, second]))
    return MEASURES[measure].sign * (influences[: len(y_true)] - influences[len(y_true) :])
