"""Rows, columns, cards and splitters, with the house spacing."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

B = TypeVar("B", bound=QBoxLayout)
Item = QWidget | QLayout | None  # None is a stretch
GAP = 8
LARGEST_SHARE = 0.18  # of the window's height for remarks, so that a tall font cannot push it off a small screen


def _fill(layout: B, items: tuple[Item, ...], grow: Item, margin: int, spacing: int) -> B:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, int(item is grow))
        else:
            layout.addLayout(item, int(item is grow))
    return layout


def row(*items: Item, grow: Item = None, margin: int = 0, spacing: int = GAP) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, grow, margin, spacing)


def column(*items: Item, grow: Item = None, margin: int = 0, spacing: int = GAP) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, grow, margin, spacing)


def panel(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def card(*items: Item, grow: Item = None, margin: int = 12) -> QFrame:
    return panel(column(*items, grow=grow, margin=margin), "card")


def rule() -> QFrame:
    line = panel(row(), "rule")
    line.setFixedHeight(1)
    return line


class _UpAndDown(QScrollArea):
    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content)


def scrolling(content: QWidget) -> QScrollArea:
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    content.setContentsMargins(0, 0, 3, 0)
    return _UpAndDown(content)


class SnugScroll(_UpAndDown):
    """Just as tall as its wrapped text, up to `most_lines`. A splitter would allow for unwrapped text only."""

    def __init__(self, content: QWidget, most_lines: int) -> None:
        super().__init__(content)
        self._content = content
        self._most_lines = most_lines

    def fit(self) -> None:
        """To be called when the text has changed."""
        line = self.fontMetrics().lineSpacing()
        needed = max(self._content.heightForWidth(self.width()), line)  # with no text, Qt says −1
        most = min(self._most_lines * line, int(LARGEST_SHARE * self.window().height()))
        self.setFixedHeight(min(needed, most))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()


def splitter(name: str, shares: Mapping[QWidget, int], vertical: bool = False) -> QSplitter:
    """The name is the key under which its position is remembered."""
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    widget.setObjectName(name)
    widget.setChildrenCollapsible(False)
    widget.setHandleWidth(GAP)
    for part in shares:
        widget.addWidget(part)
    widget.setSizes([100 * share for share in shares.values()])
    return widget


def tab_through(controls: Iterable[QWidget]) -> None:
    """Qt's own order is that in which they were added."""
    for first, second in pairwise(controls):
        QWidget.setTabOrder(first, second)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
