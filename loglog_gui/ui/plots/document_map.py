"""The map: a dot for each document. The wheel zooms, and a drag draws a lasso or moves the map."""

import textwrap
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QWheelEvent

from ...app.jobs import JobRunner
from ...engine.analyses.themes.colourings import Colouring
from ...engine.analyses.themes.document_map import DocumentMap
from ...engine.base.arrays import Bools, Floats, Ints
from .. import theme
from ..guard import guarded
from .legend import Dot, Entry
from .plot import Plot, pen
from .stepper import Stops, in_a_row
from .strokes import Dots, Stroke

MOST_DRAWN = 8000  # dots; zooming in brings out the rest
MOST_IN_LEGEND = 12  # more groups are named on the map itself
REACH = 8  # pixels within which the pointer means a dot
LEAST_DRAG = 6  # pixels
WHOLE = 1.04  # the width of the first view
CLOSEST = 0.01
ZOOM = 1.4
NAME_WIDTH = 150  # pixels
KEYS = {Qt.Key.Key_Plus: ZOOM, Qt.Key.Key_Equal: ZOOM, Qt.Key.Key_Minus: 1 / ZOOM, Qt.Key.Key_0: 0.0}


class MapPlot(Plot):
    clicked = Signal(int)  # a document's row
    encircled = Signal(object)  # the lasso's outline
    viewed = Signal()  # `drawn` may have changed
    redraws_on_resize = True

    def __init__(self, jobs: JobRunner, opening: Callable[[int], str]) -> None:
        super().__init__(jobs, "Map of the documents")
        self._opening = opening
        self.map: DocumentMap | None = None
        self._colouring: Colouring | None = None
        self._names_on_map = True
        self._listed: Bools | None = None  # by place in the map
        self._ringed: Sequence[int] = ()
        self.drawn: Ints = np.empty(0, np.int64)  # places in the map
        self.is_thinned = False
        self.drag_moves = False
        self._centre = np.full(2, 0.5)
        self._width = WHOLE
        self._trail: list[QPointF] = []  # the pointer's, while a button is down
        self._lasso: Stroke | None = None
        for side in ("left", "bottom"):
            self.item.hideAxis(side)
        self.view.viewport().installEventFilter(self)

    def set_map(self, document_map: DocumentMap | None, colouring: Colouring | None, names_on_map: bool) -> None:
        if document_map is not self.map:
            self._centre, self._width, self._listed, self._ringed = np.full(2, 0.5), WHOLE, None, ()
        self.map = document_map
        self._colouring = colouring
        self._names_on_map = names_on_map or (colouring is not None and len(colouring.names) > MOST_IN_LEGEND)
        self.refresh()

    def mark(self, listed: Ints | None, ringed: Sequence[int]) -> None:
        """The documents that are not listed fade."""
        self._listed = None if listed is None or self.map is None else np.isin(self.map.rows, listed)
        self._ringed = ringed
        self.refresh()

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        """By 0, it shows the whole."""
        width = float(np.clip(self._width / factor, CLOSEST, 2 * WHOLE)) if factor else WHOLE
        about = self._centre if about is None else about
        self._centre = about + (self._centre - about) * width / self._width if factor else np.full(2, 0.5)
        self._width = width
        self.refresh()

    def _in_view(self) -> Ints:
        assert self.map
        return np.flatnonzero((np.abs(self.map.points - self._centre) <= self._width / 2).all(axis=1))

    def draw(self) -> None:
        if (document_map := self.map) is None or (colouring := self._colouring) is None:
            return
        (left, bottom), (right, top) = self._centre - self._width / 2, self._centre + self._width / 2
        self.item.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
        in_view = self._in_view()
        is_listed = np.ones(len(document_map.rows), bool) if self._listed is None else self._listed
        few = in_view[is_listed[in_view]] if is_listed[in_view].sum() <= MOST_DRAWN // 10 else in_view[:0]
        self.drawn = np.union1d(in_view[:MOST_DRAWN], few)
        self.is_thinned = len(self.drawn) < len(in_view)
        size = float(np.clip(230 / np.sqrt(len(self.drawn) + 1), 3.5, 8))
        groups = colouring.groups[document_map.rows]
        for are_listed, opacity in ((False, 0.33), (True, 0.85)):
            places = self.drawn[is_listed[self.drawn] == are_listed]
            for group in np.unique(groups[places]).tolist():
                colour = theme.translucent(_colour(group), opacity)
                points = document_map.points[places[groups[places] == group]]
                self.item.addItem(Dots(points, colour, size + are_listed * (self._listed is not None)))
        ringed = document_map.points[np.isin(document_map.rows, self._ringed)]
        ring = pen(theme.current().text, 2)
        ring.setCosmetic(True)
        self.item.addItem(pg.ScatterPlotItem(*ringed.T, size=size + 8, pen=ring, brush=None, antialias=True))
        self._name_groups(colouring, groups)
        self.viewed.emit()

    def _hearts(self, groups: Ints) -> dict[int, int]:
        """For each group, the largest first, the drawn document nearest its median."""
        assert self.map
        hearts = {}
        for group in np.argsort(-np.bincount(groups[self.drawn] + 1)[1:], kind="stable").tolist():
            if len(places := self.drawn[groups[self.drawn] == group]):
                points = self.map.points[places]
                hearts[group] = int(places[np.abs(points - np.median(points, axis=0)).sum(axis=1).argmin()])
        return hearts

    def _name_groups(self, colouring: Colouring, groups: Ints) -> None:
        assert self.map
        rest: list[Entry] = [(colouring.rest, Dot(_colour(-1)))] if (groups < 0).any() else []
        if not self._names_on_map:
            present = np.unique(groups[groups >= 0]).tolist()
            self.legend.set_entries([*((colouring.names[group], Dot(_colour(group))) for group in present), *rest])
            return
        self.legend.set_entries(rest)
        metrics = QFontMetricsF(self.tick_font)
        room = np.array([self.view.width() - 20, self.view.height() - 14])
        taken: list[QRectF] = []
        for group, place in self._hearts(groups).items():
            name = metrics.elidedText(colouring.names[group], Qt.TextElideMode.ElideRight, NAME_WIDTH)
            half = np.array([metrics.horizontalAdvance(name) + 10, metrics.height() + 4]) / 2
            middle = np.clip(((self.map.points[place] - self._centre) / self._width + 0.5) * room, half, room - half)
            for lift in (0, 2, -2, 4, -4):
                box = QRectF(*(middle + np.array([0, lift * half[1]]) - half), *(2 * half))
                if 0 <= box.top() <= room[1] - box.height() and not any(map(box.intersects, taken)):
                    taken.append(box)
                    x, y = self._centre + (np.array(box.center().toTuple()) / room - 0.5) * self._width
                    self._tag(x, y, name)
                    break

    def _tag(self, x: float, y: float, name: str) -> None:
        colours = theme.current()
        tag = pg.TextItem(name, colours.text, anchor=(0.5, 0.5), fill=theme.translucent(colours.card, 0.78))
        tag.setFont(self.tick_font)
        tag.textItem.document().setDocumentMargin(1.5)
        tag.setPos(x, y)
        self.item.addItem(tag)
        tag.updateTextPos()

    def _nearest(self, x: float, y: float) -> int | None:
        if self.map is None or not len(self.drawn):
            return None
        pixels = (self.map.points[self.drawn] - (x, y)) / self._width * (self.view.width(), self.view.height())
        distances = np.hypot(*pixels.T)
        return int(self.map.rows[self.drawn[distances.argmin()]]) if distances.min() <= REACH else None

    def describe(self, x: float, y: float) -> str:
        if self._trail or self._colouring is None or (row := self._nearest(x, y)) is None:
            return ""
        return "\n".join([self._colouring.name_of(row), "", *textwrap.wrap(self._opening(row), 60)]).strip()

    def activate(self, x: float, y: float) -> None:
        if (row := self._nearest(x, y)) is not None:
            self.clicked.emit(row)

    def stops(self) -> Stops:
        if self.map is None or self._colouring is None:
            return super().stops()
        points = self.map.points[list(self._hearts(self._colouring.groups[self.map.rows]).values())]
        return in_a_row(*points[np.argsort(points[:, 0])].T)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := Qt.Key(event.key())) in KEYS:
            ring = self._point(QPointF(self.stepper.geometry().center())) if self.stepper.isVisible() else None
            self.zoom(KEYS[key], ring)
        else:
            super().keyPressEvent(event)

    def _point(self, pixel: QPointF) -> Floats:
        return np.array(self.item.vb.mapSceneToView(self.view.mapToScene(pixel.toPoint())).toTuple())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self._turn_wheel(event)
            return True
        is_held = isinstance(event, QMouseEvent) and Qt.MouseButton.LeftButton in event.buttons() | event.button()
        if isinstance(event, QMouseEvent) and is_held:
            self._follow_pointer(event)
        return is_held

    @guarded
    def _turn_wheel(self, event: QWheelEvent) -> None:
        self.zoom(ZOOM ** (event.angleDelta().y() / 120), self._point(event.position()))

    @guarded
    def _follow_pointer(self, event: QMouseEvent) -> None:
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            self._trail = []
        self._trail.append(event.position())
        is_drag = any((each - self._trail[0]).manhattanLength() > LEAST_DRAG for each in self._trail)
        moves = self.drag_moves != bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self._lasso and self._lasso.scene():
            self.item.removeItem(self._lasso)
        if event.type() == QEvent.Type.MouseButtonRelease:
            outline, self._trail = np.array(list(map(self._point, self._trail))), []
            if not is_drag:
                self.activate(*outline[0])
            elif not moves:
                self.encircled.emit(outline)
        elif is_drag and moves:
            self._centre = np.clip(
                self._centre + self._point(self._trail[-2]) - self._point(self._trail[-1]), -0.5, 1.5
            )
            self.refresh()
        elif is_drag:
            x, y = np.array(list(map(self._point, [*self._trail, self._trail[0]]))).T
            self._lasso = Stroke(x, y, pen(theme.current().accent, 1.5, Qt.PenStyle.DashLine))
            self.item.addItem(self._lasso)


def _colour(group: int) -> QColor:
    return QColor(theme.current().bars) if group < 0 else theme.series_colour(group)
