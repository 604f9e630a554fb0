"""Estimates with their intervals: in rows if they have names to read, and from left to right if they form a series."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt, Signal

from ...app.jobs import JobRunner
from ...engine.base import ticks
from ...engine.base.arrays import Floats
from ...engine.base.uncertainty import Estimate
from .. import theme
from ..widgets.basics import elided
from .legend import Dot, symbol_of
from .plot import Plot, Ticks, pen
from .stepper import Stops, in_a_row
from .strokes import GridLines

ROW_LINES = 1.25  # the least height of a row
WIDEST_NAME = 260  # pixels


@dataclass(frozen=True)
class Point:
    name: str
    estimate: Estimate  # NaN if there is none
    text: str
    series: int
    place: int
    lane: int = 0  # among those at one place


@dataclass(frozen=True)
class Chart:
    points: Sequence[Point]
    title: str
    names: Sequence[str] = ()  # of the places
    panels: Sequence[str] = ()  # side by side, each with all those places and one empty
    lanes: Sequence[str] = ()
    scale: tuple[float, float] | None = None  # of a rating; otherwise the values are shares
    is_series: bool = False
    whole: float | None = None  # to set the points against


class EstimatePlot(Plot):
    clicked = Signal(int)

    def __init__(self, jobs: JobRunner, name: str) -> None:
        super().__init__(jobs, name)
        self.chart = Chart([], "")

    def set_chart(self, chart: Chart) -> None:
        """With many rows it grows taller, and so belongs in a scroll area."""
        self.chart = chart
        rows = len(chart.names) * max(ROW_LINES, len(chart.lanes)) if self._in_rows else 0
        self.setMinimumHeight(int(self.fontMetrics().height() * (rows + 5.5)))
        self.refresh()

    @property
    def _in_rows(self) -> bool:
        return not self.chart.is_series

    def _xy(self, places: Floats, values: Floats) -> tuple[Floats, Floats]:
        return (values, places) if self._in_rows else (places, values)

    def _range(self, highs: Floats) -> tuple[float, float, Ticks]:
        if scale := self.chart.scale:
            return *scale, ticks.even(*scale, most=5)
        top = min(1.0, max(0.02, 1.1 * float(np.nan_to_num(highs).max())))
        return 0.0, top, ticks.even(0, top, ticks.percent, most=5)

    def _name_rows(self, low: float, high: float, marks: Ticks) -> None:
        self.name_rows(self.chart.names, min(WIDEST_NAME, int(0.35 * self.view.width())))
        pixels = max(self.view.width() - self.item.getAxis("left").width() - 20, 100)
        room = self.fontMetrics().horizontalAdvance("100.0% ") / pixels * 1.2 * (high - low)
        self.axis("bottom", self.chart.title, low - 0.015 * (high - low), high + room, marks, grid=True)

    def fit_labels(self) -> None:
        if self._in_rows:
            return
        chart, pixels = self.chart, max(self.item.vb.width(), 50)
        if chart.panels:
            width = len(chart.names) + 1
            names = [elided(self, name, int(pixels / len(chart.panels))) for name in chart.panels]
            marks = [(place * width + width / 2 - 1, name) for place, name in enumerate(names)]
            self.axis("bottom", f"In each: {chart.names[0]} to {chart.names[-1]}", -1, width * len(names) - 1, marks)
            return
        names = [elided(self, name, 110) for name in chart.names]
        widest = max(map(self.fontMetrics().horizontalAdvance, names)) + 8
        step = pixels / len(names)
        edge = max(0.6, widest / 2 / step)
        stride = int(np.ceil(widest * (len(names) - 1 + 2 * edge) / len(names) / step))
        self.axis("bottom", "", -edge, len(names) - 1 + edge, list(enumerate(names))[::stride])

    @property
    def _places(self) -> Floats:
        lanes, spread = max(len(self.chart.lanes), 1), 0.8 if self._in_rows else 0.3
        return np.array([each.place + spread * ((each.lane + 0.5) / lanes - 0.5) for each in self.chart.points])

    def draw(self) -> None:
        chart = self.chart
        if not chart.points:
            return
        highs = np.array([point.estimate.high for point in chart.points])
        places = self._places
        low, high, marks = self._range(highs)
        self.item.invertY(self._in_rows)
        if self._in_rows:
            self._name_rows(low, high, marks)
        else:
            self.axis("left", chart.title, low - 0.03 * (high - low), high + 0.03 * (high - low), marks, grid=True)
        if chart.whole is not None:
            dashes = pen(theme.current().faint, 1.2, Qt.PenStyle.DashLine)
            self.line(*self._xy(np.array([-2.0, 2.0]) * (places.max() + 1), np.full(2, chart.whole)), dashes)
            self.legend.set_entries([("All documents", dashes)])
        lanes = np.array([point.lane for point in chart.points])
        colours = {point.lane: theme.series_colour(point.series) for point in chart.points}
        if chart.lanes:
            self.legend.set_entries(
                [(name, Dot(colours[lane], symbol_of(lane))) for lane, name in enumerate(chart.lanes)]
            )
        if self._in_rows:
            for place, point in zip(places, chart.points, strict=True):
                self._draw_point(place, point, low)
            return
        width = len(chart.names) + 1
        self.item.addItem(
            GridLines([width * at - 1 for at in range(1, len(chart.panels))], False, pen(theme.current().edge))
        )
        for lane, colour in colours.items():
            x, (y, lows, tops) = (
                places[lanes == lane],
                np.array([each.estimate for each in chart.points])[lanes == lane].T,
            )
            breaks = np.flatnonzero(np.diff(np.rint(x) // width)) + 1
            self.line(np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), pen(colour, 1.8))
            ends = np.ravel([lows, tops, np.full(len(x), np.nan)], "F")
            self.line(np.repeat(x, 3), ends, pen(theme.translucent(colour, 0.4), 1.5))
            self.points(x[~np.isnan(y)], y[~np.isnan(y)], colour, 7, symbol_of(lane))

    def _draw_point(self, place: float, point: Point, base: float) -> None:
        value, low, high = point.estimate
        if np.isnan(value):
            self.text(base, place, "no labels", (-0.05, 0.5))
            return
        colour = theme.series_colour(point.series)
        if self.chart.scale is None:
            half = min(0.36 / max(len(self.chart.lanes), 1), 0.3, 0.07 * len(self.chart.names))
            self.boxes([0], [value], [place - half], [place + half], theme.translucent(colour, 0.28))
        self.line(np.array([low, high]), np.full(2, place), pen(colour, 2))
        self.points(np.array([value]), np.array([place]), colour, 9, symbol_of(point.lane))
        self.text(high, place, point.text.partition(" ")[0], (-0.12, 0.5))

    def _place_at(self, x: float, y: float) -> int | None:
        """Of the nearest point among all."""
        if not self.chart.points:
            return None
        gaps = np.abs(self._places - (y if self._in_rows else x))
        if not self._in_rows:
            heights = np.nan_to_num([abs(each.estimate.value - y) for each in self.chart.points], nan=9)
            gaps = np.where(gaps < 0.5, heights / 1000, np.inf)
        return int(gaps.argmin()) if gaps.min() <= 0.5 else None

    def stops(self) -> Stops:
        values = np.array([point.estimate.value for point in self.chart.points])
        values = np.nan_to_num(values, nan=self.chart.scale[0] if self.chart.scale else 0)
        return in_a_row(*self._xy(self._places, values))

    def describe(self, x: float, y: float) -> str:
        place = self._place_at(x, y)
        return "" if place is None else f"{self.chart.points[place].name}: {self.chart.points[place].text}"

    def activate(self, x: float, y: float) -> None:
        if (place := self._place_at(x, y)) is not None:
            self.clicked.emit(place)
