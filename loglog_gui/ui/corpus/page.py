"""The Corpus page."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from ...app.corpus import CorpusState
from ...app.places import DocumentTarget, LikeTarget
from ...app.session import OPEN, Change
from ...app.workspace import Workspace
from ...engine.base.lazy import lazy
from ..page import Page, WaysToOpen, ask_for_corpus
from ..widgets.basics import ElidedLabel, button, label
from ..widgets.layouts import card, column, panel, row, splitter
from ..widgets.shown import Disclosure, Tab, Tabs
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


class Sheet(QWidget):
    """The classes, the text settings and the import report, side by side."""

    def __init__(self, state: CorpusState, close: Callable[[], object]) -> None:
        super().__init__()
        self._session = session = state.session
        self.setAccessibleName("Settings")
        self.apply, self.revert = button("Apply", session.apply_draft), button("Revert", self._revert)
        self.done = button("Done", close, "primary")
        self.shape, self.text = ShapeTab(state, self._edited), TextTab(state, self._edited)
        self.report = Report(state)
        parts = {"Classes": self.shape, "Text": self.text, "Import report": self.report}
        cards: dict[QWidget, int] = {
            card(label(title, "heading"), part, grow=part): 33 for title, part in parts.items()
        }
        sides = splitter("sheet", cards)
        self.setLayout(column(sides, row(None, self.revert, self.apply, self.done), grow=sides))
        self._edited()

    def _edited(self) -> None:
        is_edited = self._session.shape_edited or self._session.text_edited
        self.apply.setEnabled(is_edited)
        self.revert.setEnabled(is_edited or ("text" in vars(self) and bool(self.text.form.error.text())))

    def _revert(self) -> None:
        self.shape.revert()
        self.text.revert()
        self._session.jobs.problem.emit("")  # what Apply complained of is gone


class CorpusPage(Page):
    listed = Tab(
        "Documents", lambda page: splitter("corpus", {card(page.title, page.overview): 27, page.documents: 73})
    )
    mapped = Tab("Themes", lambda page: splitter("themes", {card(page.themes): 32, page.map: 68}))

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen) -> None:
        super().__init__(workspace, ways_to_open)
        self._state = workspace.corpus
        self._session = session = workspace.session
        self.title = ElidedLabel(role="title")
        self.tabs = Tabs(self)
        self._sheet_frame = panel(column())
        self.settings = Disclosure("Classes, text settings and import report")
        self.settings.answers_for(self._sheet_frame)
        self.tabs.setCornerWidget(self.settings)
        self._sheet_frame.hide()
        self.stack = self.fill(panel(column(self.tabs, self._sheet_frame)), "folder-text-outline")
        self.settings.toggled.connect(self._show_sheet)
        session.on(Change.ANY, self._show)
        session.jobs.changed.connect(self._show_absence)
        self._show()

    @lazy
    def overview(self) -> Overview:
        return Overview(self.workspace.labels, self.list_class)

    @lazy
    def documents(self) -> Documents:
        return Documents(self._state)

    @lazy
    def themes(self) -> ThemesTab:
        return ThemesTab(self.workspace.themes, self.workspace.encoder)

    @lazy
    def map(self) -> MapTab:
        return MapTab(self.workspace.themes)

    @lazy
    def sheet(self) -> Sheet:
        sheet = Sheet(self._state, self.settings.toggle)
        self._sheet_frame.layout().addWidget(sheet)  # type: ignore[union-attr]
        sheet.show()
        self.grown.emit("sheet", sheet)
        return sheet

    def unbuilt(self) -> list[str]:
        return super().unbuilt() + ["sheet"] * ("sheet" not in vars(self))

    def _show_sheet(self, is_shown: bool) -> None:
        self.setFocus()
        if is_shown:
            self.sheet.ensurePolished()
            self.tabs.hide()
        self._sheet_frame.setVisible(is_shown)
        if not is_shown:
            self.tabs.show()
            self.leave()

    def _show_absence(self) -> None:
        if self._session.loaded is None:
            advice = "Open a folder of documents, or drop one here. Each sub-folder becomes a class."
            ask_for_corpus(self.stack, self._session, advice, self.ways_to_open)

    def _show(self) -> None:
        self._show_absence()
        if (loaded := self._session.loaded) is None:
            return
        self.title.setText(loaded.dataset.corpus.documents.name)
        self.stack.show_content()

    def leave(self) -> None:
        # Otherwise the other pages would work on settings that this one no longer shows.
        if not self._session.jobs.running(OPEN):
            self._session.apply_draft()

    def list_class(self, name: str) -> None:
        self.documents.list_class(name)

    def help_topic(self) -> str:
        return "themes" if self.tabs.isVisible() and self.tabs.current == "mapped" else "documents"

    def target(self) -> object:
        shown = self._state.shown
        return Visit(self._session.revision(), shown) if shown and self.tabs.current == "listed" else None

    def show_target(self, target: object) -> None:
        if isinstance(target, Visit) and target.revision == self._session.revision():
            target = target.document
        self.settings.setChecked(target == "sheet")
        if target != "sheet":
            self.open_tab("mapped" if target == "themes" or isinstance(target, LikeTarget) else "listed")
        if isinstance(target, LikeTarget):
            self.workspace.themes.list_like(target.row)
        elif isinstance(target, DocumentTarget):
            self.documents.read(target)
