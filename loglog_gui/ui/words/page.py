"""The Words page."""

from PySide6.QtCore import QTimer

from ...app.words import FIT
from ...app.workspace import Workspace
from ...engine.analyses.words.query import Query
from ..page import Page, WaysToOpen, ask_for_corpus
from ..widgets.layouts import splitter
from ..widgets.shown import Tab, Tabs, while_shown
from .keywords import KeywordsView
from .ngrams import NgramsView
from .overview import RivalsView, VocabularyView
from .paper import PaperView
from .pinned import PinnedView
from .trends import TrendsView
from .word_list import WordList
from .word_view import WordView


class WordsPage(Page):
    word = Tab("Word", lambda page: WordView(page.workspace.word_tools))
    pinned = Tab("Pinned", lambda page: PinnedView(page.workspace.words))
    trends = Tab("Trends", lambda page: TrendsView(page.workspace.trends))
    ngrams = Tab("Clusters", lambda page: NgramsView(page.workspace.word_tools))
    keywords = Tab("Keywords", lambda page: KeywordsView(page.workspace.words))
    vocabulary = Tab("Vocabulary", lambda page: VocabularyView(page.workspace.word_tools))
    rivals = Tab("Word models", lambda page: RivalsView(page.workspace.words))
    paper = Tab("The paper", lambda page: PaperView(page.workspace.word_tools))

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen) -> None:
        super().__init__(workspace, ways_to_open)
        self._state = state = workspace.words
        self.list = WordList(state)
        self.tabs = Tabs(self)
        self.stack = self.fill(splitter("words", {self.list: 31, self.tabs: 69}), "chart-histogram")
        self.tabs.tabBarClicked.connect(lambda: QTimer.singleShot(0, self, self._offer_typing))
        self.list.view.picked.connect(self._show_word)
        self.list.view.opened.connect(lambda: self.tabs.open("word"))
        self.list.search.returnPressed.connect(lambda: self.tabs.open("word"))
        state.profile_changed.connect(self._show_state)
        state.jobs.changed.connect(self._show_state)
        while_shown(self, state.wanted)
        state.pins_changed.connect(self._count_pins)
        self._count_pins()
        self._show_state()

    def _show_state(self) -> None:
        state = self._state
        if state.lexicon:
            self.stack.show_content()
        elif state.session.dataset is None:
            advice = "Open some documents to see how each word behaves in them."
            ask_for_corpus(self.stack, state.session, advice, self.ways_to_open)
        elif state.jobs.running(FIT):
            self.stack.say("Fitting the log-log model…")
        elif state.refusal:
            self.stack.say("No words to show", state.refusal, self.ways_to_open)
        else:
            self.stack.say("The fit was cancelled", actions={"Fit the model": state.fit})

    def _show_word(self) -> None:
        shows_it = self.tabs.current == "trends" and not self.trends.words.text()
        if not (shows_it or self.tabs.current in ("vocabulary", "paper")):
            self.tabs.open("word")

    def _offer_typing(self) -> None:
        if self.tabs.current == "trends":
            self.trends.words.setFocus()

    def _count_pins(self) -> None:
        self.tabs.retitle("pinned", f"Pinned ({len(self._state.pinned)})" if self._state.pinned else "Pinned")

    def target(self) -> object:
        return self._state.sought, self.tabs.currentIndex()

    def show_target(self, target: object) -> None:
        sought, index = target if isinstance(target, tuple) else (target, 0)
        self.tabs.setCurrentIndex(index)
        if isinstance(sought, str | Query) and sought != self._state.sought:
            self._state.look_at(sought)
