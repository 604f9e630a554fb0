"""The Words page."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from ...app.trends import TrendsState
from ...app.words import FIT, WordsState
from ...engine.lexicon.query import Query
from ..page import Page, WaysToOpen, ask_for_corpus
from ..widgets.layouts import splitter, tab
from .clusters import ClustersView
from .keywords import KeywordsView
from .overview import RivalsView, VocabularyView
from .paper import PaperView
from .pinned import PinnedView
from .trends import TrendsView
from .word_list import WordList
from .word_view import WordView

FITTED_UNASKED = 20_000_000  # counts; beyond this the other models take minutes, and wait for the button


class WordsPage(Page):
    def __init__(self, state: WordsState, trends: TrendsState, ways_to_open: WaysToOpen) -> None:
        super().__init__()
        self._state, self._ways_to_open = state, ways_to_open
        self.list, self.word, self.pinned = WordList(state), WordView(state), PinnedView(state)
        self.vocabulary, self.rivals = VocabularyView(state), RivalsView(state)
        self.tabs = QTabWidget()
        self.trends, self.clusters = TrendsView(trends), ClustersView(state)
        self.keywords, self.paper = KeywordsView(state), PaperView(state)
        views = {
            "Word": self.word,
            "Pinned": self.pinned,
            "Trends": self.trends,
            "Clusters": self.clusters,
            "Keywords": self.keywords,
            "Vocabulary": self.vocabulary,
            "Word models": self.rivals,
            "The paper": self.paper,
        }
        for title, view in views.items():
            self.tabs.addTab(tab(view), title)
        self.stack = self.fill(splitter("words", {self.list: 31, self.tabs: 69}), "chart-histogram")
        self.tabs.tabBarClicked.connect(lambda: QTimer.singleShot(0, self, self._offer_typing))
        self.list.view.picked.connect(self._show_word)
        self.list.view.opened.connect(lambda: self.tabs.setCurrentIndex(0))
        self.list.search.returnPressed.connect(lambda: self.tabs.setCurrentIndex(0))
        state.profile_changed.connect(self._show_state)
        state.jobs.changed.connect(self._show_state)
        state.lexicon_changed.connect(self._want_rivals)
        state.pins_changed.connect(self._count_pins)
        self._count_pins()
        self._show_state()

    def _show_state(self) -> None:
        state = self._state
        if state.lexicon:
            self.stack.show_content()
        elif state.session.dataset is None:
            advice = "Open some documents to see how each word behaves in them."
            ask_for_corpus(self.stack, state.session, advice, self._ways_to_open)
        elif state.jobs.running(FIT):
            self.stack.say("Fitting the log-log model…")
        elif state.refusal:
            self.stack.say("No words to show", state.refusal, self._ways_to_open)
        else:
            self.stack.say("The fit was cancelled", actions={"Fit the model": state.fit})

    def _show_word(self) -> None:
        shows_it = self.trends.isVisible() and not self.trends.words.text()
        if not (shows_it or self.vocabulary.isVisible() or self.paper.isVisible()):
            self.tabs.setCurrentIndex(0)

    def _offer_typing(self) -> None:
        if self.trends.isVisible():
            self.trends.words.setFocus()

    def _count_pins(self) -> None:
        self.tabs.setTabText(1, f"Pinned ({len(self._state.pinned)})" if self._state.pinned else "Pinned")

    def _want_rivals(self) -> None:
        lexicon = self._state.lexicon
        if self.isVisible() and lexicon and lexicon.columns.nnz <= FITTED_UNASKED:
            self._state.fit_rivals()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._want_rivals()

    def target(self) -> object:
        return self._state.sought, self.tabs.currentIndex()

    def show_target(self, target: object) -> None:
        sought, index = target if isinstance(target, tuple) else (target, 0)
        self.tabs.setCurrentIndex(index)
        if isinstance(sought, str | Query) and sought != self._state.sought:
            self._state.look_at(sought)
