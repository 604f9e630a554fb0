"""The engine's tables as a Qt model that makes only the cells on screen."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont

from ...app.tables import TableWork
from ...engine.base.table import MARK, Column, Table
from .. import theme
from ..guard import guarded
from ..host import Pause
from .basics import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
NO_PARENT = QModelIndex()
DISPLAY, ALIGNMENT, DECORATION, TOOLTIP, FONT = map(
    int, (Role.DisplayRole, Role.TextAlignmentRole, Role.DecorationRole, Role.ToolTipRole, Role.FontRole)
)
INTERVAL, MARKED = int(Role.UserRole), int(Role.UserRole) + 1
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def as_shown(column: Column, row: int) -> str:
    text = column.text(row)
    return text.replace("-", "−", text.startswith("-")) if column.format else text


class TableModel(QAbstractTableModel):
    fetched = Signal(object)  # each slow column's newest texts

    def __init__(self, work: TableWork, parent: QObject) -> None:
        super().__init__(parent)
        self.table = Table([], np.empty(0, np.int64))
        self.colours: dict[str, Callable[[int], QColor | None]] = {}  # column → a row's dot
        self.alignments: dict[str, Qt.AlignmentFlag] = {}
        self.bold: set[str] = set()
        self.bold_font = QFont()
        self.bold_font.setWeight(QFont.Weight.DemiBold)
        self._work = work
        work.cells.arrived.connect(self._take_cells)
        self._fetched: dict[int, dict[str, str]] = {}
        self._wanted: dict[int, None] = {}
        self._fetch_soon = Pause(self, self._fetch)

    def set_table(self, table: Table) -> None:
        self.beginResetModel()
        if table.columns is not self.table.columns:
            self._work.cells.clear()
            self._fetched, self._wanted = {}, {}
        self.table = table
        self.endResetModel()

    def replace_columns(self, columns: Sequence[Column]) -> None:
        """With as many others, of which the slow ones are the same. Unlike a reset, this leaves the view as it is."""
        self.table = Table(columns, self.table.rows)
        self._announce_cells()

    def _announce_cells(self) -> None:
        if self.rowCount():
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def _alignment(self, column: Column) -> Qt.AlignmentFlag:
        return self.alignments.get(column.key, RIGHT if column.format else LEFT)

    @guarded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        return {DISPLAY: column.title, TOOLTIP: tip(column.help), ALIGNMENT: self._alignment(column)}.get(role)

    @guarded
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, ALIGNMENT, DECORATION, TOOLTIP, FONT, INTERVAL, MARKED):
            return None
        column, row = self.table.columns[index.column()], int(self.table.rows[index.row()])
        if role == DISPLAY:
            return self._text(column, row).replace(MARK, "")
        if role == MARKED:
            return self._text(column, row)
        if role == ALIGNMENT:
            return self._alignment(column)
        if role == INTERVAL:
            return column.interval(row)
        if role == TOOLTIP:
            return None if column.format else tip(str(self.data(index)) if column.slow else str(column.cell(row)))
        if role == FONT and column.key in self.bold:
            return self.bold_font
        if role == DECORATION and column.key in self.colours and (colour := self.colours[column.key](row)):
            return theme.dot(colour)
        return None

    def _text(self, column: Column, row: int) -> str:
        if not column.slow:
            return as_shown(column, row)
        if row in self._fetched:
            return self._fetched[row][column.key]
        if row not in self._wanted:
            self._wanted[row] = None
            self._fetch_soon.start()
        return ""

    def _fetch(self) -> None:
        """Cells that mean reading a document are made on a worker, latest requests first."""
        self._wanted = dict.fromkeys(list(self._wanted)[-200:])
        if self._wanted:
            self._work.fetch(self.table, list(self._wanted))

    def _take_cells(self) -> None:
        (slow, _), cells = self._work.cells.of, self._work.cells.value or {}
        self._work.cells.clear()
        self._fetched = (self._fetched if len(self._fetched) < 5000 else {}) | cells
        self._wanted = {row: None for row in self._wanted if row not in cells}
        self._announce_cells()
        self.fetched.emit({column.key: [texts[column.key] for texts in cells.values()] for column in slow})
