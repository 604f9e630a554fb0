"""How well held-out documents were classified, each figure with its interval."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..base.arrays import Array, Bools, Floats, Ints
from ..base.uncertainty import Estimate
from .influence import macro_f1, sizes_of
from .sampling import HIGH, LOW, Sampling, beta_quantile

LEAST_PROBABILITY = 1e-15
TINY_CLASS, MOST_TINY_CLASSES = 5, 50  # held-out documents; classes with fewer


@dataclass(frozen=True)
class ClassMetrics:
    documents: int
    precision: Estimate | None  # None when the class is never predicted
    recall: Estimate | None
    f1: Estimate | None


@dataclass(frozen=True, eq=False)
class Metrics:
    confusion: Ints  # true × predicted
    accuracy: Estimate
    macro_f1: Estimate
    kappa: Estimate
    log_loss: Estimate | None  # only for models with probabilities
    by_class: tuple[ClassMetrics, ...]
    baseline: float  # the accuracy of always giving the commonest label
    inflation: float = 1.0  # of the variances, by cross-validation
    micro_f1: Estimate | None = None  # under `several`
    mean_error: Estimate | None = None  # this and the next, of a rating
    weighted_kappa: Estimate | None = None

    @property
    def too_few_for_macro_f1(self) -> bool:
        """Over many tiny classes the noise averages out and the bias does not, so no interval holds."""
        return sum(each.documents < TINY_CLASS for each in self.by_class) > MOST_TINY_CLASSES


def _proportion(hits: Bools, among: Bools, sampling: Sampling) -> Estimate | None:
    return sampling.among(among).proportion(hits[among].astype(float)) if among.any() else None


def class_metrics(is_true: Bools, is_predicted: Bools, sampling: Sampling) -> ClassMetrics:
    hits = is_true & is_predicted
    # One more group could bring as many of the class as a document of it typically has beside it.
    holders = sampling.among(is_true) if is_true.any() else sampling
    sampling = replace(sampling, least_added=holders.typical_size)
    overlap = _proportion(hits, is_true | is_predicted, sampling)  # F1 is a rising function of this proportion
    f1 = overlap and Estimate(*(2 * end / (1 + end) for end in overlap))
    return ClassMetrics(
        int(is_true.sum()), _proportion(hits, is_predicted, sampling), _proportion(hits, is_true, sampling), f1
    )


def macro_f1_estimate(y_true: Array, y_pred: Array, by_class: tuple[ClassMetrics, ...], sampling: Sampling) -> Estimate:
    """Each end is the farther of two. One treats the documents as a whole, and so sees errors that
    strike several classes at once. The other adds up the classes' own intervals, and so sees the rare ones.
    """
    involved = sizes_of(y_true, len(by_class)) + sizes_of(y_pred, len(by_class))
    each = 1 / np.maximum(involved, 1)
    f1 = np.array([metrics.f1.value if metrics.f1 else 0.0 for metrics in by_class])
    value, influence = macro_f1(y_true, y_pred, len(by_class))
    if not involved.any():
        return Estimate(value, 0.0, 1.0)
    whole = sampling.proportion(value + influence)
    # A class that was never met could have any F1.
    own, lows, highs = np.array([metrics.f1 or (value, 0, 1) for metrics in by_class]).T
    # F1 is concave in the counts, so a small class's is too low on average, however many classes there are.
    # A lone document's F1 of 0 or 1 would hide that, hence the shrinking. The figure is rough, so is allowed twice.
    shrunk = (f1 * involved + 2 * value) / (involved + 2)
    bias = float((shrunk * (1 - shrunk) * each)[involved > 0].mean())
    low = value - float(np.linalg.norm(own - lows)) / len(by_class)
    high = value + 2 * bias + float(np.linalg.norm(highs - own)) / len(by_class)
    return Estimate(value, max(min(whole.low, low), 0.0), min(max(whole.high, high), 1.0))


def _weighted_kappa(y_true: Ints, y_pred: Ints, weights: Floats, classes: int) -> tuple[float, Floats]:
    """Cohen's kappa, and the influence on it of a document in each cell of the confusion matrix."""
    true_share = np.bincount(y_true, weights, classes)
    predicted_share = np.bincount(y_pred, weights, classes)
    accuracy = float(weights @ (y_true == y_pred))
    chance = float(true_share @ predicted_share)
    room = max(1 - chance, 1e-12)
    kappa = (accuracy - chance) / room
    influence = np.eye(classes) - accuracy - (1 - kappa) * (predicted_share[:, None] + true_share - 2 * chance)
    return kappa, influence / room


