"""A word's likelihood over the paper's α and β, as a contour map."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from ...app.jobs import JobRunner
from ...engine.analyses.words.working import Surface, Values
from ...engine.base import ticks
from .. import theme
from .legend import Dot
from .plot import Plot
from .stepper import Stops

LEVELS = (1000, 300, 100, 30, 10, 3)  # nats above the lowest point; the last is about a 95% region
SHADE = 0.17  # each level's, which add up
STOPS = 9


class SurfacePlot(Plot):
    clicked = Signal(float, float)  # α and β

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Likelihood surface")
        self.surface: Surface | None = None
        self.values: Values | None = None

    def draw(self) -> None:
        if (surface := self.surface) is None:
            return
        colours = theme.current()
        (left, right), (low, high) = surface.alphas[[0, -1]], surface.betas[[0, -1]]
        marks = ticks.logarithmic(left / np.log(10), right / np.log(10), lambda excess: ticks.number(-2 - excess), 6)
        self.axis("bottom", "Exponent a", left, right, [(at * np.log(10), text) for at, text in marks])
        marks = ticks.logarithmic(low / np.log(10), high / np.log(10), most=7)
        self.axis("left", "b", low, high, [(at * np.log(10), text) for at, text in marks])
        for level in LEVELS:
            self.band(*surface.within(level), theme.translucent(theme.series_colour(0), SHADE))
        fitted, yours = Dot(QColor(colours.text), "+"), Dot(theme.series_colour(1))
        for at, mark in ((self.values and self.values.logarithms, yours), (surface.fitted, fitted)):
            if at:
                self.points(np.array(at[:1]), np.array(at[1:]), mark.colour, 11, mark.symbol)
        self.legend.set_entries(
            [("Likelier", theme.translucent(theme.series_colour(0), 0.67)), ("Fitted", fitted), ("Yours", yours)]
        )

    def stops(self) -> Stops:
        if (surface := self.surface) is None:
            return super().stops()
        alphas, betas = (np.linspace(each[0], each[-1], STOPS + 2)[1:-1] for each in (surface.alphas, surface.betas))
        return np.stack(np.meshgrid(alphas, betas[::-1]), axis=-1)

    def describe(self, x: float, y: float) -> str:
        if (surface := self.surface) is None:
            return ""
        at = Values.at(x, y)
        excess = surface.excess[np.abs(surface.alphas - x).argmin(), np.abs(surface.betas - y).argmin()]
        return f"a {at.a:.3g}, b {at.b:.3g}\nJ is {excess:,.1f} above its lowest here. Click to try it.".replace(
            "a -", "a −"
        )

    def activate(self, x: float, y: float) -> None:
        if self.surface:
            self.clicked.emit(x, y)
