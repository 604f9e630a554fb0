"""From a code's score to its chance, as learned from held-out documents.

Platt's sigmoid, with no intercept so that a code is suggested just where its chance passes a half. Each side of zero
has its own slope instead, shared by all the codes.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import scipy

from ..base.arrays import Bools, Floats

STEEPEST = 10.0


def _slope(leads: Floats, is_right: Bools) -> float:
    """One right and one wrong answer at a lead of 1 are added, so that a few lucky ones do not give certainty."""
    signed = np.append(np.where(is_right, leads, -leads), [1.0, -1.0])

    def loss(slope: float) -> float:
        return float(np.logaddexp(0, -slope * signed).sum())

    return float(scipy.optimize.minimize_scalar(loss, bounds=(0, STEEPEST), method="bounded").x)


class Slopes(NamedTuple):
    below: float
    above: float

    @classmethod
    def fit(cls, scores: Floats, has_code: Bools) -> Slopes:
        """Both are documents × codes."""
        is_above = scores > 0
        return cls(_slope(-scores[~is_above], ~has_code[~is_above]), _slope(scores[is_above], has_code[is_above]))

    def chances(self, scores: Floats) -> Floats:
        chances: Floats = scipy.special.expit(scores * np.where(scores > 0, self.above, self.below))
        return chances
