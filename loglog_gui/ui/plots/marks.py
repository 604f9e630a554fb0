"""A dash and a symbol for each series, so that a figure printed in grey still tells them apart."""

from PySide6.QtGui import QPen

from ...engine.base.ticks import DASHES

SYMBOLS = ("o", "s", "t1", "d", "t", "+", "x", "star")  # as pyqtgraph names them


def symbol_of(place: int) -> str:
    return SYMBOLS[place % len(SYMBOLS)]


def dashed(stroke: QPen, place: int) -> QPen:
    stroke = QPen(stroke)
    if pattern := DASHES[place % len(DASHES)]:
        stroke.setDashPattern(pattern)
    return stroke
