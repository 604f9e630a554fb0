"""What the labels mean: one class each, a set of codes, or a step on a scale.

A document always has one label. Under `several` that is a set of codes, spelled as “food; service”, so that folds,
marks and files need know nothing of tasks. A `Scheme` turns labels into what a model gives a score to.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.tasks import CLASSES, RATING, SEVERAL, codes_in, in_class_order
from ..base.values import key_of
from ..base.wording import listed
from ..corpus import limits
from .ratings import number_in


@dataclass(frozen=True)
class Task:
    kind: str = CLASSES
    scale: tuple[str, ...] = ()  # a rating's steps, lowest first, where they are words

    def __post_init__(self) -> None:
        keys = list(map(key_of, self.scale))
        if len(keys) > limits.RATING_STEPS:
            raise LogLogError(f"The scale has {len(keys):,} steps, past the limit of {limits.RATING_STEPS}.")
        if twice := [step for step, key in zip(self.scale, keys, strict=True) if keys.count(key) > 1]:
            raise LogLogError(f"The scale has “{twice[0]}” twice.")

    @lazy
    def _values(self) -> dict[str, float]:
        """Of the scale's steps, by key. Rising numbers stand for themselves, and words count from 1."""
        numbers = [float(number) for step in self.scale if (number := number_in(step))]
        are_numbers = len(numbers) == len(self.scale) and numbers == sorted(set(numbers))
        return {key_of(step): numbers[at] if are_numbers else at + 1.0 for at, step in enumerate(self.scale)}

    def value_of(self, label: str) -> float:
        """Of a rating."""
        if key_of(label) in self._values:
            return self._values[key_of(label)]
        if self.scale:
            raise LogLogError(
                f"“{label[:60]}” is not on the scale, which is {listed(self.scale, 12)}. "
                "Add it (--scale), or leave it out (--exclude)."
            )
        if not (number := number_in(label)):
            raise LogLogError(
                f"The rating “{label[:60]}” is not a number. If the steps are words, list them from lowest to highest "
                "(--scale). If it is no step, leave it out (--exclude)."
            )
        return float(number)

    def in_order(self, labels: Iterable[str]) -> tuple[str, ...]:
        ordered = in_class_order(labels)
        return tuple(sorted(ordered, key=self.value_of)) if self.kind == RATING else ordered


@dataclass(frozen=True, eq=False)
class Scheme:
    task: Task
    labels: tuple[str, ...]
    codes: tuple[str, ...] = ()  # under `several`, where their order is given or some are not in use

    @property
    def is_several(self) -> bool:
        return self.task.kind == SEVERAL

    @property
    def is_rating(self) -> bool:
        return self.task.kind == RATING

    @lazy
    def outputs(self) -> tuple[str, ...]:
        """What the user calls the classes: the codes under `several`, and otherwise the labels."""
        if not self.is_several:
            return self.labels
        return self.codes or in_class_order(code for label in self.labels for code in codes_in(label))

    @lazy
    def members(self) -> Bools:
        """Labels × outputs."""
        if not self.is_several:
            return np.eye(len(self.labels), dtype=bool)
        numbers = {code: number for number, code in enumerate(self.outputs)}
        members = np.zeros((len(self.labels), len(numbers)), bool)
        for row, label in enumerate(self.labels):
            members[row, [numbers[code] for code in codes_in(label)]] = True
        return members

    @lazy
    def values(self) -> Floats:
        """Of each rating. Empty for another task."""
        return np.array([self.task.value_of(label) for label in self.labels] if self.is_rating else [])

    def answers(self, labels: Ints) -> Array:
        """As a model gives them: a row of yes or no for each document under `several`, and otherwise the labels."""
        return self.members[labels] if self.is_several else labels

    def has(self, labels: Ints, output: int) -> Bools:
        """Whether each document is of this class or has this code. An unlabelled one has none."""
        result: Bools = np.append(self.members[:, output], False)[labels]
        return result

    def sizes(self, label_sizes: Ints) -> Ints:
        """The documents with each output, from those with each label."""
        return label_sizes @ self.members if self.is_several else label_sizes
