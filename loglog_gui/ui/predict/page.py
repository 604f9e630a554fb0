"""The Predict page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QTabWidget

from ...engine.base.wording import counted
from ...engine.models.model import Model
from ...engine.views.card import card_lines
from ...engine.workflow.state.lab import FINAL_MODEL
from ...engine.workflow.state.loop_model import LOOP_MODEL
from ...engine.workflow.state.places import Place
from ...engine.workflow.state.predict import PredictState
from .. import dialogs
from ..page import Page
from ..widgets.basics import Choice, ElidedLabel, SeriesDot, button, label
from ..widgets.exporter import Exporter, Offer
from ..widgets.layouts import card, clear, column, panel, row, rule, scrolling, splitter, tab
from ..widgets.messages import Notice, OrEmpty
from .batch import BatchView
from .typed import TypedView

MOST_LISTED = 20  # classes


class PredictPage(Page):
    def __init__(self, state: PredictState) -> None:
        super().__init__()
        self._state = state
        self._described: Model | None = None
        self.choice = Choice("Model", lambda: state.choose(state.choices()[self.choice.currentData()][0]))
        self.exporter = Exporter(state.jobs, lambda: state.model, self._offer)
        self._facts = column(spacing=1)
        left = card(
            label("Model", "section"),
            self.choice,
            button("Open a model file…", self.choose_file, icon="folder-outline"),
            rule(),
            scrolling(panel(column(self._facts, None))),
            row(self.exporter, None),
        )
        self.typed, self.batch, self.tabs = TypedView(state), BatchView(state), QTabWidget()
        self.tabs.addTab(tab(self.typed), "One text")
        self.tabs.addTab(tab(self.batch), "Many documents")
        self._right = OrEmpty(self.tabs, "tag-text-outline")
        self.stale = Notice()
        self.retrain = button("Train it again", state.fetch, "link")
        self.stale.extras.addWidget(self.retrain)
        self.stale.left.connect(self.take_focus)
        right = panel(column(self.stale, self._right, grow=self._right))
        self.stack = self.fill(splitter("predict", {left: 25, right: 75}), "tag-text-outline")
        state.changed.connect(self._show)
        state.jobs.changed.connect(self._show_wait)
        self._show()

    def choose_file(self) -> None:
        dialogs.choose_file(self, "Open a model", "LogLog models (*.loglog)", self._state.open)

    def _offer(self) -> Offer | None:
        model = self._state.model
        return (model.name, lambda progress: model) if model else None

    def _show_wait(self) -> None:
        state = self._state
        if state.model:
            self._right.show_content()
        elif state.jobs.running(FINAL_MODEL, LOOP_MODEL):
            self._right.say("Training the final model…", "It learns from all the training documents.")
        else:
            self._right.say(
                "This model has not been trained on all documents yet", actions={"Train it now": state.fetch}
            )

    def _show(self) -> None:
        state, choices = self._state, self._state.choices()
        if state.pick is None:
            actions: dict[str, Callable[[], object]] = {
                "Open a model file…": self.choose_file,
                "Train one": lambda: state.session.jump.emit(Place("models")),
            }
            if state.loop_model.can_train:
                use = {"Use the Label page's model": partial(state.choose, state.loop_model)}
                actions = {**use, **actions} if state.session.log.marks else {**actions, **use}
            self.stack.say("No model yet", "Train a classifier, or open a saved one, to label new text.", actions)
            return
        self.stack.show_content()
        chosen = next((place for place, (pick, _) in enumerate(choices) if pick == state.pick), 0)
        self.choice.offer({place: text for place, (_, text) in enumerate(choices)}, chosen)
        self.stale.say([state.staleness])
        self.retrain.setVisible(state.pick is state.loop_model and state.loop_model.can_train)
        self.exporter.setEnabled(state.model is not None)
        self._show_wait()
        if state.model is not self._described:
            self._described = state.model
            clear(self._facts)
            if state.model:
                self._describe(state.model)

    def _describe(self, model: Model) -> None:
        for title, text in card_lines(model).items():
            fact = label(text, wrap=True)
            fact.setContentsMargins(0, 0, 0, 8)
            self._facts.addWidget(label(title, "caption"))
            self._facts.addWidget(fact)
        self._facts.addWidget(label(counted(len(model.classes), "class", "classes"), "caption"))
        for number, name in enumerate(model.classes[:MOST_LISTED]):
            dot = SeriesDot(self._state.session.series_of(model.classes, number))
            self._facts.addWidget(panel(row(dot, ElidedLabel(name), None, spacing=4)))
        if len(model.classes) > MOST_LISTED:
            self._facts.addWidget(label(f"and {len(model.classes) - MOST_LISTED:,} more", "muted"))

    def enter(self) -> None:
        self._show()

    def show_target(self, target: object) -> None:
        if isinstance(target, tuple) and target[0] in self._state.lab.runs:
            self._state.choose(target, follow=True)
