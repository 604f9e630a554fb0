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
from .plot import Plot, Ticks, pen
from .stepper import Stops, in_a_row

FEWEST_IN_SERIES = 5
ROW_LINES = 1.25  # the least height of a row
WIDEST_NAME = 170  # pixels


@dataclass(frozen=True)
class Point:
    name: str
    estimate: Estimate  # NaN if there is none
    text: str
    series: int


@dataclass(frozen=True)
class Chart:
    points: Sequence[Point]
    title: str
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
        rows = len(chart.points) if self._in_rows else 0
        self.setMinimumHeight(int(self.fontMetrics().height() * (ROW_LINES * rows + 5.5)))
        self.refresh()

    @property
    def _in_rows(self) -> bool:
        return not self.chart.is_series or len(self.chart.points) < FEWEST_IN_SERIES

    def _xy(self, places: Floats, values: Floats) -> tuple[Floats, Floats]:
        return (values, places) if self._in_rows else (places, values)

    def _range(self, highs: Floats) -> tuple[float, float, Ticks]:
        if scale := self.chart.scale:
            return *scale, ticks.even(*scale, most=5)
        top = min(1.0, max(0.02, 1.1 * float(np.nan_to_num(highs).max())))
        return 0.0, top, ticks.even(0, top, ticks.percent, most=5)

    def _name_rows(self, low: float, high: float, marks: Ticks) -> None:
        self.name_rows((point.name for point in self.chart.points), min(WIDEST_NAME, int(0.35 * self.view.width())))
        pixels = max(self.view.width() - self.item.getAxis("left").width() - 20, 100)
        room = self.fontMetrics().horizontalAdvance("100.0% ") / pixels * 1.2 * (high - low)
        self.axis("bottom", self.chart.title, low - 0.015 * (high - low), high + room, marks, grid=True)

    def fit_labels(self) -> None:
        if self._in_rows:
            return
        points = self.chart.points
        names = [elided(self, point.name, 110) for point in points]
        widest = max(map(self.fontMetrics().horizontalAdvance, names)) + 8
        step = max(self.item.vb.width(), 50) / len(points)
        edge = max(0.6, widest / 2 / step)
        stride = int(np.ceil(widest * (len(points) - 1 + 2 * edge) / len(points) / step))
        self.axis("bottom", "", -edge, len(points) - 1 + edge, list(enumerate(names))[::stride])

    def draw(self) -> None:
        chart = self.chart
        if not chart.points:
            return
        values, _, highs = np.array([point.estimate for point in chart.points]).T
        places = np.arange(len(values), dtype=float)
        low, high, marks = self._range(highs)
        self.item.invertY(self._in_rows)
        if self._in_rows:
            self._name_rows(low, high, marks)
        else:
            self.axis("left", chart.title, low - 0.03 * (high - low), high + 0.03 * (high - low), marks, grid=True)
        if chart.whole is not None:
            dashes = pen(theme.current().faint, 1.2, Qt.PenStyle.DashLine)
            self.line(*self._xy(np.array([-1.0, 1.0]) * 2 * len(places), np.full(2, chart.whole)), dashes)
            self.legend.set_entries([("All documents", dashes)])
        if not self._in_rows:
            self.line(places, values, pen(theme.translucent(theme.series_colour(chart.points[0].series), 0.5), 1.5))
        for place, point in zip(places, chart.points, strict=True):
            self._draw_point(place, point, low)

    def _draw_point(self, place: float, point: Point, base: float) -> None:
        value, low, high = point.estimate
        if np.isnan(value):
            if self._in_rows:
                self.text(base, place, "no labels", (-0.05, 0.5))
            return
        colour = theme.series_colour(point.series)
        if self._in_rows and self.chart.scale is None:
            half = min(0.3, 0.07 * len(self.chart.points))
            self.boxes([0], [value], [place - half], [place + half], theme.translucent(colour, 0.28))
        self.line(*self._xy(np.full(2, place), np.array([low, high])), pen(colour, 2))
        self.points(*self._xy(np.array([place]), np.array([value])), colour, 9 if self._in_rows else 7)
        if self._in_rows:
            self.text(high, place, point.text.partition(" ")[0], (-0.12, 0.5), backed=True)

    def _place_at(self, x: float, y: float) -> int | None:
        place = round(y if self._in_rows else x)
        return place if 0 <= place < len(self.chart.points) else None

    def stops(self) -> Stops:
        values = np.array([point.estimate.value for point in self.chart.points])
        values = np.nan_to_num(values, nan=self.chart.scale[0] if self.chart.scale else 0)
        return in_a_row(*self._xy(np.arange(len(values), dtype=float), values))

    def describe(self, x: float, y: float) -> str:
        place = self._place_at(x, y)
        return "" if place is None else f"{self.chart.points[place].name}: {self.chart.points[place].text}"

    def activate(self, x: float, y: float) -> None:
        if (place := self._place_at(x, y)) is not None:
            self.clicked.emit(place)
