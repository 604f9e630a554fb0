"""Plain curves, and the histogram of margins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from ...app.jobs import JobRunner
from ...engine.base import ticks
from ...engine.base.arrays import Floats, Ints
from ...engine.base.wording import counted
from .. import theme
from .legend import Dot, Entry, dashed, symbol_of
from .of_models import OfModels
from .plot import Plot, Ticks, pen
from .stepper import Stops, in_a_row
from .strokes import GridLines

REACH = 14  # pixels
PAD = 0.04  # of an axis's span, at either end


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    x: Floats
    y: Floats
    series: int
    dotted: bool = False  # mark the points
    dashed: bool = False
    owner: int | None = None  # the model that it is of


@dataclass(frozen=True)
class Axis:
    title: str
    text: Callable[[float], str] = ticks.compact
    logarithmic: bool = False
    limits: tuple[float, float] | None = None
    least_step: float = 0.0
    zero_at: float = 0.0  # on a logarithmic axis, the value whose place is lent to 0
    format: str = ""  # of a value in a tooltip

    def place(self, values: Floats) -> Floats:
        return np.log10(np.where(values == 0, self.zero_at, values)) if self.logarithmic else values

    def marks(self, low: float, high: float) -> Ticks:
        if self.zero_at:
            zero = float(np.log10(self.zero_at))
            return [(zero, "0"), *(mark for mark in ticks.logarithmic(low, high, self.text, 9) if mark[0] > zero + 0.9)]
        if self.logarithmic:
            return ticks.logarithmic(low, high, self.text, 9)
        return ticks.even(low, high, self.text, least_step=self.least_step)

    def figure(self, value: float) -> str:
        return format(value, self.format or (",.0f" if abs(value) >= 1000 else ".4g"))


class LinePlot(OfModels):
    def __init__(self, jobs: JobRunner, name: str) -> None:
        super().__init__(jobs, name)
        self._at: float | None = None
        self.lines: Sequence[Line] = []
        self._axes, self._diagonal = (Axis(""), Axis("")), ""

    def set_lines(self, lines: Sequence[Line], x: Axis, y: Axis, diagonal: str = "", at: float | None = None) -> None:
        """`diagonal` names the line y = x, if that is to be drawn. A rule is drawn `at` that x."""
        self._at = at
        self.lines, self._axes, self._diagonal = lines, (x, y), diagonal
        self.refresh()

    def draw(self) -> None:
        if not self.lines:
            return
        x, y = self._axes
        for side, axis, values in (
            ("bottom", x, [line.x for line in self.lines]),
            ("left", y, [line.y for line in self.lines]),
        ):
            placed = axis.place(np.concatenate(values))
            low, high = axis.limits or (placed.min(), placed.max())
            pad = PAD * (high - low) or 0.05 * abs(high) or 0.5
            low, high = low - pad, high + pad
            self.axis(side, axis.title, low, high, axis.marks(low, high), grid=True)
        entries: list[Entry] = []
        named = [line for line in self.lines if line.name]
        for line in self.lines:
            colour = self.colour_of(line.owner, line.series)
            place = named.index(line) if line.name else 0
            stroke = dashed(pen(colour, 2), 1 if line.dashed else 0 if any(each.dashed for each in named) else place)
            joined = line.x > 0 if x.zero_at else slice(None)  # 0 is off the scale, so its point stands alone
            if len(line.x[joined]):
                self.line(x.place(line.x[joined]), y.place(line.y[joined]), stroke)
            if line.dotted:
                self.points(x.place(line.x), y.place(line.y), colour, 7 if len(line.x) > 1 else 12, symbol_of(place))
            if line.name:
                joining = stroke if len(line.x) > 1 else None
                entries.append(
                    (line.name, Dot(colour, symbol_of(place), joining) if line.dotted or not joining else stroke)
                )
        if self._diagonal:
            stroke = pen(theme.current().faint, 1, Qt.PenStyle.DashLine)
            self.line(np.arange(2), np.arange(2), stroke)
            entries.append((self._diagonal, stroke))
        if self._at is not None:
            self.item.addItem(GridLines(x.place(np.array([self._at])).tolist(), False, pen(theme.current().text, 1.2)))
        self.legend.set_entries(entries + self.draw_marks())

    def owner_at(self, x: float, y: float) -> int | None:
        (across, up), (width, height) = self._axes, self.item.vb.viewPixelSize()
        gaps = [
            np.hypot((across.place(each.x) - x) / width, (up.place(each.y) - y) / height).min() for each in self.lines
        ]
        return self.lines[int(np.argmin(gaps))].owner if gaps and min(gaps) < REACH else None

    def draw_marks(self) -> list[Entry]:
        """Whatever a subclass lays over the lines, and its entries in the legend."""
        return []

    def stops(self) -> Stops:
        if not self.lines:
            return super().stops()
        line, (x, y) = self.lines[0], self._axes
        return in_a_row(x.place(line.x), y.place(line.y))[:, :: len(line.x) // 40 + 1]

    def describe(self, x: float, y: float) -> str:
        across, up = self._axes
        nearest = ((line, np.abs(across.place(line.x) - x).argmin()) for line in self.lines)
        unnamed = up.title if len(self.lines) == 1 else "Fold"
        return "\n".join(
            f"{line.name or unnamed}: {up.figure(line.y[at])} at {across.figure(line.x[at])}" for line, at in nearest
        )


class MarginPlot(Plot):
    """A histogram of documents, in one colour for those that are right and another for the rest."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Margins")
        self.bins: tuple[Floats, Floats] | None = None
        self._title = self._right = self._wrong = ""
        self._in_steps = False

    def set_margins(self, margins: Floats, title: str, right: str, wrong: str) -> None:
        """`right` and `wrong` name the two sides of zero."""
        self._title, self._right, self._wrong = title, right, wrong
        self._in_steps = False
        low, high = np.quantile(margins, [0.005, 0.995])
        step = (max(high, 0) - min(low, 0)) / 40 or 0.1
        edges = step * np.arange(np.floor(min(low, 0) / step), np.floor(max(high, 0) / step) + 2)  # one is at zero
        self.bins = np.histogram(np.clip(margins, low, high), edges)[0].astype(float), edges
        self.refresh()

    def set_misses(self, steps: Ints) -> None:
        """By how many steps each predicted rating is above the true one."""
        self._title = "Steps from the true rating: too low on the left, too high on the right"
        self._right, self._wrong = "Rated exactly", "Rated otherwise"
        self._in_steps = True
        farthest = max(int(np.abs(steps).max()), 1)
        edges = np.arange(-farthest - 0.5, farthest + 1)
        self.bins = np.histogram(steps, edges)[0].astype(float), edges
        self.refresh()

    def draw(self) -> None:
        if self.bins is None:
            return
        (documents, edges), right, wrong = self.bins, QColor(theme.current().bars), QColor(theme.current().error)
        top, gap = 1.05 * documents.max(), 0.07 * (edges[1] - edges[0])
        self.axis("left", "Documents", 0, top, ticks.even(0, top, least_step=1), grid=True)
        marks = ticks.even(edges[0], edges[-1], most=9, least_step=float(self._in_steps))
        self.axis("bottom", self._title, edges[0], edges[-1], marks)
        is_right = edges[:-1] == -0.5 if self._in_steps else edges[:-1] >= 0
        self.boxes(edges[:-1] + gap, edges[1:] - gap, 0, documents, [right if each else wrong for each in is_right])
        self.legend.set_entries([(self._right, right), (self._wrong, wrong)])

    def stops(self) -> Stops:
        if self.bins is None:
            return super().stops()
        documents, edges = self.bins
        return in_a_row((edges[:-1] + edges[1:]) / 2, documents)

    def describe(self, x: float, y: float) -> str:
        if self.bins is None:
            return ""
        documents, edges = self.bins
        place = int(np.clip(np.searchsorted(edges, x) - 1, 0, len(documents) - 1))
        span = f"{edges[place] + 0.5:+.0f}" if self._in_steps else f"{edges[place]:.2f} to {edges[place + 1]:.2f}"
        return f"{span}: {counted(int(documents[place]), 'document')}"
