"""Named horizontal bars with intervals, and a plain histogram."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from ...app.jobs import JobRunner
from ...engine.base import ticks
from ...engine.base.arrays import Array
from ...engine.base.wording import counted
from .. import theme
from .plot import Plot, pen
from .stepper import Stops, in_a_row

MARGINS = 40  # pixels of a plot's width that are neither names nor bars


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    text: str
    series: int
    interval: tuple[float, float] | None = None


class BarPlot(Plot):
    clicked = Signal(int)

    def __init__(self, jobs: JobRunner, name: str) -> None:
        super().__init__(jobs, name)
        self.bars: Sequence[Bar] = []
        self._title = ""
        self._shares = self._ranked = False
        self.item.invertY(True)

    def set_bars(self, bars: Sequence[Bar], title: str, shares: bool = False, ranked: bool = False) -> None:
        """Shares are drawn as percentages, on an axis that runs to 100.

        Of `ranked` values only the differences mean anything, so their bars grow from below the least, not from 0.
        """
        self.bars, self._title, self._shares, self._ranked = bars, title, shares, ranked
        self.refresh()

    def draw(self) -> None:
        if not self.bars:
            self.name_rows((), 0)
            return
        places, values = np.arange(len(self.bars)), np.array([bar.value for bar in self.bars])
        ends = np.array([bar.interval or (bar.value, bar.value) for bar in self.bars])
        base = values.min() - (np.ptp(values) / 8 or 1.0) if self._ranked else 0.0
        low, high = min(ends.min(), base), max(ends.max(), 1.0 if self._shares else base)
        advance = self.fontMetrics().horizontalAdvance
        names = self.name_rows((bar.name for bar in self.bars), min(230, int(0.4 * self.view.width())))
        # Room for the values beside the bars, however narrow the plot.
        pixels = self.view.width() - max(map(advance, names)) - MARGINS
        needed = max(advance(f"−{bar.text}") for bar in self.bars)
        room = max(0.17, needed / max(pixels - needed, needed)) * (high - low) or 1.0
        marks = (
            ticks.even(low, high, ticks.percent, most=5) if self._shares else ticks.even(low, high + room / 4, most=5)
        )
        start, end = low - room / 8 * (low < base), max(ends.max() + room, high + room / 8)
        self.axis("bottom", self._title, start, end, marks, grid=True)
        half = min(0.32, 0.09 * len(self.bars))
        colours = [theme.series_colour(bar.series) for bar in self.bars]
        self.boxes(np.minimum(values, base), np.maximum(values, base), places - half, places + half, colours)
        for place, (bar, (left, right)) in enumerate(zip(self.bars, ends, strict=True)):
            if bar.interval:
                x = np.array([left, left, np.nan, left, right, np.nan, right, right])
                self.line(
                    x, place + half * np.array([-0.4, 0.4, 0, 0, 0, 0, -0.4, 0.4]), pen(theme.current().text, 1.2)
                )
            self.text(max(right, base), place, bar.text.replace("-", "−"), (-0.05, 0.5))

    def stops(self) -> Stops:
        return in_a_row([bar.value for bar in self.bars], np.arange(len(self.bars)))

    def describe(self, x: float, y: float) -> str:
        return f"{self.bars[round(y)].name}: {self.bars[round(y)].text}" if 0 <= round(y) < len(self.bars) else ""

    def activate(self, x: float, y: float) -> None:
        if 0 <= round(y) < len(self.bars):
            self.clicked.emit(round(y))


class LengthPlot(Plot):
    """How many documents have each length, on a logarithmic scale of lengths."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Document lengths")
        self._documents: Array = np.zeros(1)
        self._edges: Array = np.array([1, 2])

    def set_bins(self, documents: Array, edges: Array) -> None:
        self._documents, self._edges = documents, edges
        self.refresh()

    def draw(self) -> None:
        edges, top = np.log10(self._edges), 1.05 * max(self._documents.max(), 1)
        gap = 0.08 * np.diff(edges)
        self.axis("left", "Documents", 0, top, ticks.even(0, top, ticks.compact, most=4, least_step=1), grid=True)
        marks = ticks.logarithmic(edges[0], edges[-1], most=5)
        self.axis("bottom", "Tokens in a document", edges[0], edges[-1], marks)
        self.boxes(edges[:-1] + gap, edges[1:] - gap, 0, self._documents, QColor(theme.current().bars))

    def stops(self) -> Stops:
        return in_a_row(np.log10(self._edges[:-1] * self._edges[1:]) / 2, self._documents)

    def describe(self, x: float, y: float) -> str:
        place = int(np.clip(np.searchsorted(self._edges, 10**x) - 1, 0, len(self._documents) - 1))
        low, high = (self._edges[place : place + 2] + np.array([0.5, -0.5])).astype(int).tolist()
        lengths = f"{low:,} to {high:,} tokens" if low < high else counted(low, "token")
        return f"{lengths}: {counted(int(self._documents[place]), 'document')}"
