"""The one figure by which the loop's model is followed: accuracy, micro F1 or mean error."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Floats
from ..base.tasks import CLASSES, RATING, SEVERAL
from ..base.uncertainty import Estimate
from ..base.wording import with_capital
from ..stats.influence import figure
from ..stats.sampling import Sampling
from ..stats.task_metrics import measure_task
from ..tasks.goal import Aim
from ..tasks.task import Scheme


class Measure(NamedTuple):
    name: str
    is_error: bool = False  # in the rating's own units, and lower is better; otherwise a share

    @property
    def title(self) -> str:
        return with_capital(self.name)


MEASURES = {
    CLASSES: Measure("accuracy"),
    SEVERAL: Measure("micro F1"),
    RATING: Measure("mean error", is_error=True),
}


def span_of(scheme: Scheme) -> float:
    """The measure runs from 0 to this."""
    return float(np.ptp(scheme.values) or 1) if scheme.is_rating else 1.0


def _parts(scheme: Scheme, y_true: Array, y_pred: Array) -> Floats:
    """Each document's part in the measure, as a share of its span. Their mean is the measure."""
    aim = Aim(scheme)
    value, credits = figure(aim, aim.measure, y_true, y_pred)
    if scheme.is_several:
        return value + credits * len(credits) / max(int(y_true.sum() + y_pred.sum()), 1)
    return credits / span_of(scheme)


def estimate(scheme: Scheme, y_true: Array, y_pred: Array, sampling: Sampling) -> Estimate:
    """The answers are in the form of `Scheme.answers`."""
    if scheme.task.kind == CLASSES:  # with no need to measure each class
        return sampling.proportion(_parts(scheme, y_true, y_pred))
    found: Estimate = getattr(
        measure_task(scheme, y_true, y_pred, None, sampling.cluster_ids, True), Aim(scheme).measure
    )
    return found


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
