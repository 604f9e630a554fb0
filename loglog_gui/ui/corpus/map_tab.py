"""The map, the documents that are picked out on it, and the one being read."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from ...app.places import DocumentTarget, Place
from ...app.themes import ThemesState
from ...engine.analyses.active_learning.tables import label_columns
from ...engine.analyses.summary import name_columns, opening_column
from ...engine.analyses.themes.colourings import CLASS, THEME
from ...engine.analyses.words.query import Query
from ...engine.base.table import Column, Table
from ...engine.corpus.documents import Documents
from ..plots.document_map import ZOOM, MapPlot
from ..widgets.basics import Choice, ElidedLabel, label, tool
from ..widgets.label_menu import LabelButton, class_colour
from ..widgets.layouts import card, column, panel, row, splitter
from ..widgets.messages import OrEmpty
from ..widgets.reader import Reader
from ..widgets.segments import Segments
from ..widgets.shown import Disclosure, when_shown
from ..widgets.table_view import TableView

LASSO, MOVE = "lasso", "move"
DRAGS = {
    LASSO: ("Lasso", "Drag round some documents to list or label them. With Shift, a drag moves the map."),
    MOVE: ("Move", "Drag to move the map. The wheel zooms."),
}


class MapTab(QWidget):
    def __init__(self, state: ThemesState) -> None:
        super().__init__()
        self._state = state
        self._reading: int | None = None
        self._documents: Documents | None = None  # that are listed
        self._fades = True  # the documents that are not listed
        self.colour = Choice("Colour by", self._choose_colour, letters=17)
        self.plot = MapPlot(state.jobs, self._opening)
        self.drag = Segments(DRAGS, lambda: setattr(self.plot, "drag_moves", self.drag.value == MOVE))
        self.thinning = ElidedLabel(role="caption")
        zooms = [
            tool("magnify-plus-outline", "Zoom in", partial(self.plot.zoom, ZOOM)),
            tool("magnify-minus-outline", "Zoom out", partial(self.plot.zoom, 1 / ZOOM)),
            tool("fit-to-screen-outline", "Show the whole map", partial(self.plot.zoom, 0)),
        ]
        moving = panel(row(self.drag, *zooms, spacing=0))
        self.tools = Disclosure("Zoom and move", moving)
        tools = row(self.tools, moving, self.plot.save_button(), spacing=0)
        bar = row(label("Colour by", "muted"), self.colour, self.thinning, tools, grow=self.thinning)
        self._stack = OrEmpty(panel(column(bar, self.plot, grow=self.plot, spacing=2)))
        self.title = ElidedLabel(role="muted")
        self.view = TableView(state.jobs, "Listed documents", stretch=["begins"], widest=130)
        # The classes would share the colours of whatever else the map is coloured by.
        self.view.colour("class", lambda row: class_colour(state.labels, row) if state.colour_by == CLASS else None)
        self.label_as = LabelButton(state.labels, self.view)
        self.reader = Reader()
        self.reader.hint.hide()
        self.more_like = self.reader.offer_more_like(self._more_like)
        heading = row(self.title, self.label_as, self.view.save_button(), grow=self.title, spacing=4)
        below = splitter("listed", {card(heading, self.view, margin=8): 58, card(self.reader, margin=8): 42})
        self.setLayout(column(splitter("map", {card(self._stack, margin=8): 63, below: 37}, vertical=True)))
        self.plot.clicked.connect(self._pick)
        self.plot.encircled.connect(state.list_within)
        self.plot.viewed.connect(self._say_thinning)
        self.view.picked.connect(self._read)
        self.view.opened.connect(lambda row: state.session.jump.emit(Place("corpus", DocumentTarget(row))))
        self.reader.text.word_chosen.connect(lambda word: state.session.jump.emit(Place("words", Query(word))))
        self.reader.follow(state.reading)
        for part in (state.found, state.drawn, state.coloured):
            part.changed.connect(self._show_map)
        state.listing.changed.connect(self._show_listing)
        state.jobs.changed.connect(self._show_wait)
        state.labels.changed.connect(when_shown(self, self._show_labels))
        self._show_map()
        self._show_listing()

    def _choose_colour(self) -> None:
        self._fades = False
        self._state.colour(self.colour.currentData())

    def _opening(self, row: int) -> str:
        snapshot = self._state.labels.snapshot
        return opening_column(snapshot.corpus).text(row) if snapshot else ""

    def _show_wait(self) -> None:
        state = self._state
        if state.map and state.colouring:
            self._stack.show_content()
        elif state.refusal:
            self._stack.say(state.refusal)
        elif state.found.running or state.drawn.running or state.map:
            self._stack.say("Drawing the map…")
        else:
            self._stack.say(
                "On the map, documents that are alike lie close together.", actions={"Draw it": state.work_out}
            )

    def _show_map(self) -> None:
        state = self._state
        self._show_wait()
        self.view.viewport().update()
        self.colour.keep_offering(state.colour_choices, state.colour_by)
        self.plot.set_map(state.map, state.colouring, names_on_map=state.colour_by == THEME)
        self._mark()

    def _mark(self) -> None:
        listing = self._state.listing.value
        ringed = [row for row in (self._reading, listing and listing.origin) if row is not None]
        self.plot.mark(listing.rows if listing and listing.is_asked_for and self._fades else None, ringed)

    def _say_thinning(self) -> None:
        state = self._state
        total = len(state.labels.snapshot or ())
        mapped = len(state.map.rows) if state.map else 0
        text = f"{len(self.plot.drawn):,} of {total:,} shown" if self.plot.is_thinned or mapped < total else ""
        if self.plot.is_thinned:
            text += ": zoom in for more"
        self.thinning.setText(text)

    def _columns(self) -> list[Column]:
        listing, snapshot = self._state.listing.value, self._state.labels.snapshot
        assert listing
        assert snapshot
        name = name_columns(snapshot.corpus)[0]
        labels = replace(
            label_columns(snapshot)[0],
            shown=lambda row: f"{'Draft: ' if snapshot.is_draft[row] else ''}{snapshot.label(row)}",
        )
        return [opening_column(snapshot.corpus), labels, listing.figure, name]

    def _show_listing(self) -> None:
        listing = self._state.listing.value
        self._reading = None
        self._fades = True
        self.view.select(None)
        self.view.forget_order()
        self.view.clear()
        self.title.setText(listing.title if listing else "")
        self.more_like.setEnabled(False)
        if listing and (snapshot := self._state.labels.snapshot):
            self._documents = snapshot.corpus.documents
            self.view.set_table(Table(self._columns(), listing.rows))
            self.view.hide_column("document")
            self._show_labels()
        if listing and len(listing.rows):
            self._pick(int(listing.rows[0]))
        else:
            self._mark()
        if listing and listing.theme is None and listing.origin is None:  # a lasso's catch is labelled all at once
            self.view.selectAll()

    def _show_labels(self) -> None:
        """A new corpus's labels arrive before its listing has gone."""
        snapshot = self._state.labels.snapshot
        if self._state.listing.value and snapshot and snapshot.corpus.documents is self._documents:
            self.view.hide_column("class", not snapshot.outputs)
            self.view.replace_columns(self._columns())

    def _pick(self, row: int) -> None:
        self.view.select(row)
        self._read(row)

    def _read(self, row: int) -> None:
        self._reading = row
        self.more_like.setEnabled(True)
        self._mark()
        self._state.read(row)

    def _more_like(self) -> None:
        if self._reading is not None:
            self._state.list_like(self._reading)
