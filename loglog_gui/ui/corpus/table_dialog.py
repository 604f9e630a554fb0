"""Opening a table: a preview, with the sheet, header row and columns proposed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from ...app.jobs import JobRunner
from ...app.opening import TablePreview, look_for_table
from ...engine.analyses.active_learning.sentences import scale_from, scale_text
from ...engine.base.errors import LogLogError
from ...engine.base.table import Column, Table
from ...engine.base.wording import counted, listed
from ...engine.corpus.columns import as_setting
from ...engine.corpus.settings import NONE, ImportSettings, ShapeSettings, Source
from ...engine.tasks.registry import TASK_TITLES
from ...engine.workflow.tables import TABLE_SUFFIXES, Proposal
from ..dialogs import Dialog, name_filter
from ..widgets.basics import Choice, ElidedLabel, button, label, line_edit, say_or_hide, tip
from ..widgets.layouts import card, column, panel, row
from ..widgets.messages import QUIET, Notice
from ..widgets.table_view import TableView
from .grouping import GROUP_HELP, GROUP_TITLE, kept_together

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
COLUMNS_IN_VIEW = 6  # a text or label column beyond these is brought to the front
PREVIEW_ROWS = 200
NO_LABELS = "None: I will label them"
NO_COLUMN = -1
ACROSS = 6
EMPTY = ShapeSettings.declaration("empty")


def _toggles(names: Sequence[str], taken: Sequence[int], removable: Sequence[int]) -> dict[int, str]:
    to_add = {place: name for place, name in enumerate(names) if place not in taken}
    return {NO_COLUMN: "Another column…"} | to_add | {place: f"Leave out {names[place]}" for place in removable}


class TableDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: JobRunner,
        path: Path,
        then: Callable[[Source], object],
        labelled: bool,
        model_columns: tuple[str, ...],
        last: Source | None,
    ) -> None:
        super().__init__(parent, "Open a table")
        self._labelled = labelled
        self._preview = TablePreview(jobs, path, model_columns)
        self._preview.arrived.connect(self._arrived)
        self.settings = last.reading if last else ImportSettings(label_column="" if labelled else NONE)
        self._unlabelled = self.settings.label_column == NONE  # as the user or the caller has said
        self._schema = last.shape if last else None  # of the labels, once it is no longer to be proposed
        self._proposal: Proposal | None = None
        self._grid = QGridLayout()
        self._captions: dict[Choice, QWidget] = {}
        self.choices: dict[str, Choice] = {}
        self._add_setting("text_column")
        self.joiner = self._add("Join to the text", lambda: self._toggle_joined(self.joiner.currentData()))
        self._add_setting("label_column")
        self.coder = self._add("More label columns", self._toggle_code)
        self.task = self._add("Labels are", self._choose_task)
        self.task.offer(TASK_TITLES)
        self.group = self._add(GROUP_TITLE, self._show_preview)
        self.group.setToolTip(tip(GROUP_HELP))
        self.group_note = label(role="muted", wrap=True)
        for name in ("header_row", "first_row", "sheet", "separator", "encoding"):
            self._add_setting(name)
        self.choices["encoding"].offer(ENCODINGS, self.settings.encoding)
        self.choices["separator"].offer(self.settings.declaration("separator").choices or {})
        self.view = TableView(jobs, "Preview")
        self.notice, self.note, self.total = Notice(), Notice(QUIET), label("Reading…", "muted")
        self.found = ElidedLabel(role="muted")
        self.empty = Choice(EMPTY.label, lambda: self._mean(empty=self.empty.currentData()), EMPTY.choices)
        self.empty.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._empty_row = panel(row(label(EMPTY.label, "caption"), self.empty))
        self.scale = line_edit("Steps, lowest first", "Such as 1-5, or: low, medium, high")
        self.scale.textEdited.connect(self._type_scale)
        self._scale_row = panel(row(label(self.scale.accessibleName(), "caption"), self.scale, grow=self.scale))
        self.join_offer = Notice(QUIET)
        self.join_offer.extras.addWidget(button("Join to the text", self._join_companions))
        self.ok = button("Open", self.accept, "primary")
        self.ok.setDefault(True)
        buttons = row(self.total, None, button("Cancel", self.reject), self.ok)
        self.setLayout(
            column(
                ElidedLabel(path.name, "title"),
                self._grid,
                self.group_note,
                self._scale_row,
                row(self.found, self._empty_row, grow=self.found),
                self.notice,
                self.note,
                self.join_offer,
                card(self.view, margin=6),
                buttons,
                margin=16,
                spacing=10,
            )
        )
        self.resize(1120, 620)
        for hidden in (self.group_note, self._scale_row, self._empty_row):
            hidden.hide()
        self.accepted.connect(lambda: then(Source(str(path), "", self.settings, self._shape)))
        self.finished.connect(lambda: self._preview.clear())
        self._offer({})
        self._propose()

    @property
    def _shape(self) -> ShapeSettings:
        shape = self._proposal.labels.shape if self._proposal else ShapeSettings()
        return shape.replace(group=self.group.currentData() or "")

    def _add(self, title: str, chosen: Callable[[], object]) -> Choice:
        choice, place = Choice(title, chosen), len(self._captions)
        self._captions[choice] = label(title, "caption")
        line, across = 2 * (place // ACROSS), place % ACROSS
        self._grid.addWidget(self._captions[choice], line, across)
        self._grid.addWidget(choice, line + 1, across)
        self._grid.setColumnStretch(across, 1)
        return choice

    def _add_setting(self, name: str) -> None:
        self.choices[name] = self._add(self.settings.declaration(name).label, partial(self._choose, name))

    def _offer(self, shown: dict[Choice, bool]) -> None:
        for choice, caption in self._captions.items():
            for widget in (choice, caption):
                widget.setEnabled(shown.get(choice, False))

    def _choose(self, name: str) -> None:
        value = self.choices[name].currentData()
        if name == "first_row":
            self.settings = self.settings.replace(first_row=value)
            self._propose()
        elif name == "text_column":
            self._choose_text(value, [value])
        elif name == "label_column":
            self._choose_label(value)
        else:
            self._schema = self._schema if self._unlabelled else None
            # The columns will have other names.
            changes = {"text_column": "", "label_column": NONE if self._unlabelled else "", "header_row": ""}
            self.settings = self.settings.replace(**changes | {"first_row": "", name: value})
            self._propose(reread=name != "header_row")

    def _choose_text(self, setting: str, names: list[str]) -> None:
        self.settings = self.settings.replace(text_column=setting)
        if self._proposal and set(names) & set((layout := self._proposal.layout).label_names):
            rest = [each for each in layout.label_names if each not in names]
            self._schema = None
            self.settings = self.settings.replace(label_column=as_setting(rest, layout.names))
        self._propose()

    def _choose_label(self, name: str) -> None:
        self._unlabelled = name == NONE
        self._schema = None
        self.settings = self.settings.replace(label_column=name)
        if self._proposal and name in (layout := self._proposal.layout).text_names:
            rest = [each for each in layout.text_names if each != name]
            self.settings = self.settings.replace(text_column=as_setting(rest, layout.names))
        self._propose()

    def _toggle_code(self) -> None:
        if self._proposal and (column := self.coder.currentData()) != NO_COLUMN:
            layout = self._proposal.layout
            names = [layout.names[each] for each in sorted(set(layout.labels) ^ {column})]
            self._choose_label(as_setting(names, layout.names))

    def _choose_task(self) -> None:
        self._schema = ShapeSettings(task=self.task.currentData())
        self._propose()

    def _type_scale(self, text: str) -> None:
        try:
            self._mean(scale=scale_from(text))
        except LogLogError:  # too short as yet, so the proposed steps stand
            self._mean(scale=())

    def _mean(self, **changes: object) -> None:
        self._schema = self._shape.replace(**changes)
        self._propose()

    def _toggle_joined(self, *columns: int) -> None:
        """Joined columns keep the table's order, which has a title before its text."""
        if self._proposal is None or columns == (NO_COLUMN,):
            return
        layout = self._proposal.layout
        names = [layout.names[column] for column in sorted(set(layout.text) ^ set(columns))]
        self._choose_text(as_setting(names, layout.names), names)

    def _join_companions(self) -> None:
        if self._proposal:
            self._toggle_joined(*self._proposal.companions)

    def _propose(self, reread: bool = False) -> None:
        self.ok.setEnabled(False)
        self._preview.propose(self.settings, self._schema, None if reread else self._proposal)

    def _arrived(self) -> None:
        if self._preview.value:
            self._show(self._preview.value)
            return
        self.notice.say([self._preview.refusal])
        self.join_offer.say()
        self.note.say()
        self.total.clear()
        self.choices["encoding"].setEnabled(True)

    def _show(self, proposal: Proposal) -> None:
        grid, layout, choices = proposal.grid, proposal.layout, self.choices
        names = {name: name for name in layout.names}
        same_columns = self._proposal is not None and self._proposal.layout.names == layout.names
        group = self.group.currentData() if same_columns else "" if layout.group is None else layout.names[layout.group]
        self._proposal = proposal
        self._show_text_columns(proposal)
        self._show_label_columns(proposal)
        self._show_schema(proposal)
        self.group.offer({"": "Automatic"} | {name: name for name in names if name not in layout.text_names}, group)
        top = [(at + 1, ", ".join(filter(None, cells))[:60]) for at, cells in enumerate(grid.rows[: layout.first + 20])]
        headers = {str(number): f"{number}: {text}" for number, text in top if text.strip()}
        choices["header_row"].offer(
            {NONE: "No header"} | headers, NONE if layout.header is None else str(layout.header + 1)
        )
        below = {
            number: text for number, text in headers.items() if layout.header is None or int(number) > layout.header + 1
        }
        choices["first_row"].offer(below, next((number for number in below if int(number) > layout.first), ""))
        choices["sheet"].offer({name: name for name in grid.sheets} or {"": "The only one"}, grid.sheet)
        choices["separator"].select(grid.separator)
        usable = {"text_column": True, "label_column": self._labelled, "header_row": grid.names is None}
        usable["first_row"] = grid.names is None
        usable |= {"sheet": bool(grid.sheets), "separator": bool(grid.separator), "encoding": bool(grid.encoding)}
        others = {self.group: self._labelled, self.task: self._labelled, self.joiner: len(names) > 1}
        others[self.coder] = self._labelled and bool(layout.labels) and self.coder.count() > 1
        self._offer({choices[name]: value for name, value in usable.items()} | others)
        # What the user has seen and accepted is no longer a guess.
        stated = {
            name: choices[name].currentData()
            for name in ("text_column", "label_column", "header_row", "sheet")
            if usable[name]
        }
        if layout.header is None:  # to state that would make documents of any title lines
            stated.pop("header_row", None)
        self.settings = self.settings.replace(**stated)
        remarks = [remark for remark in grid.remarks[:2] if remark.path != grid.sheet]
        warnings = [
            proposal.labels.problem or proposal.labels.warning,
            *proposal.warnings,
            *(remark.reason for remark in remarks if remark.notable or remark.skipped),
        ]
        self.notice.say(warnings)
        quiet = [remark.reason for remark in remarks if not (remark.notable or remark.skipped)]
        self.note.say([*quiet, proposal.unread_rows, proposal.others])
        self.total.setText(counted(len(proposal.rows), "row"))
        self.ok.setEnabled(bool(proposal.rows) and not proposal.labels.problem)
        self._show_preview()

    def _show_text_columns(self, proposal: Proposal) -> None:
        layout = proposal.layout
        setting = as_setting(layout.text_names, layout.names)
        singly = {name: name for name in layout.names}
        joined = {setting: " + ".join(layout.text_names)} if len(layout.text) > 1 else {}
        self.choices["text_column"].offer(joined | singly, setting)
        self.joiner.offer(_toggles(layout.names, layout.text, layout.text if joined else ()))
        offered = listed([layout.names[place] for place in proposal.companions])
        self.join_offer.say([f"The text is {listed(layout.text_names)}, without {offered}."] if offered else [])

    def _show_label_columns(self, proposal: Proposal) -> None:
        layout = proposal.layout
        names = [*(layout.names[column] for column in layout.likely), *layout.names]
        sets = (layout.label_names, [layout.names[column] for column in proposal.ticks])
        several = {as_setting(each, layout.names): " + ".join(each) for each in sets if len(each) > 1}
        self.choices["label_column"].offer(
            {NONE: NO_LABELS if self._labelled else "No labels"} | several | {name: name for name in names},
            as_setting(layout.label_names, layout.names) or NONE,
        )
        taken = *layout.text, *layout.labels
        self.coder.offer(_toggles(layout.names, taken, layout.labels if layout.code_names else ()))

    def _show_schema(self, proposal: Proposal) -> None:
        shape = proposal.labels.shape
        self.task.select(shape.kind)
        likely = listed([proposal.layout.names[column] for column in proposal.layout.likely], 3)
        offer = f"If a column such as {likely} has your labels, choose it above." if likely and self._labelled else ""
        self.found.setText(proposal.labels.summary or offer)
        self.empty.select(shape.empty)
        self._empty_row.setVisible("empty" not in shape.unused() and proposal.labels.has_empty)
        if not (self.scale.hasFocus() and self.scale.isModified()):
            self.scale.setText(scale_text(shape.scale))
        are_numbers = bool(proposal.labels.summary) and not (shape.scale or self.scale.hasFocus())
        self._scale_row.setVisible("scale" not in shape.unused() and not are_numbers)

    def _show_preview(self) -> None:
        if (proposal := self._proposal) is None:
            return
        layout = proposal.layout
        group = self.group.currentData() if self._labelled else ""
        say_or_hide(self.group_note, kept_together(group) if group else "")
        columns = []
        roles = dict.fromkeys(layout.labels, "label") | dict.fromkeys(layout.text, "text")
        places = list(range(len(layout.names)))
        if max(roles) >= COLUMNS_IN_VIEW:
            places.sort(key=lambda place: place not in roles)
        for place in places[:100]:
            name = layout.names[place]
            role = roles.get(place, "kept together" if name == group else "")
            cells = [" ".join(cell[:300].split()) for cell in proposal.cells(place, PREVIEW_ROWS)]
            columns.append(Column(name, f"{name}  →  {role}" if role else name, cells))
        self.view.stretch = list(layout.text_names) if len(places) <= COLUMNS_IN_VIEW else []  # or it gets least
        self.view.set_table(Table(columns, np.arange(min(len(proposal.rows), PREVIEW_ROWS))))


def ask_for_source(
    parent: QWidget,
    jobs: JobRunner,
    path: Path,
    then: Callable[[Source], object],
    labelled: bool = True,
    model_columns: tuple[str, ...] = (),
    journals: Path | None = None,
) -> None:
    """A table needs its dialog; anything else is a source as it stands.

    The dialog proposes a model's text columns or, given `journals`, those under which the table was labelled.
    """

    def done(is_table: bool, last: Source | None) -> None:
        if is_table:
            TableDialog(parent, jobs, path, then, labelled, model_columns, last).open()
        else:
            then(Source(str(path)))

    look_for_table(jobs, path, journals, done)
