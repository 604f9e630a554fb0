"""The Corpus page."""

from typing import NamedTuple

from PySide6.QtWidgets import QTabWidget

from ...app.encoder import EncoderState
from ...app.places import DocumentTarget, LikeTarget
from ...app.session import OPEN
from ...app.themes import ThemesState
from ...engine.base.wording import counted
from ...engine.corpus.report import NO_FIX
from ...engine.workflow.fixes import described, headline
from ..page import Page, WaysToOpen, ask_for_corpus
from ..widgets.basics import ElidedLabel, button, tip
from ..widgets.layouts import card, row, splitter, tab
from ..widgets.messages import Notice
from ..widgets.when_shown import WhenShown
from .documents import Documents
from .map_tab import MapTab
from .overview import Overview
from .report import Report
from .shape_tab import ShapeTab
from .text_tab import TextTab
from .themes import ThemesTab

THEMES, MAP = 3, 2  # the tabs, on the left and on the right


class Visit(NamedTuple):
    """A document to go back to. It outlasts a label edit, but under other settings its row may be another's."""

    edition: int
    document: DocumentTarget


class CorpusPage(Page):
    def __init__(self, themes: ThemesState, encoder: EncoderState, ways_to_open: WaysToOpen) -> None:
        super().__init__()
        labels = themes.labels
        session = labels.session
        self._themes = themes
        self._is_new = True  # the work that is open has not been shown yet
        self._session, self._ways_to_open = session, ways_to_open
        self.title = ElidedLabel(role="title")
        self.overview, self.documents, self.report = Overview(labels), Documents(labels), Report(labels)
        self.left, self.right = QTabWidget(), QTabWidget()
        self.left.addTab(tab(self.overview), "Summary")
        self.themes, self.map = ThemesTab(themes, encoder), MapTab(themes)
        self.text, self.shape = TextTab(session), ShapeTab(session)
        self.left.addTab(tab(self.shape), "Classes")
        self.left.addTab(tab(self.text), "Text")
        self.left.addTab(tab(self.themes), "Themes")
        self.documents.view.picked.connect(self.text.follow)
        for revert in (self.text.revert, self.shape.revert):  # what Apply complained of is gone
            revert.clicked.connect(lambda: session.jobs.problem.emit(""))
        self.right.addTab(tab(self.documents), "Documents")
        self.right.addTab(tab(self.report), "Import report")
        self.right.addTab(tab(self.map), "Map")
        self.skipped = Notice()
        self._fix = NO_FIX
        self.fix = button("", lambda: session.apply_fix(self._fix), "link")
        self.skipped.below.addLayout(row(self.fix, button("See report", self._show_report, "link"), None, spacing=14))
        sides = {card(self.title, self.skipped, self.left, grow=self.left): 33, self.right: 67}
        self.stack = self.fill(splitter("corpus", sides), "folder-text-outline")
        self.overview.class_picked.connect(self._list_class)
        self.report.changed.connect(self._show_remarks)
        self._after_labels = WhenShown(self, self.report.follow_labels)
        self.left.currentChanged.connect(lambda index: self._pair(self.right, MAP, index == THEMES))
        self.right.currentChanged.connect(lambda index: self._pair(self.left, THEMES, index == MAP))
        session.opened.connect(self._begin)
        session.dataset_changed.connect(self._show)
        session.jobs.changed.connect(self._show_absence)
        self._show()

    def _begin(self) -> None:
        self._is_new = True
        for tabs in (self.left, self.right):
            tabs.setCurrentIndex(0)

    def _pair(self, other: QTabWidget, place: int, is_wanted: bool) -> None:
        """The themes and their map come and go together."""
        if is_wanted != (other.currentIndex() == place):
            other.setCurrentIndex(place if is_wanted else 0)
        self._themes.set_active(is_wanted and self.isVisible())

    def enter(self) -> None:
        self._themes.set_active(self.left.currentIndex() == THEMES)

    def _show_absence(self) -> None:
        if self._session.loaded is None:
            advice = "Open a folder of documents, or drop one here. Each sub-folder becomes a class."
            ask_for_corpus(self.stack, self._session, advice, self._ways_to_open)

    def _show(self) -> None:
        self._show_absence()
        if (loaded := self._session.loaded) is None:
            return
        self.title.setText(loaded.dataset.corpus.documents.name)
        self._show_remarks()
        self._after_labels.call()
        self.stack.show_content()
        if self._is_new and self._themes.is_for_opening:
            self.left.setCurrentIndex(THEMES)
        self._is_new = False

    def _show_remarks(self) -> None:
        report = self.report.brief
        skipped = f"{counted(len(report.skipped), 'item was', 'items were')} skipped." if report.skipped else ""
        # Only the headlines of the import's warnings: the report beside them has them all.
        sentence, self._fix = headline(report.remarks)
        self.fix.setText(self._fix.title)
        self.fix.setToolTip(tip(described(self._fix)))
        self.fix.setVisible(self._fix is not NO_FIX)
        self.skipped.say([skipped, sentence])
        self.right.setTabText(1, f"Import report ({len(report.remarks):,})" if report.remarks else "Import report")

    def _show_report(self) -> None:
        self.right.setCurrentIndex(1)

    def leave(self) -> None:
        self._themes.set_active(False)
        # Otherwise the other pages would work on settings that this one no longer shows.
        if not self._session.jobs.running(OPEN):
            self._session.apply_draft()

    def _list_class(self, name: str) -> None:
        self.right.setCurrentIndex(0)
        self.documents.list_class(name)

    def target(self) -> object:
        is_reading = self.right.currentIndex() != MAP
        return Visit(self.documents.edition, self.documents.shown) if self.documents.shown and is_reading else None

    def show_target(self, target: object) -> None:
        if isinstance(target, Visit) and target.edition == self.documents.edition:
            target = target.document
        if isinstance(target, LikeTarget):
            self.right.setCurrentIndex(MAP)
            self._themes.list_like(target.row)
        elif isinstance(target, DocumentTarget):
            self.right.setCurrentIndex(0)
            self.documents.read(target)
