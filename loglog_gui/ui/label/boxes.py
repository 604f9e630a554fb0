"""Text boxes and drop-down lists that hand the keyboard back to the document."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit

from ...engine.analyses.codebook.reading import is_codebook
from ..guard import guarded
from ..widgets.basics import Choice

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Box(QLineEdit):
    entered = Signal()
    escaped = Signal()
    stepped = Signal(int)  # by the Up and Down keys

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(name)

    def event(self, event: QEvent) -> bool:
        """Qt would keep Ctrl+Z from the Edit menu even with nothing here to undo."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if (event.matches(keys.Undo) and not self.isUndoAvailable()) or (
                event.matches(keys.Redo) and not self.isRedoAvailable()
            ):
                return False
        return super().event(event)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Right and not self.text():
            event.ignore()  # it skips the document, as everywhere on the page
            return
        if event.key() in ENTER:
            if not event.isAutoRepeat():
                self.entered.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)
        event.accept()  # nothing typed here may label a document


class NameBox(Box):
    """One line would make a single name of a whole codebook."""

    codebook_pasted = Signal(str)

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(name, placeholder)
        self.textEdited.connect(self._check)

    def _check(self, text: str) -> None:
        """However it came: by the keys, the menu or a drop. Qt keeps the line ends, but may turn tabs into spaces."""
        copied = QApplication.clipboard().text()
        is_copied = text.split() == copied.split()
        if is_codebook(copied) if is_copied else "\n" in text.strip():
            self.setText("")
            self.codebook_pasted.emit(copied if is_copied else text)


class Picker(Choice):
    """A list that kept the focus would take the next class's key for a choice of its own."""

    closed = Signal()

    @guarded
    def hidePopup(self) -> None:
        was_open = self.view().isVisible()
        super().hidePopup()
        if was_open:
            self.closed.emit()
