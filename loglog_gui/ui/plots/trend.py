"""Words' rates with their intervals: as lines if the groups have an order, and in rows if they have only names."""

import numpy as np
from PySide6.QtCore import Signal

from ...app.jobs import JobRunner
from ...engine.analyses.trends.trends import Trends
from ...engine.base import ticks
from ...engine.base.arrays import Floats, Ints
from ...engine.base.wording import counted
from .. import theme
from ..widgets.basics import elided
from .legend import Dot, Entry, dashed, symbol_of
from .plot import Plot, pen
from .stepper import Stops

TITLE = "Per million words"
HEADROOM = 1.7  # a thin group's interval may be vast, and is cut off this far above the highest rate
MOST_MARKED = 60  # points
WIDEST_NAME = 170  # pixels


class TrendPlot(Plot):
    clicked = Signal(int, int)  # the word, and the group

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Trend")
        self.trends: Trends | None = None
        self._has_intervals = True
        self._groups: Ints = np.empty(0, np.int64)  # those that are drawn
        self._places: Floats = np.empty((0, 0))  # words × those

    def set_trends(self, trends: Trends | None) -> None:
        """With many rows it grows taller, and so belongs in a scroll area."""
        self.trends = trends if trends and trends.lines else None
        rows = 0.0
        if trends and trends.lines:
            series, words = trends.series, len(trends.lines)
            if series.is_ordered:
                self._groups = np.flatnonzero(np.isfinite(series.places))
                self._places = np.tile(series.places[self._groups], (words, 1))
            else:
                self._groups = np.arange(len(series.names))
                self._places = self._groups + 0.7 * ((np.arange(words)[:, None] + 0.5) / words - 0.5)
                rows = len(series.names) * max(0.9, 0.45 * words)
        self.setMinimumHeight(int(self.fontMetrics().height() * max(rows + 5, 11)))
        self.refresh()

    def show_intervals(self, wanted: bool) -> None:
        self._has_intervals = wanted
        self.refresh()

    def _xy(self, places: Floats, rates: Floats) -> tuple[Floats, Floats]:
        return (places, rates) if self.trends and self.trends.series.is_ordered else (rates, places)

    def _rates(self, trends: Trends) -> Floats:
        """Words × groups × (value, low, high)."""
        return np.array([line.per_million[self._groups] for line in trends.lines])

    def fit_labels(self) -> None:
        if (trends := self.trends) is None or not trends.series.is_ordered:
            return
        places = self._places[0]
        pixels = max(self.item.vb.width(), 50)
        width = max(110, int(0.85 * pixels / len(places)))
        names = [elided(self, trends.series.names[group], width) for group in self._groups.tolist()]
        room = min((max(map(self.fontMetrics().horizontalAdvance, names)) + 10) / pixels, 0.5)
        room *= np.ptp(places) / (1 - room)
        marks: list[tuple[float, str]] = []
        for place, name in zip(places.tolist(), names, strict=True):
            if not marks or place - marks[-1][0] >= 0.999 * room:
                marks.append((place, name))
        title = (trends.series.period or trends.series.field).capitalize()
        self.axis("bottom", title, places[0] - room / 2, places[-1] + room / 2, marks)

    def draw(self) -> None:
        if (trends := self.trends) is None:
            return
        rates = self._rates(trends)
        highest = rates[..., 0].max()
        if self._has_intervals:
            highest = min(np.nanmax(rates), HEADROOM * highest or np.inf)
        top = 1.04 * float(highest) or 1.0
        is_ordered = trends.series.is_ordered
        self.item.invertY(not is_ordered)
        self.axis("left" if is_ordered else "bottom", TITLE, -0.02 * top, top, ticks.even(0, top), grid=True)
        if not is_ordered:
            self.name_rows(trends.series.names, WIDEST_NAME)
        intervals = [self._draw_intervals(np.minimum(rates, 2 * top), is_ordered)] if self._has_intervals else []
        entries: list[Entry] = []
        for word, (line, places) in enumerate(zip(trends.lines, self._places, strict=True)):
            colour = theme.series_colour(word)
            stroke = dashed(pen(colour, 2), word) if is_ordered else None
            if stroke:
                self.line(places, rates[word, :, 0], stroke)
            if len(places) <= MOST_MARKED or not is_ordered:
                self.points(*self._xy(places, rates[word, :, 0]), colour, 8, symbol_of(word))
            entries.append((line.word, Dot(colour, symbol_of(word), stroke)))
        self.legend.set_entries([*entries, *intervals])

    def _draw_intervals(self, rates: Floats, as_bands: bool) -> Entry:
        for word, (places, (_, low, high)) in enumerate(zip(self._places, rates.transpose(0, 2, 1), strict=True)):
            colour = theme.series_colour(word)
            if as_bands:
                self.band(places, low, high, theme.translucent(colour, 0.11))
            else:
                gaps = np.full(len(places), np.nan)
                self.line(np.ravel([low, high, gaps], "F"), np.repeat(places, 3), pen(colour, 1.6))
        muted = theme.current().muted
        return "95% interval", theme.translucent(muted, 0.2) if as_bands else pen(muted, 1.6)

    def stops(self) -> Stops:
        if (trends := self.trends) is None:
            return super().stops()
        return np.stack(self._xy(self._places, self._rates(trends)[..., 0]), axis=-1)

    def _nearest(self, trends: Trends, x: float, y: float) -> tuple[int, int]:
        place, rate = (x, y) if trends.series.is_ordered else (y, x)
        at = int(np.abs(self._places.mean(axis=0) - place).argmin())
        apart = self._rates(trends)[:, at, 0] - rate if trends.series.is_ordered else self._places[:, at] - place
        return int(np.abs(apart).argmin()), int(self._groups[at])

    def describe(self, x: float, y: float) -> str:
        if (trends := self.trends) is None:
            return ""
        _, group = self._nearest(trends, x, y)
        lines = [f"{trends.series.names[group]}: {counted(int(trends.running_words[group]), 'word')}"]
        for line in trends.lines:
            value, low, high = line.per_million[group]
            interval = "" if np.isnan(high) else f" ({low:,.1f} to {high:,.1f})"
            lines.append(f"{line.word}: {counted(int(line.counts[group]), 'time')}, {value:,.1f} per million{interval}")
        return "\n".join(lines)

    def activate(self, x: float, y: float) -> None:
        if self.trends:
            self.clicked.emit(*self._nearest(self.trends, x, y))
