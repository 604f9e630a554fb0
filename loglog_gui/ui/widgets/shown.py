"""Nothing is built, worked out or drawn until it can be seen."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from ...app.derived import Wanted
from .layouts import GAP, column, tab_through

View = TypeVar("View", bound=QWidget)


class _Watcher(QObject):
    def __init__(self, widget: QWidget, wanted: Wanted) -> None:
        super().__init__(widget)
        self._wanted = wanted
        widget.installEventFilter(self)
        wanted.set(widget.isVisible(), self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A window that is only minimised goes on with its work.
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide) and not event.spontaneous():
            self._wanted.set(event.type() == QEvent.Type.Show, self)
        return False


def while_shown(widget: QWidget, wanted: Wanted) -> Wanted:
    """Makes it wanted for as long as the widget is visible."""
    _Watcher(widget, wanted)
    return wanted


def when_shown(widget: QWidget, render: Callable[[], object]) -> Callable[[], None]:
    """A listener that renders at once, or else when the widget is next shown."""
    return while_shown(widget, Wanted()).deferred(render)


def follow_in_tab_order(before: QWidget, view: QWidget) -> None:
    """The keyboard would reach a view that was built late only after all the rest of the window."""
    stops = [before]
    widget: QWidget | None = view
    while widget and view.isAncestorOf(widget):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            stops.append(widget)
        widget = widget.nextInFocusChain()
    tab_through(stops)


class Tab(Generic[View]):
    """A page's attribute that is built when its tab is first shown, or when it is first read."""

    def __init__(self, title: str, build: Callable[[Any], View], group: str = "tabs") -> None:
        """`build` is given the page. `group` names the page's `Tabs` that it is among."""
        self.title = title
        self.group = group
        self._build = build

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, page: Any, owner: type | None = None) -> View:
        if page is None:
            raise AttributeError(self._name)
        view = page.__dict__[self._name] = self._build(page)
        getattr(page, self.group).fill(self._name, view)
        page.grown.emit(self._name, view)
        return view


class Tabs(QTabWidget):
    """The `Tab`s that the page's class declares, in that order. Each is known by its attribute's name."""

    def __init__(
        self,
        page: QWidget,
        group: str = "tabs",
        gap: int = GAP,
        wrap: Callable[[str, QWidget], QWidget] = lambda name, frame: frame,
    ) -> None:
        """`wrap` may put a tab inside something that stands in for it. It is not built meanwhile."""
        super().__init__()
        self._gap = gap
        self._frames: dict[str, QWidget] = {}
        for name, tab in vars(type(page)).items():
            if isinstance(tab, Tab) and tab.group == group:
                self._frames[name] = frame = QWidget()
                when_shown(frame, partial(getattr, page, name))()
                self.addTab(wrap(name, frame), tab.title)

    def fill(self, name: str, view: QWidget) -> None:
        layout = column(view)
        layout.setContentsMargins(0, self._gap, 0, 0)
        self._frames[name].setLayout(layout)
        view.show()
        follow_in_tab_order(self.tabBar(), view)

    def place_of(self, name: str) -> int:
        return list(self._frames).index(name)

    @property
    def current(self) -> str:
        return list(self._frames)[self.currentIndex()]

    def open(self, name: str) -> None:
        self.setCurrentIndex(self.place_of(name))

    def retitle(self, name: str, title: str) -> None:
        self.setTabText(self.place_of(name), title)
