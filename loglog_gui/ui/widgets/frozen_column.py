"""A table's first column, kept in view while the others scroll under it."""

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from .. import theme
from ..guard import guarded
from .basics import elided
from .table_model import ALIGNMENT, INTERVAL, LEFT, RIGHT, Index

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


MOST_WIDTH = 0.4  # of the table's


class FrozenColumn(QWidget):
    """Only a picture over the table, so the selection, the keys and the order remain the table's."""

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self.wanted_width = 0  # none, if the first column does not name the rows
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        view.horizontalScrollBar().valueChanged.connect(lambda: self.place())

    def place(self) -> None:
        view = self._view
        area = view.viewport().geometry().united(view.horizontalHeader().geometry())
        width = min(self.wanted_width, view.columnWidth(0), int(MOST_WIDTH * area.width()))
        covered = view.columnAt(width - 1)
        if covered > 0 and view.model().headerData(covered, Qt.Orientation.Horizontal, ALIGNMENT) == RIGHT:
            width = view.columnViewportPosition(covered) + view.columnWidth(covered)  # half a number would mislead
        self.setGeometry(area.left(), area.top(), width, area.height())
        self.setVisible(width > 0 and view.horizontalScrollBar().value() > 0)
        self.raise_()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        view, model, colours = self._view, self._view.model(), theme.current()
        top = view.horizontalHeader().height()
        with QPainter(self) as painter:

            def draw(text: str, y: int, height: int, ink: str, paper: str) -> None:
                painter.fillRect(0, y, self.width(), height, QColor(paper))
                painter.setPen(QColor(ink))
                room = QRect(INSET, y, self.width() - INSET - 2, height)
                painter.drawText(room, LEFT, elided(self, text, room.width(), keep_end=True))

            painter.fillRect(self.rect(), QColor(colours.card))
            for place in range(max(view.rowAt(0), 0), model.rowCount()):
                if (y := top + view.rowViewportPosition(place)) > self.height():
                    break
                paper = colours.selection if view.selectionModel().isSelected(model.index(place, 0)) else colours.card
                draw(model.index(place, 0).data(), y, view.rowHeight(place), colours.text, paper)
            draw(model.headerData(0, Qt.Orientation.Horizontal), 0, top, colours.muted, colours.card)
            painter.setPen(QColor(colours.border))
            painter.drawLine(0, top - 1, self.width(), top - 1)
            painter.drawLine(self.rect().topRight(), self.rect().bottomRight())
