"""The words that stand near the word on show."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ...app.places import Place
from ...app.word_tools import WordTools
from ...engine.analyses.words.hits import Span
from ..widgets.basics import ElidedLabel, spin_box
from ..widgets.layouts import card, column, row
from ..widgets.segments import Segments
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView

SPANS = {"around": Span(5, 5), "before": Span(1, 0), "after": Span(0, 1)}
SPAN_TEXTS = {
    "around": ("Around", "Five words on either side."),
    "before": ("Just before", "Only the word before."),
    "after": ("Just after", "Only the word that follows."),
}


class CollocatesView(QWidget):
    def __init__(self, state: WordTools, show_shared_lines: Callable[[str], object]) -> None:
        super().__init__()
        self._state = state
        self.usual = Segments(SPAN_TEXTS, self._take_usual_span)
        self.left, self.right = (
            spin_box(f"Words {side}", self._span_edited, maximum=25, value=5, suffix=f" {side}")
            for side in ("before", "after")
        )
        self.view = TableView(state.jobs, "Collocates", stretch=["word"])
        hint = ElidedLabel("Double-click a word for the shared lines", "caption")
        self.title = ElidedLabel(role="title")
        controls = row(self.usual, self.left, self.right, hint, self.view.save_button(), grow=hint, spacing=6)
        self.setLayout(column(card(self.title, controls, self.view, margin=10)))
        histogram = QAction("Show its histogram", self)
        histogram.triggered.connect(self._look_at)
        self.view.insertAction(self.view.actions()[0], histogram)
        self.view.opened.connect(lambda word: show_shared_lines(self.view.cell_text("word", word)))
        while_shown(self, state.collocates.wanted)
        state.collocates.changed.connect(self._show)
        self._show()

    @property
    def span(self) -> Span:
        return Span(self.left.value(), self.right.value())

    def _take_usual_span(self) -> None:
        for spin, words in zip((self.left, self.right), SPANS[self.usual.value], strict=True):
            with QSignalBlocker(spin):
                spin.setValue(words)
        self._span_edited()

    def _span_edited(self) -> None:
        self.usual.mark(next((name for name, span in SPANS.items() if span == self.span), None))
        self._state.set_span(self.span)

    def _show(self) -> None:
        self.title.setText(f"Words near “{self._state.subject.name}”" if self._state.subject else "")
        if table := self._state.collocates.value:
            self.view.set_table(table, None if self.view.table.columns else ("log_dice", True))
        else:
            self.view.forget()

    def _look_at(self) -> None:
        if self._state.subject and self.view.chosen is not None:
            self._state.session.jump.emit(Place("words", self._state.subject.lexicon.vocabulary.keys[self.view.chosen]))
