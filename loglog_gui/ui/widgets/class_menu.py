"""A menu of classes, in which typing finds one or names a new one."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget, QWidgetAction

from ...engine.base.values import key_of
from ...engine.tasks.multiclass import Multiclass
from ...engine.tasks.task import Task
from .. import theme
from .basics import ENTER, elided, line_edit, unmarked
from .layouts import panel, row

MOST_LISTED = 12
WIDEST_NAME = 360  # pixels


def matching(classes: Sequence[str], typed: str) -> list[str]:
    """The very name first, then those that begin so, then those that have it anywhere."""
    key = key_of(typed)
    found = [name for name in classes if key in key_of(name)]
    return sorted(found, key=lambda name: (key_of(name) != key, not key_of(name).startswith(key)))


class ClassMenu(QMenu):
    class_chosen = Signal(str)

    def __init__(self, parent: QWidget, colour_of: Callable[[str], QColor]) -> None:
        super().__init__(parent)
        self._colour_of = colour_of
        self._classes: Sequence[str] = ()
        self._listed: list[str] = []
        self._ticked: Collection[str] | None = None
        self._task: Task = Multiclass()
        prompt = "Find a class, or name a new one"
        self.search = line_edit(prompt, prompt)
        self.search.setMinimumWidth(self.fontMetrics().horizontalAdvance(prompt) + 30)
        self._field = QWidgetAction(self)
        self._field.setDefaultWidget(panel(row(self.search, margin=5)))
        self._field.defaultWidget().setFocusProxy(self.search)
        self.addAction(self._field)
        self._entries = [self.addAction("", partial(self._choose, place)) for place in range(MOST_LISTED)]
        self._more = self.addAction("")
        self._more.setEnabled(False)
        self._new = self.addAction(theme.icon("plus"), "", lambda: self.class_chosen.emit(self.search.text()))
        self.search.textChanged.connect(lambda: self._list())

    def offer(self, classes: Sequence[str], task: Task, ticked: Collection[str] | None = None) -> None:
        """With `ticked`, each has a box."""
        self._classes = classes
        self._task = task
        self._ticked = ticked
        noun = task.words.one
        self.search.setPlaceholderText(f"Find a {noun}" + ("" if task.scale else ", or name a new one"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.clear()
        self._list()

    def _shown(self, name: str) -> str:
        return unmarked(elided(self, name, WIDEST_NAME, keep_end=True))

    def _icon(self, name: str) -> QIcon:
        colour = self._colour_of(name)
        if self._ticked is None:
            return theme.dot(colour)
        return theme.icon("checkbox-marked" if name in self._ticked else "checkbox-blank-outline", colour.name())

    def _list(self) -> None:
        typed = self.search.text().strip()
        found = matching(self._classes, typed)
        self._listed = found[:MOST_LISTED]
        for place, entry in enumerate(self._entries):
            entry.setVisible(place < len(self._listed))
        for entry, name in zip(self._entries, self._listed, strict=False):
            entry.setText(self._shown(name))
            entry.setIcon(self._icon(name))
        self._more.setText(f"and {len(found) - MOST_LISTED:,} more: type to find one")
        self._more.setVisible(len(found) > MOST_LISTED)
        self._new.setText(f"New {self._task.words.one} “{self._shown(typed)}”")
        self._new.setVisible(bool(typed) and key_of(typed) not in map(key_of, found[:1]) and not self._task.scale)
        self.setDefaultAction((self._entries[0] if found else self._new) if typed else self._field)

    def _choose(self, place: int) -> None:
        self.class_chosen.emit(self._listed[place])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._focus_search()

    def _focus_search(self) -> None:
        self.setActiveAction(self._field)
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The search field passes on the keys that it has no use for."""
        is_typing = event.key() == Qt.Key.Key_Backspace or (event.text() and event.text().isprintable())
        if event.key() in ENTER and self.activeAction() in (None, self._field):
            if self.search.text().strip():
                self.close()
                self.defaultAction().trigger()
        elif is_typing and self.focusWidget() is not self.search:
            self._focus_search()
            QApplication.sendEvent(self.search, event)
        else:
            super().keyPressEvent(event)
