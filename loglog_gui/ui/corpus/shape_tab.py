"""Choosing the classes and groups, filtering documents, and splitting them into passages."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...app.corpus import CorpusState
from ...app.session import Change
from ...engine.base.values import key_of
from ...engine.corpus.fields import offered_fields, offered_groups
from ...engine.corpus.settings import AUTO, NONE, ImportSettings, ShapeSettings
from ...engine.tasks.names import CLASSES
from ...engine.tasks.registry import TASKS
from .. import dialogs
from ..widgets.basics import Choice, button, label, tool
from ..widgets.form import Row, SettingsForm
from ..widgets.layouts import column, panel, row
from ..widgets.shown import while_shown
from .class_list import ClassList
from .grouping import GROUP_HELP, GROUP_TITLE
from .table_dialog import TABLES

EDITED_NOTE = "These are the source's classes. Labels given in LogLog lie over them, whatever is chosen here."
ASK = "\0ask"  # no field has this name
RENAME_HINT = "Double-click to rename it; give two the same name to merge them."


class FieldChoice(Choice):
    """One of the offered fields, or a pattern in the file name, which it asks for."""

    def __init__(self, name: str, chosen: Callable[[], object], help: str) -> None:
        super().__init__(name, self._picked, help=help)
        self._chosen, self.field = chosen, ""

    def offer_fields(self, fields: dict[str, str], field: str, has_names: bool) -> None:
        self.field = field
        self.offer(fields | ({ASK: "A pattern in the name…"} if has_names else {}), field)

    def _picked(self) -> None:
        if self.currentData() != ASK:
            self.field = self.currentData()
            self._chosen()
            return
        self.select(self.field)
        question = "A regular expression that finds it in the file name, such as \\d{4} for a year:"
        dialogs.ask_for_text(self, self.accessibleName(), question, self._use_pattern)

    def _use_pattern(self, pattern: str) -> None:
        if pattern.strip():
            self.insertItem(self.count() - 1, f"name:{pattern}", f"name:{pattern}")
            self.select(f"name:{pattern}")
            self._picked()


class ShapeTab(QWidget):
    def __init__(self, state: CorpusState, edited: Callable[[], object]) -> None:
        super().__init__()
        self._tell = edited
        self._state = state
        self._session = session = state.session
        self._listed: tuple[str, str] | None = None  # the field and the task whose classes are in the list
        self._shown_for = "", CLASSES  # and those that the form's exclusions, new names and scale are of
        self.class_from = FieldChoice("Class from", self._class_from_chosen, "What gives each document its class.")
        self.group = FieldChoice(GROUP_TITLE, self._edited, GROUP_HELP)
        guess = ShapeSettings.declaration("predictions")
        self.guess = FieldChoice(guess.label, self._schema_edited, guess.help)
        rows: list[Row] = [self.class_from, "task", "empty", self.guess, self.group, "where", "passage_words"]
        self.form = SettingsForm(ShapeSettings(), self._schema_edited, rows)
        self.classes = ClassList(self._edited)
        self.hint = label("", "caption", True)
        self.up = tool("arrow-up", "Move the step up the list", partial(self.classes.move_current, -1))
        self.down = tool("arrow-down", "Move the step down the list", partial(self.classes.move_current, 1))
        self.edited_note = label(EDITED_NOTE, "caption", True)
        self.labels = button("Labels from a table…", self._choose_labels, "link")
        self.test = button("Test documents…", self._choose_test, "link")
        declared = ImportSettings.declaration("file_column")
        self.file_column = Choice(
            declared.label, self._choose_file_column, help="The labels table's column of file names."
        )
        self._file_row = panel(row(label(declared.label, "muted"), self.file_column, grow=self.file_column))
        self.setLayout(
            column(
                self.form,
                row(self.hint, self.up, self.down, grow=self.hint, spacing=2),
                self.classes,
                self.edited_note,
                self._file_row,
                row(self.labels, self.test, None, spacing=0),
                grow=self.classes,
                spacing=6,
            )
        )
        while_shown(self, state.class_sizes.wanted)
        state.class_sizes.arrived.connect(self._show_classes)
        session.on(Change.CORPUS, self._show_settings)
        session.on(Change.LABELS, self._labels_changed)
        self._show_settings()

    def _show_settings(self) -> None:
        if (loaded := self._session.loaded) is None:
            return
        collection, source = loaded.collection, loaded.source
        fields = offered_fields(collection)
        shape = self._session.draft_shape
        self.form.set_value(shape)
        self._shown_for = shape.class_from, shape.task
        chosen = shape.class_from
        fields.pop(collection.label_field, None)  # the first choice stands for it
        fields = {"": collection.label_field or ("No column" if collection.table_columns else "Sub-folder")} | fields
        if NONE not in map(key_of, fields):
            fields[NONE] = "None (hide the labels)"
        groups, has_names = offered_groups(collection, shape.group), not collection.table_columns
        self.class_from.offer_fields(fields | {chosen: fields.get(chosen, chosen)}, chosen, has_names)
        self.group.offer_fields(groups, shape.group, has_names)
        guesses = loaded.store.corpus.guesses
        usual = {"": guesses.field if guesses and not shape.predictions else "By its name", NONE: "None"}
        self.guess.offer_fields(usual | {name: name for name in collection.fields}, shape.predictions, False)
        self.guess.setEnabled(bool(collection.fields))
        self.labels.setVisible(not collection.table_columns)
        self.labels.setText("Drop the labels table" if source.reading.labels else "Labels from a table…")
        self.file_column.offer({name: name for name in collection.columns.labels_table_names}, collection.columns.file)
        self._file_row.setVisible(bool(source.reading.labels))
        self.test.setText("Drop the test documents" if source.test else "Test documents…")
        self.classes.clear()
        self._listed = None
        self._state.class_sizes.clear()
        self._schema_edited()

    def _labels_changed(self) -> None:
        """Another page may have answered for the source's labels."""
        self.form.set_value(self.form.value.replace(random_labels=self._session.draft_shape.random_labels))
        self._list_classes()

    def revert(self) -> None:
        if source := self._session.source:
            self._session.edit_shape(source.shape)
        self._show_settings()

    @property
    def _wanted(self) -> tuple[str, str]:
        return self.class_from.field, self.form.value.task

    def _class_from_chosen(self) -> None:
        """Another column may hold another kind of labels."""
        if key_of(self.class_from.field) != NONE:
            task = self._shown_for[1] if self.class_from.field == self._shown_for[0] else AUTO
            self.form.set_value(self.form.value.replace(task=task))
        self._schema_edited()

    def _schema_edited(self) -> None:
        self._edited()
        self._list_classes()

    def _list_classes(self) -> None:
        loaded = self._session.loaded
        self.edited_note.setVisible(loaded is not None and loaded.dataset.corpus is not loaded.store.corpus)
        if self._wanted == self._listed:
            self._state.class_sizes.clear()
        else:
            self._state.count_classes(self.settings())

    def _show_classes(self) -> None:
        sizes, loaded = self._state.class_sizes, self._session.loaded
        if sizes.value is None or loaded is None:
            self.form.complain(sizes.refusal)
            return
        _, shape = sizes.of
        in_file = loaded.store.corpus.targets.scheme.outputs
        given = [name for name in loaded.dataset.corpus.targets.scheme.outputs if name not in in_file]
        self.classes.fill(sizes.value, shape, given)
        self._listed = shape.class_from, shape.task
        self._edited()

    def settings(self) -> ShapeSettings:
        settings = self.form.value
        if self._wanted != self._shown_for:  # the old names mean nothing now
            settings = settings.replace(exclude=(), rename=(), scale=())
        if self._wanted == self._listed:
            here = set(map(key_of, self.classes.originals))
            # What was chosen for a class that is gone holds if it comes back.
            exclude = self.classes.excluded + [name for name in settings.exclude if key_of(name) not in here]
            rename = self.classes.renamings + [
                pair for pair in settings.rename if key_of(pair.rpartition("=")[0]) not in here
            ]
            if (set(exclude), set(rename)) != (set(settings.exclude), set(settings.rename)):
                settings = settings.replace(exclude=tuple(exclude), rename=tuple(rename))
            if self.classes.is_scale and (settings.scale or self.classes.has_words):
                settings = settings.replace(scale=self.classes.steps)
        return settings.replace(class_from=self.class_from.field, group=self.group.field, predictions=self.guess.field)

    def _edited(self) -> None:
        if self._session.loaded:
            self._session.edit_shape(self.settings())
        self.hint.setText(f"{TASKS[self.form.value.kind].words.leaving_out} {RENAME_HINT}")
        for arrow in (self.up, self.down):
            arrow.setVisible(self.classes.is_scale and self.classes.has_words)
        self._tell()

    def _choose_labels(self) -> None:
        if (source := self._session.source) is None:
            return

        def use(path: Path | str) -> None:
            shape = ShapeSettings(passage_words=source.shape.passage_words)  # the old classes and fields are gone
            self._session.rework(
                replace(source, reading=source.reading.replace(labels=str(path), file_column=""), shape=shape)
            )

        if source.reading.labels:
            use("")
        else:
            dialogs.choose_file(self, "A table of file names and labels", TABLES, use)

    def _choose_file_column(self) -> None:
        if (loaded := self._session.loaded) is None:
            return
        chosen = self.file_column.currentData()
        self.file_column.select(loaded.collection.columns.file)  # until the new one has been read
        self._session.rework(replace(loaded.source, reading=loaded.source.reading.replace(file_column=chosen)))

    def _choose_test(self) -> None:
        if (loaded := self._session.loaded) is None:
            return

        def use(path: Path | str) -> None:
            self._session.rework(replace(loaded.source, test=str(path)))

        if loaded.source.test:
            use("")
        elif loaded.collection.table_columns:
            dialogs.choose_file(self, "A table of test documents", TABLES, use)
        else:
            dialogs.choose_folder(self, "A folder of test documents", use)
