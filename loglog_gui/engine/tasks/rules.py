"""From a document's scores to its answer. A rule is set on training documents, and travels with the model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import ClassVar, NamedTuple

import numpy as np
import scipy

from ..base.arrays import Array, Bools, Floats, Ints
from ..stats import thresholds
from ..stats.influence import has
from .names import CLASSES, RATING, SEVERAL, codes_in, label_for

CERTAIN = 4.0  # the margin of a code that all the training documents have, or that none has


def probabilities(scores: Floats) -> Floats:
    # `softmax` differs in a last digit from what saved models have always given.
    return np.exp(scipy.special.log_softmax(scores.astype(float), axis=1))


def lead_over_others(scores: Floats, output: int) -> Floats:
    if scores.shape[1] == 1:
        return scores[:, output]
    leads: Floats = scores[:, output] - np.delete(scores, output, axis=1).max(axis=1)
    return leads


class Sought(NamedTuple):
    """An output to be found at a wanted recall or precision."""

    output: int | None  # None if training has none of it
    target: str
    wanted: float

    def offsets(self, leads: Callable[[Floats, int], Floats], scores: Floats, y_true: Array) -> tuple[float, ...]:
        offsets = [0.0] * scores.shape[1]
        if self.output is not None and (is_sought := has(y_true, self.output)).any():
            cut = thresholds.for_recall if self.target == "recall" else thresholds.for_precision
            offsets[self.output] -= cut(leads(scores, self.output), is_sought, self.wanted)
        return tuple(offsets)


class Contest(NamedTuple):
    """What there is to explain of an answer: how far one output is ahead of another, or else of its threshold."""

    output: int
    rival: int | None


def _of_answers(values: Floats, answers: Array) -> Floats:
    return values[np.arange(len(values)), answers]


@dataclass(frozen=True)
class Highest:
    """The one class whose score, plus its offset, is highest."""

    task: ClassVar[str] = CLASSES

    offsets: tuple[float, ...] = ()  # for each class; none means all zero
    sought: int | None = None  # the class whose threshold it is, if the goal was to find one

    def shifted(self, scores: Floats) -> Floats:
        return scores + np.array(self.offsets) if self.offsets else scores

    def decide(self, scores: Floats) -> Ints:
        answers: Ints = self.shifted(scores).argmax(axis=1)
        return answers

    def shown(self, scores: Floats, probabilistic: bool) -> Floats:
        return probabilities(scores) if probabilistic else scores.astype(float)

    def confidence(self, scores: Floats, probabilistic: bool) -> Floats:
        """The answer's probability or, for want of one, its margin over the runner-up.

        A class that is sought is flagged even when it is improbable, so there it is the distance from the threshold.
        """
        if self.sought is not None:
            return np.abs(lead_over_others(self.shifted(scores).astype(float), self.sought))
        if probabilistic:
            return _of_answers(probabilities(scores), self.decide(scores))
        shifted = self.shifted(scores)
        top_two = np.partition(shifted, max(shifted.shape[1] - 2, 0), axis=1)[:, -2:].astype(float)
        margins: Floats = top_two[:, -1] - top_two[:, 0]
        return margins

    def contest(self, scores: Floats, names: Sequence[str], against: str) -> Contest:
        """The rival is `against` if that is not the winner, or else the runner-up."""
        winner, *others = np.argsort(-self.shifted(scores)[0], kind="stable").tolist()
        return Contest(winner, next((each for each in others if names[each] == against), (others or [winner])[0]))

    def rows(self) -> dict[str, Floats]:
        """As they are exported, with a number for each output."""
        return {"(offset)": np.array(self.offsets)} if self.offsets else {}


@dataclass(frozen=True)
class Thresholds:
    """Every code whose log-odds, plus its offset, are above zero."""

    task: ClassVar[str] = SEVERAL

    offsets: tuple[float, ...]
    at_least_one: bool = False  # a document that reaches no threshold gets the code that comes nearest
    sought: int | None = None

    def shifted(self, scores: Floats) -> Floats:
        shifted: Floats = scores + np.array(self.offsets)
        return shifted

    def decide(self, scores: Floats) -> Bools:
        """Documents × codes."""
        shifted = self.shifted(scores)
        chosen = shifted > 0
        if self.at_least_one:
            chosen[np.arange(len(chosen)), shifted.argmax(axis=1)] = True
        return chosen

    def shown(self, scores: Floats, probabilistic: bool) -> Floats:
        return scipy.special.expit(scores.astype(float))

    def confidence(self, scores: Floats, probabilistic: bool) -> Floats:
        """The probability of the least sure of its decisions, one for each code; or as for a class that is sought."""
        if self.sought is not None:
            return np.asarray(np.abs(self.shifted(scores)[:, self.sought]), float)
        least: Floats = self.shown(np.where(self.decide(scores), scores, -scores), True).min(axis=1, initial=1.0)
        return least

    def contest(self, scores: Floats, names: Sequence[str], against: str) -> Contest:
        """Of the first code on which `against` and the answer differ, or else of the likeliest."""
        ranked = np.argsort(-self.shifted(scores)[0], kind="stable").tolist()
        given, codes = self.decide(scores)[0], codes_in(against)
        return Contest(
            next((each for each in ranked if against and given[each] != (names[each] in codes)), ranked[0]), None
        )

    def rows(self) -> dict[str, Floats]:
        rows = {"(offset)": np.array(self.offsets)}
        return rows | {"(at least one)": np.ones(len(self.offsets))} if self.at_least_one else rows


@dataclass(frozen=True)
class Scale:
    """The step whose stretch of the scale holds the expected rating."""

    task: ClassVar[str] = RATING
    sought: ClassVar[None] = None
    offsets: ClassVar[tuple[float, ...]] = ()

    values: tuple[float, ...]  # of the steps, rising
    cuts: tuple[float, ...]  # between each step and the next; a rating at a cut goes to the lower

    @classmethod
    def nearest(cls, values: Floats) -> Scale:
        return cls(tuple(values.tolist()), tuple(((values[1:] + values[:-1]) / 2).tolist()))

    def shifted(self, scores: Floats) -> Floats:
        return scores

    def expected(self, scores: Floats) -> Floats:
        expected: Floats = probabilities(scores) @ np.array(self.values)
        return expected

    def decide(self, scores: Floats) -> Ints:
        return np.searchsorted(self.cuts, self.expected(scores))

    def shown(self, scores: Floats, probabilistic: bool) -> Floats:
        return probabilities(scores)

    def confidence(self, scores: Floats, probabilistic: bool) -> Floats:
        return _of_answers(probabilities(scores), self.decide(scores))

    def contest(self, scores: Floats, names: Sequence[str], against: str) -> Contest:
        return Contest(len(names) - 1, 0)

    def rows(self) -> dict[str, Floats]:
        return {"(value)": np.array(self.values), "(up to)": np.append(self.cuts, np.nan)}


Rule = Highest | Thresholds | Scale


def expected_ratings(rule: Rule, shown: Floats) -> Floats | None:
    """From the steps' probabilities. None unless it is a rule for a rating."""
    return shown @ np.array(rule.values) if isinstance(rule, Scale) else None


