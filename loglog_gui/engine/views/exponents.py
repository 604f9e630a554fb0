"""Corrected exponents in words."""

from ..base.uncertainty import Estimate


def exponent_text(a: Estimate | None) -> str:
    return "too few to judge" if a is None else f"{a.value:.2f} ({a.low:.2f} to {a.high:.2f})".replace("-", "−")


def side_by_side(here: Estimate | None, there: Estimate | None) -> str:
    return f"Corrected a here: {exponent_text(here)}\nIn the others: {exponent_text(there)}"
