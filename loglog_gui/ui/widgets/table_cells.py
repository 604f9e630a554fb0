"""How a table's cells are drawn."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from .. import theme
from ..guard import guarded
from .table_model import INTERVAL, RIGHT, Index

INTERVAL_SIZE = 0.82  # of the font
INSET = 9  # pixels between text and the side of its cell, as the style sheet has it


class Elided(QStyledItemDelegate):
    """For a column whose text is shortened somewhere other than at its end."""

    def __init__(self, parent: QObject, mode: Qt.TextElideMode) -> None:
        super().__init__(parent)
        self._mode = mode

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = self._mode


class WithIntervals(QStyledItemDelegate):
    """Draws an interval in small type under its value."""

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (interval := index.data(INTERVAL)):
            super().paint(painter, option, index)
            return
        colours, font, half = theme.current(), option.font, option.rect.height() // 2
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.selection))
        painter.setPen(QColor(colours.text))
        painter.drawText(option.rect.adjusted(0, 2, -INSET, 2 - half), RIGHT, index.data())
        font.setPointSizeF(font.pointSizeF() * INTERVAL_SIZE)
        painter.setFont(font)
        painter.setPen(QColor(colours.muted))
        painter.drawText(option.rect.adjusted(0, half, -INSET, -3), RIGHT, interval)
        painter.restore()
