"""The tabs that show scores: the confusion matrix, each class's figures and the margins."""

from collections.abc import Callable
from functools import partial

from ...app.inspection import Inspection
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.evaluation.tables import cell_words, class_table, mix_up_table
from .. import theme
from ..plots.confusion import ConfusionPlot
from ..plots.lines import MarginPlot
from ..widgets.basics import label, say_or_hide
from ..widgets.layouts import column, row
from ..widgets.table_view import TableView
from .result_tab import ResultTab

MOST_SEEN_AT_A_GLANCE = 24  # classes; a larger matrix has its fullest cells listed beside it


class ConfusionTab(ResultTab):
    def __init__(self, inspection: Inspection, list_cell: Callable[[int, int], object]) -> None:
        super().__init__(inspection)
        self.plot = ConfusionPlot(self.state.jobs)
        self.mix_ups = TableView(self.state.jobs, "Commonest mix-ups", stretch=["class", "predicted"])
        self.mix_ups.narrowest = 70
        self.mix_ups.setFixedWidth(310)
        self.note = label(role="caption", wrap=True)
        matrix = column(self.plot, self.note, grow=self.plot, spacing=2)
        self.setLayout(row(matrix, column(self.plot.save_button(), None), self.mix_ups, grow=matrix, spacing=0))
        self.plot.cell_clicked.connect(list_cell)
        self.mix_ups.opened.connect(lambda cell: list_cell(*divmod(cell, len(self.plot.counts))))

    def show_result(self, comparison: Comparison, result: Result) -> None:
        counts = result.metrics.confusion
        noun = comparison.task.words.heading.lower()
        self.plot.set_matrix(counts, comparison.cell_names, noun, partial(cell_words, comparison))
        say_or_hide(self.note, comparison.task.words.confusion_note)
        self.mix_ups.select(None)
        self.mix_ups.set_table(mix_up_table(counts, comparison.cell_names, noun), ("documents", True))
        self.mix_ups.setVisible(len(counts) > MOST_SEEN_AT_A_GLANCE)


class ClassesTab(ResultTab):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self.view = TableView(self.state.jobs, "Scores by class", stretch=["class"])
        self.setLayout(row(self.view, column(self.view.save_button(), None), spacing=0))

    def show_result(self, comparison: Comparison, result: Result) -> None:
        session = self.state.session
        self.view.colour("class", lambda output: theme.series_colour(session.series_of(comparison.outputs, output)))
        self.view.set_table(class_table(comparison, result))


class MarginsTab(ResultTab):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self.plot = MarginPlot(self.state.jobs)
        self.setLayout(row(self.plot, column(self.plot.save_button(), None), grow=self.plot, spacing=0))
        inspection.margins.arrived.connect(self._show)

    def show_result(self, comparison: Comparison, result: Result) -> None:
        if comparison.task.is_ordinal:
            self.plot.set_misses(result.predicted - comparison.y_true)
        else:
            self.inspection.draw_margins()

    def _show(self) -> None:
        result, comparison = self.inspection.margins.of
        if result is self.state.result and (margins := self.inspection.margins.value) is not None:
            self.plot.set_margins(margins, *comparison.task.words.margin_axis)
