"""A row of buttons of which one is down."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QToolButton

from .basics import tip
from .layouts import row


class Segments(QFrame):
    def __init__(self, options: Mapping[str, tuple[str, str]], chosen: Callable[[], object]) -> None:
        """`options` maps each value to its text and tooltip."""
        super().__init__()
        self.setProperty("role", "tile")
        self.buttons: dict[str, QToolButton] = {}
        for value, (text, help) in options.items():
            segment = self.buttons[value] = QToolButton()
            segment.setText(text)
            segment.setToolTip(tip(help))
            segment.setCheckable(True)
            segment.setAutoExclusive(True)
            segment.setChecked(len(self.buttons) == 1)
            segment.toggled.connect(lambda down: down and chosen())
        self.setLayout(row(*self.buttons.values(), margin=2, spacing=0))

    def mark(self, value: str | None) -> None:
        """Put one down, or none, without telling anyone."""
        for name, segment in self.buttons.items():
            with QSignalBlocker(segment):
                segment.setAutoExclusive(False)
                segment.setChecked(name == value)
                segment.setAutoExclusive(True)

    @property
    def value(self) -> str:
        return next(value for value, segment in self.buttons.items() if segment.isChecked())
