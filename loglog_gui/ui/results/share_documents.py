"""The documents behind one share, beside the text of the chosen one."""

from PySide6.QtWidgets import QFrame

from ...app.places import DocumentTarget, Place
from ...app.shares import SharesState
from ...engine.analyses.shares.shares import Shares
from ...engine.analyses.shares.tables import documents_caption
from ..widgets.basics import ElidedLabel
from ..widgets.layouts import column, panel, row, splitter
from ..widgets.reader import Reader
from ..widgets.table_view import TableView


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
        listed = panel(column(row(self.caption, self.view.save_button(), grow=self.caption), self.view, spacing=2))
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
