"""The documents behind one share, beside the text of the chosen one."""

from PySide6.QtWidgets import QFrame

from ...app.places import DocumentTarget, Place
from ...app.session import ON_RESULTS, Session
from ...engine.base.table import Table
from ...engine.shares.shares import Shares
from ...engine.text.excerpt import Marked
from ...engine.views.share_tables import documents_behind, documents_caption
from ..widgets.basics import ElidedLabel
from ..widgets.layouts import column, panel, row, splitter
from ..widgets.reader import Reader
from ..widgets.table_view import TableView

LIST, READ = ON_RESULTS + "documents of a share", ON_RESULTS + "text of a share"


class ShareDocuments(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session = session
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

    def forget(self) -> None:
        self._session.jobs.cancel(LIST, READ)
        self._shares = None
        self.view.select(None)
        self.view.clear()
        self.caption.clear()
        self.reader.text.setPlaceholderText("")
        self.reader.show_text("", Marked("", []))

    def list_those(self, shares: Shares, group: int, output: int) -> None:
        def done(table: Table) -> None:
            self.forget()
            self._shares = shares
            self.caption.setText(documents_caption(shares, group, output, table))
            self.view.set_table(table)
            self.view.selectRow(0)

        self._session.jobs.run(LIST, lambda job: documents_behind(shares, group, output), done)

    def _read(self, place: int) -> None:
        if shares := self._shares:
            documents, at = shares.corpus.documents, int(shares.rows[place])
            self._session.jobs.run(
                READ,
                lambda job: Marked(documents.text(at), []),
                lambda text: self.reader.show_text(documents.ids[at], text),
            )

    def _open(self, place: int) -> None:
        dataset = self._session.dataset
        if self._shares and dataset and dataset.corpus.documents is self._shares.corpus.documents:
            self._session.jump.emit(Place("corpus", DocumentTarget(int(self._shares.rows[place]))))
