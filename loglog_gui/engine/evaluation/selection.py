"""The best of several models owes part of its lead to luck. Bootstrap bias correction takes that off.

The choice is made again on resamples of the held-out units, and judged on the units left out (Tsamardinos, Greasidou
and Borboudakis 2018). No model is fitted again.
"""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Array, Ints
from ..tasks.goal import Aim, figure

MOST_RESAMPLES, LEAST_RESAMPLES = 200, 20
WORK = 200_000  # documents × resamples; with many documents there is little luck to measure


def optimism(aim: Aim, y_true: Array, answers: Sequence[Array], unit_ids: Ints) -> float:
    """How much better the best of these `answers` seems than it is, in the aim's measure. Never negative."""
    rng = np.random.default_rng(0)
    units = int(unit_ids.max()) + 1

    def merits(rows: Ints) -> Array:
        true = y_true[rows]
        return np.nan_to_num([aim.sign * figure(aim, aim.measure, true, each[rows])[0] for each in answers])

    every = np.arange(len(y_true))
    whole = merits(every)
    found = []
    for _ in range(np.clip(WORK // len(every), LEAST_RESAMPLES, MOST_RESAMPLES)):
        times = np.bincount(rng.integers(units, size=units), minlength=units)[unit_ids]
        if not times.all():
            left_out = merits(every[times == 0])
            luck = (left_out - whole).mean()  # of the resample itself, which all the models share
            found.append(left_out[merits(np.repeat(every, times)).argmax()] - luck)
    return max(float(whole.max() - np.mean(found)), 0.0) if found else 0.0
