"""The Results page: the shares, a model at work on one text or on many documents, and authorship."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from ...app.places import Place
from ...app.run_models import FINAL_MODEL
from ...app.workspace import Workspace
from ...engine.base.wording import counted
from ...engine.evaluation.card import card_lines
from ...engine.training.model import Model
from ...engine.workflow.predict import unlabelled_rows
from .. import dialogs
from ..page import Page, WaysToOpen
from ..widgets.basics import Choice, ElidedLabel, SeriesDot, button, label
from ..widgets.exporter import Exporter, Offer
from ..widgets.layouts import card, clear, column, panel, row, rule, scrolling, splitter
from ..widgets.messages import Notice, OrEmpty
from ..widgets.shown import Frame, Tab, Tabs, Views, follow_in_tab_order
from .authorship import AuthorshipView
from .batch import BatchView
from .shares import SharesView
from .typed import TypedView

MOST_LISTED = 20  # classes


class ResultsPage(Page):
    """A tab's view may have `controls`, which then stand on the left in place of the model's."""

    shares = Tab("Shares", lambda page: SharesView(page.workspace, page.ways_to_open, page.report))
    classify = Tab("Classify", lambda page: page.classify_views.with_bar())
    authorship = Tab("Authorship", lambda page: AuthorshipView(page.workspace.authors, page.ways_to_open))

    typed = Tab("One text", lambda page: TypedView(page.workspace.predict), "classify_views")
    batch = Tab(
        "Many documents",
        lambda page: BatchView(page.workspace, lambda: page.open_tab("shares"), page.open),
        "classify_views",
    )

    def __init__(
        self,
        workspace: Workspace,
        ways_to_open: WaysToOpen,
        report: Callable[[bool], object],
        open: Callable[[Path], object],
    ) -> None:
        super().__init__(workspace, ways_to_open)
        self._state = state = workspace.predict
        self.report, self.open = report, open
        self._has_chosen_tab = False
        self._described: tuple[Model | None, str] = None, ""
        self.choice = Choice("Model", lambda: state.choose(state.choices()[self.choice.currentData()][0]))
        self.exporter = Exporter(state.jobs, lambda: state.model, self._offer)
        self._facts = column(spacing=1)
        model_side = card(
            label("Model", "section"),
            self.choice,
            button("Open a model file…", self.choose_file, icon="folder-outline"),
            rule(),
            scrolling(panel(column(self._facts, None))),
            row(self.exporter, None),
        )
        self.classify_views = Views(self, "classify_views")
        self.tabs = Tabs(self, wrap=self._or_no_model)
        self._sides: dict[str, int] = {}  # each tab's place in `_left`
        self._left = QStackedWidget()
        self._left.addWidget(model_side)
        self.stale = Notice()
        self.retrain = button("Train it again", state.fetch, "link")
        self.stale.extras.addWidget(self.retrain)
        self.stale.left.connect(self.take_focus)
        self.no_encoder = Notice("problem")
        self.no_encoder.extras.addWidget(button("Get the encoder…", self._ask_for_encoder, "link"))
        self.no_encoder.left.connect(self.take_focus)
        right = panel(column(self.stale, self.no_encoder, self.tabs, grow=self.tabs))
        self.setLayout(column(splitter("results page", {self._left: 23, right: 77}), margin=10))
        self.grown.connect(self._take_controls)
        self.tabs.currentChanged.connect(lambda: self._show())
        for group in (self.tabs, self.classify_views):
            group.currentChanged.connect(lambda: self._remember_choice())
        state.session.opened.connect(self._forget_choice)
        state.changed.connect(self._show)
        state.jobs.changed.connect(self._show_wait)
        self._show()

    def _or_no_model(self, name: str, tab: QWidget) -> QWidget:
        if name != "classify":
            return tab
        self._needing_model = OrEmpty(tab, "tag-text-outline")
        return self._needing_model

    def _take_controls(self, name: str, view: QWidget) -> None:
        if controls := getattr(view, "controls", None):
            side = Frame(self.tabs.frames[name].title, partial(self.open_tab, name))
            side.body.addWidget(controls)
            self._sides[name] = self._left.addWidget(side)
            follow_in_tab_order(self.choice, controls)
            self._show()

    def choose_file(self) -> None:
        dialogs.choose_file(self, "Open a model", "LogLog models (*.loglog)", self._state.open)

    def _ask_for_encoder(self) -> None:
        if (model := self._state.model) and model.encoder:
            self._state.session.encoder_wanted.emit(model.encoder.name)

    def _offer(self) -> Offer | None:
        model = self._state.model
        named = model and model.named(self._state.run_name)
        return (named.given_name or named.name, lambda progress: named) if named else None

    def _remember_choice(self) -> None:
        self._has_chosen_tab = True

    def _forget_choice(self) -> None:
        self._has_chosen_tab = False

    def _ways_to_a_model(self) -> dict[str, Callable[[], object]]:
        state = self._state
        actions: dict[str, Callable[[], object]] = {
            "Open a model file…": self.choose_file,
            "Train one": lambda: state.session.jump.emit(Place("models")),
        }
        if not state.labelling_model.can_train:
            return actions
        use = {"Use the Label page's model": partial(state.choose, state.labelling_model)}
        return {**use, **actions} if state.session.log.annotations else {**actions, **use}

    def _show_wait(self) -> None:
        state = self._state
        stack = self._needing_model
        if state.model:
            stack.show_content()
        elif state.pick is None:
            advice = "Train a classifier, or open a saved one, to label new text."
            stack.say("No model yet", advice, self._ways_to_a_model())
        elif state.jobs.running(FINAL_MODEL) or state.labelling_model.trained.running:
            stack.say("Training the final model…", "It learns from all the training documents.")
        else:
            stack.say("This model has not been trained on all documents yet", actions={"Train it now": state.fetch})

    def _show(self) -> None:
        state = self._state
        uses_model = self.tabs.current == "classify"
        self._left.setCurrentIndex(self._sides.get(self.tabs.current, 0))
        choices = state.choices() if state.pick else []
        self.choice.setVisible(bool(choices))
        chosen = next((place for place, (pick, _) in enumerate(choices) if pick == state.pick), 0)
        self.choice.offer({place: text for place, (_, text) in enumerate(choices)}, chosen)
        self.stale.say([state.staleness] * uses_model)
        self.no_encoder.say([state.missing_encoder] * uses_model)
        self.retrain.setVisible(state.pick is state.labelling_model and state.labelling_model.can_train)
        self.exporter.setEnabled(state.model is not None)
        self._show_wait()
        if (state.model, state.run_name) != self._described:
            self._described = state.model, state.run_name
            clear(self._facts)
            if state.model:
                self._describe(state.model.named(state.run_name))

    def _describe(self, model: Model) -> None:
        for title, text in card_lines(model).items():
            fact = label(text, wrap=True)
            fact.setContentsMargins(0, 0, 0, 8)
            self._facts.addWidget(label(title, "caption"))
            self._facts.addWidget(fact)
        self._facts.addWidget(
            label(counted(len(model.classes), model.task.words.one, model.task.words.many), "caption")
        )
        for number, name in enumerate(model.classes[:MOST_LISTED]):
            dot = SeriesDot(self._state.session.series_of(model.classes, number))
            self._facts.addWidget(panel(row(dot, ElidedLabel(name), None, spacing=4)))
        if len(model.classes) > MOST_LISTED:
            self._facts.addWidget(label(f"and {len(model.classes) - MOST_LISTED:,} more", "muted"))

    @property
    def _has_unlabelled(self) -> bool:
        dataset = self._state.session.dataset
        return dataset is not None and len(unlabelled_rows(dataset.corpus)) > 0

    def help_topic(self) -> str:
        return "classifier#label-new-documents" if self.tabs.current == "classify" else self.tabs.current

    def approach(self) -> None:
        """Until the user picks a tab: the shares, unless there is a model and nothing here for it to estimate."""
        state = self._state
        if not self._has_chosen_tab:
            wants_shares = state.session.dataset and (state.pick is None or self._has_unlabelled)
            self.open_tab("shares" if wants_shares else "typed")
            self._forget_choice()
        self._show()

    def show_target(self, target: object) -> None:
        """A tab's name; or a result or a model file, to be put to work."""
        if isinstance(target, str):
            self.open_tab(target)
            return
        if isinstance(target, tuple) and target[0] in self._state.models.runs:
            self._state.choose(target, follow=True)
        if self.tabs.current != "classify":
            self.open_tab("batch" if self._has_unlabelled else "typed")
