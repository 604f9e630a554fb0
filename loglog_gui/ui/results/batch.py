"""Classify a folder, a table, or the corpus's unlabelled documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox, QSlider, QWidget

from ...app.predict import CLASSIFY, PredictState
from ...app.session import Change
from ...app.workspace import Workspace
from ...engine.analyses.active_learning.tables import label_columns
from ...engine.analyses.classify.tables import SOUGHT, finding_sentence, prediction_table, unsure_sentence, unsure_steps
from ...engine.base.arrays import Ints
from ...engine.base.table import Column, Table
from ...engine.base.wording import counted
from ...engine.corpus.settings import Source
from ...engine.workflow.predict import unlabelled_rows
from .. import dialogs, theme
from ..corpus.table_dialog import TABLES, ask_for_source
from ..widgets.basics import Check, ElidedLabel, button, label, say_or_hide, tip
from ..widgets.evidence import EvidenceView
from ..widgets.label_menu import LabelButton, class_colour
from ..widgets.layouts import card, clear, column, panel, row, splitter
from ..widgets.messages import Notice, OrEmpty
from ..widgets.shown import when_shown, while_shown
from ..widgets.table_view import TableView

ACCEPT_HELP = (
    "Record the predictions for the selected documents as the model's labels. They are exported as such, "
    "and never train or score a model. A label that a person gave stays."
)
UNSURE_HELP = "Documents that the model is least sure of get no predicted label. Sort by Unsure to label them yourself."


class UnsureBar(QWidget):
    """How sure the model must be to label a document, and how accurate it then is."""

    def __init__(self, state: PredictState) -> None:
        super().__init__()
        self._state = state
        self._steps: list[float] = []
        self.tick = Check("Leave the unsure ones to me", lambda _: self._choose(), UNSURE_HELP)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("How many to leave")
        self.slider.setFixedWidth(130)
        self.slider.setPageStep(2)
        self.slider.valueChanged.connect(lambda: self._choose())
        self.sentence = label(role="caption", wrap=True)
        self.setLayout(row(self.tick, self.slider, self.sentence, grow=self.sentence))

    def _choose(self) -> None:
        self._state.leave_unsure(self._steps[self.slider.value()] if self.tick.isChecked() and self._steps else 0.0)

    def show_predictions(self) -> None:
        if (found := self._state.predictions) is None:
            return
        least = found.least_confidence
        self._steps = unsure_steps(found)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(self._steps) - 1, 0))
            self.slider.setValue(sum(step < least for step in self._steps) if least else len(self._steps) // 4)
        self.tick.setChecked(bool(least))
        self.slider.setVisible(bool(least))
        self.sentence.setText(unsure_sentence(found) if least else "")
        self.setVisible(bool(self._steps))


class BatchView(QWidget):
    def __init__(self, workspace: Workspace, show_shares: Callable[[], object], open: Callable[[Path], object]) -> None:
        super().__init__()
        self._state = state = workspace.predict
        self._add_documents, self._open = workspace.shares.add_documents, open
        self._again = row()
        self.save = button("Save…", self._save, "primary", "tray-arrow-down")
        self.summary, self.warning = ElidedLabel(role="muted"), Notice()
        self.view = TableView(state.jobs, "Predictions", stretch=["begins"])
        self.evidence = EvidenceView(state.session, is_wide=True)
        self._labels = state.models.labels
        self._listed: object = None  # the scores on show, which outlast a new choice of the unsure ones
        self._predicted: Sequence[Column] = []  # the table's columns, without the present labels
        self.label_as = LabelButton(self._labels, self.view, self._corpus_rows)
        self.accept = button("Accept selected", self._accept)
        self.accept.setToolTip(tip(ACCEPT_HELP))
        self._accept_action = QAction("Accept as the model's labels", self)
        self._accept_action.triggered.connect(self._accept)
        self.view.insertAction(self.view.actions()[0], self._accept_action)
        heading = row(self.summary, self.accept, self.label_as, self.save, grow=self.summary)
        self.unsure = UnsureBar(state)
        self.bias = ElidedLabel("Counts of predicted labels would be biased.", "caption")
        self.to_shares = button("See the corrected shares", show_shares, "link")
        self.add = button("Add them to the corpus", self._add, "link")
        self.add.setToolTip(tip("Your labels stay. A few more, drawn at random from these, give their shares."))
        self.check = button("Check some at random…", self._check, "link")
        self.check.setToolTip(tip("Save these labels and open them, to learn the model's accuracy and recall here."))
        self.finding = label(wrap=True)
        about = column(
            heading, self.finding, row(self.bias, self.to_shares, self.add, self.check, None), self.unsure, spacing=2
        )
        results = card(about, self.warning, self.view, grow=self.view, margin=10)
        parts = splitter("batch", {results: 66, card(self.evidence, margin=10): 34}, vertical=True)
        self._stack = OrEmpty(panel(column(row(self._again, None), parts, grow=parts)), "file-multiple-outline")
        self.setLayout(column(self._stack))
        self.view.picked.connect(state.explain_row)
        self.label_as.selection_changed.connect(self._offer_accepting)
        self._labels.changed.connect(when_shown(self, self._show_labels))
        state.predictions_changed.connect(self._show)
        state.session.on(Change.ANY, self._offer_ways)
        state.jobs.changed.connect(self._show_wait)
        state.explained.arrived.connect(self._show_evidence)
        while_shown(self, state.batch_wanted)
        state.session.opened.connect(self.view.forget_order)
        self._offer_ways()
        self._show()

    def _offer_ways(self) -> None:
        dataset = self._state.session.dataset
        self._ways: dict[str, Callable[[], object]] = {}
        if dataset and (number := len(unlabelled_rows(dataset.corpus))):
            self._ways[f"Classify the {counted(number, 'unlabelled document')}"] = self._classify_unlabelled
        self._ways |= {"Classify a folder…": self._choose_folder, "Classify a table…": self._choose_table}
        clear(self._again)
        for text, action in self._ways.items():
            self._again.addWidget(button(text, action))
        self._show_wait()

    def classify(self, path: Path) -> None:
        state = self._state
        trained_on = state.model.text_columns if state.model else ()

        def chosen(source: Source) -> None:
            self._ask_first(state.lost_by_classifying(), partial(state.classify, source))

        ask_for_source(self, state.jobs, path, chosen, labelled=False, model_columns=trained_on)

    def _classify_unlabelled(self) -> None:
        self._ask_first(self._state.lost_by_classifying(unlabelled=True), self._state.classify_unlabelled)

    def _ask_first(self, loss: str, classify: Callable[[], object]) -> None:
        if not loss:
            classify()
            return
        earlier = self._state.table_output(self.view.table.rows if self._state.predictions else None)

        def answered(answer: int) -> None:
            if answer == QMessageBox.StandardButton.Save:
                dialogs.save(self, self._state.jobs, earlier, started=classify)
            elif answer == QMessageBox.StandardButton.Discard:
                classify()

        box = dialogs.save_question(self, "Save the earlier labels first?")
        box.setInformativeText(loss)
        box.finished.connect(answered)
        box.open()

    def _choose_folder(self) -> None:
        dialogs.choose_folder(self, "Classify the documents in a folder", self.classify)

    def _choose_table(self) -> None:
        dialogs.choose_file(self, "Classify the rows of a table", TABLES, self.classify)

    def _show_wait(self) -> None:
        if self._state.predictions:
            self._stack.show_content()
        elif self._state.jobs.running(CLASSIFY):
            self._stack.say("Classifying…")
        else:
            advice = "Label every document in a folder, or every row of a table. A table keeps its own columns."
            self._stack.say("Nothing classified yet", advice, self._ways)

    def _show(self) -> None:
        self._show_wait()
        if (found := self._state.predictions) is None:
            return
        documents = counted(len(found.rows), "document")
        self.summary.setText(f"{found.model.title} on {documents} of “{self._state.batch_name}”")
        self.warning.say(self._state.batch_warnings)
        self.unsure.show_predictions()
        say_or_hide(self.finding, finding_sentence(found))
        series = [self._state.session.series_of(found.names, label) for label in range(len(found.names))]

        def has_dot(row: int) -> bool:
            return found.names == found.model.classes and not found.is_unsure[row]

        self.view.clear()
        self.view.colour(
            "predicted", lambda row: theme.series_colour(series[found.labels[row]]) if has_dot(row) else None
        )
        self.view.select(None)
        self.view.colour("class", partial(class_colour, self._labels))
        self._predicted = prediction_table(found).columns
        self.view.widest = 150 if found.least_confidence else 230
        table = Table(self._columns(), found.rows)
        is_new, self._listed = found.scores is not self._listed, found.scores
        if is_new and found.model.rule.sought is not None:
            self.view.set_table(table.sorted_by(SOUGHT, descending=True), (SOUGHT, True))
        else:
            self.view.set_table(table)
        is_table = bool(found.corpus and found.corpus.documents.table_columns)
        self.add.setVisible(not self._state.is_open and self._state.session.dataset is not None)
        self.check.setVisible(not self._state.is_open and is_table)
        for control in (self.accept, self._accept_action, self.label_as, self.to_shares):
            control.setVisible(self._state.is_open)
        self.evidence.say("Choose a document to see which words led to its label." if found.corpus else "")
        self.view.selectRow(0)

    def _columns(self) -> Sequence[Column]:
        if not self._state.is_open or (snapshot := self._labels.snapshot) is None:
            return self._predicted
        *figures, opening = self._predicted
        return [*figures, *label_columns(snapshot), opening]

    def _show_labels(self) -> None:
        if self._state.predictions and len(columns := self._columns()) == len(self.view.table.columns):
            self.view.replace_columns(columns)

    def _corpus_rows(self, rows: Ints) -> Ints:
        return rows if self._state.predictions and self._state.is_open else rows[:0]

    def _offer_accepting(self) -> None:
        snapshot = self._labels.snapshot
        can_accept = snapshot is not None and not snapshot.is_known[self.label_as.rows].all()
        for control in (self.accept, self._accept_action):
            control.setEnabled(can_accept and self._labels.can_edit)

    def _accept(self) -> None:
        self._state.accept(self.label_as.rows)

    def _show_evidence(self) -> None:
        explained = self._state.explained
        _, documents, row, *_ = explained.of
        if explained.value:
            self.evidence.show_explanation(documents.ids[row], explained.value)
        else:
            self.evidence.say(explained.refusal)

    def _add(self) -> None:
        if batch := self._state.batch:
            self._add_documents(Path(batch.source.path))

    def _check(self) -> None:
        output = self._state.table_output()

        def written(path: Path) -> None:
            output.written(path)
            self._open(path)

        dialogs.save(self, self._state.jobs, replace(output, written=written))

    def _save(self) -> None:
        if self._state.predictions:
            dialogs.save(self, self._state.jobs, self._state.table_output(self.view.table.rows))
