"""Nothing is built, worked out or drawn until it can be seen."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from ...app.derived import Wanted
from .. import theme
from .layouts import GAP, column, panel, row, tab_through
from .segments import Segments

OPENER = "opener"  # the property that names the button which shows a widget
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

    def __init__(self, title: str, build: Callable[[Any], View], group: str = "tabs", help: str = "") -> None:
        """`build` is given the page. `group` names the page's `Tabs` or `Views` that it is among."""
        self.title = title
        self.help = help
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


def tabs_of(page: QWidget) -> dict[str, Tab[Any]]:
    return {name: tab for name, tab in vars(type(page)).items() if isinstance(tab, Tab)}


class Frame(QWidget):
    """Stands for a tab's view, and holds it once it is built."""

    def __init__(self, title: str, open: Callable[[], object]) -> None:
        super().__init__()
        self.title = title
        self.open = open
        self.body = column()
        self.setLayout(self.body)


class _Group:
    """The `Tab`s that the page's class declares, in that order. Each is known by its attribute's name."""

    frames: dict[str, Frame]
    _gap = 0
    currentIndex: Callable[[], int]
    setCurrentIndex: Callable[[int], None]
    bar: QWidget

    def _make_frames(self, page: QWidget, group: str) -> None:
        self.frames = {}
        for name, tab in tabs_of(page).items():
            if tab.group == group:
                self.frames[name] = Frame(tab.title, partial(self.open, name))
                when_shown(self.frames[name], partial(getattr, page, name))()

    def fill(self, name: str, view: QWidget) -> None:
        body = self.frames[name].body
        body.setContentsMargins(0, self._gap, 0, 0)
        body.addWidget(view)
        view.show()
        body.activate()  # a frame that is just being shown gets no request for that
        follow_in_tab_order([self.bar, *self.bar.findChildren(QAbstractButton)][-1], view)

    def place_of(self, name: str) -> int:
        return list(self.frames).index(name)

    @property
    def current(self) -> str:
        return list(self.frames)[self.currentIndex()]

    def open(self, name: str) -> None:
        self.setCurrentIndex(self.place_of(name))


class Tabs(QTabWidget, _Group):
    def __init__(self, page: QWidget, wrap: Callable[[str, QWidget], QWidget] = lambda name, frame: frame) -> None:
        """`wrap` may put a tab inside something that stands in for it. It is not built meanwhile."""
        super().__init__()
        self._gap, self.bar = GAP, self.tabBar()
        self._make_frames(page, "tabs")
        for name, frame in self.frames.items():
            self.addTab(wrap(name, frame), frame.title)


class Views(QStackedWidget, _Group):
    """Ways to look at one tab's subject. Its `bar` is for the owner to place."""

    bar: Segments

    def __init__(self, page: QWidget, group: str) -> None:
        super().__init__()
        self._make_frames(page, group)
        options = {name: (frame.title, tabs_of(page)[name].help) for name, frame in self.frames.items()}
        self.bar = Segments(options, lambda: self.open(self.bar.value))
        for frame in self.frames.values():
            self.addWidget(frame)
        self.currentChanged.connect(lambda: self.bar.mark(self.current))

    def with_bar(self) -> QWidget:
        return panel(column(row(self.bar, None), self, grow=self, spacing=6))


class Disclosure(QPushButton):
    """Shows what is rarely wanted, for as long as it is down."""

    def __init__(self, text: str, *parts: QWidget, icon: str = "") -> None:
        super().__init__(text)
        self.setProperty("role", "" if icon else "link")
        self.setCheckable(True)
        self.setAutoDefault(False)
        self.setIcon(theme.icon(icon or "chevron-right"))
        if not icon:
            self.toggled.connect(lambda down: self.setIcon(theme.icon("chevron-down" if down else "chevron-right")))
        for part in parts:
            self.answers_for(part)
            part.hide()
            self.toggled.connect(part.setVisible)

    def answers_for(self, part: QWidget) -> None:
        """For one that its owner shows and hides."""
        part.setProperty(OPENER, self)


def ancestry(widget: QWidget) -> list[QWidget]:
    """From the window down to the widget itself."""
    return [*(ancestry(parent) if (parent := widget.parentWidget()) else []), widget]


def reveal(widget: QWidget) -> None:
    """Opens the tabs and disclosures that hide it on its page, and scrolls to it."""
    for each in ancestry(widget):
        if isinstance(each, Frame):
            each.open()
        if each.isHidden() and (opener := each.property(OPENER)):
            reveal(opener)
            opener.setChecked(True)
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    for each in ancestry(widget):
        if isinstance(each, QScrollArea):
            each.ensureWidgetVisible(widget)
