"""How accurate a model is on the documents that it is surest of, if the rest are left to a person."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Array, Floats
from ..classifiers.fitted import Coverage
from ..stats.influence import has, is_right
from ..stats.sampling import Sampling

STEPS = 20


def coverage_table(
    confidence: Floats, y_true: Array, y_pred: Array, sampling: Sampling, sought: int | None = None
) -> tuple[Coverage, ...]:
    """From keeping every held-out document, down to the surest twentieth."""
    right = is_right(y_true, y_pred).astype(float)
    rows = []
    for least in np.unique(np.quantile(confidence, np.arange(STEPS) / STEPS, method="lower")).tolist():
        kept = confidence >= least
        row = Coverage(least, float(kept.mean()), *sampling.among(kept).proportion(right[kept]))
        if sought is not None and (hits := has(y_true, sought)).any():
            caught = sampling.among(hits).proportion((has(y_pred, sought) | ~kept)[hits].astype(float))
            row = row._replace(caught=caught.value, least_caught=caught.low)
        rows.append(row)
    return tuple(rows)
