"""The tabs that list documents, each with its evidence: errors, and where two models disagree."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QLayout

from ...app.derived import Derived
from ...app.inspection import Inspection, Listed
from ...app.places import DocumentTarget, Place
from ...engine.analyses.summary import opening_column
from ...engine.base.arrays import Ints
from ...engine.base.table import Table
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.evaluation.tables import PRESENT, with_present_labels
from ..widgets.basics import Choice, ElidedLabel, button, label
from ..widgets.evidence import EvidenceView
from ..widgets.label_menu import LabelButton, class_colour
from ..widgets.layouts import column, panel, row, splitter
from ..widgets.shown import when_shown
from ..widgets.table_view import TableView
from .result_tab import ResultTab

ANSWERS = ("class", PRESENT, "predicted", "first", "second", "right")  # columns
MOST_LINES = 3  # of a row
WIDEST_NAME = 120  # pixels


class _DocumentsTab(ResultTab):
    def __init__(self, inspection: Inspection, name: str, documents: Derived[Listed], caption: QLabel) -> None:
        super().__init__(inspection)
        self._documents = documents
        self._caption = caption
        self.view = TableView(self.state.jobs, name)
        self.view.widest = WIDEST_NAME
        self.view.narrowest = 70
        self.evidence = EvidenceView(self.state.session)
        self.view.colour(PRESENT, self._colour_if_changed)
        self.label_as = LabelButton(self.state.labels, self.view, self._corpus_rows)
        self._listed: Comparison | None = None  # whose documents are in the table, if they are the open ones
        after_labels = when_shown(self, self._show_labels)
        self.state.labels.changed.connect(after_labels)
        self.state.runs_changed.connect(after_labels)
        documents.arrived.connect(self._list)
        self.view.picked.connect(self._explain)
        self.view.opened.connect(self._read)

    def arrange(self, heading: QLayout) -> None:
        heading.addWidget(self.label_as)
        heading.addWidget(self.view.save_button())
        left = panel(column(heading, self.view, spacing=2))
        sides = splitter(self.view.accessibleName(), {left: 60, self.evidence: 40})
        self.body = column(sides, grow=sides, spacing=4)
        self.setLayout(self.body)

    def _list(self) -> None:
        assert self._documents.value
        (result, comparison, _), (table, text) = self._documents.of, self._documents.value
        if (
            self.state.run
            and result is self.state.result
            and self.state.dataset
            and (snapshot := self.state.labels.snapshot)
        ):
            self._listed = comparison = self.state.run.comparison
            begins = opening_column(snapshot.corpus, comparison.plan.rows)
            table = Table([*with_present_labels(table.columns, comparison, snapshot), begins], table.rows)
        self._make_room(comparison)
        self.view.set_table(table)
        self._show_labels()
        self._caption.setText(text)
        if self.state.explains_quickly:
            self.view.selectRow(0)

    def clear(self) -> None:
        self._listed = None
        self.view.select(None)
        self.view.clear()
        self.evidence.say(
            "Choose a document to see which words led to its label."
            if self.state.dataset
            else f"This run is out of date: {self.state.why_out_of_date()}"
        )

    def _make_room(self, comparison: Comparison) -> None:
        """Sets of codes are long, so they get a line for each code, and the width that the names can spare."""
        codes = max(len(comparison.task.parts(label)) for label in comparison.classes)
        self.view.lines = min(max(codes, 1), MOST_LINES)
        self.view.stretch = (*ANSWERS, "begins") if codes > 1 else ("begins",)

    def _listed_now(self) -> Comparison | None:
        """Until this tab is looked at, it may still list another run's documents."""
        run = self.state.run
        is_shown = run and self._listed and run.comparison.plan is self._listed.plan
        return self._listed if is_shown and self.state.dataset else None

    def _corpus_rows(self, places: Ints) -> Ints:
        comparison = self._listed_now()
        return comparison.plan.rows[places] if comparison else places[:0]

    def _colour_if_changed(self, place: int) -> QColor | None:
        if (comparison := self._listed_now()) is None or (snapshot := self.state.labels.snapshot) is None:
            return None
        row = int(comparison.plan.rows[place])
        is_changed = snapshot.label(row) != comparison.classes[comparison.y_true[place]]
        return class_colour(self.state.labels, row) if is_changed else None

    def _show_labels(self) -> None:
        if (comparison := self._listed_now()) and (snapshot := self.state.labels.snapshot) and self.state.run:
            self.view.replace_columns(with_present_labels(self.view.table.columns, comparison, snapshot))
            self.view.hide_column(PRESENT, self.state.is_current(self.state.run))

    def _explain(self, place: int) -> None:
        if (run := self.state.run) and (result := self.state.result):
            title = run.comparison.ids[place]
            self.state.explain(result, place, lambda explanation: self.evidence.show_explanation(title, explanation))

    def _read(self, place: int) -> None:
        if self.state.run and self.state.dataset:
            self.state.session.jump.emit(
                Place("corpus", DocumentTarget(self.state.run.comparison.plan.locate(place)[1]))
            )


class ErrorsTab(_DocumentsTab):
    def __init__(self, inspection: Inspection) -> None:
        caption = ElidedLabel(role="muted")
        super().__init__(inspection, "Errors", inspection.errors, caption)
        self.caption = caption
        self.show_all = button("All errors", self.narrow, "link")
        self.arrange(row(self.caption, self.show_all, grow=self.caption))

    def show_result(self, comparison: Comparison, result: Result) -> None:
        self.narrow()

    def narrow(self, cell: tuple[int, int] | None = None) -> None:
        self.show_all.setVisible(cell is not None)
        self.clear()
        self.inspection.list_errors(cell)


class VersusTab(_DocumentsTab):
    def __init__(self, inspection: Inspection) -> None:
        verdict = label(wrap=True)
        super().__init__(inspection, "Disagreements", inspection.disagreements, verdict)
        self.rival = Choice("Other model", self._compare)
        self.verdict, self._own = verdict, label(role="muted")
        self.arrange(row(self._own, self.rival, grow=self.rival))
        self.body.insertWidget(0, self.verdict)

    def depends_on(self) -> object:
        return super().depends_on(), self.inspection.compared

    def show_result(self, comparison: Comparison, result: Result) -> None:
        compared = self.inspection.compared or comparison
        own = compared.results[self.inspection.chosen]
        self.rival.offer(
            {compared.results.index(other): other.caption for other in compared.ranked if other is not own}
        )
        self._own.setText(f"{own.caption} against")
        self._compare()

    def _compare(self) -> None:
        self.clear()
        self.inspection.list_disagreements(self.rival.currentData())
