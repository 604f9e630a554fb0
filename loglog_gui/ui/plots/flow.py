"""The flow diagram of a screening. Its lettering is scaled with it, so that it fits any figure."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem, QGraphicsRectItem, QGraphicsSimpleTextItem

from ...app.jobs import JobRunner
from ...engine.analyses.active_learning.flow import BOX_WIDTH, LETTER, PADDING, Diagram
from .. import theme
from .plot import Plot, pen
from .stepper import Stops


class FlowDiagram(Plot):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Flow diagram")
        self.diagram: Diagram | None = None
        self.item.invertY()
        self.item.setAspectLocked()
        for side in ("left", "bottom"):
            self.item.hideAxis(side)

    def _lettering(self, text: str, is_bold: bool = False) -> QGraphicsSimpleTextItem:
        font = QFont(self.font())
        font.setPixelSize(LETTER)
        font.setBold(is_bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        item = QGraphicsSimpleTextItem(text)
        item.setFont(font)
        item.setBrush(QColor(theme.current().text))
        item.setScale(min(1, (BOX_WIDTH - 2 * PADDING) / max(item.boundingRect().width(), 1)))
        self.item.addItem(item)
        return item

    def draw(self) -> None:
        if (diagram := self.diagram) is None:
            return
        ink = QColor(theme.current().muted)
        for box in diagram.boxes:
            self.item.addItem(frame := QGraphicsRectItem(QRectF(*box)))
            frame.setPen(pen(ink))
        for name, box in diagram.stages:
            self.item.addItem(band := QGraphicsRectItem(QRectF(*box)))
            band.setPen(Qt.PenStyle.NoPen)
            band.setBrush(theme.translucent(theme.series_colour(0), 0.2))
            title = self._lettering(name)
            title.setRotation(-90)
            title.setPos(
                band.rect().center() + QPointF(-title.boundingRect().height(), title.boundingRect().width()) / 2
            )
        for outline in diagram.arrows:
            self.item.addItem(arrow := QGraphicsPolygonItem(QPolygonF([QPointF(*point) for point in outline])))
            arrow.setPen(Qt.PenStyle.NoPen)
            arrow.setBrush(ink)
        for words in diagram.words:
            line = self._lettering(words.text, words.is_bold)
            line.setPos(words.x, words.y - line.scale() * QFontMetricsF(line.font()).ascent())

    def fit_labels(self) -> None:
        if self.diagram:
            self.item.setRange(QRectF(0, 0, self.diagram.width, self.diagram.height), padding=0.015)

    def stops(self) -> Stops:
        if self.diagram is None:
            return super().stops()
        return np.array([[(box.x + box.width / 2, box.y + box.height / 2) for box in self.diagram.boxes]])

    def describe(self, x: float, y: float) -> str:
        boxes, words = (self.diagram.boxes, self.diagram.words) if self.diagram else ((), ())
        area = next((area for box in boxes if (area := QRectF(*box)).contains(x, y)), QRectF())
        return "\n".join(each.text for each in words if area.contains(each.x, each.y))
