"""The curves that describe one model's held-out results."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..corpus.shaping.folds import hold_out
from ..features.dataset import Dataset
from ..stats.calibration import finite
from ..stats.influence import has
from ..tasks.goal import figure
from ..tasks.rules import probabilities
from ..training.fitting import fit, scores_of
from .comparison import Comparison, Result

MOST_POINTS = 600
LEARNING_SHARES = (0.05, 0.1, 0.2, 0.4, 0.7)


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    y: Floats
    area: float | None = None


def margins(result: Result, y_true: Array) -> Floats:
    """How far each document is on the right side of its split's rule: below zero, it is mislabelled.

    `y_true` is as `Comparison.answers`.
    """
    return result.task.margins(y_true, result.predicted, result.shifted, result.confidence)


def ranking(result: Result, y_true: Array, label: int) -> tuple[Floats, Floats]:
    """True and false positives at each threshold, for one class against the rest."""
    is_shifted = result.shifted is not result.scores  # then the rule's own thresholds line the splits up
    scores = finite(result.shifted)
    confidence = lead = result.task.leads(scores, label)
    if result.probabilistic and not is_shifted:
        confidence = result.task.log_probabilities(scores)[:, label]
    order = np.lexsort((-lead, -confidence))
    changes = (np.diff(confidence[order]) != 0) | (np.diff(lead[order]) != 0)
    ends = np.append(np.flatnonzero(changes), len(order) - 1)
    hits = np.cumsum(has(y_true, label)[order])[ends].astype(float)
    return hits, ends + 1 - hits


def _thinned(x: Floats, y: Floats, area: float) -> Curve:
    along = np.cumsum(np.abs(np.diff(x, prepend=x[0])) + np.abs(np.diff(y, prepend=y[0])))
    kept = np.unique(np.searchsorted(along, np.linspace(0, along[-1], MOST_POINTS)).clip(max=len(x) - 1))
    return Curve(x[kept], y[kept], area)


def precision_recall(result: Result, y_true: Array, label: int) -> Curve:
    hits, false_alarms = ranking(result, y_true, label)
    recall = hits / max(hits[-1], 1)
    precision = hits / (hits + false_alarms)
    area = float((np.diff(recall, prepend=0) * precision).sum())
    return _thinned(np.append(0, recall), np.append(precision[0], precision), area)


def roc(result: Result, y_true: Array, label: int) -> Curve:
    y, x = (np.append(0, counts / max(counts[-1], 1)) for counts in ranking(result, y_true, label))
    return _thinned(x, y, float(np.trapezoid(y, x)))


def calibration(result: Result, y_true: Array) -> Curve:
    """Accuracy against confidence, in ten bands. `area` is the mean gap between the two.

    Under `several`, it is how often a code applies against its probability.
    """
    predicted, confidence = result.predicted, result.confidence
    if any(trial.decision.rule.sought is not None for trial in result.trials):  # its confidence is no probability
        predicted, confidence = result.scores.argmax(axis=1), probabilities(result.scores).max(axis=1)
    confidence, right = result.task.reliability(y_true, predicted, result.scores, confidence)
    band = np.minimum((confidence * 10).astype(int), 9)
    sizes, claimed, achieved = (np.bincount(band, weights, 10) for weights in (None, confidence, right))
    shown: Bools = sizes >= min(5, sizes.max())
    gap = float(np.abs(claimed - achieved).sum() / len(right))
    return Curve(claimed[shown] / sizes[shown], achieved[shown] / sizes[shown], gap)


def learning_curves(
    dataset: Dataset, comparison: Comparison, results: Sequence[Result], progress: Progress
) -> list[Curve]:
    """The goal's figure on the first split against the number of training documents, under the settings it chose."""
    kept, held_out = comparison.plan.splits[0]
    seed = comparison.settings.seed
    subsets = {
        len(part): part for share in LEARNING_SHARES for _, part in hold_out(dataset.corpus.targets, kept, share, seed)
    }
    aim = comparison.aim
    y_true = comparison.answers[: len(held_out)]
    steps = iter(progress.steps(len(results) * len(subsets)))
    curves = []
    for result in results:
        y_pred = {}
        for size, rows in subsets.items():
            with suppress(LogLogError):  # so few documents leave this model no words
                fitted = fit(
                    dataset,
                    result.classifier,
                    rows,
                    seed,
                    next(steps),
                    result.trials[0].recipe,
                    goal=comparison.settings,
                )
                y_pred[size] = fitted.decision.decide(scores_of(fitted, dataset, held_out, progress))
        y_pred[len(kept)] = result.predicted[: len(held_out)]
        curves.append(
            Curve(
                np.array(list(y_pred), float),
                np.array([figure(aim, aim.measure, y_true, each)[0] for each in y_pred.values()]),
            )
        )
    return curves


@dataclass(frozen=True, eq=False)
class TradeOff:
    """The highest threshold that reaches each whole percentage of recall, without repeats. Recall rises."""

    hits: Ints
    flagged: Ints
    sought: int  # documents of the class
    documents: int

    @classmethod
    def of(cls, result: Result, y_true: Array, label: int) -> TradeOff:
        hits, false_alarms = (counts.astype(np.int64) for counts in ranking(result, y_true, label))
        sought = int(hits[-1])
        cuts = np.unique(np.searchsorted(100 * hits, sought * np.arange(1, 101)))
        return cls(hits[cuts], (hits + false_alarms)[cuts], sought, len(y_true))

    @property
    def recall(self) -> Floats:
        return self.hits / max(self.sought, 1)

    @property
    def precision(self) -> Floats:
        return self.hits / self.flagged

    def wanted(self, place: int) -> float:
        """The highest whole percentage that leads to this place, as a share."""
        return 100 * int(self.hits[place]) // max(self.sought, 1) / 100

    def place_of(self, target: str, wanted: float) -> int:
        """The first with this recall; or the last with this precision, failing which the most precise."""
        if target == "recall":
            return min(int(np.searchsorted(self.recall, wanted - 1e-9)), len(self.hits) - 1)
        return int(np.flatnonzero(self.precision >= min(wanted, self.precision.max()))[-1])
