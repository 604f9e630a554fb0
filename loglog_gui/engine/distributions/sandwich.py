"""A 95% interval from each document's influence on an estimate, for counts with heavy tails.

Summing influences within each unit (a document, or a group of them) before squaring allows for its
documents being alike. Bursts leave most of that sum to a few units, so Student's t gets only as
many degrees of freedom as there are units that matter (Satterthwaite's approximation).
"""

import numpy as np
import scipy

from ..base.arrays import Array, Floats, Ints
from ..base.uncertainty import Estimate

FEWEST_UNITS = 10  # fewer are too few to judge


def effective_units(sizes: Array, unit_ids: Ints) -> float:
    """Kish's number of equal units that these uneven ones are worth."""
    totals = np.bincount(unit_ids, sizes)
    return float(totals.sum() ** 2 / max((totals**2).sum(), 1e-300))


def interval(value: float, influence: Floats, unit_ids: Ints, allowance: float = 0.0) -> Estimate:
    """`allowance` is the standard deviation of an error that the influences do not show."""
    squares = np.bincount(unit_ids, influence) ** 2
    number = max(int(np.count_nonzero(np.bincount(unit_ids))), 2)
    variance = float(squares.sum()) * number / (number - 1) + allowance**2
    freedom = np.clip(variance**2 / max(float((squares**2).sum()), 1e-300), 1, number - 1)
    margin = float(scipy.special.stdtrit(freedom, 0.975)) * variance**0.5
    return Estimate(value, value - margin, value + margin)
