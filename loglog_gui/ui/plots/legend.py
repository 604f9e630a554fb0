"""A legend, and a figure's title, in a band above the plot, where they hide nothing and are saved with the picture.

pyqtgraph's own lies over the data, and reads names as HTML.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QTransform
from PySide6.QtWidgets import QApplication, QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from ...engine.base.ticks import DASHES
from .. import theme
from ..guard import guarded


class Dot(NamedTuple):
    colour: QColor
    symbol: str = "o"
    stroke: QPen | None = None  # of a line through it


Entry = tuple[str, QPen | Dot | QColor]  # a line, a point or a block
SAMPLE, PAD, WIDEST = 18, 5, 220
TITLE = Qt.TextFlag.TextWordWrap
MARGINS = (2, 8, 14, 2)


def small_font() -> QFont:
    font = QFont(QApplication.font())
    font.setPointSizeF(font.pointSizeF() * 0.9)
    return font


class Legend(QGraphicsItem):
    def __init__(self, plot: Any) -> None:
        super().__init__(plot)
        self._plot = plot
        self.title = ""
        self._entries: list[Entry] = []
        self._places: list[QPointF] = []
        self._area = QRectF()
        self._take_fonts()
        self._title_area = QRectF()
        plot.layout.setContentsMargins(*MARGINS)

    def _take_fonts(self) -> None:
        self._font = small_font()
        self._metrics = QFontMetricsF(self._font)
        self._title_font = QFont(QApplication.font())
        self._title_font.setWeight(QFont.Weight.DemiBold)

    def set_entries(self, entries: Sequence[Entry]) -> None:
        self._take_fonts()
        elide = self._metrics.elidedText
        self._entries = [(elide(name, Qt.TextElideMode.ElideRight, WIDEST), mark) for name, mark in entries]

    def arrange(self) -> None:
        """Flow the entries into lines that end at the right edge, and make room for them."""
        room, step = self._plot.getViewWidget().width() - MARGINS[2], self._metrics.height() + 1
        lines: list[list[float]] = []
        for name, _ in self._entries:
            width = SAMPLE + 3 * PAD + self._metrics.horizontalAdvance(name)
            if not lines or sum(lines[-1]) + width > room:
                lines.append([])
            lines[-1].append(width)
        self._title_area = QRectF(0, 0, room, 0)
        if self.title:
            lines_of_title = QFontMetricsF(self._title_font).boundingRect(
                QRectF(0, 0, room - PAD, 0), TITLE, self.title
            )
            self._title_area = QRectF(2 * PAD, PAD, room - PAD, lines_of_title.height() + 2)
        top = self._title_area.bottom()
        self._places = [
            QPointF(room + 2 * PAD - sum(line[place:]), top + (number + 0.5) * step + 2)
            for number, line in enumerate(lines)
            for place in range(len(line))
        ]
        height, height_before = top + len(lines) * step, self._area.height()
        self.prepareGeometryChange()
        self._area = QRectF(0, 0, room + MARGINS[2], height and height + 4)
        if height or height_before:
            self._plot.layout.setContentsMargins(MARGINS[0], MARGINS[1] + height, *MARGINS[2:])

    def boundingRect(self) -> QRectF:
        return self._area

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setClipRect(self._area)  # Qt's SVG writer would keep the last clip
        painter.setFont(self._title_font)
        painter.setPen(QColor(theme.current().text))
        painter.drawText(self._title_area, TITLE, self.title)
        painter.setFont(self._font)
        for (name, mark), place in zip(self._entries, self._places, strict=False):
            x, y = place.x(), place.y()
            if isinstance(mark, QPen):
                painter.setPen(mark)
                painter.drawLine(QLineF(x, y, x + SAMPLE, y))
            elif isinstance(mark, Dot):
                if mark.stroke:
                    painter.setPen(mark.stroke)
                    painter.drawLine(QLineF(x, y, x + SAMPLE + 2, y))
                centre = x + SAMPLE / 2 + 1 if mark.stroke else x + SAMPLE - 5
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.fillPath(QTransform(9, 0, 0, 9, centre, y).map(Symbols[mark.symbol]), mark.colour)
            else:
                painter.fillRect(QRectF(x + SAMPLE - 11, y - 5, 11, 10), mark)
            painter.setPen(QColor(theme.current().text))
            painter.drawText(QRectF(x + SAMPLE + PAD, y - 20, WIDEST + PAD, 40), Qt.AlignmentFlag.AlignVCenter, name)


SYMBOLS = ("o", "s", "t1", "d", "t", "+", "x", "star")  # as pyqtgraph names them


def symbol_of(place: int) -> str:
    return SYMBOLS[place % len(SYMBOLS)]


def dashed(stroke: QPen, place: int) -> QPen:
    stroke = QPen(stroke)
    if pattern := DASHES[place % len(DASHES)]:
        stroke.setDashPattern(pattern)
    return stroke
