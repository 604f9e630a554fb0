"""The Corpus page."""

from functools import partial
from typing import NamedTuple

from ...app.places import DocumentTarget, LikeTarget
from ...app.session import OPEN, Change
from ...app.workspace import Workspace
from ...engine.workflow.load import headlines
from ..page import Page, WaysToOpen, ask_for_corpus, fix_buttons
from ..widgets.basics import ElidedLabel
from ..widgets.layouts import card, splitter
from ..widgets.messages import QUIET, Notice
from ..widgets.shown import Tab, Tabs, while_shown
from .documents import Documents
from .map_tab import MapTab
from .overview import Overview
from .report import Report
from .shape_tab import ShapeTab
from .text_tab import TextTab
from .themes import ThemesTab


class Visit(NamedTuple):
    """A document to go back to. It outlasts a label edit, but under other settings its row may be another's."""

    revision: int
    document: DocumentTarget


class CorpusPage(Page):
    overview = Tab("Summary", lambda page: Overview(page.workspace.labels, page.list_class), "left")
    shape = Tab("Classes", lambda page: ShapeTab(page.workspace.corpus), "left")
    text = Tab("Text", lambda page: TextTab(page.workspace.corpus), "left")
    themes = Tab("Themes", lambda page: ThemesTab(page.workspace.themes, page.workspace.encoder), "left")
    documents = Tab("Documents", lambda page: Documents(page.workspace.corpus), "right")
    report = Tab("Import report", lambda page: Report(page.workspace.corpus), "right")
    map = Tab("Map", lambda page: MapTab(page.workspace.themes), "right")

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen) -> None:
        super().__init__(workspace, ways_to_open)
        self._state = state = workspace.corpus
        self._session = session = workspace.session
        self._is_new = True  # the work that is open has not been shown yet
        self.title = ElidedLabel(role="title")
        self.left, self.right = Tabs(self, "left"), Tabs(self, "right")
        self.skipped, self.done = Notice(), Notice(QUIET)
        sides = {card(self.title, self.skipped, self.done, self.left, grow=self.left): 33, self.right: 67}
        self.stack = self.fill(splitter("corpus", sides), "folder-text-outline")
        while_shown(self, state.relabelled_reports.wanted)
        state.relabelled_reports.changed.connect(self._show_remarks)
        self.left.currentChanged.connect(lambda: self._pair(self.right, "map", self.left.current == "themes"))
        self.right.currentChanged.connect(lambda: self._pair(self.left, "themes", self.right.current == "map"))
        session.opened.connect(self._begin)
        session.on(Change.ANY, self._show)
        session.jobs.changed.connect(self._show_absence)
        self._show()

    def _begin(self) -> None:
        self._is_new = True
        for tabs in (self.left, self.right):
            tabs.setCurrentIndex(0)

    def _pair(self, other: Tabs, name: str, is_wanted: bool) -> None:
        """The themes and their map come and go together."""
        if is_wanted != (other.current == name):
            other.setCurrentIndex(other.place_of(name) if is_wanted else 0)

    def _show_absence(self) -> None:
        if self._session.loaded is None:
            advice = "Open a folder of documents, or drop one here. Each sub-folder becomes a class."
            ask_for_corpus(self.stack, self._session, advice, self.ways_to_open)

    def _show(self) -> None:
        self._show_absence()
        if (loaded := self._session.loaded) is None:
            return
        self.title.setText(loaded.dataset.corpus.documents.name)
        self._show_remarks()
        if self._is_new and self.workspace.themes.is_for_opening:
            self.left.open("themes")
        self.stack.show_content()
        self._is_new = False

    def _show_remarks(self) -> None:
        _, report = self._state.reports
        # Only the headlines: the report beside them has it all.
        warning, done = headlines(report, self._session.dataset.corpus.documents.name if self._session.dataset else "")
        see_report = {"See report": partial(self.right.open, "report")}
        self.skipped.offer(warning.text, fix_buttons(self._session, warning.fixes) | see_report)
        self.done.offer(done.text, fix_buttons(self._session, done.fixes) | see_report)
        self.right.retitle("report", f"Import report ({len(report.remarks):,})" if report.remarks else "Import report")

    def leave(self) -> None:
        # Otherwise the other pages would work on settings that this one no longer shows.
        if not self._session.jobs.running(OPEN):
            self._session.apply_draft()

    def list_class(self, name: str) -> None:
        self.right.open("documents")
        self.documents.list_class(name)

    def target(self) -> object:
        shown = self._state.shown
        return Visit(self._session.revision(), shown) if shown and self.right.current != "map" else None

    def show_target(self, target: object) -> None:
        if isinstance(target, Visit) and target.revision == self._session.revision():
            target = target.document
        if isinstance(target, LikeTarget):
            self.right.open("map")
            self.workspace.themes.list_like(target.row)
        elif isinstance(target, DocumentTarget):
            self.right.open("documents")
            self.documents.read(target)
