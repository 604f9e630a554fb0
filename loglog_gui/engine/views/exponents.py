"""Corrected exponents in words."""

from ..distributions.withheld import CorrectedExponent, Withheld

_REASONS = {
    Withheld.NO_EXPONENT: "none in this model",
    Withheld.TOO_FEW: "too few to judge",
    Withheld.AT_LIMIT: "none, as a fit hit its limit",
}


def exponent_text(a: CorrectedExponent) -> str:
    if isinstance(a, Withheld):
        return _REASONS[a]
    return f"{a.value:.2f} ({a.low:.2f} to {a.high:.2f})".replace("-", "−")


def side_by_side(here: CorrectedExponent, there: CorrectedExponent) -> str:
    return f"Corrected a here: {exponent_text(here)}\nIn the others: {exponent_text(there)}"
