"""Lines drawn in pixels. pyqtgraph's own rely on a feature of SVG that many programs lack."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform

from ...engine.base.arrays import Array
from .. import theme
from ..guard import guarded
from .legend import small_font


class Stroke(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, x: Array, y: Array, stroke: QPen) -> None:
        super().__init__()
        self._path, self._pen = (pg.arrayToQPath(np.asarray(x, float), np.asarray(y, float), connect="finite"), stroke)

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = painter.worldTransform()
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter, to_pixels)

    def _draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.strokePath(to_pixels.map(self._path), self._pen)


class Area(Stroke):
    """An outline that is filled with the pen's colour."""

    def _draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.fillPath(to_pixels.map(self._path), self._pen.color())


class GridLines(Stroke):
    """Lines from one side of the plot to the other."""

    def __init__(self, places: Sequence[float], horizontal: bool, stroke: QPen) -> None:
        super().__init__(np.zeros(2), np.zeros(2), stroke)
        self._places, self._horizontal = places, horizontal
        self.setZValue(-10)

    def paint(self, painter: QPainter, *_: object) -> None:
        view, self._path = self.boundingRect(), QPainterPath()
        for at in self._places:
            self._path.moveTo(QPointF(view.left(), at) if self._horizontal else QPointF(at, view.top()))
            self._path.lineTo(QPointF(view.right(), at) if self._horizontal else QPointF(at, view.bottom()))
        super().paint(painter)


class Dots(Stroke):
    """Thousands of one colour. A scatter item would keep a record for each."""

    def __init__(self, points: Array, colour: QColor, size: float) -> None:
        super().__init__(np.zeros(2), np.zeros(2), QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
        self._points = pg.functions.create_qpolygonf(len(points))
        pg.functions.ndarray_from_qpolygonf(self._points)[:] = points

    def _draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.setPen(self._pen)
        painter.drawPoints(to_pixels.map(self._points))


class CellTexts(Stroke):
    """Hundreds of short texts, each at a row and a column. A text item would lay out a document for each."""

    def __init__(self, texts: Mapping[tuple[int, int], str]) -> None:
        super().__init__(np.zeros(2), np.zeros(2), QPen(QColor(theme.current().text)))
        self._texts = texts

    def _draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.setPen(self._pen)
        painter.setFont(small_font())
        for (row, column), text in self._texts.items():
            cell = to_pixels.mapRect(QRectF(column - 0.5, row - 0.5, 1, 1))
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
