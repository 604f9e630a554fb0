"""Where the bars and marks of a word's histogram go, in the window and in the report."""

import numpy as np

from ...base import ticks
from ...base.arrays import Array, Floats
from .profile import Profile

Marks = list[tuple[float, str]]


def position(x: Array, shift: float | None) -> Floats:
    """`shift` is added to x before its logarithm is taken. It is None on a plain axis."""
    return x.astype(float) if shift is None else np.log10(x + shift)


def bins(edges: Array, shift: float | None) -> tuple[Floats, Floats]:
    """Each bin's middle on the axis, and the bounds between bins."""
    first, last = position(edges, shift), position(edges[1:] - 1, shift)
    return (first[:-1] + last) / 2, np.append(1.5 * first[0] - 0.5 * first[1], (last + first[1:]) / 2)


def sides(bounds: Floats) -> tuple[Floats, Floats]:
    """Each bar's left side, and its right."""
    gap = np.minimum(0.08 * np.diff(bounds), 0.003 * (bounds[-1] - bounds[0]))
    return bounds[:-1] + gap, bounds[1:] - gap


def log_shares(shares: Floats) -> Floats:
    return np.log10(np.maximum(shares, 1e-300))


def log_range(heights: Floats) -> tuple[float, float]:
    """It follows the data, not the curves."""
    return heights[heights > -200].min() - 0.7, min(heights.max() + 0.5, 0.15)


def count_marks(profile: Profile, bounds: Floats, shift: float | None, most: int) -> Marks:
    end = int(profile.observed.edges[-1])
    if shift is None:
        return ticks.even(0, end, most=most + 2, least_step=1)
    marks: Marks = []
    largest = max(int(profile.subject.x.max()), 1)  # marked too, if no round number is near it
    for x in sorted({0, largest, *(x for x in ticks.round_values(0, np.log10(end), 30) if x < end)}):
        at = float(np.log10(x + shift))
        if not marks or at - marks[-1][0] > (bounds[-1] - bounds[0]) / (2 * most):
            marks.append((at, ticks.compact(x)))
    return marks


def counts_title(profile: Profile) -> str:
    return f"Occurrences of “{profile.subject.name[:30]}” in a {profile.subject.lexicon.noun}"


def shares_title(profile: Profile) -> str:
    """A wide bar is divided by its width."""
    return f"Share of {profile.subject.lexicon.noun}s" + (
        " per count" if np.diff(profile.observed.edges).max() > 1 else ""
    )
