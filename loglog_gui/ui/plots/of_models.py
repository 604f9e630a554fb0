"""Plots of several models. Pointing at a model in one picks it out in all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor

from ...app.jobs import JobRunner
from ...engine.base import ticks
from ...engine.base.arrays import Floats
from ...engine.base.uncertainty import Estimate
from .. import theme
from ..widgets.basics import elided
from .plot import Plot, pen
from .stepper import Stops, in_a_row
from .strokes import CellTexts, GridLines

FADED = 0.18


class OfModels(Plot):
    pointed = Signal(object)  # a model's number, or None
    picked = Signal(int)
    lit: int | None = None

    def owner_at(self, x: float, y: float) -> int | None:
        return None

    def point_at(self, point: tuple[float, float] | None) -> None:
        if (owner := self.owner_at(*point) if point else None) != self.lit:
            self.pointed.emit(owner)

    def activate(self, x: float, y: float) -> None:
        if (owner := self.owner_at(x, y)) is not None:
            self.picked.emit(owner)

    def light(self, owner: int | None) -> None:
        self.lit = owner
        self.refresh()

    def colour_of(self, owner: int | None, series: int) -> QColor:
        return theme.translucent(theme.series_colour(series), 1 if self.lit in (None, owner) else FADED)


@dataclass(frozen=True)
class Standing:
    owner: int
    name: str
    series: int
    score: str
    difference: Estimate | None  # from the best, in the axis's units
    sets_scale: bool  # the baseline would squeeze all the rest


class DifferencePlot(OfModels):
    redraws_on_resize = True

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Difference from the best")
        self.rows: Sequence[Standing] = []
        self._title = ""
        self.chosen: int | None = None
        self.item.invertY(True)

    def set_rows(self, rows: Sequence[Standing], title: str, chosen: int | None) -> None:
        self.rows, self._title, self.chosen = rows, title, chosen
        self.refresh()

    def draw(self) -> None:
        if not self.rows:
            return
        colours = theme.current()
        ends = [end for row in self.rows if row.difference and row.sets_scale for end in row.difference]
        low, high = np.nanmin([0, *ends]), np.nanmax([0, *ends])
        span = high - low or 1
        names = self.name_rows((row.name for row in self.rows), int(0.42 * self.view.width()))
        pixels = max(self.view.width() - max(map(self.fontMetrics().horizontalAdvance, names)) - 40, 120)
        room = min(max(self.fontMetrics().horizontalAdvance(row.score) + 16 for row in self.rows) / pixels, 0.5)
        left, right = low - 0.1 * span, high + 0.04 * span + 1.14 * span * room / (1 - room)
        self.axis("bottom", self._title, left, right, ticks.even(left, high + 0.04 * span, ticks.number, most=5))
        self.item.addItem(GridLines([0], False, pen(colours.faint, 1, Qt.PenStyle.DashLine)))
        for place, row in enumerate(self.rows):
            if row.owner == self.chosen:
                self.boxes([left], [right], [place - 0.4], [place + 0.4], theme.translucent(colours.selection, 0.6))
            self.text(right, place, row.score, (1, 0.5))
            if row.difference is None:
                continue
            (value, start, end), colour = row.difference, self.colour_of(row.owner, row.series)
            if end > start and left < value < high + 0.04 * span:
                self.line(np.clip([start, end], left, high + 0.04 * span), np.full(2, place), pen(colour, 2.5))
            symbol = (
                "t3" if value <= left else "t2" if value > high + 0.04 * span else "o"
            )  # an arrow, if off the scale
            at = np.clip([value], left + 0.03 * span, high + 0.04 * span)
            self.points(at, np.array([place]), colour, 12, symbol)

    def _row_at(self, y: float) -> Standing | None:
        return self.rows[round(y)] if 0 <= round(y) < len(self.rows) else None

    def owner_at(self, x: float, y: float) -> int | None:
        return row.owner if (row := self._row_at(y)) else None

    def stops(self) -> Stops:
        return in_a_row(np.zeros(len(self.rows)), np.arange(len(self.rows)))

    def describe(self, x: float, y: float) -> str:
        if (row := self._row_at(y)) is None:
            return ""
        gap = row.difference
        if not (gap and any(gap)):
            return f"{row.name}: {row.score}"
        interval = "" if np.isnan(gap.low) else f" ({gap.low:+.3g} to {gap.high:+.3g})"
        return f"{row.name}: {row.score}\n" + f"{gap.value:+.3g}{interval} from the best".replace("-", "−")


class HeatPlot(OfModels):
    """Classes by models."""

    redraws_on_resize = True

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Classes by models")
        self.values: Floats = np.empty((0, 0))
        self._classes: Sequence[str] = ()
        self._models: dict[int, str] = {}
        self.item.invertY(True)

    def set_values(self, values: Floats, classes: Sequence[str], models: dict[int, str]) -> None:
        """With many rows it grows taller, and so belongs in a scroll area."""
        self.values, self._classes, self._models = values, classes, models
        self.setMinimumHeight(int(self.fontMetrics().height() * (1.15 * len(classes) + 3)))
        self.refresh()

    def draw(self) -> None:
        if not self.values.size:
            return
        colours = theme.current()
        self.name_rows(self._classes, int(0.3 * self.view.width()))
        width = int((self.view.width() - self.item.getAxis("left").width() - 20) / len(self._models))
        names = [elided(self, name, width + width // 12) for name in self._models.values()]
        self.axis("bottom", "", -0.5, len(names) - 0.5, list(enumerate(names)))
        rows, columns = np.nonzero(~np.isnan(self.values))
        values = self.values[rows, columns]
        strengths = 0.04 + 0.5 * (values - values.min(initial=1)) / max(
            values.max(initial=0) - values.min(initial=1), 0.01
        )
        is_lit = [self.lit in (None, owner) for owner in self._models]
        fills = [
            theme.translucent(colours.primary, strength * (1 if is_lit[column] else FADED))
            for strength, column in zip(strengths.tolist(), columns.tolist(), strict=True)
        ]
        self.boxes(columns - 0.48, columns + 0.48, rows - 0.46, rows + 0.46, fills)
        self.item.addItem(
            CellTexts({(int(r), int(c)): f"{100 * v:.0f}" for r, c, v in zip(rows, columns, values, strict=True)})
        )

    def _cell(self, x: float, y: float) -> tuple[int, int] | None:
        row, column = round(y), round(x)
        return (row, column) if 0 <= row < len(self._classes) and 0 <= column < len(self._models) else None

    def owner_at(self, x: float, y: float) -> int | None:
        return list(self._models)[cell[1]] if (cell := self._cell(x, y)) else None

    def stops(self) -> Stops:
        return np.indices(self.values.shape)[::-1].transpose(1, 2, 0).astype(float)

    def describe(self, x: float, y: float) -> str:
        if (cell := self._cell(x, y)) is None or np.isnan(self.values[cell]):
            return ""
        return f"{list(self._models.values())[cell[1]]} on “{self._classes[cell[0]]}”: F1 {self.values[cell]:.1%}"
