"""The results of some classifiers on the same held-out documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.lazy import lazy
from ..base.uncertainty import Estimate
from ..classifiers.classifier import Classifier
from ..classifiers.fitted import Coverage, Fitted
from ..encoders.settings import Identity
from ..stats.influence import is_right
from ..stats.measures import MEASURES
from ..stats.metrics import Metrics
from ..stats.sampling import Sampling
from ..tasks.goal import Aim
from ..tasks.multiclass import Multiclass
from ..tasks.rules import Decision
from ..tasks.task import Scheme, Task
from ..text.settings import TextSettings
from ..training.out_of_fold import coverage_table
from .plan import EvaluationSettings, Plan
from .selection import optimism
from .trials import Trial

STOPPED = "This run was stopped before it finished"
CLOSE = 0.005  # of any measure; so small a loss is worth a model that is much quicker
MUCH_QUICKER, NOTICEABLE = 2, 2.0  # times, and seconds


@dataclass(frozen=True, eq=False)
class Result:
    classifier: Classifier
    scores: Floats  # held-out documents × outputs
    probabilistic: bool
    trials: tuple[Trial, ...]
    metrics: Metrics
    predicted: Array  # each document's answer, by the rule of its own split
    confidence: Floats
    shifted: Floats  # the scores with each split's offsets; the very same array if there are none
    task: Task = field(default_factory=Multiclass)
    kept: Fitted | None = None  # of a fixed split's one trial; not saved
    run: str = ""  # its title, where the results of two runs stand together

    @property
    def caption(self) -> str:
        return f"{self.run}: {self.classifier.caption}" if self.run else self.classifier.caption

    @property
    def size(self) -> int:
        return round(np.mean([trial.size for trial in self.trials]))

    @property
    def converged(self) -> bool:
        return all(trial.converged for trial in self.trials)

    @property
    def seconds(self) -> float:
        return sum(trial.seconds for trial in self.trials)


@dataclass(frozen=True, eq=False)
class Comparison:
    fingerprint: str  # of the corpus and text settings
    text_settings: TextSettings
    settings: EvaluationSettings
    plan: Plan
    classes: tuple[str, ...]  # the labels; `outputs` are what the user calls classes
    ids: Sequence[str]  # this and what follows: of the held-out documents, in the plan's order
    y_true: Ints
    unit_ids: Ints
    results: tuple[Result, ...] = ()
    failures: tuple[str, ...] = ()  # a sentence on whatever was asked for and has no result
    task: Task = field(default_factory=Multiclass)
    label_field: str = ""  # the column that gave the labels, if one did
    encoder: Identity | None = None  # if any of the classifiers asked for could use it

    @lazy
    def aim(self) -> Aim:
        return Aim.of(self.settings, Scheme(self.task, self.classes))

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.aim.scheme.outputs

    @property
    def cell_names(self) -> tuple[str, ...]:
        """Of a confusion matrix's rows and columns."""
        return (*self.outputs, *filter(None, [self.task.nothing]))

    @lazy
    def answers(self) -> Array:
        """The right ones, in the form of a result's `predicted`."""
        return self.aim.scheme.answers(self.y_true)

    def is_right(self, result: Result) -> Bools:
        return is_right(self.answers, result.predicted)

    def figure(self, result: Result, measure: str = "") -> Estimate | None:
        """By default, the one that the goal is judged by."""
        measure = measure or self.aim.measure
        owner = result.metrics.by_class[self.aim.sought] if measure in ("precision", "recall") else result.metrics
        estimate: Estimate | None = getattr(owner, measure)
        return estimate

    def falls_short(self, result: Result) -> bool:
        """Whether it clearly misses the wanted recall or precision. Half of those on target are a little under."""
        if not self.aim.is_finding or not result.metrics.by_class[self.aim.sought].documents:
            return False
        reached = self.figure(result, self.aim.target)
        return reached is None or reached.high < self.aim.wanted

    def _rank(self, result: Result) -> tuple[bool, float]:
        falls_short = self.falls_short(result)
        measure = self.aim.target if falls_short else self.aim.measure
        estimate = self.figure(result, measure)
        return falls_short, -MEASURES[measure].sign * estimate.value if estimate else 0.0

    def coverage(self, result: Result) -> tuple[Coverage, ...]:
        sampling = Sampling(self.unit_ids, result.metrics.inflation)
        sought = self.aim.sought if self.aim.is_finding else None
        return coverage_table(result.confidence, self.answers, result.predicted, sampling, sought)

    @lazy
    def _luck(self) -> float | None:
        """What the best model gained by being chosen on these documents. None if it had no rival."""
        rivals = [each for each in self.results if each.classifier.reads_text and not self.falls_short(each)]
        if len(rivals) < 2 or self.ranked[0] not in rivals or self.figure(self.ranked[0]) is None:
            return None
        return self.aim.sign * optimism(self.aim, self.answers, [each.predicted for each in rivals], self.unit_ids)

    def expected(self, chosen: Result) -> Estimate | None:
        """The figure of a model that is chosen for being the best, or all but, less the luck of that."""
        own = self.figure(chosen)
        least = -1 if "kappa" in self.aim.measure else 0
        return own and Estimate(*(max(each - (self._luck or 0), least) for each in own))

    @property
    def after_choice(self) -> Estimate | None:
        return None if self._luck is None else self.expected(self.ranked[0])

    @property
    def best(self) -> int:
        return self.results.index(self.ranked[0])

    @property
    def ranked(self) -> list[Result]:
        return sorted(self.results, key=self._rank)

    @property
    def leader(self) -> Result:
        """The best of those that read the text."""
        return min(self.ranked, key=lambda result: not result.classifier.reads_text)

    @property
    def default(self) -> int:
        """The result to use or export unless the user picks another: the leader, or one as good and much quicker."""
        leader = self.leader
        short, best = self._rank(leader)
        most_seconds = min(leader.seconds / MUCH_QUICKER, leader.seconds - NOTICEABLE)
        quicker = (each for each in self.ranked if each.classifier.reads_text and each.seconds < most_seconds)
        return self.results.index(next((each for each in quicker if self._rank(each) <= (short, best + CLOSE)), leader))

    def is_on_same_documents(self, other: Comparison) -> bool:
        """In the same folds, with the same labels and goal."""
        return (
            (self.classes, self.aim.description, self.task) == (other.classes, other.aim.description, other.task)
            and self.plan.description == other.plan.description
            and np.array_equal(self.y_true, other.y_true)
            and np.array_equal(self.unit_ids, other.unit_ids)
            and list(self.ids) == list(other.ids)
        )

    @property
    def reads_text(self) -> bool:
        """Whether there is a result other than the baseline's."""
        return any(result.classifier.reads_text for result in self.results)

    @property
    def unfinished(self) -> str:
        """The one of `failures` that says which models were still to come, if any were."""
        return next((sentence for sentence in self.failures if sentence.startswith(STOPPED)), "")

    @property
    def cross_validated(self) -> bool:
        return len(self.plan.splits) > 1

    def by_split(self, values: Array) -> list[Array]:
        return np.split(values, np.cumsum([len(held_out) for _, held_out in self.plan.splits])[:-1])

    def result(self, classifier: Classifier, scores: Floats, probabilistic: bool, trials: Sequence[Trial]) -> Result:
        decisions = [trial.decision for trial in trials] or [Decision()] * len(self.plan.splits)
        parts = list(zip(decisions, self.by_split(scores), strict=True))
        predicted = np.concatenate([decision.decide(part) for decision, part in parts])
        confidence = np.concatenate([decision.confidence(part, probabilistic) for decision, part in parts])
        is_shifted = any(decision.is_shifted for decision in decisions)
        shifted = np.concatenate([decision.shifted(part) for decision, part in parts]) if is_shifted else scores
        cross_validated = self.cross_validated and classifier.reads_text
        metrics = self.aim.scheme.measure(
            self.answers,
            predicted,
            scores if probabilistic else None,
            self.unit_ids,
            cross_validated,
        )
        return Result(
            classifier, scores, probabilistic, tuple(trials), metrics, predicted, confidence, shifted, self.task
        )
