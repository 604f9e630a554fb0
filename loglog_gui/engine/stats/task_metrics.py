"""The figures for several labels and for ratings, each with its interval."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.uncertainty import Estimate
from .influence import distance_kappa, is_right
from .metrics import LEAST_PROBABILITY, Metrics, class_metrics, fold_inflation, macro_f1_estimate, measure_classes
from .sampling import HIGH, LOW, Sampling, beta_quantile


def mix_ups(y_true: Bools, y_pred: Bools) -> tuple[Ints, Ints, Ints]:
    """Each entry of a confusion matrix of codes: its document, its row and its column. The last of each is “none”.

    A document's missed codes are paired in order with those that it was wrongly given, and any left over with “none”.
    So a code's row adds up to the documents that have it, and its column to those that were given it.
    """
    none = y_true.shape[1]
    hit_documents, hits = np.nonzero(y_true & y_pred)
    empty = np.flatnonzero(~(y_true | y_pred).any(axis=1))
    places = []
    for wrong in (y_true & ~y_pred, y_pred & ~y_true):
        documents, codes = np.nonzero(wrong)
        places.append((documents * none + np.arange(len(documents)) - np.searchsorted(documents, documents), codes))
    pairs = np.union1d(places[0][0], places[1][0])
    sides = []
    for keys, codes in places:
        side = np.full(len(pairs), none)
        side[np.searchsorted(pairs, keys)] = codes
        sides.append(np.concatenate([hits, np.full(len(empty), none), side]))
    return np.concatenate([hit_documents, empty, pairs // none]), sides[0], sides[1]


def _kappa(u: Floats, v: Floats, worst: Sequence[tuple[Floats, Floats]], best: Floats, sampling: Sampling) -> Estimate:
    """Each of `worst` is a right answer and a wrong one, and `best` an answer that it is rare to get right."""
    kappa, _ = distance_kappa(u, v)
    if (u == u[0]).all() and (v == u[0]).all():  # one answer, and never another
        return Estimate(kappa, -1.0, 1.0)

    def end(true: Floats, predicted: Floats, level: float) -> float:
        shifted, influence = distance_kappa(np.vstack([u, true]), np.vstack([v, predicted]), sampling.weights)
        return 2 * beta_quantile((shifted + 1) / 2, sampling.variance(influence) / 4, level) - 1

    return Estimate(kappa, min(kappa, *(end(*pair, LOW) for pair in worst)), max(end(best, best, HIGH), kappa))


def _code_loss(y_true: Bools, log_odds: Floats, sampling: Sampling) -> Estimate:
    """Summed over a document's codes."""
    most = -np.log(LEAST_PROBABILITY)
    towards_truth = np.where(y_true, log_odds, -log_odds)
    losses = np.minimum(np.logaddexp(0, -towards_truth), most).sum(axis=1)
    if_wrong = float(np.minimum(np.logaddexp(0, np.abs(log_odds)), most).min(axis=1).mean())
    return sampling.loss(losses, max(if_wrong, float(losses.max())))


def micro_f1_estimate(y_true: Bools, y_pred: Bools, sampling: Sampling) -> Estimate:
    documents, codes = np.nonzero(y_true | y_pred)
    pooled = replace(sampling, unit_ids=sampling.unit_ids[documents])
    f1 = class_metrics(y_true[documents, codes], y_pred[documents, codes], pooled).f1 if len(codes) else None
    return f1 or Estimate(0.0, 0.0, 1.0)


def measure_codes(
    y_true: Bools, y_pred: Bools, log_odds: Floats | None, unit_ids: Ints, cross_validated: bool
) -> Metrics:
    """Accuracy is the share of documents with every code right."""
    cells = y_true.shape[1] + 1
    u = y_true.astype(np.float32)
    v = y_pred.astype(np.float32)
    varies = bool((y_pred != y_pred[0]).any())
    sampling = Sampling(unit_ids, fold_inflation(distance_kappa(u, v)[0]) if cross_validated and varies else 1.0)
    by_class = tuple(class_metrics(*pair, sampling) for pair in zip(y_true.T, y_pred.T, strict=True))
    _, rows, columns = mix_ups(y_true, y_pred)
    rarest, commonest = np.eye(cells - 1)[[u.sum(axis=0).argmin(), u.sum(axis=0).argmax()]]
    errors = (u != v).sum(axis=1)
    worst = (
        (u[errors.argmax()], v[errors.argmax()]) if errors.max() > 1 else (commonest, rarest * (rarest != commonest))
    )
    return Metrics(
        confusion=np.bincount(rows * cells + columns, minlength=cells**2).reshape(cells, cells),
        accuracy=sampling.proportion(is_right(y_true, y_pred).astype(float)),
        macro_f1=macro_f1_estimate(y_true, y_pred, by_class, sampling),
        kappa=_kappa(u, v, [worst], rarest, sampling),
        log_loss=None if log_odds is None else _code_loss(y_true, log_odds, sampling),
        by_class=by_class,
        baseline=float(np.unique(np.packbits(y_true, axis=1), axis=0, return_counts=True)[1].max() / len(y_true)),
        inflation=sampling.inflation,
        micro_f1=micro_f1_estimate(y_true, y_pred, sampling),
    )


def measure_ratings(
    steps: Floats,
    y_true: Ints,
    y_pred: Ints,
    log_probabilities: Floats | None,
    unit_ids: Ints,
    cross_validated: bool,
) -> Metrics:
    metrics = measure_classes(y_true, y_pred, len(steps), log_probabilities, unit_ids, cross_validated)
    values = steps[:, None]
    u = values[y_true]
    v = values[y_pred]
    sampling = Sampling(unit_ids, metrics.inflation)
    errors = np.abs(u - v)[:, 0]
    nearer, farther = sorted([values.min(axis=0), values.max(axis=0)], key=lambda end: abs(end[0] - u.mean()))
    # One end of the scale taken for the other is too rare to count on seeing, and outweighs many near misses.
    return replace(
        metrics,
        mean_error=sampling.loss(errors, float(np.ptp(values))),
        weighted_kappa=_kappa(u, v, [(farther, nearer), (nearer, farther)], farther, sampling),
    )
