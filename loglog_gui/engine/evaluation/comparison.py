"""The results of some classifiers on the same held-out documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..base.arrays import Floats, Ints
from ..base.lazy import lazy
from ..classifiers.classifier import Classifier
from ..classifiers.fitted import Fitted
from ..text.settings import TextSettings
from .metrics import Metrics, measure
from .plan import EvaluationSettings, Plan
from .trials import Trial

STOPPED = "This run was stopped before it finished"


@dataclass(frozen=True, eq=False)
class Result:
    classifier: Classifier
    scores: Floats  # held-out documents × classes
    probabilistic: bool
    trials: tuple[Trial, ...]
    metrics: Metrics
    kept: Fitted | None = None  # of a fixed split's one trial; not saved

    @lazy
    def predicted(self) -> Ints:
        predicted: Ints = self.scores.argmax(axis=1)
        return predicted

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
    classes: tuple[str, ...]
    ids: Sequence[str]  # this and what follows: of the held-out documents, in the plan's order
    y_true: Ints
    cluster_ids: Ints
    results: tuple[Result, ...] = ()
    failures: tuple[str, ...] = ()  # a sentence on whatever was asked for and has no result

    @property
    def best(self) -> int:
        return self.results.index(self.ranked[0])

    @property
    def ranked(self) -> list[Result]:
        return sorted(self.results, key=lambda result: -result.metrics.accuracy.value)

    @property
    def default(self) -> int:
        """The result to use or export unless the user picks another: the best of those that read the text."""
        return self.results.index(min(self.ranked, key=lambda result: not result.classifier.reads_text))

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

    def result(self, classifier: Classifier, scores: Floats, probabilistic: bool, trials: Sequence[Trial]) -> Result:
        metrics = measure(
            self.y_true, scores, self.cluster_ids, probabilistic, self.cross_validated and classifier.reads_text
        )
        return Result(classifier, scores, probabilistic, tuple(trials), metrics)
