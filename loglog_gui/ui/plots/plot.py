"""The base of every plot: house style, hover, click and keys.

pyqtgraph's bars, scatter and error bars ignore its log mode, so every plot here draws in plain
coordinates and labels its own ticks.
"""

import html
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QCursor,
    QFocusEvent,
    QFont,
    QFontMetricsF,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPen,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QToolButton, QWidget

from ...app.jobs import JobRunner
from ...engine.base.arrays import Array
from .. import theme
from ..direction import unscrambled
from ..guard import guarded
from ..widgets.basics import elided, tool
from ..widgets.layouts import column
from . import export
from .figure import FigureDialog, copy_picture
from .legend import Legend, small_font
from .stepper import Stepper, Stops, show_tip
from .strokes import Area, GridLines, Stroke

Ticks = Sequence[tuple[float, str]]


def pen(colour: QColor | str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


class _Axis(pg.AxisItem):  # type: ignore[misc]
    @guarded
    def paint(self, painter: QPainter, *rest: object) -> None:
        painter.setClipRect(self.boundingRect().adjusted(-2, -2, 2, 2))  # Qt's SVG writer would keep the last clip
        super().paint(painter, *rest)


class _View(pg.PlotWidget):  # type: ignore[misc]
    def viewportEvent(self, event: QEvent) -> bool:
        """When the pointer rests, Qt asks the scene for a tooltip, finds none, and would hide the one on show."""
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))


