"""What a page says when it has a caveat, or nothing to show."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from ...engine.base.wording import without_flags
from .. import theme
from .basics import button, label, picture, say_or_hide, tool
from .layouts import clear, column, panel, row

QUIET = "quiet"  # the role of a notice that asks nothing of the user


class Notice(QFrame):
    """A tinted strip, hidden while it has nothing to say."""

    left = Signal()  # it has the focus and is done with it; Qt would hand it to whatever comes next

    def __init__(self, role: str = "notice", closable: bool = False) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.extras = row()
        self._links = row(spacing=14)
        self.below = column(self.text, row(self._links, None), spacing=0)  # where a narrow one has its buttons
        layout = row(
            picture(theme.icon("information-outline" if role == QUIET else "alert-circle-outline"), 16),
            self.below,
            self.extras,
        )
        layout.setStretch(1, 1)
        layout.setContentsMargins(9, 5, 9, 5)
        if closable:
            layout.addWidget(tool("close", "Dismiss", self.say))
        self.setLayout(layout)
        self.hide()

    def offer(self, message: str, ways: Mapping[str, Callable[[], object]]) -> None:
        """With links under it."""
        self.give_up_focus()
        clear(self._links)
        for text, action in ways.items() if message else ():
            self._links.addWidget(button(text, action, "link"))
        self.say([message])

    def give_up_focus(self) -> None:
        if self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.left.emit()

    def say(self, sentences: Iterable[str] = ()) -> None:
        self.text.setText(without_flags(" ".join(filter(None, sentences))))
        if not self.text.text():
            self.give_up_focus()
        self.setVisible(bool(self.text.text()))


class OrEmpty(QStackedWidget):
    """Shows its content, or else says what to do next and has the button for it."""

    def __init__(self, content: QWidget, icon: str = "") -> None:
        super().__init__()
        self.title = label(role="title" if icon else "muted", wrap=True)
        self.advice, self._buttons = label(role="muted", wrap=True), row()
        parts = [picture(theme.icon(icon), 56), self.title, self.advice] if icon else [self.title, self.advice]
        for part in parts:
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = panel(column(None, *parts, row(None, self._buttons, None), None, spacing=10))
        middle.setMaximumWidth(600)
        centred = row(None, middle, None)
        centred.setStretch(1, 20)
        self.addWidget(panel(centred))
        self.addWidget(content)
        self._shown: object = None

    def _keep_focus(self) -> None:
        """From a button that is about to go, Qt would hand it to whatever comes next."""
        if self.currentIndex() == 0 and self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.setFocus()

    def show_content(self) -> None:
        self._keep_focus()
        self.setCurrentIndex(1)

    def say(self, title: str, advice: str = "", actions: Mapping[str, Callable[[], object]] | None = None) -> None:
        self.setCurrentIndex(0)
        if self._shown == (shown := (title, advice, list(actions or {}))):
            return
        self._keep_focus()
        self._shown = shown
        self.title.setText(without_flags(title))
        say_or_hide(self.advice, without_flags(advice))
        clear(self._buttons)
        for place, (text, action) in enumerate((actions or {}).items()):
            self._buttons.addWidget(button(text, action, "" if place else "primary"))
