"""Recurring runs of words."""

from PySide6.QtWidgets import QWidget

from ...app.places import Place
from ...app.word_tools import WordTools
from ...engine.analyses.words.ngrams import LENGTHS
from ...engine.analyses.words.query import Query
from ...engine.base.wording import counted
from ..widgets.basics import ElidedLabel, label
from ..widgets.layouts import card, column, row
from ..widgets.messages import OrEmpty
from ..widgets.segments import Segments
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView


class NgramsView(QWidget):
    def __init__(self, state: WordTools) -> None:
        super().__init__()
        self._state = state
        self.length = Segments({str(n): (str(n), f"Runs of {n} words") for n in LENGTHS}, self._find)
        self.length.mark(str(state.ngram_length))
        self.view = TableView(state.jobs, "N-grams", stretch=["cluster"])
        self.caption = ElidedLabel(role="caption")
        self._stack = OrEmpty(self.view)
        controls = row(label("Words in a row", "muted"), self.length, None, self.view.save_button())
        self.setLayout(column(card(controls, self._stack, self.caption, grow=self._stack, margin=10)))
        self.view.opened.connect(self._look_at)
        while_shown(self, state.counted.wanted)
        state.ngrams.changed.connect(self._show)
        state.jobs.changed.connect(self._show_wait)
        self._show()

    def _find(self) -> None:
        self._state.find_ngrams(int(self.length.value))

    def _show_wait(self) -> None:
        count, ngrams = self._state.counted, self._state.ngrams
        if refusal := count.refusal or ngrams.refusal:
            self._stack.say(refusal)
        elif ngrams.value:
            self._stack.show_content()
        elif count.value or count.running:
            self._stack.say("Counting…")
        else:
            self._stack.say("The count was cancelled.", actions={"Count again": count.start})

    def _show(self) -> None:
        self._show_wait()
        self.view.select(None)
        if (table := self._state.ngrams.value) is None:
            self.view.clear()
            self.caption.clear()
            return
        self.view.set_table(table, None if self.view.table.columns else ("count", True))
        self.view.scrollToTop()
        sought = self._state.words.filter.query.text.strip()
        having = f" with “{sought}”" if sought else ""
        recur = counted(len(table.rows), "n-gram occurs", "n-grams occur")
        self.caption.setText(f"{recur} twice or more{having}, within sentences. Double-click one for its lines.")

    def _look_at(self, cluster: int) -> None:
        self._state.session.jump.emit(Place("words", (Query(self.view.cell_text("cluster", cluster)), "concordance")))