def named(answers: Array, outputs: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Each answer as an index into some names: the outputs, or the sets of codes that occur."""
    if answers.ndim == 1:
        return answers, tuple(outputs)
    packed = np.ascontiguousarray(np.packbits(answers, axis=1))
    _, firsts, labels = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return labels, tuple(label_for(compress(outputs, flags)) for flags in answers[firsts].tolist())


@dataclass(frozen=True)
class Decision:
    """A rule among a corpus's outputs, of which training may have seen only some."""

    rule: Rule = field(default_factory=Highest)
    outputs: tuple[int, ...] = ()  # those that the rule is of; none means all

    def own(self, scores: Floats) -> Floats:
        return scores[:, self.outputs] if 0 < len(self.outputs) < scores.shape[1] else scores

    @property
    def is_shifted(self) -> bool:
        return any(self.rule.offsets)

    def shifted(self, scores: Floats) -> Floats:
        """With the rule's offsets, if it has any."""
        if not self.is_shifted:
            return scores
        shifted = scores.astype(float)
        shifted[:, self.outputs or slice(None)] += self.rule.offsets
        return shifted

    def decide(self, scores: Floats) -> Array:
        answers: Array = self.rule.decide(self.own(scores))
        if not self.outputs:
            return answers
        if answers.ndim == 1:
            return np.array(self.outputs)[answers]
        chosen = np.zeros(scores.shape, bool)
        chosen[:, self.outputs] = answers
        return chosen

    def confidence(self, scores: Floats, probabilistic: bool) -> Floats:
        return self.rule.confidence(self.own(scores), probabilistic)
