"""A word's histogram for the report, on log-log axes, to be laid out by resources/histogram.svg.jinja."""

from typing import Any

import numpy as np

from ..base.arrays import Array, Floats
from ..lexicon.profile import CURVES, Profile
from . import histogram_layout as layout
from . import ticks
from .series import COLOURS, DASHES

WIDTH, HEIGHT = 520, 340
LEFT, RIGHT, TOP, BOTTOM = 78, 508, 10, 292  # of the area inside the axes
STROKE = 2.2


def _scaled(values: Array | float, low: float, high: float, start: float, end: float) -> Floats:
    scaled: Floats = np.round(start + (np.asarray(values) - low) / (high - low) * (end - start), 1)
    return scaled


def histogram_figure(profile: Profile) -> dict[str, Any]:
    documents = len(profile.subject.x)
    middles, bounds = layout.bins(profile.observed.edges, 1)
    heights = layout.log_shares(profile.observed.density(documents))
    floor, top = layout.log_range(heights)

    def across(x: Array | float) -> Floats:
        return _scaled(x, bounds[0], bounds[-1], LEFT, RIGHT)

    def up(y: Array | float) -> Floats:
        return _scaled(y, floor, top, BOTTOM, TOP)

    curves = []
    for name, curve in profile.curves.items():
        place = list(CURVES).index(name)
        expected = np.maximum(layout.log_shares(curve.expected.density(documents)), floor - 20)
        points = " ".join(f"{x},{y}" for x, y in zip(across(middles), up(expected), strict=True))
        dashes = " ".join(f"{STROKE * each:g}" for each in DASHES[place % len(DASHES)]) or "none"
        curves.append({"title": CURVES[name], "points": points, "colour": COLOURS[place], "dashes": dashes})
    seen = profile.observed.documents > 0
    lefts, rights = (across(side[seen]) for side in layout.sides(bounds))
    shares = (mark for mark in ticks.logarithmic(floor, top, ticks.percent, 8) if floor <= mark[0] <= top)
    return {
        "size": (WIDTH, HEIGHT),
        "frame": (LEFT, RIGHT, TOP, BOTTOM),
        "stroke": STROKE,
        "bars": list(zip(lefts, rights, up(heights[seen]), strict=True)),
        "curves": curves,
        "x_marks": [(across(at), text) for at, text in layout.count_marks(profile, bounds, 1, 8)],
        "y_marks": [(up(at), text) for at, text in shares],
        "x_title": layout.counts_title(profile),
        "y_title": layout.shares_title(profile),
    }
