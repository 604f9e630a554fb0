"""A table's cell in which one of several bracketed words stands out."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from ...engine.base.table import MARK
from .. import theme
from ..guard import guarded
from .frozen_column import INSET, Elided
from .table_model import MARKED, Index


class MarkedCell(Elided):
    def __init__(self, view: QWidget, mode: Qt.TextElideMode, which: Callable[[], int | None]) -> None:
        """`which` gives the word's place among them; from the end if it is negative."""
        super().__init__(view, mode)
        self._view, self._which = view, which

    def span(self, index: Index) -> tuple[str, str] | None:
        """The text before the word, and the word."""
        pieces, which = index.data(MARKED).split(MARK), self._which()
        if which is None or not -(len(pieces) // 2) <= which < len(pieces) // 2:
            return None
        place = 2 * (which % (len(pieces) // 2)) + 1
        return "".join(pieces[:place]), pieces[place]

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (span := self.span(index)) is None:
            QStyledItemDelegate.paint(self, painter, option, index)
            return
        colours, rect, mark = theme.current(), option.rect.adjusted(INSET, 0, -INSET, 0), QTextLayout.FormatRange()
        mark.start, mark.length = (len(each.encode("utf-16-le", "replace")) // 2 for each in span)
        mark.format.setForeground(QColor(colours.accent))
        mark.format.setFontWeight(QFont.Weight.DemiBold)
        layout, manner = QTextLayout(index.data(), option.font), QTextOption(Qt.AlignmentFlag.AlignAbsolute)
        manner.setTextDirection(option.direction)
        layout.setTextOption(manner)
        layout.setFormats([mark])
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        ends_right = (self._mode == Qt.TextElideMode.ElideLeft) == (option.direction == Qt.LayoutDirection.LeftToRight)
        left = rect.right() + 1 - line.horizontalAdvance() if ends_right else rect.left()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.selection))
        painter.setClipRect(rect)
        painter.setPen(QColor(colours.text))
        layout.draw(painter, QPointF(left - line.naturalTextRect().left(), rect.center().y() + 1 - line.height() / 2))
        painter.restore()
