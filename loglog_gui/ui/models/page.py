"""The Models page."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from ...app.models import TRAIN
from ...app.places import Place
from ...app.workspace import Workspace
from ...engine.analyses.summary import labels_wanted
from ...engine.evaluation.use_case import why_untrainable
from ...engine.tasks.words import Words
from ..page import Page, WaysToOpen, ask_for_corpus, ways_to_classes
from ..plots.lines import LinePlot
from ..widgets.basics import enlarger
from ..widgets.layouts import card, column, panel, rule, splitter
from ..widgets.messages import OrEmpty
from ..widgets.shown import Tab, Tabs
from .curves_tab import CurvesTab
from .document_tabs import ErrorsTab, VersusTab
from .leaderboard import Leaderboard
from .score_tabs import ChartTab, ClassesTab, ConfusionTab
from .setup import Setup
from .training_tab import TrainingTab, show_losses
from .words_tab import WordsTab


class ModelsPage(Page):
    chart = Tab("Chart", lambda page: ChartTab(page.workspace.inspection))
    confusion = Tab("Confusion", lambda page: ConfusionTab(page.workspace.inspection, page.list_cell))
    classes = Tab("Classes", lambda page: ClassesTab(page.workspace.inspection))
    errors = Tab("Errors", lambda page: ErrorsTab(page.workspace.inspection))
    words = Tab("Words", lambda page: WordsTab(page.workspace.inspection))
    curves = Tab("Curves", lambda page: CurvesTab(page.workspace.inspection, page.setup.train))
    training = Tab("Training", lambda page: TrainingTab(page.workspace.inspection))
    versus = Tab("Model against model", lambda page: VersusTab(page.workspace.inspection))

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen, copy_command: Callable[[], object]) -> None:
        super().__init__(workspace, ways_to_open)
        self._state = state = workspace.models
        self._go_label: WaysToOpen = {"Label documents": lambda: state.session.jump.emit(Place("label"))}
        self._labels_wanted = ""
        self._was_finding = False  # the run on show
        self.setup = Setup(state, workspace.encoder)
        self.leaderboard = Leaderboard(workspace.inspection, copy_command)
        self.tabs = Tabs(self, gap=0)
        self.enlarge = enlarger(self.leaderboard)
        self.tabs.setCornerWidget(self.enlarge)
        self.live = LinePlot(state.jobs, "Loss during training")
        self.live.setFixedHeight(170)
        self._live_box = panel(column(rule(), self.live, spacing=2))
        self.setup.body.insertWidget(1, self._live_box)
        self.results = OrEmpty(
            splitter("results", {self.leaderboard: 44, card(self.tabs, margin=8): 56}, vertical=True), "podium"
        )
        self.stack = self.fill(splitter("models", {self.setup: 25, self.results: 75}), "podium")

        self._live_soon = QTimer(self, singleShot=True, interval=200)
        self._live_soon.timeout.connect(self._show_live)
        self.leaderboard.balance.clicked.connect(lambda: self.setup.balance_and_train())
        self.setup.goal.curve_asked.connect(self._show_threshold)
        state.losses_changed.connect(lambda: self._live_soon.isActive() or self._live_soon.start())
        state.runs_changed.connect(self._show_state)
        state.jobs.changed.connect(self._show_results)
        self._show_state()
        self._show_live()

    def _show_state(self) -> None:
        dataset = self._state.session.dataset
        self._labels_wanted = labels_wanted(dataset.corpus.targets) if dataset else ""
        self.stack.show_content()
        self._show_results()
        self._follow_run()
        if dataset and not self._state.runs and (reason := why_untrainable(dataset)):
            from_names = ways_to_classes(self._state.session)
            ways = {**from_names, **self._go_label, **({} if from_names else self.ways_to_open)}
            self.stack.say("Nothing to classify", reason, ways)

    def _follow_run(self) -> None:
        aim = self._state.run.comparison.aim if self._state.run else None
        self.tabs.retitle("classes", (aim.task.words if aim else Words()).headings)
        is_finding = aim is not None and aim.is_finding
        if is_finding and not self._was_finding and self.tabs.current == "chart":
            self.tabs.open("curves")  # where the threshold is
        self._was_finding = is_finding

    def _show_threshold(self) -> None:
        if (run := self._state.run) and (result := self._state.result) and not result.classifier.reads_text:
            self._state.select(run)
        self.tabs.open("curves")
        self.curves.show_threshold()

    def _show_results(self) -> None:
        training = self._state.jobs.running(TRAIN)
        if not training:
            self._live_box.hide()
        if self._state.run:
            self.results.show_content()
        elif self._state.session.dataset is None:
            advice = "Open labelled documents to train classifiers on them."
            ask_for_corpus(self.stack, self._state.session, advice, self.ways_to_open)
        elif training:
            self.results.say("Training…", "Each model appears here as soon as it is done.")
        elif self._labels_wanted:
            self.results.say("Too few labels to score a model", self._labels_wanted, self._go_label)
        else:
            advice = "Tick the models to compare. Each is scored on documents that it has not seen."
            self.results.say("No results yet", advice, {"Train": self.setup.train})

    def _show_live(self) -> None:
        if (live := self._state.live) and self._state.jobs.running(TRAIN):
            show_losses(self.live, live[0], [live[1]])
            self._live_box.show()

    def list_cell(self, true: int, predicted: int) -> None:
        self.tabs.open("errors")
        self.errors.narrow((true, predicted))

    def target(self) -> object:
        return self._state.run, self._state.index, self.tabs.currentIndex()

    def show_target(self, target: object) -> None:
        if isinstance(target, tuple) and target[0] in self._state.runs:
            self._state.select(*target[:2])
            self.tabs.setCurrentIndex(target[2])
