"""The tabs that show scores: the chart, the confusion matrix and each class's figures."""

from PySide6.QtCore import Signal

from ...engine.evaluation.comparison import Comparison, Result
from ...engine.views.result_tables import class_table, mix_up_table
from ...engine.workflow.state.lab import LabState
from .. import theme
from ..plots.bars import Bar, BarPlot
from ..plots.confusion import ConfusionPlot
from ..widgets.layouts import column, row
from ..widgets.table_view import TableView
from .result_tab import ResultTab
from .setup import series_of

MOST_SEEN_AT_A_GLANCE = 24  # classes; a larger matrix has its fullest cells listed beside it


class ChartTab(ResultTab):
    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        self.plot = BarPlot(state.jobs, "Accuracy")
        self.setLayout(row(self.plot, column(self.plot.save_button(), None), grow=self.plot, spacing=0))

    def depends_on(self) -> object:
        return self.state.run and self.state.run.comparison

    def show_result(self, comparison: Comparison, result: Result) -> None:
        bars = [
            Bar(each.classifier.caption, value, f"{value:.1%}", series_of(each.classifier), (low, high))
            for each in comparison.ranked
            for value, low, high in [each.metrics.accuracy]
        ]
        self.plot.set_bars(bars, "Accuracy on held-out documents, with 95% intervals", shares=True)


class ConfusionTab(ResultTab):
    cell_chosen = Signal(int, int)

    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        self.plot = ConfusionPlot(state.jobs)
        self.mix_ups = TableView(state.jobs, "Commonest mix-ups", stretch=["class", "predicted"])
        self.mix_ups.narrowest = 70
        self.mix_ups.setFixedWidth(310)
        self.setLayout(row(self.plot, column(self.plot.save_button(), None), self.mix_ups, grow=self.plot, spacing=0))
        self.plot.cell_clicked.connect(self.cell_chosen)
        self.mix_ups.opened.connect(lambda cell: self.cell_chosen.emit(*divmod(cell, len(self.plot.counts))))

    def show_result(self, comparison: Comparison, result: Result) -> None:
        counts = result.metrics.confusion
        self.plot.set_matrix(counts, comparison.cell_names)
        self.mix_ups.select(None)
        self.mix_ups.set_table(mix_up_table(counts, comparison.cell_names), ("documents", True))
        self.mix_ups.setVisible(len(counts) > MOST_SEEN_AT_A_GLANCE)


class ClassesTab(ResultTab):
    def __init__(self, state: LabState) -> None:
        super().__init__(state)
        self.view = TableView(state.jobs, "Scores by class", stretch=["class"])
        self.setLayout(row(self.view, column(self.view.save_button(), None), spacing=0))

    def show_result(self, comparison: Comparison, result: Result) -> None:
        session = self.state.session
        self.view.colour("class", lambda label: theme.series_colour(session.series_of(comparison.outputs, label)))
        self.view.set_table(class_table(comparison, result))
