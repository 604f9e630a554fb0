"""A dash and a symbol for each series, so that a figure printed in grey still tells them apart."""

from PySide6.QtGui import QPen

SYMBOLS = ("o", "s", "t1", "d", "t", "+", "x", "star")  # as pyqtgraph names them
DASHES = ((), (4, 2), (1, 1.5), (6, 2, 1, 2), (9, 3), (2.5, 2.5), (5, 1.5, 1, 1.5, 1, 1.5), (8, 2, 3, 2))


def symbol_of(place: int) -> str:
    return SYMBOLS[place % len(SYMBOLS)]


def dashed(stroke: QPen, place: int) -> QPen:
    stroke = QPen(stroke)
    if pattern := DASHES[place % len(DASHES)]:
        stroke.setDashPattern(pattern)
    return stroke
