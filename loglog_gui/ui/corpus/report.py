"""The import report."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from ...engine.text.summary import report_table
from ...engine.wording import counted
from ..state.session import Session
from ..widgets.basics import Choice, label
from ..widgets.layouts import card, column, row
from ..widgets.messages import OrEmpty
from ..widgets.table_view import TableView
from .table_dialog import ENCODINGS


class Report(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.summary = label(wrap=True)
        self.view = TableView(session.jobs, "Import report", stretch=["reason", "remedy"])
        self.view.widest = 180
        self.detail = label(role="muted", wrap=True)
        self.encoding = Choice("Encoding", self._read_again, ENCODINGS)
        self.encoding.setMinimumContentsLength(12)
        self._stack = OrEmpty(self.view)
        self.heading = row(
            self.summary, label("Encoding", "muted"), self.encoding, self.view.save_button(), grow=self.summary
        )
        self.setLayout(column(card(self.heading, self._stack, self.detail, grow=self._stack)))
        self.view.picked.connect(self._show_remark)
        session.dataset_changed.connect(self._show)

    def _show(self) -> None:
        if (loaded := self._session.loaded) is None:
            return
        dataset, report = loaded.dataset, loaded.summary.report
        self.encoding.select(loaded.source.reading.encoding)
        encodings = ", ".join(
            f"{name} ({files:,})" for name, files in sorted(report.encodings.items(), key=lambda item: -item[1])
        )
        read = f"{counted(len(dataset.corpus), 'document')} read, {len(report.skipped):,} skipped."
        self.summary.setText(f"{read} Encodings: {encodings}." if encodings else read)
        self.view.set_table(report_table(report))
        self.view.select(0)
        self.detail.clear()
        if report.remarks:
            self._stack.show_content()
            self._show_remark(0)
        else:
            self._stack.say("Nothing was skipped, and nothing is in doubt.")

    def _read_again(self) -> None:
        if source := self._session.source:
            self._session.rework(replace(source, reading=source.reading.replace(encoding=self.encoding.currentData())))

    def _show_remark(self, row: int) -> None:
        path, reason, remedy = (self.view.table.column(key).text(row) for key in ("path", "reason", "remedy"))
        self.detail.setText(f"{path}: {reason} {remedy}")
