"""A word's histogram for the report, on log-log axes, to be laid out by resources/histogram.svg.jinja."""

from typing import Any

import numpy as np

from ..analyses.words import histogram_layout as layout
from ..analyses.words.histogram import Histogram
from ..analyses.words.profile import CURVES, Profile
from ..base import ticks
from ..base.arrays import Array, Floats
from ..base.ticks import COLOURS, DASHES, MODEL_COLOURS

WIDTH, HEIGHT = 520, 340
LEFT, RIGHT, TOP, BOTTOM = 78, 508, 10, 292  # of the area inside the axes
STROKE = 2.2
GREY = "#5b6577"


def _scaled(values: Array | float, low: float, high: float, start: float, end: float) -> Floats:
    scaled: Floats = np.round(start + (np.asarray(values) - low) / (high - low) * (end - start), 1)
    return scaled


def _heights(histogram: Histogram, documents: int) -> Floats:
    return layout.log_shares(histogram.density(documents))


def histogram_figure(profile: Profile) -> dict[str, Any]:
    documents = len(profile.subject.x)
    middles, bounds = layout.bins(profile.observed.edges, 1)
    heights = _heights(profile.observed, documents)
    of_classes = (_heights(part.observed, part.documents) for part in profile.classes)
    floor, top = layout.log_range(np.concatenate([heights, *of_classes]))

    def across(x: Array | float) -> Floats:
        return _scaled(x, bounds[0], bounds[-1], LEFT, RIGHT)

    def up(y: Array | float) -> Floats:
        return _scaled(y, floor, top, BOTTOM, TOP)

    def series(
        title: str, colour: str, place: int, expected: Histogram | None, size: int, observed: Histogram | None = None
    ) -> dict[str, Any]:
        line: Floats = np.empty((0, 2))
        dots = line
        if expected:
            line = np.column_stack([across(middles), up(np.maximum(_heights(expected, size), floor - 20))])
        if observed:
            dots = np.column_stack([across(middles), up(_heights(observed, size))])[observed.documents > 0]
        dashes = " ".join(f"{STROKE * each:g}" for each in DASHES[place % len(DASHES)]) or "none"
        points = " ".join(f"{x},{y}" for x, y in line)
        return {"title": title, "colour": colour, "dashes": dashes, "points": points, "dots": dots.tolist()}

    curves = []
    for name, curve in profile.curves.items():
        place = list(CURVES).index(name)
        colour = GREY if profile.classes else MODEL_COLOURS[place]  # the colours then stand for classes
        curves.append(series(CURVES[name], colour, place, curve.expected, documents))
    names = profile.subject.lexicon.corpus.targets.scheme.outputs
    for place, part in enumerate(profile.classes):
        colour = COLOURS[part.label % len(COLOURS)]
        curves.append(series(names[part.label], colour, place, part.expected, part.documents, part.observed))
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
