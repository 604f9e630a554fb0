"""Putting off a widget's work until it can be seen, so that no hidden page slows the Label page down."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from ..guard import guarded


class WhenShown(QObject):
    def __init__(self, widget: QWidget, work: Callable[[], object]) -> None:
        super().__init__(widget)
        self._widget = widget
        self._work = work

    def call(self) -> None:
        """At once, or else when the widget is next shown."""
        if self._widget.isVisible():
            self._work()
        else:
            self._widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            watched.removeEventFilter(self)
            self._catch_up()
        return False

    @guarded
    def _catch_up(self) -> None:
        self._work()
