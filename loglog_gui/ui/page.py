"""What the window asks of a page."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ..app.session import OPEN, Session
from ..app.workspace import Workspace
from ..engine.corpus.shaping.hints import FIRST_PART
from .widgets.layouts import column
from .widgets.messages import OrEmpty

WaysToOpen = Mapping[str, Callable[[], object]]  # a button's text → what it does


def ask_for_corpus(stack: OrEmpty, session: Session, advice: str, ways: WaysToOpen) -> None:
    if session.jobs.running(OPEN):
        stack.say("Opening the corpus…")
    else:
        stack.say("No corpus is open", advice, ways)


class Page(QWidget):
    grown = Signal(str, QWidget)  # a tab has been built: its name and its view

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen) -> None:
        super().__init__()
        self.workspace = workspace
        self.ways_to_open = ways_to_open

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


def ways_to_classes(session: Session, refusal: str) -> dict[str, Callable[[], object]]:
    """The button for a refusal that points to the file names."""
    return {"Use them as classes": session.take_classes_from_names} if FIRST_PART in refusal else {}
