"""The confusion matrix. Colour is the share of the true class, so that small classes show too."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from ...app.jobs import JobRunner
from ...engine.base.arrays import Ints
from ...engine.base.wording import counted
from ...engine.evaluation.tables import shading
from .. import theme
from ..guard import guarded
from .plot import Plot, pen
from .stepper import Stops
from .strokes import GridLines

LEAST_NUMBERED = 6  # pixels of a row's height
SMALLEST_TYPE = 9  # pixels; where rows are lower than this, only some are named
MOST_RULED = 60  # classes
MOST_WITH_ZEROS = 8
CellWords = Callable[[tuple[int, int]], str]  # what follows “3 documents”


class _Numbers(pg.GraphicsObject):  # type: ignore[misc]
    """Writes each cell's count, the largest last."""

    def __init__(self, counts: Ints, strong: Any) -> None:
        super().__init__()
        self._counts, self._strong = counts, strong

    def boundingRect(self) -> QRectF:
        return QRectF(-0.5, -0.5, len(self._counts), len(self._counts))

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        to_screen, colours = painter.transform(), theme.current()
        cell = to_screen.mapRect(QRectF(0, 0, 1, 1))
        font = self.getViewWidget().font()
        font.setPixelSize(int(np.clip(min(cell.height() - 2, cell.width() / 2), 8, 13)))
        if cell.height() < LEAST_NUMBERED:
            return
        painter.resetTransform()
        painter.setFont(font)
        advance = QFontMetricsF(font).horizontalAdvance
        cells = np.argwhere(self._counts >= (len(self._counts) > MOST_WITH_ZEROS))
        for true, predicted in cells[np.argsort(self._counts[tuple(cells.T)], kind="stable")].tolist():
            text = str(self._counts[true, predicted])
            ink = colours.card if self._strong[true, predicted] else colours.faint if text == "0" else colours.text
            area = to_screen.mapRect(QRectF(predicted - 0.5, true - 0.5, 1, 1))
            if (spill := advance(text) + 1 - cell.width()) > 0:  # a long number is the last that may go missing
                area.adjust(-spill / 2 - 1, 0, spill / 2 + 1, 0)
                painter.fillRect(
                    area,
                    QColor(colours.series[int(true != predicted)] if self._strong[true, predicted] else colours.card),
                )
            painter.setPen(QColor(ink))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


class ConfusionPlot(Plot):
    cell_clicked = Signal(int, int)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Confusion matrix")
        self.counts: Ints = np.zeros((0, 0), np.int64)
        self._classes: Sequence[str] = ()
        self._noun = ""
        self._words: CellWords = lambda cell: ""
        self.item.invertY(True)

    def set_matrix(self, counts: Ints, classes: Sequence[str], noun: str, words: CellWords) -> None:
        self.counts, self._classes = counts, classes
        self._noun, self._words = noun, words
        self.refresh()

    def draw(self) -> None:
        if not len(self.counts):
            return
        colours = theme.current()
        strength, dark = shading(self.counts)
        true, predicted = np.nonzero(self.counts)
        shown = np.argsort(-strength[true, predicted])[:5000]
        true, predicted = true[shown], predicted[shown]
        fills = [
            theme.translucent(colours.series[int(t != s)], float(strength[t, s]))
            for t, s in zip(true, predicted, strict=True)
        ]
        end = len(self.counts) - 0.5
        self.boxes(np.array([-0.5]), end, -0.5, end, QColor(colours.window))
        self.boxes(predicted - 0.5, predicted + 0.5, true - 0.5, true + 0.5, fills)
        if len(self.counts) <= MOST_RULED:
            for horizontal in (True, False):
                lines = GridLines(np.arange(0.5, end).tolist(), horizontal, pen(colours.card, 2 if end < 12 else 1))
                lines.setZValue(1)
                self.item.addItem(lines)
        self.item.addItem(_Numbers(self.counts, dark))

    def fit_labels(self) -> None:
        if not (size := len(self.counts)):
            return
        # Small type names every row for as long as it can be read.
        font, row_height = QFont(self.tick_font), (self.view.height() - 55) / size
        if row_height < QFontMetricsF(font).height() - 2:
            font.setPixelSize(max(int(row_height) - 1, SMALLEST_TYPE))
        metrics = QFontMetricsF(font)
        widest = max(map(metrics.horizontalAdvance, self._classes)) + 1
        width = min(widest, 190, self.view.width() / 3)
        room = max((self.view.width() - width - 70) / size, 0.1)
        named = room >= min(widest, 75)

        def short(name: str, pixels: float) -> str:
            return metrics.elidedText(name, Qt.TextElideMode.ElideRight, pixels)

        rows = [(at, short(name, width) + ("" if named else f"  ·  {at + 1}")) for at, name in enumerate(self._classes)]
        columns = [(at, short(name, room) if named else str(at + 1)) for at, name in enumerate(self._classes)]
        row_stride = 1 if row_height >= SMALLEST_TYPE else math.ceil(13 / max(row_height, 0.1))
        column_stride = max(math.ceil(1.3 * metrics.horizontalAdvance(str(size)) / room), 1)
        self.axis("left", f"True {self._noun}", -0.5, size - 0.5, rows[::row_stride], font=font)
        self.axis("bottom", f"Predicted {self._noun}", -0.5, size - 0.5, columns[::column_stride], font=font)

    def stops(self) -> Stops:
        return np.indices(self.counts.shape)[::-1].transpose(1, 2, 0).astype(float)

    def _cell(self, x: float, y: float) -> tuple[int, int] | None:
        cell = round(y), round(x)
        return cell if min(cell) >= 0 and max(cell) < len(self.counts) else None

    def describe(self, x: float, y: float) -> str:
        if not (cell := self._cell(x, y)):
            return ""
        share = self.counts[cell] / max(self.counts[cell[0]].sum(), 1)
        return f"{counted(self.counts[cell], 'document')} ({share:.1%} of the row)\n{self._words(cell)}"

    def activate(self, x: float, y: float) -> None:
        if (cell := self._cell(x, y)) and self.counts[cell]:
            self.cell_clicked.emit(*cell)
