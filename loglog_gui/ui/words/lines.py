"""A concordance, with the means to sort and thin it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ...app.places import DocumentTarget, Place
from ...app.session import Session
from ...app.word_tools import Concordance, WordTools
from ...engine.analyses.words.concordance import Thinning
from ...engine.analyses.words.hits import Hits, Span
from ...engine.base.wording import counted
from ..direction import is_right_to_left
from ..host import Pause
from ..plots.strip import StripPlot
from ..widgets.basics import Choice, ElidedLabel, line_edit, spin_box
from ..widgets.layouts import card, column, row
from ..widgets.marked_cell import MarkedCell
from ..widgets.shown import while_shown
from ..widgets.table_model import RIGHT
from ..widgets.table_view import TableView

ORDERS = {0: "In text order", **{-n: f"Sort by L{n}" for n in (3, 2, 1)}, **{n: f"Sort by R{n}" for n in (1, 2, 3)}}
SAMPLES = {0: "All lines", **{size: f"{size:,} at random" for size in (10, 25, 50, 100, 200, 500, 1000)}}
ORDER_HELP = "L1 is the word before the match, R1 the word after it."
CONTEXT_HELP = (
    "Keep the lines that have these words within the span set under Collocates. "
    "-word keeps those without it; tax* and tax|duty work too."
)


class Lines(QWidget):
    changed = Signal()

    def __init__(self, session: Session, state: Concordance, beside: QWidget | None = None) -> None:
        """`beside` takes the room that the controls leave."""
        super().__init__()
        self._session = session
        self._state = state
        self.hits: Hits | None = None
        self.span = Span()
        self.caption = ""
        self._keeps_place = False
        self.view = TableView(session.jobs, "Concordance", stretch=["left", "right"], widest=130)
        self.view.cells.alignments = {"left": RIGHT, "hit": Qt.AlignmentFlag.AlignCenter}
        self.view.cells.bold = {"hit"}
        self.view.widens = {"hit"}
        for key, mode in (("left", Qt.TextElideMode.ElideLeft), ("right", Qt.TextElideMode.ElideRight)):
            self.view.delegates[key] = MarkedCell(self.view, mode, partial(self._sorted_word, key))
        self.order = Choice("Sort the lines", self._thin, ORDERS, ORDER_HELP, letters=9)
        self.context = line_edit("Filter by context", "With a word nearby", CONTEXT_HELP, clearable=True)
        self.context.setFixedWidth(self.fontMetrics().horizontalAdvance(self.context.placeholderText()) + 46)
        self.sample = Choice("Sample of lines", self._thin, SAMPLES, letters=9)
        self.seed = spin_box(
            "Seed of the sample",
            self._thin,
            "The same seed gives the same lines.",
            prefix="Seed ",
            maximum=9999,
            value=1,
        )
        self.seed.hide()
        controls = row(self.order, self.context, self.sample, self.seed, beside, grow=beside, spacing=6)
        self.setLayout(column(controls, self.view, spacing=2))
        self.setContentsMargins(0, 5, 0, 0)
        self._typing = Pause(self, self._thin, 200)
        self.context.textChanged.connect(lambda: self._typing.start())
        self.view.opened.connect(self._read)
        state.arrived.connect(self._show)

    def _sorted_word(self, key: str) -> int | None:
        """Its place among those nearest to the match on that side."""
        position = {"": self.order.currentData(), "left": -1, "right": 1}.get(self.view.sorted_by, 0)
        return position - (position > 0) if position and (position < 0) == (key == "left") else None

    def show_hits(self, hits: Hits | None, name: str = "", keep_place: bool = False) -> None:
        """`name` is what was sought."""
        self.hits = hits
        if not keep_place:
            self.view.select(None)
            self.context.clear()
        self.view.typical["hit"] = name.upper()
        rightwards = Qt.LayoutDirection.RightToLeft if is_right_to_left(name) else Qt.LayoutDirection.LeftToRight
        self.view.setLayoutDirection(rightwards)
        if hits is None:
            self.view.clear()
            self._say("")
        self._thin(keep_place)

    def narrow_to(self, context: str) -> None:
        self.context.setText(context)
        self._thin()

    def set_span(self, span: Span) -> None:
        self.span = span
        if self.context.text():
            self._thin()

    def _say(self, caption: str) -> None:
        self.caption = caption
        self.changed.emit()

    def _thin(self, keep_place: bool = False) -> None:
        self._typing.stop()
        self.seed.setVisible(bool(self.sample.currentData()))
        self._keeps_place = keep_place
        choices = self.sample.currentData(), self.seed.value(), self.order.currentData()
        self._state.thin(self.hits, Thinning(self.context.text(), self.span, *choices))

    def _show(self) -> None:
        if self._state.value is None:
            self._say(self._state.refusal)
            return
        (hits, thinning), (whole, (lines, matching)) = self._state.of, self._state.value
        if whole.columns is self.view.table.columns or thinning.position:
            self.view.forget_order()
        self.view.set_table(replace(whole, rows=lines))
        if not self._keeps_place:
            self.view.scrollToTop()
        caption = counted(len(hits), "line")
        if thinning.context.strip():
            span = f"{thinning.span.left} before, {thinning.span.right} after"
            caption = f"{matching:,} of {caption} in the collocates' span: {span}"
        self._say(f"{len(lines):,} drawn from {caption}" if len(lines) < matching else caption)

    def _read(self, hit: int) -> None:
        if (hits := self.hits) is not None:
            self._session.jump.emit(Place("corpus", DocumentTarget(int(hits.rows[hit]), hits, hit)))


class ConcordanceView(QWidget):
    """Of the word on show."""

    def __init__(self, tools: WordTools) -> None:
        super().__init__()
        self._tools = tools
        self.strip = StripPlot(tools.jobs)
        self.lines = Lines(tools.session, tools.lines, self.strip)
        self.title, self.caption = ElidedLabel(role="title"), ElidedLabel(role="caption")
        heading = row(self.title, self.caption, self.lines.view.save_button(), grow=self.caption)
        self.setLayout(column(card(heading, self.lines, grow=self.lines, margin=10)))
        self.lines.changed.connect(lambda: self.caption.setText(self.lines.caption))
        self.strip.hit_clicked.connect(self.lines.view.select)
        while_shown(self, tools.spread.wanted)
        tools.spread.wanted.changed.connect(lambda: self.lines.set_span(tools.span))
        tools.spread.changed.connect(self._show)
        self._context = ""  # that was asked for before the lines were there
        self._show()

    def narrow_to(self, word: str) -> None:
        if self._tools.spread.is_current:
            self.lines.narrow_to(word)
        else:
            self._context = word

    def _show(self) -> None:
        spread, keeps_place = self._tools.spread, self._tools.keeps_place
        self.strip.set_spread(spread.value)
        if spread.value:
            [subject] = spread.of
            keeps_place = keeps_place and self.title.text() == subject.name
            self.title.setText(subject.name)
            self.lines.show_hits(subject.hits, subject.name, keeps_place)
            if self._context:
                self.lines.narrow_to(self._context)
                self._context = ""
        elif not keeps_place:
            self.title.clear()
            self.lines.show_hits(None)
