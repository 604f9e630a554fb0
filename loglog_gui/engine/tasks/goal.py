"""What the user wants of a classifier, and what that means for one corpus."""

from __future__ import annotations

from dataclasses import dataclass

from ..base.errors import LogLogError
from ..base.settings import Settings, setting
from ..base.tasks import CLASSES, RATING, SEVERAL
from ..base.values import key_of
from ..base.wording import listed, percentage
from .task import Scheme

ACCURACY = "accuracy"
BALANCED = "balanced"
FIND = "find"
GOALS = {ACCURACY: "Most documents right", BALANCED: "All classes equally", FIND: "Finding a class"}
USUAL_RECALL = 0.95

# The figure that each goal is judged by, under each task.
MEASURES = {
    CLASSES: {ACCURACY: "accuracy", BALANCED: "macro_f1"},
    SEVERAL: {ACCURACY: "micro_f1", BALANCED: "macro_f1"},
    RATING: {ACCURACY: "mean_error", BALANCED: "weighted_kappa"},
}
MEASURE_NAMES = {
    "accuracy": "accuracy",
    "macro_f1": "macro F1",
    "micro_f1": "micro F1",
    "mean_error": "mean error",
    "weighted_kappa": "weighted kappa",
    "precision": "precision",
    "recall": "recall",
}


def measure_format(measure: str) -> str:
    return "z.3f" if measure in MEASURES[RATING].values() else ".1%"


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
    calibrate: bool = setting(False, "Calibrate", "Give probabilities that mean what they say, for any classifier.")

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
        if scheme.is_rating:
            raise LogLogError("A rating has no class to find. Read the labels as classes to find one of its steps.")
        if goal.recall and goal.precision:
            raise LogLogError(
                "Give a wanted recall or a wanted precision, not both: one threshold can promise only one."
            )
        target, wanted = ("precision", goal.precision) if goal.precision else ("recall", goal.recall or USUAL_RECALL)
        return cls(scheme, FIND, goal.calibrate, output_named(scheme, goal.find), target, wanted)

    @property
    def task(self) -> str:
        return self.scheme.task.kind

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
        return MEASURES[self.task][self.goal]

    @property
    def measure_name(self) -> str:
        return MEASURE_NAMES[self.measure]

    def is_met_by_all(self, share: float) -> bool:
        """Whether finding every document would do, if this share of them are of the class sought."""
        return self.is_finding and (self.target == "recall" or share >= self.wanted)

    @property
    def is_plain(self) -> bool:
        """Whether the highest score is the best answer, so that no rule need be set."""
        return self.measure == "accuracy"

    @property
    def needs_inner_folds(self) -> bool:
        return self.calibrate or not self.is_plain

    @property
    def description(self) -> str:
        if self.is_finding:
            return f"finding “{self.sought_name}” at {percentage(self.wanted)} {self.target}"
        return f"the {'lowest' if self.measure == 'mean_error' else 'highest'} {self.measure_name}"
