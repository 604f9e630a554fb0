"""Shows a document, a page at a time if it is long, with marked stretches tinted."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QTextEdit, QWidget

from ...app.corpus import Reading
from ...app.derived import Derived
from ...engine.text.excerpt import PAGE_CHARACTERS, Marked
from .. import theme
from ..direction import is_right_to_left
from .basics import ENTER, ElidedLabel, button, label, tool
from .layouts import column, row


class MarkedText(QPlainTextEdit):
    word_chosen = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.series = (4, 1)  # the colours of positive and negative marks
        self._marked = Marked("", [])

    def mark(self, marked: Marked) -> int:
        """Tint the text that is already here. Returns the position of the focus."""
        self._marked = marked
        option = self.document().defaultTextOption()
        side = Qt.AlignmentFlag.AlignRight if is_right_to_left(marked.text) else Qt.AlignmentFlag.AlignLeft
        if option.alignment() != side:
            option.setAlignment(side)
            self.document().setDefaultTextOption(option)
        # Qt counts UTF-16 units, so a character beyond the basic plane counts twice.
        wide = np.flatnonzero(np.frombuffer(marked.text.encode("utf-32-le", "replace"), "<u4") > 0xFFFF)

        def position(character: int) -> int:
            return min(character + int(wide.searchsorted(character)), self.document().characterCount() - 1)

        selections = []
        for start, end, strength in marked.marks:
            selection, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.document())
            cursor.setPosition(position(start))
            cursor.setPosition(position(end), QTextCursor.MoveMode.KeepAnchor)
            selection.cursor = cursor
            selection.format.setBackground(self.tint(strength))
            if strength < 0:  # two pale tints look alike in grey, and to some eyes
                selection.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
                selection.format.setUnderlineColor(theme.translucent(theme.current().text, min(1, 0.25 - strength)))
            selections.append(selection)
        self.setExtraSelections(selections)
        return position(marked.focus)

    def tint(self, strength: float) -> QColor:
        return theme.translucent(theme.series_colour(self.series[strength < 0]), 0.6 * abs(strength))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        self._choose_word()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.isReadOnly() and event.key() in ENTER:
            self._choose_word()
        else:
            super().keyPressEvent(event)

    def _choose_word(self) -> None:
        """The selection, or else the word at the cursor."""
        cursor = self.textCursor()
        if not cursor.hasSelection():
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        if self.isReadOnly() and (word := " ".join(cursor.selectedText().split())):
            self.word_chosen.emit(word)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.extraSelections():
            self.mark(self._marked)


class Reader(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._marked, self._page = Marked("", []), 0
        self.title = ElidedLabel(role="heading")
        self.text = MarkedText("Document text")
        self.text.setReadOnly(True)
        self.text.setTextInteractionFlags(
            self.text.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self._position = label(role="caption")
        self._earlier = tool("chevron-left", "Earlier part", lambda: self._turn_to(self._page - 1))
        self._later = tool("chevron-right", "Later part", lambda: self._turn_to(self._page + 1))
        self.hint = label("Double-click a word to see its histogram", "caption")
        self.heading = row(self.title, self.hint, self._earlier, self._position, self._later, grow=self.title)
        self.body = column(self.heading, self.text, spacing=4)
        self.setLayout(self.body)
        self.show_text("", self._marked)

    def offer_more_like(self, clicked: Callable[[], object]) -> QPushButton:
        link = button("More like this", clicked, "link")
        self.heading.addWidget(link)
        return link

    def follow(self, reading: Derived[Reading]) -> None:
        def show() -> None:
            self.text.setPlaceholderText("")
            self.show_text(*reading.value or ("", Marked("", [])))

        reading.changed.connect(show)

    def show_text(self, title: str, marked: Marked) -> None:
        self.title.setText(title)
        if title:  # without one, no document has been read yet
            self.text.setPlaceholderText("This document is empty.")
        self._marked = marked
        for part in (self._earlier, self._position, self._later):
            part.setVisible(marked.pages > 1)
        self._turn_to(marked.focus // PAGE_CHARACTERS)

    def _turn_to(self, number: int) -> None:
        self._page, page = number, self._marked.page(number)
        self._position.setText(f"Part {number + 1:,} of {self._marked.pages:,}")
        self._earlier.setEnabled(number > 0)
        self._later.setEnabled(number + 1 < self._marked.pages)
        self.text.setPlainText(page.text)
        cursor = self.text.textCursor()
        cursor.setPosition(self.text.mark(page))
        self.text.setTextCursor(cursor)
        self.text.centerCursor()
