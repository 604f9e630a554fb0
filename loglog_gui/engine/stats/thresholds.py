"""Where to cut a ranking of held-out documents, for a wanted recall or precision. Those above the cut are flagged."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import Bools, Floats


def _just_below(leads: Floats, lowest_flagged: float) -> float:
    """Midway to the next document, so that rounding cannot move one across."""
    below = leads[leads < lowest_flagged]
    return float((lowest_flagged + below.max()) / 2) if len(below) else lowest_flagged - 1


def examples_needed(recall: float) -> float:
    """With fewer of the class, even a cut below them all cannot vouch for this recall."""
    return math.ceil(round(recall / (1 - recall), 9)) if recall < 1 else math.inf


def for_recall(leads: Floats, is_sought: Bools, recall: float) -> float:
    """A new one of the class falls below the k-th lowest of n with chance k / (n + 1), as in conformal prediction."""
    own = np.sort(leads[is_sought])
    k = math.floor(round((1 - recall) * (len(own) + 1), 9))
    return _just_below(leads, float(own[min(max(k, 1), len(own)) - 1]))


def _cuts(leads: Floats, is_sought: Bools) -> tuple[Floats, Floats, Floats]:
    """For each distinct lead from the highest down: it, and the hits and documents flagged with it."""
    order = np.argsort(-leads, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(leads[order])), len(order) - 1)
    return leads[order][ends], np.cumsum(is_sought[order])[ends].astype(float), ends + 1.0


def for_precision(leads: Floats, is_sought: Bools, precision: float) -> float:
    """The lowest cut that would keep the precision even after one more false alarm, or else the nearest to it."""
    lowest, hits, flagged = _cuts(leads, is_sought)
    cautious = hits / (flagged + 1)
    enough = cautious >= min(precision, cautious.max())
    return _just_below(leads, float(lowest[np.where(enough, hits, -1).argmax()]))


def best_f1(leads: Floats, is_sought: Bools) -> float:
    _, hits, flagged = _cuts(leads, is_sought)
    return float((2 * hits / (flagged + hits[-1])).max())
