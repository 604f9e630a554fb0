"""The Words page."""

from ...app.words import FIT, WordsState
from ...app.workspace import Workspace
from ...engine.analyses.words.query import Query
from ..page import Page, WaysToOpen, ask_for_corpus
from ..widgets.layouts import splitter
from ..widgets.messages import OrEmpty
from ..widgets.shown import Tab, Tabs, while_shown
from .collocates import CollocatesView
from .distribution import DistributionView
from .keywords import KeywordsView
from .lines import ConcordanceView
from .ngrams import NgramsView
from .trends import TrendsView
from .word_list import WordList


def wait_for_words(stack: OrEmpty, state: WordsState, ways_to_open: WaysToOpen) -> None:
    if state.lexicon:
        stack.show_content()
    elif state.session.dataset is None:
        ask_for_corpus(stack, state.session, "Open some documents to see how each word behaves in them.", ways_to_open)
    elif state.jobs.running(FIT):
        stack.say("Fitting the log-log model…")
    elif state.refusal:
        stack.say("No words to show", state.refusal, ways_to_open)
    else:
        stack.say("The fit was cancelled", actions={"Fit the model": state.fit})


class WordsPage(Page):
    distribution = Tab("Distribution", lambda page: DistributionView(page.workspace.word_tools))
    concordance = Tab("Concordance", lambda page: ConcordanceView(page.workspace.word_tools))
    collocates = Tab("Collocates", lambda page: CollocatesView(page.workspace.word_tools, page.show_shared_lines))
    keywords = Tab("Keywords", lambda page: KeywordsView(page.workspace.words))
    ngrams = Tab("N-grams", lambda page: NgramsView(page.workspace.word_tools))
    trends = Tab("Trends", lambda page: TrendsView(page.workspace.trends))

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen) -> None:
        super().__init__(workspace, ways_to_open)
        self._state = state = workspace.words
        self.list = WordList(workspace.dictionary)
        self.tabs = Tabs(self)
        self.stack = self.fill(splitter("word list", {self.list: 27, self.tabs: 73}), "chart-histogram")
        self.list.view.picked.connect(self._show_word)
        self.list.categories.picked.connect(self._show_word)
        self.list.view.opened.connect(lambda: self.open_tab("distribution"))
        self.list.search.returnPressed.connect(lambda: self._show_word() if self.tabs.current == "keywords" else None)
        state.profile_changed.connect(self._show_state)
        state.jobs.changed.connect(self._show_state)
        while_shown(self, state.wanted)
        self._show_state()

    def _show_state(self) -> None:
        wait_for_words(self.stack, self._state, self.ways_to_open)

    def _show_word(self) -> None:
        if self.tabs.current in ("keywords", "ngrams"):
            self.open_tab("distribution")

    def show_shared_lines(self, word: str) -> None:
        self.open_tab("concordance")
        self.concordance.narrow_to(word)

    def target(self) -> object:
        return self._state.sought, self.tabs.current

    def show_target(self, target: object) -> None:
        sought, tab = target if isinstance(target, tuple) else (target, "distribution")
        self.open_tab(tab)
        if isinstance(sought, str | Query) and sought != self._state.sought:
            self._state.look_at(sought)

    def help_topic(self) -> str:
        return "trends" if self.tabs.current == "trends" else "words"
