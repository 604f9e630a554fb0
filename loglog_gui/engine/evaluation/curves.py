"""The curves that describe one model's held-out results."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import scipy

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..features.dataset import Dataset
from ..targets.folds import hold_out
from .comparison import Comparison, Result
from .fitting import fit, scores_of

MOST_POINTS = 600
LEARNING_SHARES = (0.05, 0.1, 0.2, 0.4, 0.7)


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    y: Floats
    area: float | None = None


def _bounded(scores: Floats) -> Floats:
    """A class that training never saw gets each document's lowest score instead of −∞."""
    finite = np.isfinite(scores)
    return np.where(finite, scores, np.where(finite, scores, np.inf).min(axis=1, keepdims=True))


def margins(result: Result, y_true: Ints) -> Floats:
    """The right class's score less the best wrong one's: below zero, the document is mislabelled."""
    scores = _bounded(result.scores)
    documents = np.arange(len(y_true))
    own = scores[documents, y_true]
    scores[documents, y_true] = -np.inf
    margin: Floats = (own - scores.max(axis=1)).astype(float)
    return margin


def _ranking(result: Result, y_true: Ints, label: int) -> tuple[Floats, Floats]:
    """True and false positives at each threshold, for one class against the rest."""
    scores = _bounded(result.scores)
    # Only the differences between a document's scores mean anything.
    lead = scores[:, label] - np.delete(scores, label, axis=1).max(axis=1)
    confidence = scipy.special.log_softmax(scores.astype(float), axis=1)[:, label] if result.probabilistic else lead
    order = np.lexsort((-lead, -confidence))
    changes = (np.diff(confidence[order]) != 0) | (np.diff(lead[order]) != 0)
    ends = np.append(np.flatnonzero(changes), len(order) - 1)
    hits = np.cumsum(y_true[order] == label)[ends].astype(float)
    return hits, ends + 1 - hits


def _thinned(x: Floats, y: Floats, area: float) -> Curve:
    along = np.cumsum(np.abs(np.diff(x, prepend=x[0])) + np.abs(np.diff(y, prepend=y[0])))
    kept = np.unique(np.searchsorted(along, np.linspace(0, along[-1], MOST_POINTS)).clip(max=len(x) - 1))
    return Curve(x[kept], y[kept], area)


def precision_recall(result: Result, y_true: Ints, label: int) -> Curve:
    hits, false_alarms = _ranking(result, y_true, label)
    recall = hits / max(hits[-1], 1)
    precision = hits / (hits + false_alarms)
    area = float((np.diff(recall, prepend=0) * precision).sum())
    return _thinned(np.append(0, recall), np.append(precision[0], precision), area)


def roc(result: Result, y_true: Ints, label: int) -> Curve:
    y, x = (np.append(0, counts / max(counts[-1], 1)) for counts in _ranking(result, y_true, label))
    return _thinned(x, y, float(np.trapezoid(y, x)))


def calibration(result: Result, y_true: Ints) -> Curve:
    """Accuracy against confidence, in ten bands. `area` is the mean gap between the two."""
    confidence = np.exp(scipy.special.log_softmax(result.scores.astype(float), axis=1).max(axis=1))
    band = np.minimum((confidence * 10).astype(int), 9)
    right = result.predicted == y_true
    sizes, claimed, achieved = (np.bincount(band, weights, 10) for weights in (None, confidence, right))
    shown: Bools = sizes >= min(5, sizes.max())
    gap = float(np.abs(claimed - achieved).sum() / len(y_true))
    return Curve(claimed[shown] / sizes[shown], achieved[shown] / sizes[shown], gap)


def learning_curves(
    dataset: Dataset, comparison: Comparison, results: Sequence[Result], progress: Progress
) -> list[Curve]:
    """Accuracy on the first split against the number of training documents, under the settings it chose."""
    kept, held_out = comparison.plan.splits[0]
    seed = comparison.settings.seed
    subsets = {
        len(part): part for share in LEARNING_SHARES for _, part in hold_out(dataset.corpus.targets, kept, share, seed)
    }
    y_true = comparison.y_true[: len(held_out)]
    steps = iter(progress.steps(len(results) * len(subsets)))
    curves = []
    for result in results:
        y_pred = {}
        for size, rows in subsets.items():
            with suppress(LogLogError):  # so few documents leave this model no words
                fitted = fit(dataset, result.classifier, rows, seed, next(steps), result.trials[0].recipe)
                y_pred[size] = scores_of(fitted, dataset, held_out, progress).argmax(axis=1)
        y_pred[len(kept)] = result.predicted[: len(held_out)]
        curves.append(
            Curve(np.array(list(y_pred), float), np.mean([each == y_true for each in y_pred.values()], axis=1))
        )
    return curves
