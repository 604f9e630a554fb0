"""Recurring runs of words."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from ...app.jobs import Job
from ...app.places import Place
from ...app.words import ON_LEXICON, WordsState
from ...engine.base.table import Table
from ...engine.base.wording import counted
from ...engine.lexicon.clusters import LENGTHS, Clusters, find_clusters
from ...engine.lexicon.query import Query
from ...engine.views.phrase_tables import cluster_table
from ..widgets.basics import ElidedLabel, label
from ..widgets.layouts import card, column, row
from ..widgets.messages import OrEmpty
from ..widgets.segments import Segments
from ..widgets.table_view import TableView
from ..widgets.when_shown import WhenShown

CLUSTERS = ON_LEXICON + "clusters"
USUAL_LENGTH = 3
COUNTING = "Counting…"


class ClustersView(QWidget):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self._state = state
        self._counted: tuple[Clusters, Table] | None = None
        self.length = Segments({str(n): (str(n), f"Runs of {n} words") for n in LENGTHS}, self._find)
        self.length.mark(str(USUAL_LENGTH))
        self.search = QLineEdit(placeholderText="Containing a word or phrase", clearButtonEnabled=True)
        self.search.setAccessibleName("Clusters containing")
        self.view = TableView(state.jobs, "Clusters", stretch=["cluster"])
        self.caption = ElidedLabel(role="caption")
        self._stack = OrEmpty(self.view)
        controls = row(
            label("Words in a cluster", "muted"), self.length, self.search, self.view.save_button(), grow=self.search
        )
        self.setLayout(column(card(controls, self._stack, self.caption, grow=self._stack, margin=10)))
        self._typing = QTimer(self, singleShot=True, interval=200)
        self._typing.timeout.connect(self._find)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.view.opened.connect(self._look_at)
        self._when_shown = WhenShown(self, self._find)
        state.lexicon_changed.connect(self._outdate)
        state.session.opened.connect(self.search.clear)
        state.jobs.changed.connect(self._offer_again)
        self._outdate()

    def _outdate(self) -> None:
        self._counted = None
        self.view.clear()
        self._when_shown.call()

    def _find(self) -> None:
        if (lexicon := self._state.lexicon) is None or not self.isVisible():
            return
        length, text = int(self.length.value), self.search.text().strip()
        known = self._counted if self._counted and self._counted[0].length == length else None

        def work(job: Job) -> tuple[Clusters, Table, Table]:
            clusters = known[0] if known else find_clusters(lexicon, length, job)
            whole = known[1] if known else cluster_table(clusters)
            rows = whole.rows[clusters.containing(Query(text), job)[whole.rows]] if text else whole.rows
            return clusters, whole, Table(whole.columns, rows)

        def done(found: tuple[Clusters, Table, Table]) -> None:
            self._counted, table = found[:2], found[2]
            self.view.select(None)
            self.view.set_table(table, None if known else ("count", True))
            self.view.scrollToTop()
            recur = counted(len(table.rows), "cluster occurs", "clusters occur")
            self.caption.setText(f"{recur} twice or more; punctuation is passed over. Double-click one for its lines.")
            self._stack.show_content()

        self._state.jobs.run(CLUSTERS, work, done, "" if known else "Counting clusters", self._stack.say)
        if not known:
            self._counted = None
            self.caption.clear()
            self._stack.say(COUNTING)

    def _offer_again(self) -> None:
        if self._stack.title.text() == COUNTING and not (self._counted or self._state.jobs.running(CLUSTERS)):
            self._stack.say("The count was cancelled.", actions={"Count again": self._find})

    def _look_at(self, cluster: int) -> None:
        self._state.session.jump.emit(Place("words", Query(self.view.table.column("cluster").text(cluster))))
