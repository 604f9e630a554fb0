"""Lines drawn in pixels. pyqtgraph's own rely on a feature of SVG that many programs lack."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform

from ...engine.base.arrays import Array
from ..guard import guarded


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
        path = painter.worldTransform().map(self._path)
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(path, self._pen)


class Area(Stroke):
    """A filled outline."""

    def __init__(self, x: Array, y: Array, fill: QColor) -> None:
        super().__init__(x, y, QPen(fill))

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        path = painter.worldTransform().map(self._path)
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(path, self._pen.color())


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

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        points = painter.worldTransform().map(self._points)
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._pen)
        painter.drawPoints(points)
