"""The keyboard's way over a plot: a ring that steps from point to point and says what is there."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QFrame, QToolTip, QWidget

from ...engine.base.arrays import Floats
from ..widgets.basics import ENTER, tip

Stops = Floats  # rows × columns × (x, y)
TIP_MILLISECONDS = 600_000
FAR = 1 << 20
STEPS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Home: (-FAR, -FAR),
    Qt.Key.Key_End: (FAR, FAR),
}


def in_a_row(x: ArrayLike, y: ArrayLike) -> Stops:
    return np.stack(np.broadcast_arrays(x, y), axis=-1).astype(float)[None]


def show_tip(where: QPoint, text: str, owner: QWidget) -> None:
    QToolTip.showText(
        where, tip(text).replace("<qt>", "<qt style='white-space:pre'>"), owner, QRect(), TIP_MILLISECONDS
    )


class Steppable(Protocol):
    """Points are in the data's coordinates."""

    def stops(self) -> Stops: ...
    def pixel_of(self, x: float, y: float) -> QPoint: ...
    def describe(self, x: float, y: float) -> str: ...
    def activate(self, x: float, y: float) -> None: ...


class Stepper(QFrame):
    def __init__(self, plot: Steppable, parent: QWidget) -> None:
        super().__init__(parent)
        self._surface = parent
        self._plot = plot
        self._place = (0, 0)
        self.setProperty("role", "cursor")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(16, 16)
        self.hide()

    def press(self, key: Qt.Key) -> bool:
        """Whether the key means anything here."""
        if key in STEPS:
            self.step(*STEPS[key])
        elif key in (*ENTER, Qt.Key.Key_Space):
            if point := self.step(0, 0):
                self._plot.activate(*point)
        else:
            return False
        return True

    def step(self, down: int, across: int) -> tuple[float, float] | None:
        plot, stops = self._plot, self._plot.stops()
        if not stops.size:
            return None
        if len(stops) == 1:  # every arrow moves along a single row
            down, across = 0, down + across
        row, column = np.clip(np.add(self._place, (down, across)), 0, np.subtract(stops.shape[:2], 1)).tolist()
        self._place, (x, y) = (row, column), stops[row, column].tolist()
        centre = plot.pixel_of(x, y)
        self.move(centre - self.rect().center())
        self.show()
        self.raise_()
        description = plot.describe(x, y)
        self._surface.setAccessibleDescription(description)
        show_tip(self._surface.mapToGlobal(centre), description, self._surface)
        return x, y
