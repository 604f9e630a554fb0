"""The dialogs of coding as a team: names, a blind sample, and another coder's labels."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from ...app.coders import Answer, CodersState
from ...app.opening import look_for_pack
from ...app.projects import PROJECT_SUFFIX, ProjectState
from ...engine.base.wording import counted
from ...engine.corpus.settings import NOT_YET, Source
from ...engine.tasks.names import NO_CODE
from ...engine.workflow.blind_pack import USUAL_SIZE
from ...engine.workflow.coder_labels import CoderLabels
from ...engine.workflow.tables import TABLE_SUFFIXES
from .. import dialogs
from ..corpus.table_dialog import ask_for_source
from ..widgets.basics import Check, Choice, button, label, line_edit, spin_box
from ..widgets.layouts import column, row

THEIRS = "Another coder's labels"
SEND_BACK = "Save to send back…"
YOUR_NAME = "Your name"
MOST_LETTERS = 60


def _name_box(title: str, name: str = "") -> QLineEdit:
    box = line_edit(title, "Or initials")
    box.setMaxLength(MOST_LETTERS)
    box.setText(name)
    box.selectAll()
    return box


class _Questions(dialogs.Dialog):
    def __init__(self, parent: QWidget, title: str, advice: str, fields: dict[str, QWidget], verb: str) -> None:
        super().__init__(parent, title)
        form = QFormLayout()
        for name, field in fields.items():
            form.addRow(label(name), field)
        self.go = button(verb, self.accept, "primary")
        cancel = button("Cancel", self.reject)
        cancel.setAutoDefault(False)
        self.setLayout(column(label(advice, wrap=True), form, row(None, cancel, self.go), margin=16, spacing=14))
        self.go.setDefault(True)
        self.setFixedWidth(34 * self.fontMetrics().height())

    def require(self, is_answered: Callable[[], object]) -> None:
        def check() -> None:
            self.go.setEnabled(bool(is_answered()))

        for box in self.findChildren(QLineEdit):
            box.textChanged.connect(check)
        for choice in self.findChildren(Choice):
            choice.currentIndexChanged.connect(check)
        check()

    def ask(self, then: Callable[[], object]) -> None:
        self.accepted.connect(then)
        self.open()


class CoderDialogs:
    def __init__(self, parent: QWidget, coders: CodersState, project: ProjectState) -> None:
        self._parent, self._coders, self._project = parent, coders, project
        self._labels = coders.labels
        self._jobs = coders.labels.session.jobs

    def ask_name(self, then: Callable[[], object] | None = None) -> None:
        box = _name_box(YOUR_NAME, self._labels.coder)
        advice = "Your labels will carry this name, in the project and in any table or report that you make of them."
        advice += " So will those already here that have none." * bool(self._labels.session.log.n_labels)
        dialog = _Questions(self._parent, "Who is labelling?", advice, {YOUR_NAME: box}, "OK")
        dialog.require(lambda: box.text().strip())
        dialog.ask(lambda: self._coders.sign(box.text(), then))

    def greet(self) -> None:
        """A blind sample begins with its coder's name."""
        coders = self._coders
        if coders.settings.blind and self._labels.can_edit and not (self._labels.coder or coders.was_asked):
            coders.was_asked = True
            self.ask_name()

    def send_back(self) -> None:
        if not self._labels.coder:
            self.ask_name(self.send_back)
            return
        stem = self._project.path.stem if self._project.path else "labels"
        ending = f" by {self._labels.coder}"
        dialogs.save(self._parent, self._jobs, self._project.output(stem.removesuffix(ending) + ending))

    def _own_name(self) -> tuple[QLineEdit, dict[str, QWidget]]:
        """The field, if it has yet to be asked for."""
        box = _name_box(YOUR_NAME)
        return box, {} if self._labels.coder else {YOUR_NAME: box}

    def pack(self) -> None:
        snapshot = self._labels.snapshot
        assert snapshot
        size = spin_box("Documents", lambda: None, minimum=1, maximum=max(len(snapshot.draws), 1))
        size.setValue(USUAL_SIZE)
        labelled = Check("Only those that have a label", lambda _: None)
        labelled.setEnabled(len(snapshot.known_rows) > 0)
        own, asked = self._own_name()
        advice = (
            f"A random sample of the texts, with your {snapshot.task.words.many} and nothing that could give your "
            "answers away. Send the same file to each coder, and import what they send back."
        )

        def save() -> None:
            output = self._coders.blind_output(size.value(), labelled.isChecked())
            self._coders.sign(own.text(), partial(dialogs.save, self._parent, self._jobs, output))

        fields: dict[str, QWidget] = {"Documents": size, "": labelled}
        _Questions(self._parent, "Pack a blind sample", advice, fields | asked, "Pack…").ask(save)

    def choose_file(self) -> None:
        kinds = dialogs.name_filter("Projects, tables and zips", (PROJECT_SUFFIX, *TABLE_SUFFIXES, "zip"))
        dialogs.choose_file(self._parent, THEIRS, kinds, self._import)

    def choose_folder(self) -> None:
        dialogs.choose_folder(self._parent, THEIRS, self._import)

    def _import(self, path: Path) -> None:
        start = partial(self._coders.import_labels, ask=partial(self._ask_about, path))

        def looked(is_pack: object) -> None:
            if is_pack or path.suffix.lower() == f".{PROJECT_SUFFIX}":
                start(Source(str(path)))
            elif snapshot := self._labels.snapshot:
                columns = snapshot.corpus.documents.columns.text
                ask_for_source(self._parent, self._jobs, path, start, model_columns=columns)

        look_for_pack(self._jobs, path, looked)

    def _ask_about(self, path: Path, found: CoderLabels, answer: Answer) -> None:
        theirs = _name_box("Their name", path.stem * found.needs_name)
        blanks = Choice("Empty means", lambda: None)
        blanks.offer({"": "Choose…", NO_CODE: "No code applies", NOT_YET: "Not labelled"}, "")
        own, asked = self._own_name()
        fields: dict[str, QWidget] = {"Their name": theirs} if found.needs_name else {}
        fields |= ({"Empty means": blanks} if found.blanks else {}) | asked
        if not fields:
            answer("", False)
            return
        advice = f"“{path.name}” has {counted(len(found.labels), 'label')} for these documents."
        advice += f" Another {counted(len(found.blanks), 'row has', 'rows have')} no code." * bool(found.blanks)
        advice += " Earlier labels under the same name are replaced."
        dialog = _Questions(self._parent, THEIRS, advice, fields, "Import")
        dialog.require(lambda: (theirs.text().strip() or found.coders) and (blanks.currentData() or not found.blanks))
        dialog.ask(
            lambda: self._coders.sign(own.text(), partial(answer, theirs.text(), blanks.currentData() == NO_CODE))
        )
