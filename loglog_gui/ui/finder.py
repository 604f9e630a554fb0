"""One search for any command, tab or setting."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QSlider,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from .dialogs import Dialog
from .guard import guarded
from .page import Page
from .widgets.basics import line_edit
from .widgets.layouts import column
from .widgets.segments import Segments
from .widgets.shown import OPENER, Frame, ancestry, reveal

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider)
MOST_LISTED = 60


class Found(NamedTuple):
    name: str
    where: str
    help: str
    go: Callable[[], object]

    def rank(self, words: list[str]) -> int | None:
        """0 if its name starts so; then by whether it takes the name, the place or the help to have all the words."""
        texts = (" ".join((self.name, self.where, self.help)[:end]).casefold() for end in (1, 2, 3))
        rank = next((rank for rank, text in enumerate(texts, 1) if all(word in text for word in words)), None)
        return 0 if self.name.casefold().startswith(" ".join(words)) else rank


def _applies(path: list[QWidget]) -> bool:
    """Nothing hides it but a tab or a disclosure."""
    shown = (
        not each.isHidden() or each.property(OPENER) or isinstance(each.parentWidget(), QStackedWidget) for each in path
    )
    return all(shown) and not isinstance(path[-1].parentWidget(), (*CONTROLS, QTabBar, Segments))


def _on_page(title: str, page: Page, go: Callable[[], object]) -> Iterator[Found]:
    def show(widget: QWidget) -> None:
        go()
        reveal(widget)
        widget.setFocus()

    for widget in (each for kind in (Frame, *CONTROLS) for each in page.findChildren(kind)):
        path = ancestry(widget)
        path = path[path.index(page) + 1 :]
        names = [each.title if isinstance(each, Frame) else each.accessibleName() for each in path]
        name = names[-1] or (widget.text().replace("&&", "&") if isinstance(widget, QAbstractButton) else "")
        if name and widget.isEnabled() and _applies(path):
            help = QTextDocumentFragment.fromHtml(widget.toolTip()).toPlainText()
            yield Found(name.strip(), " › ".join(filter(None, [title, *names[:-1]])), help, partial(show, widget))


class Finder(Dialog):
    def __init__(
        self, parent: QWidget, menus: Mapping[str, Iterable[QAction]], pages: Mapping[str, tuple[Page, QAction]]
    ) -> None:
        super().__init__(parent, "Find a command or setting")
        self._pages = pages
        self._commands = [
            Found(action.text().replace("&", ""), f"{title.replace('&', '')} menu", "", action.trigger)
            for title, actions in menus.items()
            for action in actions
            if action.text() and action.isEnabled() and not action.menu()
        ]
        self._all = self._commands
        self._listed: list[Found] = []
        self.search = line_edit("Find", "A command, a tab or a setting")
        self.list = QListWidget()
        self.list.setAccessibleName("What was found")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.search, self.list, margin=12))
        self.resize(40 * self.fontMetrics().height(), 24 * self.fontMetrics().height())
        self.search.textChanged.connect(lambda: self._list())
        self.search.returnPressed.connect(self._take)
        self.list.itemClicked.connect(lambda: self._take())
        self._next = QTimer(self, singleShot=True)
        self._next.timeout.connect(self._gather)
        self._gather()

    def _gather(self) -> None:
        """What has not been built yet is built first, a part in each turn of the event loop."""
        if unbuilt := next(((page, name) for page, _ in self._pages.values() for name in page.unbuilt()), None):
            getattr(*unbuilt)
            self._next.start()
        else:
            found = (each for title, (page, go) in self._pages.items() for each in _on_page(title, page, go.trigger))
            self._all = [*self._commands, *{each[:2]: each for each in found}.values()]
        self._list()

    def _list(self) -> None:
        words = [word.removesuffix("s") for word in self.search.text().casefold().split()]
        ranks = {each: rank for each in self._all if (rank := each.rank(words)) is not None}
        listed = sorted(ranks, key=ranks.__getitem__)[:MOST_LISTED]
        if listed != self._listed:
            self._listed = listed
            self.list.clear()
            self.list.addItems([f"{each.name}   ·   {each.where}" for each in listed] or ["Nothing has those words"])
            self.list.setCurrentRow(0)

    def _take(self) -> None:
        if self._listed:
            go = self._listed[self.list.currentRow()].go
            self.accept()
            go()

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._listed:
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self.list.setCurrentRow((self.list.currentRow() + step) % len(self._listed))
        else:
            super().keyPressEvent(event)
