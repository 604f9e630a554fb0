"""How accurate a model is on the documents that it is surest of, if the rest are left to a person."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Floats
from ..classifiers.fitted import Sure
from .sampling import Sampling

STEPS = 20


def sure_table(confidence: Floats, is_right: Bools, sampling: Sampling) -> tuple[Sure, ...]:
    """From keeping every held-out document, down to the surest twentieth."""
    rows = []
    for least in np.unique(np.quantile(confidence, np.arange(STEPS) / STEPS, method="lower")).tolist():
        kept = confidence >= least
        rows.append(Sure(least, float(kept.mean()), *sampling.among(kept).proportion(is_right[kept].astype(float))))
    return tuple(rows)
