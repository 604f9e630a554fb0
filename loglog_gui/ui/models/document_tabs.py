"""The tabs that list documents, each with its evidence: errors, and where two models disagree."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QLayout

from ...engine.base.table import Table
from ...engine.base.wording import counted
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.evaluation.significance import verdicts
from ...engine.views.result_tables import disagreement_table, error_table
from ...engine.workflow.state.lab import EXPLAIN, LabState
from ...engine.workflow.state.places import DocumentTarget, Place
from ...engine.workflow.state.session import ON_RESULTS
from ..widgets.basics import Choice, ElidedLabel, button, label
from ..widgets.evidence import EvidenceView
from ..widgets.layouts import column, panel, row, splitter
from ..widgets.table_view import TableView
from .result_tab import ResultTab


class _DocumentsTab(ResultTab):
    def __init__(self, state: LabState, name: str) -> None:
        super().__init__(state)
        self.view = TableView(state.jobs, name, stretch=["document", "class", "predicted", "first", "second", "right"])
        self.view.narrowest = 70
        self.evidence = EvidenceView(state.session)
        self.view.picked.connect(self._explain)
        self.view.opened.connect(self._read)

    def arrange(self, heading: QLayout) -> None:
        heading.addWidget(self.view.save_button())
        left = panel(column(heading, self.view, spacing=2))
        sides = splitter(self.view.accessibleName(), {left: 57, self.evidence: 43})
        self.body = column(sides, grow=sides, spacing=4)
        self.setLayout(self.body)

    def list_documents(self, make: Callable[[], tuple[Table, str]], caption: Callable[[str], None]) -> None:
        def done(found: tuple[Table, str]) -> None:
            self.view.set_table(found[0])
            caption(found[1])
            if self.state.explains_quickly:
                self.view.selectRow(0)

        self.state.jobs.cancel(EXPLAIN)
        self.view.select(None)
        self.view.clear()
        self.evidence.say(
            "Choose a document to see which words led to its label."
            if self.state.dataset
            else f"This run is out of date: {self.state.why_out_of_date()}"
        )
        self.state.jobs.run(ON_RESULTS + self.view.accessibleName(), lambda job: make(), done)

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
    def __init__(self, state: LabState) -> None:
        super().__init__(state, "Errors")
        self.caption = ElidedLabel(role="muted")
        self.show_all = button("All errors", self.narrow, "link")
        self.arrange(row(self.caption, self.show_all, grow=self.caption))

    def show_result(self, comparison: Comparison, result: Result) -> None:
        self.narrow()

    def narrow(self, cell: tuple[int, int] | None = None) -> None:
        if (run := self.state.run) is None or (result := self.state.result) is None:
            return
        comparison = run.comparison

        def make() -> tuple[Table, str]:
            table = error_table(comparison, result, cell)
            if cell is None:
                return table, f"{counted(len(table.rows), 'error')}, the most confident first"
            true, said = (comparison.classes[label] for label in cell)
            return table, f"{len(table.rows):,} of {true} labelled {said}"

        self.show_all.setVisible(cell is not None)
        self.list_documents(make, self.caption.setText)


class VersusTab(_DocumentsTab):
    def __init__(self, state: LabState) -> None:
        super().__init__(state, "Disagreements")
        self.rival = Choice("Other model", self._compare)
        self.verdict = label(wrap=True)
        self.arrange(row(label("Against", "muted"), self.rival, grow=self.rival))
        self.body.insertWidget(0, self.verdict)

    def depends_on(self) -> object:
        return super().depends_on(), self.state.run and len(self.state.run.comparison.results)

    def show_result(self, comparison: Comparison, result: Result) -> None:
        others = [other for other in comparison.ranked if other is not result]
        self.rival.offer({comparison.results.index(other): other.classifier.caption for other in others})
        self._compare()

    def _compare(self) -> None:
        if (run := self.state.run) is None:
            return
        comparison, own, other = run.comparison, self.state.index, self.rival.currentData()
        first, second = comparison.results[own], comparison.results[own if other is None else other]

        def make() -> tuple[Table, str]:
            table = disagreement_table(comparison, first, second)
            if other is None:
                return table, "Train two or more models together to set one against another."
            [verdict] = (each for each in verdicts(comparison) if {each.better, each.worse} == {own, other})
            better, worse = (
                np.count_nonzero((comparison.results[index].predicted == comparison.y_true)[table.rows])
                for index in (verdict.better, verdict.worse)
            )
            score = f"the first is right on {better:,} and the second on {worse:,}"
            return (table, f"{verdict.sentence} They disagree on {counted(len(table.rows), 'document')}: {score}.")

        self.list_documents(make, self.verdict.setText)
