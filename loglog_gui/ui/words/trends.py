"""Words across time, a number, the classes or a column; and the words that rise and fall most."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from ...app.trends import TrendsState
from ...engine.analyses.trends.tables import trend_table
from ...engine.analyses.words.query import Query
from ...engine.corpus.dates import AUTO, PERIODS
from ..plots.trend import TrendPlot
from ..widgets.basics import Check, Choice, ElidedLabel, tool
from ..widgets.layouts import card, column, panel, row, scrolling, splitter
from ..widgets.messages import QUIET, Notice, OrEmpty
from ..widgets.segments import Segments
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView
from .lines import Lines

NO_CHANGE = "No word rises or falls by more than chance."
BELOW = {"changes": ("Risers and fallers", ""), "lines": ("Lines", ""), "figures": ("Figures", "")}


class TrendsView(QWidget):
    def __init__(self, state: TrendsState) -> None:
        super().__init__()
        self._state = state
        self._lines_of = ""
        hint = ElidedLabel("To follow several words, put commas between them", "caption")
        self.by = Choice("Follow across", lambda: state.choose(by=self.by.currentData(), period=AUTO), letters=11)
        periods = {period: "Automatic" if period == AUTO else f"By {period}" for period in PERIODS}
        self.period = Choice("Period", lambda: state.choose(period=self.period.currentData()), periods, letters=8)
        self.plot = TrendPlot(state.jobs)
        self.intervals = Check("Intervals", self.plot.show_intervals, "95% intervals. They are all under Figures too.")
        self.intervals.setChecked(True)
        self.warnings = Notice(QUIET)
        self._figure = OrEmpty(scrolling(panel(column(self.plot))))
        controls = row(self.by, self.period, self.intervals, hint, self.plot.save_button(), grow=hint, spacing=6)
        above = card(controls, self._figure, self.warnings, grow=self._figure, margin=10)
        self.changes = TableView(state.jobs, "Risers and fallers", stretch=["word"])
        self._changes = OrEmpty(self.changes)
        self.lines = Lines(state.words.session, state.lines)
        self._lines = OrEmpty(self.lines)
        self.figures = TableView(state.jobs, "Rates per million", stretch=["value"])
        self._below = QStackedWidget()
        for part in (self._changes, self._lines, self.figures):
            self._below.addWidget(part)
        self.kind = Segments(BELOW, self._show_caption)
        self.caption = ElidedLabel(role="caption")
        self.every = Check("All words", state.list_every_change, "Also those whose change may be chance.")
        self.every.setChecked(state.lists_every_change)
        views = self.changes, self.lines.view, self.figures
        save = tool("tray-arrow-down", "Save this table as CSV", lambda: views[self._below.currentIndex()].save())
        below = card(row(self.kind, self.caption, self.every, save, grow=self.caption), self._below, margin=6)
        self.setLayout(column(splitter("trends", {above: 64, below: 36}, vertical=True)))
        self.plot.clicked.connect(self._show_lines)
        self.figures.opened.connect(self._show_lines_of_row)
        self.changes.opened.connect(self._add_word)
        self.lines.changed.connect(self._show_caption)
        while_shown(self, state.wanted)
        state.changed.connect(self._show)
        state.trends.changed.connect(self._show_trends)
        state.changes.changed.connect(self._show_changes)
        state.hits.arrived.connect(self._show_hits)
        self._show()
        self._show_trends()
        self._show_changes()

    def _add_word(self, word: int) -> None:
        self._state.words.keep(Query(self.changes.cell_text("word", word)))

    def _show(self) -> None:
        state, trends = self._state, self._state.trends.value
        offered = state.offered.value or {}
        self.by.keep_offering({field: f"By {text}" for field, text in offered.items()}, state.by)
        self.by.setVisible(bool(offered))
        self.period.select(state.settings.period)
        self.period.setVisible(state.settings.period != AUTO or bool(trends and trends.series.is_time))
        if state.refusal:
            self._figure.say(state.refusal)
        elif trends and not trends.lines:
            self._figure.say("Search for some words, such as: war, peace")
        else:
            self._figure.show_content()

    def _show_trends(self) -> None:
        trends = self._state.trends.value
        self.plot.set_trends(trends)
        self.warnings.say(self._state.warnings)
        self.lines.show_hits(None)
        self._lines.say("Click a point for the lines behind it.")
        if trends:
            self.figures.set_table(trend_table(trends))
        else:
            self.figures.clear()

    def _show_changes(self) -> None:
        if changes := self._state.changes.value:
            self._changes.show_content() if len(changes[0].rows) else self._changes.say(NO_CHANGE)
            self.changes.select(None)
            self.changes.set_table(changes[0], ("rise", True))
        else:
            self.changes.clear()
            self._changes.say("Words can rise and fall only across dates, numbers or other values that have an order.")
        self._show_caption()

    def _show_caption(self) -> None:
        changes = self._state.changes.value
        halves = f"{changes[1]}. Double-click to follow." if changes else ""
        lines = f"{self._lines_of}: {self.lines.caption}" if self.lines.caption else ""
        self.every.setVisible(self.kind.value == "changes" and changes is not None)
        self._below.setCurrentIndex(list(BELOW).index(self.kind.value))
        self.caption.setText((halves, lines, "")[self._below.currentIndex()])

    def _show_lines_of_row(self, table_row: int) -> None:
        if trends := self._state.trends.value:
            self._show_lines(*divmod(table_row, len(trends.series.names)))

    def _show_lines(self, word: int, group: int) -> None:
        if (trends := self._state.trends.value) is None:
            return
        self._lines_of = f"“{trends.lines[word].subject.name}” in {trends.series.names[group]}"
        self._lines.show_content()
        self.kind.buttons["lines"].setChecked(True)
        self._state.find_hits(word, group)

    def _show_hits(self) -> None:
        trends, word, _ = self._state.hits.of
        self.lines.show_hits(self._state.hits.value, trends.lines[word].subject.name)
