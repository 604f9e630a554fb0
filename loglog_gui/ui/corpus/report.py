"""The import report."""

from PySide6.QtWidgets import QWidget

from ...app.corpus import CorpusState
from ...app.session import Change
from ...engine.analyses.summary import in_order, report_table
from ...engine.base.wording import counted, without_flags
from ...engine.corpus.report import Fix, ImportReport, Remark
from ...engine.corpus.settings import AUTO, ImportSettings
from ..dialogs import ask_for_text
from ..page import fix_buttons
from ..widgets.basics import Check, Choice, ElidedLabel, button, label
from ..widgets.layouts import clear, column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.table_view import TableView
from .table_dialog import ENCODINGS

ONE_PER = ImportSettings.declaration("one_per")
PATTERN, ASK = "pattern", "ask"


class Report(QWidget):
    def __init__(self, state: CorpusState) -> None:
        super().__init__()
        self._state = state
        self._session = session = state.session
        self._full: ImportReport | None = None
        self.summary = label(wrap=True)
        self.view = TableView(session.jobs, "Import report", stretch=["reason"], widest=110)
        self.in_full = Check("List every note", lambda _: self._list_remarks())
        self.where, self.detail = ElidedLabel(role="heading"), label(wrap=True)
        self.encoding = Choice("Encoding", self._read_again, ENCODINGS, letters=12)
        self.one_per = Choice(ONE_PER.label, self._choose_unit, help=ONE_PER.help, letters=12)
        self._one_per_caption = label(ONE_PER.label, "muted")
        self._listed: list[Remark] = []
        self._fixes = row()
        chosen = panel(column(self.where, self.detail, row(self._fixes, None), margin=10, spacing=4), "tile")
        self._stack = OrEmpty(panel(column(self.view, self.in_full, chosen, grow=self.view)))
        choices = column(
            row(label("Encoding", "muted"), None, self.encoding),
            row(self._one_per_caption, None, self.one_per),
            spacing=6,
        )
        self.heading = column(row(self.summary, self.view.save_button(), grow=self.summary), choices, spacing=6)
        self.setLayout(column(self.heading, self._stack, grow=self._stack))
        self.view.picked.connect(self._show_remark)
        session.on(Change.CORPUS | Change.LABELS, self._show)
        state.relabelled_reports.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        if (loaded := self._session.loaded) is None:
            return
        dataset, report = loaded.dataset, loaded.summary.report
        self.encoding.select(loaded.source.reading.encoding)
        self._show_unit()
        encodings = ", ".join(
            f"{name} ({files:,})" for name, files in sorted(report.encodings.items(), key=lambda item: -item[1])
        )
        read = f"{counted(len(dataset.corpus), 'document')} read, {len(report.skipped):,} skipped."
        self.summary.setText(f"{read} Encodings: {encodings}." if encodings else read)
        if self._state.reports[0] != self._full:  # otherwise the chosen remark stays
            self._list_remarks()

    def _list_remarks(self) -> None:
        self._full, brief = self._state.reports
        self.in_full.setVisible(len(brief.remarks) < len(self._full.remarks))
        report = self._full if self.in_full.isChecked() else brief
        self._listed = in_order(report)
        self.view.set_table(report_table(report))
        self.view.hide_column("remedy")
        self.view.select(0)
        if report.remarks:
            self._stack.show_content()
            self._show_remark(0)
        else:
            self._stack.say("Nothing was skipped, and nothing is in doubt.")

    def _read_again(self) -> None:
        self._read_with(encoding=self.encoding.currentData())

    def _read_with(self, **changes: str) -> None:
        self._session.apply_fix(Fix("", tuple(changes.items())))

    def _show_unit(self) -> None:
        if (loaded := self._session.loaded) is None:
            return
        reading = loaded.source.reading
        in_use = {PATTERN: f"Part between {reading.split_at}"} if reading.split_at else {}
        choices = {**(ONE_PER.choices or {}), **in_use, ASK: "Part between a pattern…"}
        self.one_per.offer(choices, PATTERN if in_use else reading.one_per)
        for widget in (self.one_per, self._one_per_caption):
            widget.setVisible(not loaded.collection.table_columns or reading.one_per != AUTO)

    def _choose_unit(self) -> None:
        chosen = self.one_per.currentData()
        self._show_unit()  # until the corpus has been read in the new way
        if chosen == ASK:
            question = "A regular expression for what stands between the documents, such as ^End of Document$:"
            ask_for_text(self, "Split at a pattern", question, lambda pattern: self._read_with(split_at=pattern))
        elif chosen != PATTERN:
            self._read_with(one_per=chosen, split_at="")

    def _show_remark(self, row: int) -> None:
        remark = self._listed[row]
        self.where.setText(remark.path)
        self.detail.setText(without_flags(f"{remark.reason} {remark.remedy}"))
        clear(self._fixes)
        for text, action in fix_buttons(self._session, remark.fixes).items():
            self._fixes.addWidget(button(text, action))
