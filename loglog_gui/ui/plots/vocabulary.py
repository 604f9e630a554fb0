"""Plots of the whole vocabulary, in which each point is a word."""

import numpy as np
from PySide6.QtCore import Qt, Signal

from ...app.jobs import JobRunner
from ...engine.analyses.words.overview import LEAST_BURSTINESS, Cloud
from ...engine.base import ticks
from ...engine.base.arrays import Floats
from .. import theme
from .plot import Plot, pen
from .stepper import Stops, in_a_row

REACH = 12  # pixels within which a click means a word


class CloudPlot(Plot):
    word_clicked = Signal(int)
    redraws_on_resize = True

    def __init__(self, jobs: JobRunner, name: str) -> None:
        super().__init__(jobs, name)
        self.cloud: Cloud | None = None
        self._named: list[int] = []

    def set_cloud(self, cloud: Cloud | None) -> None:
        self.cloud = cloud
        self.refresh()

    def draw(self) -> None:
        if (cloud := self.cloud) is None:
            return
        for side, title, values in (("bottom", cloud.x_title, cloud.x), ("left", cloud.y_title, cloud.y)):
            pad = 0.06 * np.ptp(values) + 0.05
            low, high = values.min() - pad, values.max() + pad
            self.axis(side, title, low, high, ticks.logarithmic(low, high, most=9), grid=True)
        self.points(cloud.x, cloud.y, theme.translucent(theme.series_colour(0), 0.5), 5)
        stroke = pen(theme.series_colour(1), 1.6, Qt.PenStyle.DashLine)
        ends = np.array([cloud.x.min(), cloud.x.max()])
        self.line(ends, np.polyval(cloud.guide, ends), stroke)
        self.legend.set_entries([(cloud.guide_name, stroke)])
        named = self._named = []
        if cloud.chosen is not None:
            at = [cloud.chosen]
            self.points(cloud.x[at], cloud.y[at], theme.series_colour(1), 10)
        for point in cloud.notable.tolist():
            across, down = self._offsets(cloud.x[point], cloud.y[point])
            if len(named) < 22 and not ((across[named] < 70) & (down[named] < 16)).any():
                named.append(point)
                name, chosen = cloud.names[cloud.words[point]][:18], point == cloud.chosen
                self.text(cloud.x[point], cloud.y[point], name, (0.5, 1.25 if chosen else 0.95), backed=chosen)

    def stops(self) -> Stops:
        if self.cloud is None:
            return super().stops()
        named = sorted(self._named, key=self.cloud.x.__getitem__)
        return in_a_row(self.cloud.x[named], self.cloud.y[named])

    def _offsets(self, x: float, y: float) -> tuple[Floats, Floats]:
        """How many pixels across and down each word is from a point."""
        assert self.cloud
        (left, right), (bottom, top) = self.item.viewRange()
        across = np.abs(self.cloud.x - x) / (right - left) * max(self.view.width() - 70, 1)
        return across, np.abs(self.cloud.y - y) / (top - bottom) * max(self.view.height() - 50, 1)

    def _nearest(self, x: float, y: float) -> int | None:
        if self.cloud is None:
            return None
        distance = np.hypot(*self._offsets(x, y))
        return int(distance.argmin()) if distance.min() <= REACH else None

    def describe(self, x: float, y: float) -> str:
        if (cloud := self.cloud) is None or (point := self._nearest(x, y)) is None:
            return ""
        values = ((cloud.x_title, cloud.x[point]), (cloud.y_title, cloud.y[point]))
        lines = [f"{title}: {round(10**value, 2):,.10g}" for title, value in values]
        if cloud.y[point] <= np.log10(LEAST_BURSTINESS):
            lines[-1] += " or less"
        return "\n".join([cloud.names[cloud.words[point]], *lines])

    def activate(self, x: float, y: float) -> None:
        if self.cloud and (point := self._nearest(x, y)) is not None:
            self.word_clicked.emit(int(self.cloud.words[point]))
