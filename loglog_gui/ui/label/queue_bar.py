"""Which documents come next."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...app.labelling import LabellingState
from ...engine.analyses.active_learning.queues import title_of
from ...engine.analyses.words.query import Query
from ...engine.labels.annotations import Strategy
from ..widgets.basics import button, tip
from ..widgets.layouts import row
from .boxes import Box, Picker
from .criteria_dialog import CriteriaDialog

RECALLS = {str(recall): f"find {recall:.0%}" for recall in (0.8, 0.9, 0.95, 0.99)}


class QueueBar(QWidget):
    left = Signal()  # the user has chosen, and wants to go on labelling

    def __init__(self, labelling: LabellingState) -> None:
        super().__init__()
        self._labelling = labelling
        self._shown: object = None
        self.shown = labelling.queue
        self.came_from = labelling.queue  # the queue before that
        self.queue = Picker("Queue", self._choose_queue)
        self.queue.setMinimumContentsLength(20)
        self.queue.setToolTip(tip("Which documents come next"))
        self.sought = Picker("Class to find", self._seek)
        self.sought.setMinimumContentsLength(15)
        self.recall = Picker("Share of the hits to find", self._seek, RECALLS)
        self.recall.setMinimumContentsLength(8)
        self.recall.setToolTip(tip("The share of that class's documents that you want to be sure of finding (recall)"))
        self.query = Box("Search for", "A word, a phrase or wild*")
        self.query.setFixedWidth(230)
        self.back = button("Back to finding", self._go_back, "link")
        self.criteria = button("Criteria…", self.edit_criteria, "link")
        self.criteria.setToolTip(tip("Say what you are looking for, or name papers that you know"))
        self.setLayout(row(self.queue, self.sought, self.recall, self.criteria, self.query, self.back))
        for picker in (self.queue, self.sought, self.recall):
            picker.closed.connect(self.left)
        self.query.entered.connect(self._search)
        self.query.escaped.connect(self.left)
        self.show_queue()

    def _choose_queue(self) -> None:
        self._labelling.choose_queue(Strategy(self.queue.currentData()))
        self.start_search()

    def start_search(self) -> None:
        """Unless the user is only stepping through the queues with the arrow keys."""
        if self._labelling.queue is Strategy.SEARCH and not self.queue.hasFocus():
            self.query.setFocus()
            self.query.selectAll()

    def _seek(self) -> None:
        self._labelling.seek(self.sought.currentData(), float(self.recall.currentData()))

    def edit_criteria(self) -> None:
        dialog = CriteriaDialog(self, self._labelling)
        dialog.finished.connect(self.left)
        dialog.open()

    def _go_back(self) -> None:
        self.left.emit()
        self._labelling.choose_queue(Strategy.LIKELY)

    def _search(self) -> None:
        self._labelling.search(Query(self.query.text()))
        self.left.emit()

    def show_queue(self) -> None:
        labelling = self._labelling
        classes = labelling.snapshot.outputs if labelling.snapshot else ()
        shown = (
            labelling.task,
            labelling.queues,
            labelling.queue,
            classes,
            labelling.sought,
            labelling.recall,
            labelling.query,
        )
        if shown == self._shown:
            return
        self._shown = shown
        if labelling.queue is not self.shown:
            self.came_from = self.shown
            self.shown = labelling.queue
        self.queue.offer(
            {queue.value: title_of(queue, labelling.task) for queue in labelling.queues}, labelling.queue.value
        )
        unchosen = {} if labelling.sought else {"": f"Choose a {labelling.task.words.one}"}
        self.sought.offer(unchosen | {name: name for name in classes}, labelling.sought)
        self.recall.select(str(labelling.recall))
        self.query.setText(labelling.query.text)
        owners = {self.sought: Strategy.LIKELY, self.recall: Strategy.LIKELY, self.query: Strategy.SEARCH}
        self.back.hide()
        self.criteria.hide()
        # Those that go, go first: Qt widens the window at once for whatever is shown, and never narrows it again.
        for control, queue in sorted(owners.items(), key=lambda owned: owned[1] is labelling.queue):
            control.setVisible(queue is labelling.queue)
        self.criteria.setVisible(labelling.queue is Strategy.LIKELY and bool(labelling.sought))
        # The way back, for someone who was sent to search for a first example.
        is_sent = labelling.queue is Strategy.SEARCH and self.came_from is Strategy.LIKELY and not labelling.sought
        self.back.setVisible(is_sent and bool(classes))
