"""The curves that describe one model's held-out results."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..classifiers.predictors import log_softmax
from ..classifiers.registry import train
from ..classifiers.training import Training
from ..corpus.folds import hold_out
from ..errors import LogLogError
from ..progress import Progress
from ..text.dataset import Dataset
from .comparison import Comparison, Result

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


def margins(result: Result, truth: Ints) -> Floats:
    """The right class's score less the best wrong one's: below zero, the document is mislabelled."""
    scores, documents = _bounded(result.scores), np.arange(len(truth))
    own = scores[documents, truth]
    scores[documents, truth] = -np.inf
    margin: Floats = (own - scores.max(axis=1)).astype(float)
    return margin


def _ranking(result: Result, truth: Ints, label: int) -> tuple[Floats, Floats]:
    """True and false positives at each threshold, for one class against the rest."""
    scores = _bounded(result.scores)
    # Only the differences between a document's scores mean anything.
    lead = scores[:, label] - np.delete(scores, label, axis=1).max(axis=1)
    confidence = log_softmax(scores)[:, label] if result.probabilistic else lead
    order = np.lexsort((-lead, -confidence))
    changes = (np.diff(confidence[order]) != 0) | (np.diff(lead[order]) != 0)
    ends = np.append(np.flatnonzero(changes), len(order) - 1)
    hits = np.cumsum(truth[order] == label)[ends].astype(float)
    return hits, ends + 1 - hits


def _thinned(x: Floats, y: Floats, area: float) -> Curve:
    along = np.cumsum(np.abs(np.diff(x, prepend=x[0])) + np.abs(np.diff(y, prepend=y[0])))
    kept = np.unique(np.searchsorted(along, np.linspace(0, along[-1], MOST_POINTS)).clip(max=len(x) - 1))
    return Curve(x[kept], y[kept], area)


def precision_recall(result: Result, truth: Ints, label: int) -> Curve:
    hits, false_alarms = _ranking(result, truth, label)
    recall, precision = hits / max(hits[-1], 1), hits / (hits + false_alarms)
    area = float((np.diff(recall, prepend=0) * precision).sum())
    return _thinned(np.append(0, recall), np.append(precision[0], precision), area)


def roc(result: Result, truth: Ints, label: int) -> Curve:
    y, x = (np.append(0, counts / max(counts[-1], 1)) for counts in _ranking(result, truth, label))
    return _thinned(x, y, float(np.trapezoid(y, x)))


def calibration(result: Result, truth: Ints) -> Curve:
    """Accuracy against confidence, in ten bands. `area` is the mean gap between the two."""
    confidence = np.exp(log_softmax(result.scores).max(axis=1))
    band, right = np.minimum((confidence * 10).astype(int), 9), result.predicted == truth
    sizes, claimed, achieved = (np.bincount(band, weights, 10) for weights in (None, confidence, right))
    shown: Bools = sizes >= min(5, sizes.max())
    gap = float(np.abs(claimed - achieved).sum() / len(truth))
    return Curve(claimed[shown] / sizes[shown], achieved[shown] / sizes[shown], gap)


def learning_curves(
    dataset: Dataset, comparison: Comparison, results: Sequence[Result], progress: Progress
) -> list[Curve]:
    """Accuracy on the first split against the number of training documents, under the settings it chose."""
    (kept, held_out), seed = comparison.plan.splits[0], comparison.settings.seed
    subsets = {len(part): part for share in LEARNING_SHARES for _, part in hold_out(dataset.corpus, kept, share, seed)}
    truth, shares = comparison.truth[: len(held_out)], iter(progress.shares(len(results) * len(subsets)))
    curves = []
    for result in results:
        said = {}
        for size, rows in subsets.items():
            with suppress(LogLogError):  # so few documents leave this model no words
                model = train(result.classifier, Training(dataset, rows, seed), next(shares), result.trials[0].recipe)
                said[size] = model.scores(held_out, progress).argmax(axis=1)
        said[len(kept)] = result.predicted[: len(held_out)]
        curves.append(Curve(np.array(list(said), float), np.mean([each == truth for each in said.values()], axis=1)))
    return curves
