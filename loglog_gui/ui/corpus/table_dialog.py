"""Opening a table: a preview, with the sheet, header row and columns proposed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from ...engine.base.table import Column, Table
from ...engine.base.wording import counted
from ...engine.corpus.settings import NONE, ImportSettings, ShapeSettings, Source
from ...engine.workflow.state.jobs import Job, JobRunner
from ...engine.workflow.tables import TABLE_SUFFIXES, Proposal, holds_table, propose_reading
from ..dialogs import name_filter
from ..widgets.basics import Choice, ElidedLabel, button, label
from ..widgets.layouts import card, column, row
from ..widgets.messages import Notice
from ..widgets.table_view import TableView

TABLES = name_filter("Tables", (*TABLE_SUFFIXES, "txt"))
ENCODINGS = {"": "Automatic"} | {
    name: f"{name} ({where})" if where else name
    for name, where in {
        "utf-8": "",
        "utf-16-le": "",
        "utf-16-be": "",
        "cp1252": "Western",
        "mac-roman": "old Mac",
        "cp1250": "Central European",
        "cp1251": "Cyrillic",
        "koi8-r": "Russian",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "gb18030": "Chinese",
        "big5": "Chinese",
        "shift-jis": "Japanese",
        "euc-kr": "Korean",
    }.items()
}
PREVIEW_ROWS = 200
JOB = "table preview"


class TableDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: JobRunner,
        path: Path,
        then: Callable[[Source], object],
        labelled: bool = True,
        model_column: str = "",
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Open a table")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs, self._path, self._labelled = jobs, path, labelled
        self._model_column = model_column
        self.settings = ImportSettings(label_column="" if labelled else NONE)
        self._proposal: Proposal | None = None
        self._grid = QGridLayout()
        self._captions: dict[Choice, QWidget] = {}
        self.choices = {
            name: self._add(self.settings.find(name).label, partial(self._choose, name))
            for name in ("text_column", "label_column")
        }
        self.group = self._add("Group by", self._show_preview)
        for name in ("header_row", "sheet", "separator", "encoding"):
            self.choices[name] = self._add(self.settings.find(name).label, partial(self._choose, name))
        self.choices["encoding"].offer(ENCODINGS)
        self.choices["separator"].offer(self.settings.find("separator").choices or {})
        self.view = TableView(jobs, "Preview", stretch=[])
        self.notice, self.total = Notice(), label("Reading…", "muted")
        self.ok = button("Open", self.accept, "primary")
        self.ok.setDefault(True)
        buttons = row(self.total, None, button("Cancel", self.reject), self.ok)
        self.setLayout(
            column(
                ElidedLabel(path.name, "title"),
                self._grid,
                self.notice,
                card(self.view, margin=6),
                buttons,
                margin=16,
                spacing=10,
            )
        )
        self.resize(900, 580)
        self.accepted.connect(
            lambda: then(Source(str(path), "", self.settings, ShapeSettings(group=self.group.currentData() or "")))
        )
        self.finished.connect(lambda: jobs.cancel(JOB))
        self._offer({})
        self._propose(None)

    def _add(self, title: str, chosen: Callable[[], object]) -> Choice:
        choice, place = Choice(title, chosen), len(self._captions)
        self._captions[choice] = label(title, "caption")
        line, across = (0, place) if place < 4 else (2, place - 4)
        self._grid.addWidget(self._captions[choice], line, across)
        self._grid.addWidget(choice, line + 1, across)
        self._grid.setColumnStretch(across, 1)
        return choice

    def _offer(self, shown: dict[Choice, bool]) -> None:
        for choice, caption in self._captions.items():
            for widget in (choice, caption):
                widget.setEnabled(shown.get(choice, False))

    def _choose(self, name: str) -> None:
        changes = {name: self.choices[name].currentData()}
        if name not in ("text_column", "label_column"):  # the columns will have other names
            changes |= {"text_column": "", "label_column": "" if self._labelled else NONE}
        elif changes[name] == self.settings.label_column != NONE or changes[name] == self.settings.text_column:
            changes = {"text_column": "", "label_column": "" if self._labelled else NONE} | changes
        reread = name in ("sheet", "separator", "encoding")
        self.settings = self.settings.replace(**({"header_row": ""} if reread else {}) | changes)
        self._propose(None if reread else self._proposal)

    def _propose(self, earlier: Proposal | None) -> None:
        path, settings = self._path, self.settings

        def work(job: Job) -> Proposal:
            return propose_reading(path, settings, self._model_column, earlier, job)

        def refused(message: str) -> None:
            self.notice.say([message])
            self.total.clear()
            self.choices["encoding"].setEnabled(True)

        self.ok.setEnabled(False)
        self._jobs.run(JOB, work, self._show, refused=refused)

    def _show(self, proposal: Proposal) -> None:
        grid, layout, choices = proposal.grid, proposal.layout, self.choices
        names = {name: name for name in layout.names}
        same_columns = self._proposal is not None and self._proposal.layout.names == layout.names
        group = self.group.currentData() if same_columns else "" if layout.group is None else layout.names[layout.group]
        self._proposal = proposal
        choices["text_column"].offer(names, layout.names[layout.text])
        choices["label_column"].offer(
            {NONE: "No labels"} | names, NONE if layout.label is None else layout.names[layout.label]
        )
        self.group.offer({"": "Nothing"} | {name: name for name in names if name != layout.names[layout.text]}, group)
        top = [(at + 1, ", ".join(filter(None, cells))[:60]) for at, cells in enumerate(grid.rows[: layout.first + 20])]
        headers = {str(number): f"{number}: {text}" for number, text in top if text.strip()}
        choices["header_row"].offer(
            {NONE: "No header"} | headers, NONE if layout.header is None else str(layout.header + 1)
        )
        choices["sheet"].offer({name: name for name in grid.sheets} or {"": "The only one"}, grid.sheet)
        choices["separator"].select(grid.separator)
        usable = {"text_column": True, "label_column": self._labelled, "header_row": grid.names is None}
        usable |= {"sheet": bool(grid.sheets), "separator": bool(grid.separator), "encoding": bool(grid.encoding)}
        self._offer({choices[name]: value for name, value in usable.items()} | {self.group: self._labelled})
        # What the user has seen and accepted is no longer a guess.
        stated = {
            name: choices[name].currentData()
            for name in ("text_column", "label_column", "header_row", "sheet")
            if usable[name]
        }
        if layout.header is None:  # to state that would make documents of any title lines
            stated.pop("header_row", None)
        self.settings = self.settings.replace(**stated)
        warnings = [*proposal.warnings, *(remark.reason for remark in grid.remarks[:2] if not remark.notable)]
        if layout.titles:
            rows = counted(len(layout.titles), "row above the table is", "rows above the table are")
            warnings.append(f"{rows} taken as a title, and not read.")
        self.notice.say(warnings)
        self.total.setText(counted(len(proposal.rows), "row"))
        self.ok.setEnabled(bool(proposal.rows))
        self._show_preview()

    def _show_preview(self) -> None:
        if (proposal := self._proposal) is None:
            return
        layout = proposal.layout
        columns, roles = [], {layout.label: "label", layout.text: "text"}
        for place, name in enumerate(layout.names[:100]):
            role = roles.get(place, "group" if name == self.group.currentData() else "")
            cells = [" ".join(cell[:300].split()) for cell in proposal.cells(place, PREVIEW_ROWS)]
            columns.append(Column(name, f"{name}  →  {role}" if role else name, cells))
        self.view.stretch = [layout.names[layout.text]]
        self.view.set_table(Table(columns, np.arange(min(len(proposal.rows), PREVIEW_ROWS))))


def ask_for_source(
    parent: QWidget,
    jobs: JobRunner,
    path: Path,
    then: Callable[[Source], object],
    labelled: bool = True,
    model_column: str = "",
) -> None:
    """A table needs its dialog, which proposes a model's text column; anything else is a source as it stands."""

    def done(table: bool) -> None:
        if table:
            jobs.cancel(JOB)
            TableDialog(parent, jobs, path, then, labelled, model_column).open()
        else:
            then(Source(str(path)))

    jobs.run("look at file", lambda job: holds_table(path), done)
