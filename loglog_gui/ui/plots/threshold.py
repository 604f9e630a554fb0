"""A precision-recall curve with the model's own place on it, and a handle that moves the threshold."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent

from ...app.jobs import JobRunner
from ...engine.evaluation.curves import TradeOff
from ...engine.evaluation.goals import threshold_reading
from .. import theme
from ..guard import guarded
from ..widgets.basics import ENTER
from .legend import Dot, Entry
from .lines import PAD, LinePlot
from .plot import pen
from .stepper import FAR, Stops, in_a_row
from .strokes import GridLines

REACH = 12  # pixels within which the handle, its line or the curve is caught
RING = 20  # pixels across
Key = Qt.Key
STEPS = {
    **dict.fromkeys((Key.Key_Left, Key.Key_Down), -1),
    **dict.fromkeys((Key.Key_Right, Key.Key_Up), 1),
    **dict.fromkeys((*ENTER, Key.Key_Space), 0),
    Key.Key_PageDown: -10,
    Key.Key_PageUp: 10,
    Key.Key_Home: -FAR,
    Key.Key_End: FAR,
}
MOUSE = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease)


class ThresholdPlot(LinePlot):
    """Without marks it is a plain `LinePlot`."""

    moved = Signal()
    let_go = Signal()

    def __init__(self, jobs: JobRunner, name: str) -> None:
        super().__init__(jobs, name)
        self.own: tuple[float, float] | None = None  # the model's recall and precision
        self.trade_off: TradeOff | None = None
        self.place = 0  # of the handle, in `trade_off`
        self.is_held = False
        self._handle: list[Any] = []
        self.view.viewport().installEventFilter(self)

    def set_marks(self, own: tuple[float, float] | None, trade_off: TradeOff | None, place: int = 0) -> None:
        """To be followed by `set_lines` or `refresh`."""
        self.own, self.trade_off, self.place = own, trade_off, place
        self.is_held = False
        self.view.viewport().unsetCursor()

    @property
    def handle(self) -> tuple[float, float]:
        assert self.trade_off
        return float(self.trade_off.recall[self.place]), float(self.trade_off.precision[self.place])

    def draw_marks(self) -> list[Entry]:
        colours = theme.current()
        entries: list[Entry] = []
        self._handle = []
        if self.trade_off:
            stroke = pen(colours.accent, 1.5, Qt.PenStyle.DashLine)
            ring = pg.mkPen(colours.accent, width=2.5)  # in pixels, whatever the symbol's size
            fill = theme.translucent(colours.accent, 0.22)
            self._handle = [
                GridLines([0], False, stroke),
                pg.ScatterPlotItem([0], [0], size=RING, brush=fill, pen=ring, antialias=True),
            ]
            for item in self._handle:
                self.item.addItem(item)
            self._place_handle()
            entries.append(("Threshold", stroke))
        if self.own:
            self.points(np.array(self.own[:1]), np.array(self.own[1:]), QColor(colours.text), 9)
            entries.insert(0, ("This model", Dot(QColor(colours.text))))
        return entries

    def fit_labels(self) -> None:
        """Leave room for the whole ring at either end of each axis, however small the plot."""
        if self._handle:
            room = RING / 2 + 3
            box = self.item.vb
            x, y = (max(PAD, room / max(side - 2 * room, room)) for side in (box.width(), box.height()))
            box.setRange(xRange=(-x, 1 + x), yRange=(-y, 1 + y), padding=0)

    def _place_handle(self) -> None:
        if self._handle:
            line, ring = self._handle
            line.setPos(self.handle[0], 0)
            ring.setPos(*self.handle)

    def move_to(self, place: int) -> None:
        if self.trade_off:
            self.place = int(np.clip(place, 0, len(self.trade_off.hits) - 1))
            self._place_handle()
            self.stepper.hide()
            self.setAccessibleDescription(". ".join(threshold_reading(self.trade_off, self.place)))
            self.moved.emit()

    def _nearest(self, x: float) -> int:
        assert self.trade_off
        return int(np.abs(self.trade_off.recall - x).argmin())

    def stops(self) -> Stops:
        return in_a_row(*([each] for each in self.handle)) if self.trade_off else super().stops()

    def describe(self, x: float, y: float) -> str:
        if self.trade_off is None:
            return super().describe(x, y)
        return "" if self.is_held else "\n".join(threshold_reading(self.trade_off, self._nearest(x)))

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.trade_off and (key := Key(event.key())) in STEPS:
            self.move_to(self.place + STEPS[key])
            self.let_go.emit()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in MOUSE and isinstance(event, QMouseEvent) and self.trade_off:
            self._follow(event)
        return False

    def _is_within_reach(self, pixel: QPoint, nearest: int) -> bool:
        assert self.trade_off
        on_curve = self.pixel_of(self.trade_off.recall[nearest], self.trade_off.precision[nearest])
        is_on_line = abs(pixel.x() - self.pixel_of(*self.handle).x()) <= REACH
        is_inside = self.item.vb.sceneBoundingRect().contains(self.view.mapToScene(pixel))
        return is_inside and (is_on_line or (pixel - on_curve).manhattanLength() <= 2 * REACH)

    @guarded
    def _follow(self, event: QMouseEvent) -> None:
        pixel = event.position().toPoint()
        nearest = self._nearest(self.item.vb.mapSceneToView(self.view.mapToScene(pixel)).x())
        is_near = self._is_within_reach(pixel, nearest)
        is_left = event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseButtonPress and is_left and is_near:
            self.is_held = True
            self.setFocus()  # so that the keys carry on from here
        if self.is_held:
            self.move_to(nearest)
        if event.type() == QEvent.Type.MouseButtonRelease and is_left and self.is_held:
            self.is_held = False
            self.let_go.emit()
        shape = Qt.CursorShape.SizeHorCursor if is_near or self.is_held else Qt.CursorShape.ArrowCursor
        self.view.viewport().setCursor(shape)
