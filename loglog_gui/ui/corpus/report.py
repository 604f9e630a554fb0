"""The import report."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...engine.base.wording import counted
from ...engine.corpus.report import ImportReport
from ...engine.views.summary import report_as_labelled, report_table
from ...engine.workflow.state.following import follow_dataset
from ...engine.workflow.state.jobs import Job
from ...engine.workflow.state.labels import LabelsState
from ...engine.workflow.state.session import ON_DATASET
from ..widgets.basics import Check, Choice, ElidedLabel, label
from ..widgets.layouts import card, column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.table_view import TableView
from .table_dialog import ENCODINGS


class Report(QWidget):
    changed = Signal()  # since the labels have

    def __init__(self, labels: LabelsState) -> None:
        super().__init__()
        self._session = session = labels.session
        self._full = self.brief = ImportReport()
        self.summary = label(wrap=True)
        self.view = TableView(session.jobs, "Import report", stretch=["reason"])
        self.view.widest = 260
        self.in_full = Check("List every note", lambda _: self._list_remarks())
        self.where, self.detail = ElidedLabel(role="heading"), label(wrap=True)
        self.encoding = Choice("Encoding", self._read_again, ENCODINGS)
        self.encoding.setMinimumContentsLength(12)
        chosen = panel(column(self.where, self.detail, margin=10, spacing=2), "tile")
        self._stack = OrEmpty(panel(column(self.view, self.in_full, chosen, grow=self.view)))
        self.heading = row(
            self.summary, label("Encoding", "muted"), self.encoding, self.view.save_button(), grow=self.summary
        )
        self.setLayout(column(card(self.heading, self._stack, grow=self._stack)))
        self.view.picked.connect(self._show_remark)
        follow_dataset(session, self._show, relabelled=lambda: None)
        self._show()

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
        self._full = report
        self.brief = loaded.summary.brief_report
        self._list_remarks()

    def follow_labels(self) -> None:
        """The import's remarks on classes and missing labels knew only those of the source."""
        if (loaded := self._session.loaded) is None:
            return
        sheet = loaded.book.sheet
        shown = self._full

        def work(job: Job) -> tuple[ImportReport, ImportReport] | None:
            report = report_as_labelled(loaded.summary.report, sheet)
            return None if report == shown else (report, report.in_brief())

        def done(reports: tuple[ImportReport, ImportReport] | None) -> None:
            if reports:
                self._full, self.brief = reports
                self._list_remarks()
                self.changed.emit()

        if self._session.log.edits:
            self._session.jobs.run(ON_DATASET + "remarks", work, done)

    def _list_remarks(self) -> None:
        self.in_full.setVisible(len(self.brief.remarks) < len(self._full.remarks))
        report = self._full if self.in_full.isChecked() else self.brief
        self.view.set_table(report_table(report))
        self.view.hide_column("remedy")
        self.view.select(0)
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
        self.where.setText(path)
        self.detail.setText(f"{reason} {remedy}")
