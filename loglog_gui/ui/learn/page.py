"""The Learn page: the two papers that LogLog rests on, with the open corpus's numbers."""

from PySide6.QtWidgets import QWidget

from ...app.workspace import Workspace
from ...engine.analyses.words.query import Query
from ..page import Page, WaysToOpen, ask_for_corpus
from ..widgets.basics import line_edit
from ..widgets.layouts import column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.shown import Tab, Tabs, Views, while_shown
from ..words.page import wait_for_words
from .lesson import LessonView
from .paper import PaperView
from .training import TrainingTab
from .vocabulary import RivalsView, VocabularyView


def _lesson(name: str, title: str) -> Tab[LessonView]:
    return Tab(title, lambda page: LessonView(page.workspace.lessons, name, page.ways_to_open), "guide_views")


class LearnPage(Page):
    rennie = Tab("The log-log model", lambda page: page.of_words())
    guide = Tab("Linear classification", lambda page: page.guide_views.with_bar())

    paper = Tab("Equations", lambda page: PaperView(page.workspace.word_tools), "rennie_views")
    rivals = Tab("Its rivals", lambda page: RivalsView(page.workspace.words), "rennie_views")
    vocabulary = Tab("All the words", lambda page: VocabularyView(page.workspace.word_tools), "rennie_views")

    score = _lesson("score", "Scoring")
    smoothing = _lesson("smoothing", "Smoothing")
    perceptron = _lesson("perceptron", "Perceptron")
    margin = _lesson("margin", "Margin and loss")
    penalties = _lesson("penalties", "Penalties")
    training = Tab("Training your models", lambda page: TrainingTab(page.workspace.inspection), "guide_views")

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen) -> None:
        super().__init__(workspace, ways_to_open)
        self._words = words = workspace.words
        self.rennie_views, self.guide_views = Views(self, "rennie_views"), Views(self, "guide_views")
        self.tabs = Tabs(self)
        self.search = line_edit("Word to work through", "Another word")
        self.search.setFixedWidth(220)
        self.search.returnPressed.connect(lambda: words.look_at(Query(self.search.text())))
        self._of_words = OrEmpty(
            panel(column(row(self.rennie_views.bar, None, self.search), self.rennie_views, spacing=6)), "school-outline"
        )
        self.stack = self.fill(self.tabs, "school-outline")
        while_shown(self._of_words, words.wanted)
        for signal in (words.profile_changed, words.jobs.changed):
            signal.connect(self._show_state)
        self._show_state()

    def of_words(self) -> QWidget:
        return self._of_words

    def _show_state(self) -> None:
        wait_for_words(self._of_words, self._words, self.ways_to_open)
        if self._words.session.dataset:
            self.stack.show_content()
        else:
            advice = "Two papers are worked through here, with the numbers of whatever corpus is open."
            ask_for_corpus(self.stack, self._words.session, advice, self.ways_to_open)

    def target(self) -> object:
        return self.tab_on_show

    def show_target(self, target: object) -> None:
        self.open_tab(str(target))

    def help_topic(self) -> str:
        return "learn"
