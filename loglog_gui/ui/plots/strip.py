"""A strip that shows where in the corpus a word falls."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor

from ...app.jobs import JobRunner
from ...engine.analyses.words.hits import Spread
from ...engine.base.wording import counted
from .. import theme
from .plot import Plot
from .stepper import Stops, in_a_row


class StripPlot(Plot):
    hit_clicked = Signal(int)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Where the word falls in the corpus")
        self.spread: Spread | None = None
        self.item.hideAxis("left")
        self.item.hideAxis("bottom")
        self.item.layout.setContentsMargins(0, 0, 0, 0)
        self.setFixedHeight(24)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def set_spread(self, spread: Spread | None) -> None:
        self.spread = spread
        self.refresh()

    def draw(self) -> None:
        if (spread := self.spread) is None:
            return
        self.item.setRange(xRange=(0, len(spread.hits)), yRange=(-0.22, 1), padding=0)
        starts = np.flatnonzero(np.diff(spread.labels, prepend=-2))
        colours = [
            theme.series_colour(label) if label >= 0 else QColor(theme.current().faint)
            for label in spread.labels[starts]
        ]
        self.boxes(starts, np.append(starts[1:], len(spread.labels)), -0.22, -0.06, colours)
        filled = np.flatnonzero(spread.hits)
        heights = 0.25 + 0.75 * spread.hits[filled] / spread.hits.max(initial=1)
        self.boxes(filled, filled + 1, 0, heights, QColor(theme.current().muted))

    def stops(self) -> Stops:
        return in_a_row(np.flatnonzero(self.spread.hits) + 0.5, 0.4) if self.spread else super().stops()

    def describe(self, x: float, y: float) -> str:
        if (spread := self.spread) is None or not 0 <= (place := int(x)) < len(spread.hits):
            return ""
        name = f" ({spread.names[spread.labels[place]]})" if spread.labels[place] >= 0 else ""
        return f"{counted(spread.hits[place], 'occurrence')} around\n{spread.documents[place]}{name}"

    def activate(self, x: float, y: float) -> None:
        if self.spread and len(filled := np.flatnonzero(self.spread.hits)):
            self.hit_clicked.emit(int(self.spread.first_hit[filled[np.abs(filled + 0.5 - x).argmin()]]))
