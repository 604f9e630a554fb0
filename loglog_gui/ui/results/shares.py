"""The Shares tab: the findings, as a chart and a table that lead to the documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from ...app.places import DocumentTarget, Place
from ...app.shares import SharesState
from ...app.workspace import Workspace
from ...engine.analyses.shares.sentences import CLEAR, column_name, counted_sentence, is_mean, stated, usual_column
from ...engine.analyses.shares.shares import WHOLE, Shares
from ...engine.analyses.shares.tables import documents_caption, share_table
from ...engine.analyses.shares.use_case import Estimated, Lack, Unanswered
from ...engine.corpus.settings import PICKED
from .. import theme
from ..page import WaysToOpen, ask_for_corpus, fix_buttons, ways_to_classes
from ..plots.estimates import Chart, EstimatePlot, Point
from ..widgets.basics import ElidedLabel, label, say_or_hide, tool
from ..widgets.layouts import SnugScroll, card, column, panel, row, scrolling, splitter
from ..widgets.messages import Notice, OrEmpty
from ..widgets.reader import Reader
from ..widgets.sampling import QUESTION, RANDOM_MEANS, answers
from ..widgets.segments import Segments
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView
from .share_controls import EVERY, MOST_AT_ONCE, ShareControls


class ShareDocuments(QFrame):
    def __init__(self, state: SharesState) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state = state
        self._session = session = state.session
        self._shares: Shares | None = None
        self.caption = ElidedLabel(role="muted")
        self.view = TableView(session.jobs, "Documents of a share", stretch=["begins"])
        self.view.widest = 150
        self.reader = Reader()
        self.reader.hint.hide()
        listed = panel(
            column(
                row(self.caption, self.view.save_button(), tool("close", "Close", self.hide), grow=self.caption),
                self.view,
                spacing=2,
            )
        )
        self.setLayout(column(splitter("share documents", {listed: 68, self.reader: 32}), margin=10))
        self.view.picked.connect(self._read)
        self.view.opened.connect(self._open)
        self.reader.follow(state.reading)
        state.documents.changed.connect(self._show)

    def _show(self) -> None:
        self.view.select(None)
        self.view.clear()
        self.caption.clear()
        self._shares = None
        if table := self._state.documents.value:
            shares, group, output = self._state.documents.of
            self._shares = shares
            self.caption.setText(documents_caption(shares, group, output, table))
            self.view.set_table(table)
            self.view.selectRow(0)

    def _read(self, place: int) -> None:
        if self._shares:
            self._state.read(self._shares, place)

    def _open(self, place: int) -> None:
        dataset = self._session.dataset
        if self._shares and dataset and dataset.corpus.documents is self._shares.corpus.documents:
            self._session.jump.emit(Place("corpus", DocumentTarget(int(self._shares.rows[place]))))


VIEWS = {
    "chart": ("Chart", "Each figure with its 95% interval. Click one to see its documents."),
    "table": ("Table", "The same in figures, beside the uncorrected count."),
    "differences": ("Differences", "Between each two groups, with 95% intervals."),
    "check": ("The model's guess", "How the other model's labels fared against yours."),
}
FEWEST_IN_SERIES = 5
FEWEST_IN_PERIOD = 10  # documents
THIN = f"Periods in which a group has fewer than {FEWEST_IN_PERIOD} documents are only in the table."
MOST_CHARTED = 200  # classes; the commonest
MOST_LINES = 6  # of findings and warnings; more are scrolled to


class SharesView(QWidget):
    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen, report: Callable[[bool], object]) -> None:
        super().__init__()
        self._state = state = workspace.shares
        self._ways_to_open = ways_to_open
        self._shown: Estimated | None = None
        self._cells: list[tuple[int, int]] = []  # the group's row and the column behind each row of the table
        self._charted: list[int] = []  # the row of the table behind each point
        self.controls = ShareControls(state, workspace.models, self._draw, report)
        self.findings, self.warnings = label(wrap=True), Notice()
        self.caption = label(role="caption", wrap=True)
        self._captions: dict[str, str] = {}
        self.kind = Segments(VIEWS, self._switch)
        self.plot = EstimatePlot(state.jobs, "Shares")
        self.table = TableView(state.jobs, "Shares", stretch=["group", "class"])
        self.differences = TableView(state.jobs, "Differences", stretch=["group", "other"])
        self.check = TableView(state.jobs, "The model's guess", stretch=["class"])
        self._views: dict[str, EstimatePlot | TableView] = {
            "chart": self.plot,
            "table": self.table,
            "differences": self.differences,
            "check": self.check,
        }
        self._saves = {name: view.save_button() for name, view in self._views.items()}
        self._switched = QStackedWidget()
        for view in (scrolling(self.plot), self.table, self.differences, self.check):
            self._switched.addWidget(view)
        self.documents = ShareDocuments(state)
        self.documents.hide()  # until a share is clicked
        state.session.opened.connect(self.documents.hide)
        self._remarks = SnugScroll(panel(column(self.findings, self.warnings, spacing=4)), MOST_LINES)
        heading = row(self.kind, None, *self._saves.values())
        figures = card(self._remarks, heading, self._switched, self.caption, grow=self._switched, margin=10)
        self.stack = OrEmpty(splitter("shares", {figures: 66, self.documents: 34}, vertical=True), "chart-box-outline")
        self.setLayout(column(self.stack))
        self.plot.clicked.connect(lambda place: self._pick(self._charted[place]))
        self.table.picked.connect(self._pick)
        while_shown(self, state.wanted)
        state.changed.connect(self._show)
        state.differences.arrived.connect(self._show_differences)
        state.jobs.changed.connect(self._show_state)
        self._switch()
        self._show()

    def _show_state(self) -> None:
        state = self._state
        is_working = state.estimate.running
        if state.session.dataset is None:
            advice = "Open some documents to learn what share of them each class has."
            ask_for_corpus(self.stack, state.session, advice, self._ways_to_open)
        elif isinstance(state.outcome, Estimated) and (state.estimate.is_current or is_working):
            self.stack.show_content()
        elif isinstance(state.outcome, Unanswered) and state.estimate.is_current:
            self._ask(state.outcome)
        elif is_working:
            self.stack.say("Working out the shares…")
        else:
            self.stack.say("The shares have not been worked out", actions={"Work them out": state.estimate.start})

    def _ask(self, lacking: Unanswered) -> None:
        if lacking.lack is Lack.LABELS:
            self.stack.say("Too few random labels", lacking.reason, {"Label at random": self.controls.go_label})
        elif lacking.lack is Lack.ANSWER:
            choices = answers(self._state.session.answer) | fix_buttons(self._state.session, self._state.without_blanks)
            self.stack.say(QUESTION, f"{lacking.reason} {RANDOM_MEANS}", choices)
        elif lacking.lack is Lack.RANDOMNESS:
            ways: dict[str, Callable[[], object]] = {"They were not": partial(self._state.session.answer, PICKED)}
            self.stack.say("These labels do not look random", lacking.reason, ways)
        else:
            self.stack.say("These shares cannot be given", lacking.reason, ways_to_classes(self._state.session))

    def _show(self) -> None:
        self._show_state()
        found = self._state.outcome if isinstance(self._state.outcome, Estimated) else None
        if found is not self._shown:
            self._shown = found
            self._draw()

    def _switch(self) -> None:
        self._switched.setCurrentIndex(list(VIEWS).index(self.kind.value))
        say_or_hide(self.caption, self._captions.get(self.kind.value, ""))
        for name, save in self._saves.items():
            save.setVisible(name == self.kind.value)

    def _series(self, shares: Shares, column: int) -> int:
        return theme.INK if is_mean(shares, column) else self._state.session.series_of(shares.scheme.outputs, column)

    def _chart(self, shares: Shares, columns: list[int]) -> Chart:
        breakdown = shares.breakdown
        names: Sequence[str] = shares.group_names or [column_name(shares, each) for each in columns]
        panels: Sequence[str] = ()
        places = list(range(len(names)))
        if breakdown and breakdown.parts:
            panels, names = (part.names for part in breakdown.parts)
            places = [panel * (len(names) + 1) + period for panel, period in breakdown.cells]
        points: list[Point] = []
        for group, output in (self._cells[each] for each in self._charted):
            estimate = shares.figures.at(group, output)
            text = "too few labels" if np.isnan(estimate.value) else stated(estimate, not is_mean(shares, output))
            name = ", ".join([*shares.group_names[group - 1 : group], column_name(shares, output)])
            place, lane = (places[group - 1], columns.index(output)) if breakdown else (len(points), 0)
            points.append(Point(name, estimate, text, self._series(shares, output), place, lane))
        intervals = " (95% intervals)" if shares.cross_fit else ""
        chart = Chart(points, f"Share of the documents{intervals}", names, panels)
        if breakdown is None:
            return chart
        chart = replace(chart, is_series=bool(panels) or (breakdown.is_ordered and len(names) >= FEWEST_IN_SERIES))
        if len(columns) > 1:
            return replace(chart, lanes=[column_name(shares, each) for each in columns])
        chart = replace(chart, whole=float(shares.figures.value[WHOLE, columns[0]]))
        if is_mean(shares, columns[0]):
            return replace(chart, title=f"Mean rating{intervals}", scale=tuple(shares.scheme.values[[0, -1]]))
        return replace(chart, title=f"Share of “{column_name(shares, columns[0])[:30]}”{intervals}")

    def _draw(self) -> None:
        if (found := self._shown) is None:
            return
        shares, chosen = found.shares, self.controls.column.currentData()
        one = chosen if shares.breakdown and chosen != EVERY else None
        listed = range(len(shares.scheme.outputs)) if one is None else [one]
        self._cells = list(product(range(1 + len(shares.group_names)), listed))
        thin = ""
        if shares.breakdown:
            columns = sorted(shares.order[:MOST_AT_ONCE]) if one is None else [one]
            is_charted = shares.moments.documents[:, 0] >= (FEWEST_IN_PERIOD if shares.breakdown.parts else 0)
            is_charted = is_charted | (not is_charted[1:].any())
            cells = enumerate(self._cells)
            self._charted = [at for at, (row, each) in cells if row != WHOLE and each in columns and is_charted[row]]
            thin = THIN * (not is_charted.all())
        else:
            columns = self._charted = shares.order[:MOST_CHARTED]
        self.plot.set_chart(self._chart(shares, columns))
        self.table.clear()
        self.table.colour("class", lambda place: theme.series_colour(self._series(shares, self._cells[place][1])))
        self.table.set_table(share_table(shares, one))
        self._captions = {
            "chart": thin,
            "table": counted_sentence(shares, one),
            "differences": CLEAR if shares.cross_fit else "",
        }
        self.warnings.say(found.warnings)
        self._say()
        self.kind.buttons["check"].setVisible(found.check is not None)
        if found.check:
            self.check.set_table(found.check.table(shares))
        self.differences.clear()
        self.kind.buttons["differences"].setVisible(shares.breakdown is not None)
        self._state.compare_groups(shares, usual_column(shares) if one is None else one)
        if self.kind.buttons[self.kind.value].isHidden():
            self.kind.buttons["chart"].setChecked(True)
        self._switch()
        if self.documents.isVisible():
            self._pick(0 if shares.breakdown else self._charted[0])

    def _say(self, of_groups: str = "") -> None:
        assert self._shown
        of_check = self._shown.check.sentence(self._shown.shares) if self._shown.check else ""
        self.findings.setText(" ".join(filter(None, [self._shown.findings[0], of_groups, of_check])))
        self._remarks.fit()

    def _show_differences(self) -> None:
        if self._shown and (made := self._state.differences.value):
            self._say(made[0])
            self.differences.set_table(made[1])

    def _pick(self, place: int) -> None:
        if self._shown:
            self.documents.show()
            self.table.select(place)
            self._state.list_documents(self._shown.shares, *self._cells[place])
