"""A word's histogram of counts per document, under its fitted curves."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QPen

from ...app.session import Session
from ...engine.analyses.words import histogram_layout as layout
from ...engine.analyses.words.fit_check import FitCheck
from ...engine.analyses.words.histogram import Histogram
from ...engine.analyses.words.profile import CURVES, Profile
from ...engine.base import ticks
from ...engine.base.arrays import Array, Floats
from ...engine.base.wording import counted, superscript
from .. import theme
from .legend import Dot, Entry, dashed, symbol_of
from .plot import Plot, pen
from .stepper import Stops, in_a_row

ROOTOGRAM = "rootogram"
AXES = {
    "log-log": ("Log-log", "Both axes logarithmic. Counts are drawn at x + 1, so that zero has a place."),
    "log-y": ("Log y", "A logarithmic share, which makes the rare documents of the tail visible."),
    "linear": ("Linear", "Plain axes. Most documents usually lack the word altogether."),
    "at-least": ("At least", "The share of documents with x or more, on logarithmic axes."),
    ROOTOGRAM: ("Rootogram", "Each bar hangs from the curve, on a square-root scale. If the curve fits, it ends at 0."),
}


def curve_pen(name: str) -> QPen:
    place = list(CURVES).index(name)
    return dashed(pen(theme.series_colour(theme.model_series(place)), 2.4), place)


def _amount(documents: float) -> str:
    if 0 < documents < 1e-4:
        digits, power = f"{documents:.1e}".split("e")
        return f"{digits} × 10{superscript(int(power))}"
    return format(documents, ",.1f" if documents >= 1 else ".2g")


class WordHistogram(Plot):
    bar_clicked = Signal(int, int)  # the lowest and highest count in the bar

    def __init__(self, session: Session, small: bool = False) -> None:
        super().__init__(session.jobs, "Word histogram")
        self._session = session
        self.profile: Profile | None = None
        self.axes = "log-log"
        self.shown: Collection[str] = ("loglog", "unigram")
        self.straighten = False  # plot against x + b
        self.trial: Histogram | None = None  # log-log at the user's own a and b
        self.check: FitCheck | None = None
        self.checked = "loglog"  # the curve that has the band, and that a rootogram hangs from
        self._small = small

    def _shift(self) -> float | None:
        """What is added to x before its logarithm is taken; None on a plain axis."""
        if self.axes in ("linear", "log-y"):
            return None
        if self.straighten and self.axes != ROOTOGRAM and self.profile and self.profile.curves:
            return float(np.exp(self.profile.curves["loglog"].fit.own[0]))
        return 1.0

    def position(self, x: Array) -> Floats:
        return layout.position(x, self._shift())

    def _bins(self, edges: Array) -> tuple[Floats, Floats]:
        middles, bounds = layout.bins(edges, self._shift())
        return self.position(edges[:-1]) if self.axes == "at-least" else middles, bounds

    def _heights(self, histogram: Histogram, documents: int) -> Floats:
        shares = histogram.at_least if self.axes == "at-least" else histogram.density(documents)
        return shares if self.axes == "linear" else layout.log_shares(shares)

    def _curve(self, x: Floats, y: Floats, floor: float, stroke: QPen) -> None:
        """A curve that dives far off the plot is ended where it leaves: Qt draws huge dashed lines slowly."""
        stretch = np.linspace(0, 1, 8, endpoint=False)
        fine = np.append((x[:-1, None] + np.diff(x)[:, None] * stretch).ravel(), x[-1])
        heights = np.interp(fine, x, y)
        above = heights >= floor
        near = above | np.append(above[1:], False) | np.append(False, above[:-1])
        self.line(fine, np.where(near, np.maximum(heights, floor - 20), np.nan), stroke)

    def draw(self) -> None:
        if (profile := self.profile) is None:
            return
        colours, documents = theme.current(), len(profile.subject.x)
        self.setAccessibleName(f"Histogram of {profile.subject.name}")
        middles, bounds = self._bins(profile.observed.edges)
        self._draw_counts_axis(profile, bounds)
        if self._hangs:
            self._draw_rootogram(profile, middles, bounds)
            return
        heights = self._heights(profile.observed, documents)
        floor = self._draw_shares_axis(profile)
        seen = (profile.observed.at_least if self.axes == "at-least" else profile.observed.documents) > 0
        fill = theme.translucent(colours.bars, 0.45 if profile.classes else 1)
        if self.axes == "at-least" or self._shift() not in (None, 1.0):
            fill = theme.translucent(colours.muted, 0.45 if profile.classes else 1)
            self.points(middles[seen], heights[seen], fill, 8)
        else:
            left, right = layout.sides(bounds)
            self.boxes(left[seen], right[seen], floor, heights[seen], fill)
        entries: list[Entry] = [("Observed", fill)]
        band: list[Entry] = []
        if self.check and not profile.classes:
            ends = (np.maximum(self._heights(end, documents), floor - 1) for end in (self.check.low, self.check.high))
            band = [self._draw_band(middles, *ends)]
        lines = {name: curve.expected for name, curve in profile.curves.items() if name in self.shown}
        for name, expected in lines.items():
            stroke = curve_pen(name)
            if profile.classes:  # the colours then stand for classes
                stroke.setColor(QColor(colours.muted))
            self._curve(middles, self._heights(expected, documents), floor, stroke)
            entries += [(CURVES[name], stroke), *(band if name == self.checked else [])]
        classes = profile.subject.lexicon.corpus.targets.scheme.outputs
        for place, part in enumerate(profile.classes):
            colour = theme.series_colour(self._session.series_of(classes, part.label))
            seen = (part.observed.at_least if self.axes == "at-least" else part.observed.documents) > 0
            self.points(middles[seen], self._heights(part.observed, part.documents)[seen], colour, 8, symbol_of(place))
            stroke = dashed(pen(colour, 1.4), place)
            if part.expected:
                self._curve(middles, self._heights(part.expected, part.documents), floor, stroke)
            entries.append((classes[part.label], Dot(colour, symbol_of(place), stroke)))
        if self.trial:
            stroke = pen(colours.text, 1.8)
            self._curve(middles, self._heights(self.trial, documents), floor, stroke)
            entries.append(("Your a and b", stroke))
        self.legend.set_entries(entries)

    @property
    def _hangs(self) -> bool:
        return self.axes == ROOTOGRAM and self.profile is not None and self.checked in self.profile.curves

    def _draw_band(self, middles: Floats, low: Floats, high: Floats) -> Entry:
        fill = theme.translucent(curve_pen(self.checked).color(), 0.14)
        self.band(middles, low, high, fill)
        return "95% band", fill

    def _draw_rootogram(self, profile: Profile, middles: Floats, bounds: Floats) -> None:
        """Tukey's. Square roots make a gap mean as much in a thin bar as in a tall one."""
        colours = theme.current()
        curve = np.sqrt(profile.curves[self.checked].expected.documents)
        ends = curve - np.sqrt(profile.observed.documents)
        # The bar of the documents that lack a word would flatten all the rest.
        top = 1.1 * max(curve[1:].max(), ends.max(), 1.5) * (1.25 if curve[0] > curve[1:].max() else 1)
        low = min(1.15 * ends.min(), -1.5, -0.12 * top)
        self.axis(
            "left",
            f"Square root of {profile.subject.lexicon.noun}s",
            low,
            top,
            ticks.even(low, top, most=4 if self._small else 7),
            grid=True,
        )
        self.boxes(*layout.sides(bounds), ends, curve, QColor(colours.bars))
        entries: list[Entry] = [("Observed", QColor(colours.bars)), (CURVES[self.checked], curve_pen(self.checked))]
        if check := self.check:
            entries.append(
                self._draw_band(middles, *(curve - np.sqrt(end.documents) for end in (check.high, check.low)))
            )
        self.line(bounds[[0, -1]], np.zeros(2), pen(colours.text))
        self.line(middles, curve, curve_pen(self.checked))
        self.legend.set_entries(entries)

    def _draw_shares_axis(self, profile: Profile) -> float:
        """Returns its lower end."""
        parts = [(profile.observed, len(profile.subject.x)), *((c.observed, c.documents) for c in profile.classes)]
        heights = np.concatenate([self._heights(*part) for part in parts])
        most = 4 if self._small else 8
        if self.axes == "linear":
            floor, top = 0.0, 1.08 * heights.max()
            marks = ticks.even(floor, top, ticks.percent, most - 1)
        else:
            floor, top = layout.log_range(heights)
            marks = ticks.logarithmic(floor, top, ticks.percent, most)
        title = f"Share of {profile.subject.lexicon.noun}s" if self._small else layout.shares_title(profile)
        if self.axes == "at-least":
            title = f"{profile.subject.lexicon.noun.title()}s with at least x"
        self.axis("left", title, floor, top, marks, grid=True)
        return float(floor)

    def _draw_counts_axis(self, profile: Profile, bounds: Floats) -> None:
        most = min(4 if self._small else 8, max(self.view.width() // 55, 4))
        shift = self._shift()
        marks = layout.count_marks(profile, bounds, shift, most)
        title = "Occurrences" if self._small else layout.counts_title(profile)
        self.axis("bottom", title + ("" if shift in (None, 1.0) else ", drawn at x + b"), bounds[0], bounds[-1], marks)

    def stops(self) -> Stops:
        if (profile := self.profile) is None:
            return super().stops()
        heights = np.zeros(1) if self._hangs else self._heights(profile.observed, len(profile.subject.x))
        return in_a_row(self._bins(profile.observed.edges)[0], np.maximum(heights, self.item.viewRange()[1][0]))

    def _bin_at(self, x: float) -> tuple[int, int, int]:
        assert self.profile
        edges = self.profile.observed.edges
        place = int(np.clip(np.searchsorted(self._bins(edges)[1], x) - 1, 0, len(edges) - 2))
        return place, int(edges[place]), int(edges[-1 if self.axes == "at-least" else place + 1] - 1)

    def describe(self, x: float, y: float) -> str:
        if (profile := self.profile) is None:
            return ""
        place, low, high = self._bin_at(x)

        def documents(histogram: Histogram, total: int = len(profile.subject.x)) -> float:
            return float(histogram.at_least[place] * total if self.axes == "at-least" else histogram.documents[place])

        counts = (
            f"{low:,} or more" if self.axes == "at-least" else f"{low:,}" if low == high else f"{low:,} to {high:,}"
        )
        lines = [
            f"Occurrences: {counts}",
            f"Observed: {counted(round(documents(profile.observed)), profile.subject.lexicon.noun)}",
        ]
        if high > low and self.axes != "at-least":
            lines[-1] += f", drawn as spread over these {high - low + 1:,} counts"
        for name, curve in profile.curves.items():
            if name in self.shown:
                lines.append(f"{CURVES[name]} expects {_amount(documents(curve.expected))}")
        classes = profile.subject.lexicon.corpus.targets.scheme.outputs
        lines += [f"{classes[c.label]}: {documents(c.observed, c.documents):,.0f}" for c in profile.classes]
        return "\n".join(lines)

    def activate(self, x: float, y: float) -> None:
        if self.profile:
            self.bar_clicked.emit(*self._bin_at(x)[1:])
