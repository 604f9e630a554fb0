"""What the window asks of a page."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ..app.session import OPEN, Session
from ..app.workspace import Workspace
from ..engine.corpus.report import Fix
from ..engine.corpus.shaping.hints import class_offers
from .widgets.layouts import column
from .widgets.messages import OrEmpty
from .widgets.shown import Tabs, Views, tabs_of

WaysToOpen = Mapping[str, Callable[[], object]]  # a button's text → what it does


def ask_for_corpus(stack: OrEmpty, session: Session, advice: str, ways: WaysToOpen) -> None:
    if session.jobs.running(OPEN):
        stack.say("Opening the corpus…")
    else:
        stack.say("No corpus is open", advice, ways)


class Page(QWidget):
    """The `Views` of a tab such as `inspect` are its attribute `inspect_views`."""

    tabs: Tabs
    grown = Signal(str, QWidget)  # a tab has been built: its name and its view

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen) -> None:
        super().__init__()
        self.workspace = workspace
        self.ways_to_open = ways_to_open

    def open_tab(self, name: str) -> None:
        """And the one that holds it, if it is one of a tab's views."""
        group = tabs_of(self)[name].group
        getattr(self, group).open(name)
        if group != "tabs":
            self.open_tab(group.removesuffix("_views"))

    @property
    def tab_on_show(self) -> str:
        tab: str = self.tabs.current
        views: Views | None = getattr(self, f"{tab}_views", None)
        return views.current if views else tab

    def unbuilt(self) -> list[str]:
        """The attributes that are built when first wanted, and have not been."""
        return [name for name in tabs_of(self) if name not in vars(self)]

    def help_topic(self) -> str:
        """The page of the guide for what is on show."""
        return "start"

    def target(self) -> object:
        """What is on show, so that Back can return to it."""
        return None

    def show_target(self, target: object) -> None:
        pass

    def approach(self) -> None:
        """It is about to be shown. A tab that is left now need never be built."""

    def enter(self) -> None:
        """It has just been shown."""

    def take_focus(self) -> None:
        self.setFocus()

    def leave(self) -> None:
        """Another page is about to be shown."""

    def fill(self, content: QWidget, icon: str) -> OrEmpty:
        stack = OrEmpty(content, icon)
        self.setLayout(column(stack, margin=10))
        return stack


def fix_buttons(session: Session, fixes: Iterable[Fix]) -> dict[str, Callable[[], object]]:
    return {fix.title: partial(session.apply_fix, fix) for fix in fixes}


def ways_to_classes(session: Session) -> dict[str, Callable[[], object]]:
    """The buttons for a page that lacks classes, or an answer on what the labels mean."""
    if (dataset := session.dataset) is None:
        return {}
    question = dataset.corpus.report.question
    return fix_buttons(session, question.fixes if question else class_offers(dataset.corpus))
