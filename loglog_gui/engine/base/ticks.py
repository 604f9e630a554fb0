"""Where an axis has its marks, and the colour and dash of each series, for the window and the report alike."""

import math
from collections.abc import Callable

from .wording import superscript


def number(value: float) -> str:
    return f"{value:,.10g}".replace("-", "−")


def compact(value: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{letter}"
    return f"{value:.3g}".replace("-", "−")


def percent(share: float) -> str:
    if 0 < share < 0.99e-6:
        return f"10{superscript(round(math.log10(share)))}"
    return f"{100 * share:.6g}%"


def even(
    low: float, high: float, text: Callable[[float], str] = number, most: int = 6, least_step: float = 0.0
) -> list[tuple[float, str]]:
    rough = max((high - low) / most, least_step, 1e-12)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    places = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(place * step, text(round(place * step, 12))) for place in places]


def round_values(low: float, high: float, most: int) -> list[float]:
    """Powers of ten between 10^low and 10^high, with the twos and fives if there is room."""
    stride = math.ceil((high - low) / most) or 1
    factors = (1, 2, 5) if 3 * (high - low) <= most else (1,)
    powers = (power for power in range(math.floor(low), math.ceil(high) + 1) if power % stride == 0)
    return [factor * 10.0**power for power in powers for factor in factors]


def logarithmic(
    low: float, high: float, text: Callable[[float], str] = compact, most: int = 7
) -> list[tuple[float, str]]:
    return [(math.log10(value), text(value)) for value in round_values(low, high, most)]


# Okabe and Ito's colour-blind-safe set, continued with Paul Tol's.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#882255", "#999933", "#332288", "#44aa99", "#aa4499", "#775533"),
)
# For models of any kind, so that none is taken for a class.
MODEL_COLOURS = (
    *("#6741d9", "#c92a2a", "#0b7285", "#74940d", "#a61e8c", "#8d5a2b"),
    *("#364fc7", "#f0607e", "#1f6b3a", "#b197fc", "#b58900", "#15aabf"),
)
DASHES = ((), (4, 2), (1, 1.5), (6, 2, 1, 2), (9, 3), (2.5, 2.5), (5, 1.5, 1, 1.5, 1, 1.5), (8, 2, 3, 2))