class Plot(QWidget):
    """A subclass keeps its data and implements `draw`; it calls `refresh` when the data change."""

    redraws_on_resize = False  # for one that names as many points as have room
    least_figure_height = 0  # pixels; for one whose rows would overlap in a figure of the usual size

    def __init__(self, jobs: JobRunner, name: str) -> None:
        super().__init__()
        self._stale = True
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view: Any = _View(enableMenu=False, axisItems={side: _Axis(side) for side in ("left", "bottom")})
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setAntialiasing(True)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.item: Any = self.view.getPlotItem()
        self.item.hideButtons()
        self.item.setMouseEnabled(False, False)
        self.item.disableAutoRange()
        self.legend = Legend(self.item)
        self.setLayout(column(self.view))
        self.setMinimumSize(120, 90)
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.view.scene().sigMouseClicked.connect(self._click)
        self.item.vb.sigResized.connect(self._room_changed)
        self.stepper = Stepper(self, parent=self)
        self.save, copy = QAction("Save picture…", self, enabled=False), QAction("Copy picture", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.save.triggered.connect(lambda: self._ask_for_figure(jobs))
        copy.triggered.connect(lambda: copy_picture(export.image(self.view), jobs))
        self.addActions([self.save, copy])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def tick_font(self) -> QFont:
        return small_font()

    def _ask_for_figure(self, jobs: JobRunner) -> None:
        dialog = FigureDialog(self, self.posed, jobs, self.least_figure_height)
        self.save.enabledChanged.connect(dialog.reject)  # a job that ends may put a message in the plot's place
        dialog.open()

    def pixel_of(self, x: float, y: float) -> QPoint:
        pixel: QPoint = self.view.mapFromScene(self.item.vb.mapViewToScene(QPointF(x, y)))
        return pixel

    def draw(self) -> None:
        raise NotImplementedError

    def describe(self, x: float, y: float) -> str:
        """The tooltip at a point."""
        return ""

    def activate(self, x: float, y: float) -> None:
        """A click at a point."""

    def point_at(self, point: tuple[float, float] | None) -> None:
        """The pointer is there, or has left."""

    def stops(self) -> Stops:
        """The points that the arrow keys visit."""
        return np.empty((0, 0, 2))

    def fit_labels(self) -> None:
        """Called when the room for the plot changes."""

    @guarded
    def refresh(self) -> None:
        """Redraw now if on screen, or else when next shown."""
        self._stale = not self.isVisible()
        if self._stale:
            return
        colours = theme.current()
        self.item.clear()
        self.legend.set_entries([])
        self.view.setBackground(colours.card)
        for side in ("left", "bottom"):
            axis = self.item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(pen(colours.edge))
            axis.setTextPen(colours.muted)
            axis.setStyle(tickLength=4, tickTextOffset=4, maxTickLevel=0, hideOverlappingLabels=False)
            axis.label.setFont(self.tick_font)
        self.draw()
        self.legend.arrange()
        self.fit_labels()
        self.item.layout.activate()  # a plot drawn as it is first shown gets no layout request
        self.stepper.hide()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.save.setEnabled(True)
        if self._stale:
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.save.setEnabled(event.spontaneous())  # only minimised

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.legend.arrange()
        if self.redraws_on_resize:
            self.refresh()

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.stepper.press(Qt.Key(event.key())):
            super().keyPressEvent(event)

    @guarded
    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.stepper.step(0, 0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.stepper.hide()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and not self._stale:
            self.refresh()

    def axis(
        self,
        side: str,
        title: str,
        low: float,
        high: float,
        ticks: Ticks,
        grid: bool = False,
        font: QFont | None = None,
    ) -> None:
        font = font or self.tick_font
        axis, ticks = self.item.getAxis(side), [(at, text) for at, text in ticks if low <= at <= high]
        axis.setLabel(html.escape(unscrambled(title)), color=theme.current().muted)
        axis.setTicks([ticks])
        axis.setTickFont(font)
        if side == "left":
            widest = max((QFontMetricsF(font).horizontalAdvance(text) for _, text in ticks), default=0)
            axis.setWidth(widest + 12 + (self.fontMetrics().height() + 4 if title else 0))
        else:
            axis.setHeight(self.fontMetrics().height() * (2.6 if title else 1.5))
        axis.resizeEvent()  # centres the title, which pyqtgraph does only when the size changes
        (self.item.setYRange if side == "left" else self.item.setXRange)(float(low), float(high), padding=0)
        if grid:
            faint = pen(theme.translucent(theme.current().border, 0.7))
            self.item.addItem(GridLines([at for at, _ in ticks], side == "left", faint))

    def name_rows(self, names: Iterable[str], pixels: int, least: int = 0) -> list[str]:
        """The left axis, with room for at `least` so many rows. Returns the names as they are shown."""
        shown = [elided(self, name, pixels) for name in names]
        self.axis("left", "", -0.6, max(len(shown), least) - 0.4, list(enumerate(shown)))
        return shown

    def line(self, x: Array, y: Array, stroke: QPen) -> None:
        self.item.addItem(Stroke(x, y, stroke))

    def band(self, x: Array, low: Array, high: Array, fill: QColor) -> None:
        self.item.addItem(Area(np.append(x, x[::-1]), np.append(low, high[::-1]), QPen(fill)))

    def points(self, x: Array, y: Array, colour: QColor, size: float = 7, symbol: str = "o") -> None:
        self.item.addItem(pg.ScatterPlotItem(x, y, size=size, symbol=symbol, brush=colour, pen=None, antialias=True))

    def boxes(self, left: Any, right: Any, bottom: Any, top: Any, colours: QColor | list[QColor]) -> None:
        if np.size(left) and np.size(top):
            fill = {"brushes" if isinstance(colours, list) else "brush": colours}
            self.item.addItem(pg.BarGraphItem(x0=left, x1=right, y0=bottom, y1=top, pen=pg.mkPen(None), **fill))

    def text(self, x: float, y: float, text: str, anchor: tuple[float, float], backed: bool = False) -> None:
        colours = theme.current()
        item = pg.TextItem(text, colours.text, anchor=anchor, fill=colours.card if backed else None)
        item.setFont(self.tick_font)
        item.setPos(x, y)
        self.item.addItem(item)

    @guarded
    def _room_changed(self, *_: object) -> None:
        if not self._stale:
            self.fit_labels()

    def _data_point(self, scene_point: QPointF) -> tuple[float, float] | None:
        if self._stale or not self.item.vb.sceneBoundingRect().contains(scene_point):
            return None
        point = self.item.vb.mapSceneToView(scene_point)
        return point.x(), point.y()

    def _hover(self, scene_point: QPointF) -> None:
        text = self.describe(*point) if (point := self._data_point(scene_point)) else ""
        show_tip(QCursor.pos(), text, self.view)
        self.point_at(point)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.point_at(None)

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (point := self._data_point(event.scenePos())):
            self.activate(*point)

    @contextmanager
    def posed(self, size: QSize, title: str = "", on_white: bool = True) -> Iterator[Any]:
        """The view as a figure wants it. The screen is not painted meanwhile."""
        before = self.view.size()
        try:
            with theme.on_paper() if on_white else nullcontext():
                self.legend.title = title
                self.view.resize(size)
                self.refresh()
                yield self.view
        finally:
            self.legend.title = ""
            self.view.resize(before)
            self.refresh()

    def save_button(self) -> QToolButton:
        button = tool("image-outline", "Save or copy the picture", self.save.trigger)
        button.setEnabled(self.save.isEnabled())
        self.save.enabledChanged.connect(button.setEnabled)
        return button