def _kappa_value(confusion: Ints) -> float:
    """In whole numbers, so that guessing gives exactly 0 and no errors exactly 1."""
    documents = int(confusion.sum())
    chance = int(confusion.sum(axis=1) @ confusion.sum(axis=0))
    return (documents * int(np.trace(confusion)) - chance) / max(documents**2 - chance, 1)


def _kappa(y_true: Ints, y_pred: Ints, confusion: Ints, sampling: Sampling) -> Estimate:
    classes = len(confusion)
    kappa = _kappa_value(confusion)
    _, influence = _weighted_kappa(y_true, y_pred, np.full(len(y_true), 1 / len(y_true)), classes)
    if np.count_nonzero(confusion.sum(axis=0) + confusion.sum(axis=1)) < 2:  # one class, and never another label
        return Estimate(kappa, -1.0, 1.0)

    def end(true_label: int, predicted_label: int, level: float) -> float:
        """With the added unit in this cell. Kappa runs from −1 to 1, and the Beta from 0 to 1."""
        cells = np.append(y_true, true_label), np.append(y_pred, predicted_label)
        shifted, influence = _weighted_kappa(*cells, sampling.weights, classes)
        return 2 * beta_quantile((shifted + 1) / 2, sampling.variance(influence[cells]) / 4, level) - 1

    worst = divmod(int(np.where(np.eye(classes), np.inf, influence).argmin()), classes)
    rarest = int((confusion.sum(axis=0) + confusion.sum(axis=1)).argmin())
    return Estimate(kappa, min(end(*worst, LOW), kappa), max(end(rarest, rarest, HIGH), kappa))


def _log_loss(y_true: Ints, scores: Floats, sampling: Sampling) -> Estimate:
    every = -np.maximum(scipy.special.log_softmax(scores.astype(float), axis=1), np.log(LEAST_PROBABILITY))
    losses = every[np.arange(len(y_true)), y_true].astype(float)
    # What a typical error would cost, even if none was seen: the loss had the runner-up been right.
    if_wrong = float(np.partition(every, 1, axis=1)[:, 1].mean())
    return sampling.loss(losses, max(if_wrong, float(losses.max())))


def fold_inflation(kappa: float) -> float:
    """How much cross-validation adds to the variance of a score.

    Two alike documents in different folds each teach the model that labels the other, so they are
    right or wrong together. That at most doubles the variance, where such luck is all that a model has.
    """
    return 2 - min(max(kappa, 0.0), 1.0)


def measure_classes(
    y_true: Ints, y_pred: Ints, classes: int, log_probabilities: Floats | None, unit_ids: Ints, cross_validated: bool
) -> Metrics:
    confusion = np.bincount(y_true * classes + y_pred, minlength=classes**2).reshape(classes, classes)
    kappa = _kappa_value(confusion)
    varies = np.count_nonzero(confusion.sum(axis=0)) > 1  # one label for all owes nothing to the other folds
    sampling = Sampling(unit_ids, fold_inflation(kappa) if cross_validated and varies else 1.0)
    by_class = tuple(class_metrics(y_true == label, y_pred == label, sampling) for label in range(classes))
    return Metrics(
        confusion=confusion,
        accuracy=sampling.proportion((y_true == y_pred).astype(float)),
        macro_f1=macro_f1_estimate(y_true, y_pred, by_class, sampling),
        kappa=_kappa(y_true, y_pred, confusion, sampling),
        log_loss=None if log_probabilities is None else _log_loss(y_true, log_probabilities, sampling),
        by_class=by_class,
        baseline=float(confusion.sum(axis=1).max() / confusion.sum()),
        inflation=sampling.inflation,
    )


def measure(
    y_true: Ints, scores: Floats, unit_ids: Ints, probabilistic: bool, cross_validated: bool = False
) -> Metrics:
    """Where the highest score is the answer."""
    y_pred = scores.argmax(axis=1)
    return measure_classes(
        y_true, y_pred, scores.shape[1], scores if probabilistic else None, unit_ids, cross_validated
    )
