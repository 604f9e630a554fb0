"""Why there may be no corrected exponent."""

from enum import Enum, auto
from typing import TypeAlias

from ..base.uncertainty import Estimate


class Withheld(Enum):
    NO_EXPONENT = auto()  # the model has none
    TOO_FEW = auto()  # documents, or groups of them
    AT_LIMIT = auto()  # the fit to all the documents, or to a half of them, stopped at a bound


CorrectedExponent: TypeAlias = Estimate | Withheld


def estimate_of(a: CorrectedExponent) -> Estimate | None:
    return None if isinstance(a, Withheld) else a
