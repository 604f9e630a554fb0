"""The learning curve with its band, and a search's hits and claim against the documents read."""

from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QGraphicsPathItem

from ...app.jobs import JobRunner
from ...engine.analyses.active_learning.sentences import with_interval
from ...engine.analyses.active_learning.stopping import Screening
from ...engine.base import ticks
from ...engine.base.arrays import Floats, Ints
from ...engine.base.uncertainty import Estimate
from ...engine.base.wording import counted
from ...engine.stats.measures import MEASURES, Measure
from .. import theme
from ..plots.plot import Plot, pen
from ..plots.stepper import Stops, in_a_row


class LearningCurve(Plot):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Learning curve")
        self.curve: Mapping[int, Estimate] = {}
        self._measure = MEASURES["accuracy"]

    def set_curve(self, curve: Mapping[int, Estimate], measure: Measure) -> None:
        if (curve, measure) != (self.curve, self._measure):
            self._measure = measure
            self.curve = curve
            self.refresh()

    def draw(self) -> None:
        if not self.curve:
            return
        labels = np.array(list(self.curve), float)
        scores, low, high = np.array(list(self.curve.values())).T
        right = 1.05 * labels[-1]
        self.axis("bottom", "Labels", 0, right, ticks.even(0, right, ticks.compact, most=5, least_step=1))
        if self._measure.is_error:
            top = 1.05 * high.max()
            self.axis("left", self._measure.title, 0, top, ticks.even(0, top, "{:g}".format, most=5), grid=True)
        else:
            bottom = np.floor(10 * low.min()) / 10
            marks = ticks.even(bottom, 1, ticks.percent, most=5)
            self.axis("left", self._measure.title, bottom, 1.03, marks, grid=True)
        colour = theme.series_colour(theme.INK)
        band = QGraphicsPathItem(pg.arrayToQPath(np.append(labels, labels[::-1]), np.append(low, high[::-1])))
        band.setPen(QPen(Qt.PenStyle.NoPen))
        band.setBrush(theme.translucent(colour, 0.18))
        self.item.addItem(band)
        self.line(labels, scores, pen(colour, 2))
        self.points(labels, scores, colour, 6)

    def stops(self) -> Stops:
        return in_a_row(np.array(list(self.curve), float), np.array([each.value for each in self.curve.values()]))

    def describe(self, x: float, y: float) -> str:
        if not self.curve:
            return ""
        labels = min(self.curve, key=lambda size: abs(size - x))
        return f"After {counted(labels, 'label')}: {with_interval(self.curve[labels], self._measure)}"


class HitsPlot(Plot):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Hits found")
        self.found: Ints = np.zeros(1, np.int64)  # after no document, one, two…
        self._series = 0

    def set_found(self, found: Ints, series: int) -> None:
        if series != self._series or not np.array_equal(found, self.found[1:]):
            self.found = np.append(0, found)
            self._series = series
            self.refresh()

    def draw(self) -> None:
        right = 1.05 * max(len(self.found) - 1, 10)
        top = 1.1 * max(self.found[-1], 4)
        self.axis("bottom", "Documents read", 0, right, ticks.even(0, right, ticks.compact, most=5, least_step=1))
        self.axis("left", "Hits", 0, top, ticks.even(0, top, ticks.compact, most=5, least_step=1), grid=True)
        self.line(*self._corners(), pen(theme.series_colour(self._series), 2))

    def _corners(self) -> tuple[Ints, Ints]:
        """At most a few hundred, which is all that can be seen."""
        read = np.unique(np.linspace(0, len(self.found) - 1, 400).astype(np.int64))
        return read, self.found[read]

    def stops(self) -> Stops:
        return in_a_row(*(each.astype(float) for each in self._corners()))[:, ::10]

    def describe(self, x: float, y: float) -> str:
        read = int(np.clip(round(x), 0, len(self.found) - 1))
        return f"{counted(int(self.found[read]), 'hit')} in {counted(read, 'document')}"


class ClaimPlot(Plot):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Recall that can be claimed")
        self.search: Screening | None = None

    def set_search(self, search: Screening) -> None:
        if search is not self.search:
            self.search = search
            self.refresh()

    def _corners(self, first: int, last: int) -> tuple[Ints, Floats]:
        assert self.search
        read = np.unique(np.linspace(first, last, 200).astype(np.int64))
        return read, self.search.vouched_after(read)

    def draw(self) -> None:
        if (search := self.search) is None:
            return
        read, right = len(search.found), max(search.documents, 1)
        self.axis("bottom", "Documents read", 0, right, ticks.even(0, right, ticks.compact, most=5, least_step=1))
        self.axis("left", "Claim", 0, 1.03, ticks.even(0, 1, ticks.percent, most=3), grid=True)
        colour = theme.series_colour(theme.INK)
        if search.hits:
            self.line(*self._corners(read, right - search.set_aside), pen(colour, 1, Qt.PenStyle.DashLine))
            self.line(*self._corners(0, read), pen(colour, 2))
            self.points(np.array([read]), np.array([search.vouched]), colour, 7)

    def stops(self) -> Stops:
        last = self.search.documents - self.search.set_aside if self.search else 0
        corners = self._corners(0, last) if self.search else (np.empty(0), np.empty(0))
        return in_a_row(*(each.astype(float) for each in corners))[:, ::10]

    def describe(self, x: float, y: float) -> str:
        if (search := self.search) is None:
            return ""
        read = int(np.clip(round(x), 0, search.documents - search.set_aside))
        percent = int(100 * search.vouched_after(np.array([read]))[0] + 1e-9)
        ahead = ", if no other hit turns up" * (read > len(search.found))
        return f"At least {percent}% after {counted(read, 'document')}{ahead}"
