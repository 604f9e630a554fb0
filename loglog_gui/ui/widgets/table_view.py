"""A virtual, sortable table that saves as CSV just as it is filtered and sorted."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QFocusEvent, QFontMetrics, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QTableView, QToolButton

from ...app.jobs import JobRunner
from ...app.saves import Output
from ...app.tables import TableWork
from ...engine.base.arrays import Ints
from ...engine.base.table import Column, Table
from ...engine.workflow.export import TABLE_FORMATS, export_for_print
from .. import dialogs
from ..guard import guarded
from .basics import ENTER, tool, unmarked
from .frozen_column import INSET, INTERVAL_SIZE, Elided, FrozenColumn, WithIntervals
from .table_model import Index, TableModel, as_shown

# Names differ at their ends, and a concordance's left side runs up to the match.
ELISIONS = {
    "document": Qt.TextElideMode.ElideMiddle,
    "path": Qt.TextElideMode.ElideMiddle,
    "left": Qt.TextElideMode.ElideLeft,
}
SORTED_AT_ONCE = 5_000  # rows; more go to a worker
MOST_STRETCHES = 2_000  # of selected rows that outlast a new order; with more, Qt takes seconds over each paint


class TableView(QTableView):
    picked = Signal(int)  # the user moved to this row of the engine's table
    opened = Signal(int)  # double-click or Enter

    def __init__(self, jobs: JobRunner, name: str, stretch: Sequence[str] = (), widest: int = 330) -> None:
        """Columns named in `stretch` share whatever width the others leave."""
        super().__init__()
        self._jobs, self.stretch = jobs, stretch
        self._order: tuple[str, bool] | None = None
        self.chosen: int | None = None
        self.widest = widest  # pixels that a column is given at first
        self.narrowest = 150  # and that a stretched one keeps, if it has text for them
        self.lines = 1  # of text in a row
        self.typical: dict[str, str] = {}  # what to measure a column by, if its cells are slow to make
        self.widens: set[str] = set()  # such columns that grow to whatever their cells turn out to hold
        self._scrolls_when_sorted = False
        self._work = TableWork(jobs)
        self._sorted = self._work.sorted
        self._sorted.arrived.connect(lambda: self._show(self._sorted.value or self.table))
        self._quiet = False
        self._natural: dict[int, int] = {}
        self.cells = TableModel(self._work, self)
        self.setModel(self.cells)
        self._with_intervals = WithIntervals(self)
        self.delegates = {key: Elided(self, mode) for key, mode in ELISIONS.items()}
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sectionClicked.connect(self._sort_by)
        self.doubleClicked.connect(lambda index: self.opened.emit(int(self.table.rows[index.row()])))
        self.frozen = FrozenColumn(self)
        self.cells.fetched.connect(self._widen_for)
        self._add_menu()

    def _add_menu(self) -> None:
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        sorting = QMenu("Sort by", self)  # the header cannot be reached by keyboard

        def list_columns() -> None:
            sorting.clear()
            for section, column in enumerate(self.table.columns):
                sorting.addAction(unmarked(column.title), partial(self._sort_by, section))

        sorting.aboutToShow.connect(list_columns)
        copy = QAction("Copy row", self, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self._copy)
        save = QAction("Save table as CSV…", self)
        save.triggered.connect(self.save)
        self.addActions([sorting.menuAction(), copy, save])

    @property
    def table(self) -> Table:
        return self.cells.table

    def cell_text(self, key: str, row: int) -> str:
        return self.table.column(key).text(row)

    def set_table(self, table: Table, order: tuple[str, bool] | None = None) -> None:
        """The user's sort order stays, unless `order` says by which column the table comes sorted."""
        keys = [column.key for column in table.columns]
        if order or (self._order and self._order[0] not in keys):
            self._order = order
        self._arrange(table, None if order else self._order)

    def forget_order(self) -> None:
        """The next table stays in the order in which it comes."""
        self._order = None

    def replace_columns(self, columns: Sequence[Column]) -> None:
        """The same columns with other values. The rows stay where they are, even if they are now out of order."""
        self.cells.replace_columns(columns)
        if self._sorted.running:
            self._arrange(Table(columns, self._sorted.inputs[0].rows), self._order)
        self._grow_for(self.selected_rows[:8].tolist())

    def _grow_for(self, sample: list[int]) -> None:
        for section, column in enumerate(self.table.columns):
            if column.key not in self.stretch and not self.isColumnHidden(section):
                self.setColumnWidth(section, max(self.columnWidth(section), self._width_of(column, sample)))
        self._share_width()

    def _widen_for(self, texts: dict[str, list[str]]) -> None:
        for section, column in enumerate(self.table.columns):
            if column.key in self.widens:
                metrics = QFontMetrics(self.cells.bold_font if column.key in self.cells.bold else self.font())
                needed = max(map(metrics.horizontalAdvance, texts[column.key])) + 2 * INSET + 3
                self.setColumnWidth(section, max(self.columnWidth(section), min(needed, self.viewport().width() // 2)))
                self._share_width()

    def clear(self) -> None:
        self._arrange(Table([], np.empty(0, np.int64)), None)

    def forget(self) -> None:
        """The table, and which row was chosen."""
        self.select(None)
        self.clear()

    def _arrange(self, table: Table, order: tuple[str, bool] | None) -> None:
        self._sorted.clear()
        if order is None:
            self._show(table)
        elif len(table.rows) <= SORTED_AT_ONCE and not table.column(order[0]).slow:
            self._show(table.sorted_by(*order))
        else:
            if table.columns is not self.table.columns:
                self._show(table)  # never leave another corpus's rows on show meanwhile
            self._work.sort(table, *order)

    def _show(self, table: Table) -> None:
        new_columns = table.columns is not self.table.columns
        selected = self.selected_rows
        self.cells.set_table(table)
        if new_columns:
            tall = any(column.intervals is not None for column in table.columns)
            for section, column in enumerate(table.columns):
                drawn_by = self.delegates.get(column.key) if column.intervals is None else self._with_intervals
                self.setItemDelegateForColumn(section, drawn_by)  # type: ignore[arg-type]
            height = 2.35 if tall else self.lines + 0.55
            self.setWordWrap(self.lines > 1)
            self.verticalHeader().setDefaultSectionSize(int(self.fontMetrics().height() * height))
            self._measure()
        else:
            self._grow_for(self._sample())
        self._mark_order()
        self.select(self.chosen, scroll=self._scrolls_when_sorted)
        if len(selected) > 1 and not new_columns:
            self._select_rows(selected)

    def _mark_order(self) -> None:
        keys = [column.key for column in self.table.columns]
        key, descending = self._order or ("", False)
        direction = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        with QSignalBlocker(self.horizontalHeader()):
            self.horizontalHeader().setSortIndicator(keys.index(key) if key in keys else -1, direction)

    def _sort_by(self, section: int) -> None:
        column = self.table.columns[section]
        key, descending = self._order or (None, False)
        self._order = (
            column.key,
            not descending if key == column.key else bool(column.format) and not column.least_first,
        )
        self._mark_order()
        self._arrange(self.table, self._order)
        self.scrollToTop()

    def _sample(self) -> list[int]:
        """A few rows from all through the table; Qt's own way would ask for a thousand."""
        rows = self.table.rows
        sample: list[int] = np.append(rows[:12], rows[:: len(rows) // 16 + 1]).tolist()
        return sample

    def _measure(self) -> None:
        sample = self._sample()
        self._natural = {section: self._width_of(column, sample) for section, column in enumerate(self.table.columns)}
        for section, width in self._natural.items():
            self.setColumnWidth(section, width)
        self._share_width()

    def _width_of(self, column: Column, sample: list[int]) -> int:
        advance = self.fontMetrics().horizontalAdvance
        sample = [*sample, *column.extreme_rows] if len(self.table.rows) else sample
        texts = [self.typical.get(column.key, "n" * 11)] if column.slow else [as_shown(column, row) for row in sample]
        intervals = [int(INTERVAL_SIZE * advance(column.interval(row))) for row in sample]
        extra = 24 * (column.key in self.cells.colours)
        least = advance("n" * 11) if column.key in self.stretch else 0
        widest = max(advance(column.title), least, *(advance(text[:80]) for text in texts), *intervals)
        needed = widest + 2 * INSET + 3 + extra
        return needed if column.format else min(needed, self.widest)

    def _share_width(self) -> None:
        shown = [section for section in range(len(self.table.columns)) if not self.isColumnHidden(section)]
        stretched = [section for section in shown if self.table.columns[section].key in self.stretch]
        fixed = sum(self.columnWidth(section) for section in shown if section not in stretched)
        for section in stretched:
            share = (self.viewport().width() - fixed) // len(stretched)
            self.setColumnWidth(section, max(share, min(self._natural.get(section, 0), self.narrowest)))
        if stretched == [0]:  # rather than end on part of a column, whose figures would mislead
            ends = np.cumsum([self.columnWidth(section) for section in range(len(self.table.columns))])
            spare = self.viewport().width() - ends[ends <= self.viewport().width()]
            self.setColumnWidth(0, self.columnWidth(0) + int(spare[-1] if len(spare) else 0))
        names_rows = shown[:1] == [0] and not (self.table.columns[0].format or self.table.columns[0].slow)
        self.frozen.wanted_width = self._natural.get(0, 0) if names_rows else 0
        self.frozen.place()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def allow_many(self) -> None:
        """Shift, Ctrl and Select All then select several rows. The chosen one is that with the cursor."""
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        # Otherwise the header asks of every row, at each paint, whether its column is wholly selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.cells, self))

    @property
    def selected_rows(self) -> Ints:
        """Of the engine's table, from top to bottom."""
        is_selected = np.zeros(len(self.table.rows), bool)
        selection = self.selectionModel().selection()
        for stretch in map(selection.at, range(selection.count())):
            is_selected[stretch.top() : stretch.bottom() + 1] = True
        return self.table.rows[is_selected]

    def _select_rows(self, rows: Ints) -> None:
        edges = np.flatnonzero(np.diff(np.isin(self.table.rows, rows), prepend=False, append=False)).reshape(-1, 2)
        if len(edges) <= MOST_STRETCHES:
            selection = QItemSelection()
            for top, end in edges.tolist():
                selection.select(self.cells.index(top, 0), self.cells.index(end - 1, len(self.table.columns) - 1))
            self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def select(self, row: int | None, scroll: bool = True) -> None:
        """Show a row of the engine's table as the chosen one, without `picked`."""
        self.chosen, self._quiet = row, True
        self._scrolls_when_sorted = scroll and self._sorted.running
        places = np.flatnonzero(self.table.rows == (-1 if row is None else row))
        self.setAutoScroll(False)
        current = self.cells.index(int(places[0]), 0) if len(places) else QModelIndex()
        flag = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(current, flag.ClearAndSelect | flag.Rows)
        self.setAutoScroll(True)
        self._quiet = False
        if scroll and len(places) and not self.viewport().rect().contains(1, self.rowViewportPosition(int(places[0]))):
            self.verticalScrollBar().setValue(int(places[0]) - self.verticalScrollBar().pageStep() // 2)

    @guarded
    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._quiet and current.isValid() and (row := int(self.table.rows[current.row()])) != self.chosen:
            self.chosen = row
            self.picked.emit(row)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Taking the focus makes the first row current, which is no choice of the user's.
        self._quiet = True
        had_row = self.currentIndex().isValid()
        super().focusInEvent(event)
        if not had_row:
            self.selectionModel().clearCurrentIndex()
        self._quiet = False

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.currentIndex().isValid():
            self.opened.emit(int(self.table.rows[self.currentIndex().row()]))
        else:
            super().keyPressEvent(event)

    def _copy(self) -> None:
        if (place := self.currentIndex().row()) >= 0:
            cells = (self.cells.index(place, section).data() for section in range(len(self.table.columns)))
            QApplication.clipboard().setText("\t".join(cells))

    @property
    def sorted_by(self) -> str:
        return self._order[0] if self._order else ""

    def save(self) -> None:
        write = partial(export_for_print, self.table)
        dialogs.save(self, self._jobs, Output("Save table", self.accessibleName(), TABLE_FORMATS, write))

    def save_button(self) -> QToolButton:
        return tool("tray-arrow-down", f"Save {self.accessibleName().lower()} as CSV", self.save)

    def hide_column(self, key: str, hidden: bool = True) -> None:
        """It is still saved."""
        self.setColumnHidden(self.table.columns.index(self.table.column(key)), hidden)
        self._share_width()

    def colour(self, key: str, of_row: Callable[[int], QColor | None]) -> None:
        self.cells.colours[key] = of_row
