"""The Models page."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ...app.models import TRAIN
from ...app.places import Place
from ...app.workspace import Workspace
from ...engine.analyses.summary import labels_wanted
from ...engine.evaluation.use_case import why_untrainable
from ..page import Page, WaysToOpen, ask_for_corpus, ways_to_classes
from ..plots.lines import LinePlot
from ..widgets.layouts import card, column, panel, rule, splitter
from ..widgets.messages import OrEmpty
from ..widgets.shown import Tab, Tabs, Views
from .axes import show_losses
from .compare import ChartsTab, FiguresTab, HeatTab, Standings
from .document_tabs import ErrorsTab, VersusTab
from .score_tabs import ClassesTab, ConfusionTab, MarginsTab
from .setup import Setup
from .threshold_tab import ThresholdTab
from .verdict import VerdictCard
from .words_tab import WordsTab

COMPARE, INSPECT = "compare_views", "inspect_views"
WIDE = "versus", "leaderboard"  # the views that need the room of the standings too


class ModelsPage(Page):
    compare = Tab("Compare", lambda page: page.lay_out_comparison())
    inspect = Tab("Inspect", lambda page: card(page.inspect_views.with_bar(), margin=10))

    charts = Tab("Charts", lambda page: ChartsTab(page.workspace.inspection, page.setup.train), COMPARE)
    heat = Tab("By class", lambda page: HeatTab(page.workspace.inspection), COMPARE)
    versus = Tab("Disagreements", lambda page: VersusTab(page.workspace.inspection), COMPARE)
    leaderboard = Tab("All figures", lambda page: FiguresTab(page.workspace.inspection), COMPARE)

    confusion = Tab("Confusion", lambda page: ConfusionTab(page.workspace.inspection, page.list_cell), INSPECT)
    errors = Tab("Errors", lambda page: ErrorsTab(page.workspace.inspection), INSPECT)
    words = Tab("Weights", lambda page: WordsTab(page.workspace.inspection), INSPECT)
    classes = Tab("Scores", lambda page: ClassesTab(page.workspace.inspection), INSPECT)
    threshold = Tab("Threshold", lambda page: ThresholdTab(page.workspace.inspection, page.setup.train), INSPECT)
    margins = Tab("Margins", lambda page: MarginsTab(page.workspace.inspection), INSPECT)

    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen, copy_command: Callable[[], object]) -> None:
        super().__init__(workspace, ways_to_open)
        self._state = state = workspace.models
        self._go_label: WaysToOpen = {"Label documents": lambda: state.session.jump.emit(Place("label"))}
        self._labels_wanted = ""
        self._folded_for: object = None  # the latest run when the set-up last folded away
        self.setup = Setup(state, workspace.encoder)
        self.verdict = VerdictCard(workspace.inspection, self.setup, self.setup.train, copy_command)
        self.compare_views, self.inspect_views = Views(self, COMPARE), Views(self, INSPECT)
        self.tabs = Tabs(self)
        self.tabs.setCornerWidget(self.verdict.about_run)
        self.live = LinePlot(state.jobs, "Loss during training")
        self.live.setFixedHeight(170)
        self._live_box = panel(column(rule(), self.live, spacing=2))
        self.setup.body.insertWidget(1, self._live_box)
        self.results = OrEmpty(panel(column(self.verdict, self.tabs, grow=self.tabs)), "podium")
        self.stack = self.fill(splitter("models", {self.setup: 25, self.results: 75}), "podium")
        self.verdict.unfold.setChecked(True)
        self.verdict.unfold.toggled.connect(self.setup.setVisible)
        self._live_soon = QTimer(self, singleShot=True, interval=200)
        self._live_soon.timeout.connect(self._show_live)
        self.verdict.balance.clicked.connect(lambda: self.setup.balance_and_train())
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
        if dataset and not self._state.runs and (reason := why_untrainable(dataset)):
            from_names = ways_to_classes(self._state.session)
            ways = {**from_names, **self._go_label, **({} if from_names else self.ways_to_open)}
            self.stack.say("Nothing to classify", reason, ways)

    def lay_out_comparison(self) -> QWidget:
        self.standings = Standings(self.workspace.inspection)
        left = card(self.standings, margin=10)
        parts = splitter("compare", {left: 42, card(self.compare_views.with_bar(), margin=10): 58})
        self.compare_views.currentChanged.connect(lambda: left.setHidden(self.compare_views.current in WIDE))
        left.setHidden(self.compare_views.current in WIDE)
        return parts

    def _fold(self, is_training: bool) -> None:
        """The set-up makes way for each new run, once that is done."""
        latest = max(self._state.runs, key=lambda run: run.number, default=None)
        if latest is not self._folded_for and not is_training:
            self._folded_for = latest
            if self.setup.isAncestorOf(self.window().focusWidget() or self) or self.setup.hasFocus():
                self.setFocus()
            self.verdict.unfold.setChecked(latest is None)

    def _show_threshold(self) -> None:
        if (run := self._state.run) and (result := self._state.result) and not result.classifier.reads_text:
            self._state.select(run)
        self.open_tab("threshold")
        self.threshold.show_sought()

    def _show_results(self) -> None:
        training = self._state.jobs.running(TRAIN)
        if not training:
            self._live_box.hide()
        self._fold(training)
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
            advice = "The ticked models suit this corpus. Each is scored on documents that it has not seen."
            self.results.say("No results yet", advice, {"Train": self.setup.train})

    def _show_live(self) -> None:
        if (live := self._state.live) and self._state.jobs.running(TRAIN):
            show_losses(self.live, live[0], [live[1]])
            self._live_box.show()

    def list_cell(self, true: int, predicted: int) -> None:
        self.open_tab("errors")
        self.errors.narrow((true, predicted))

    def target(self) -> object:
        return self._state.run, self._state.index, self.tab_on_show

    def show_target(self, target: object) -> None:
        if isinstance(target, tuple) and target[0] in self._state.runs:
            self._state.select(*target[:2])
            self.open_tab(target[2])

    def help_topic(self) -> str:
        return "classifier"
