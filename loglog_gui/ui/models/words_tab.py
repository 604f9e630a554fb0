"""The words that speak for each class."""

import numpy as np

from ...app.inspection import Inspection
from ...app.places import Place
from ...app.run_models import FINAL_MODEL
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.training.model import Model
from ..plots.bars import Bar, BarPlot
from ..widgets.basics import Choice, ElidedLabel
from ..widgets.layouts import column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.table_view import TableView
from .result_tab import ResultTab

CHARTED = 12


class WordsTab(ResultTab):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._model: Model | None = None
        self._charted: list[int] = []
        self.label = Choice("Class", self._list_words)
        self.label.setMinimumContentsLength(22)
        self.kept = ElidedLabel(role="muted")
        self.plot = BarPlot(self.state.jobs, "Top words")
        self.view = TableView(self.state.jobs, "Word weights", stretch=["word"])
        self.view.setFixedWidth(280)
        heading = row(self.label, self.kept, self.plot.save_button(), self.view.save_button(), grow=self.kept)
        self._stack = OrEmpty(panel(column(heading, row(self.plot, self.view, grow=self.plot), spacing=2)))
        self.setLayout(column(self._stack))
        self.view.opened.connect(self._look_at)
        self.plot.clicked.connect(lambda place: self._look_at(self._charted[place]))
        inspection.weights.arrived.connect(self._show_weights)
        self.state.jobs.changed.connect(self._show_wait)

    def show_result(self, comparison: Comparison, result: Result) -> None:
        self._model = None
        if self.state.has_model:
            self._ask()
        self._show_wait()

    def _ask(self) -> None:
        result = self.state.result
        self.state.with_model(lambda model: self._show_model(model) if self.state.result is result else None)

    def _show_wait(self) -> None:
        if self._model:
            return
        if self.state.jobs.running(FINAL_MODEL):
            self._stack.say("Training the model on all training documents…")
        elif self.state.has_model:
            self._stack.say(
                "The words come from the model trained on all training documents.",
                actions={"Show the words": self._ask},
            )
        else:
            self._stack.say(f"This run is out of date: {self.state.why_out_of_date()}")

    def _show_model(self, model: Model) -> None:
        self._model = model
        options = {output: name for output, (name, _) in model.task.weighted_outputs(model.classes).items()}
        self.label.offer(options, self.label.currentData())
        self._list_words()

    def _list_words(self) -> None:
        self.inspection.list_weights(self._model, self.label.currentData())

    def _show_weights(self) -> None:
        model, table = self._model, self.inspection.weights.value
        of, label = self.inspection.weights.of
        if model is None or model is not of or table is None:
            return
        series = self.state.session.series_of(model.classes, label)
        _, subject = model.task.weighted_outputs(model.classes)[label]
        weights = np.asarray(table.column("weight").values)
        self._charted = [word for word in table.rows[:CHARTED].tolist() if weights[word] > 0]
        bars = [Bar(model.terms[word], weights[word], f"{weights[word]:.2f}", series) for word in self._charted]
        self.plot.set_bars(bars, f"Weight for {subject}")
        self.view.select(None)
        self.view.set_table(table, ("weight", True))
        self.kept.setText(f"Uses {len(table.rows):,} of {len(model.terms):,} words. Click a bar to see its histogram.")
        if len(table.rows):
            self._stack.show_content()
        else:
            self._stack.say("This model gives no weight to any word.")

    def _look_at(self, word: int) -> None:
        if self._model:
            self.state.session.jump.emit(Place("words", self._model.terms[word]))
