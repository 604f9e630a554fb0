"""The one figure by which the loop's model is followed: accuracy, micro F1 or mean error."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats
from ..base.tasks import CLASSES, RATING, SEVERAL
from ..base.uncertainty import Estimate
from ..evaluation.sampling import Sampling
from ..targets.task import Scheme


class Measure(NamedTuple):
    key: str
    name: str
    is_error: bool = False  # in the rating's own units, and lower is better; otherwise a share

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]


MEASURES = {
    CLASSES: Measure("accuracy", "accuracy"),
    SEVERAL: Measure("micro_f1", "micro F1"),
    RATING: Measure("mean_error", "mean error", is_error=True),
}


def span_of(scheme: Scheme) -> float:
    """The measure runs from 0 to this."""
    return float(np.ptp(scheme.values) or 1) if scheme.is_rating else 1.0


def _parts(scheme: Scheme, y_true: Array, y_pred: Array) -> Floats:
    """Each document's part in the measure, as a share of its span. Their mean is the measure."""
    if scheme.is_rating:
        errors: Floats = np.abs(scheme.values[y_true] - scheme.values[y_pred]) / span_of(scheme)
        return errors
    if not scheme.is_several:
        return np.asarray(y_true == y_pred, float)
    hits = 2 * (y_true & y_pred).sum(axis=1)
    involved = y_true.sum(axis=1) + y_pred.sum(axis=1)
    total = max(involved.sum(), 1)
    f1 = hits.sum() / total
    linearised: Floats = f1 + (hits - f1 * involved) * len(hits) / total
    return linearised


def value_of(scheme: Scheme, y_true: Array, y_pred: Array) -> float:
    """The answers are in the form of `Scheme.answers`."""
    return span_of(scheme) * float(_parts(scheme, y_true, y_pred).mean())


def estimate(scheme: Scheme, y_true: Array, y_pred: Array, sampling: Sampling) -> Estimate:
    return Estimate(*(span_of(scheme) * end for end in sampling.proportion(_parts(scheme, y_true, y_pred))))


def gain(scheme: Scheme, y_true: Array, later: Array, earlier: Array, sampling: Sampling) -> Estimate:
    """How much better the later answers are, as a share of the span."""
    better, worse = (earlier, later) if scheme.is_rating else (later, earlier)
    return sampling.difference(_parts(scheme, y_true, better), _parts(scheme, y_true, worse))


def baseline(scheme: Scheme, y_true: Array) -> float:
    """Of the best answer that is the same for every document."""
    if scheme.is_rating:
        values = scheme.values[y_true]
        return float(np.abs(values - np.median(values)).mean())
    if not scheme.is_several:
        return float(np.bincount(y_true).max() / len(y_true))
    found = np.cumsum(np.sort(y_true.sum(axis=0))[::-1])  # by giving the commonest code, the two commonest…
    return float((2 * found / (found[-1] + len(y_true) * np.arange(1, len(found) + 1))).max())
