"""Adding, renaming, merging and removing classes. Each takes effect at once, and can be undone."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ...app.labels import LabelsState
from ...engine.analyses.active_learning.sentences import is_new_class
from ...engine.tasks.words import Words
from ..dialogs import Dialog
from ..widgets.basics import Choice, button, label
from ..widgets.layouts import column, row, rule
from ..widgets.messages import Notice
from .boxes import Box, NameBox


class ClassDialog(Dialog):
    def __init__(self, parent: QWidget, labels: LabelsState, name: str) -> None:
        words = labels.snapshot.task.words if labels.snapshot else Words()
        one, many = words.one, words.many
        super().__init__(parent, many.capitalize())
        self._noun = one
        self._labels = labels
        self.new = NameBox(f"New {one}", "Its name")
        self.subject = Choice(one.capitalize(), lambda: self._show(self.subject.currentData()))
        self.name = Box("New name", "")
        self.other = Choice("Merge into", lambda: None)
        self.add = button("Add", self._add)
        self.rename = button("Rename", self._rename)
        self.merge = button("Merge", lambda: self._rename_to(self.other.currentData()))
        self.remove = button("Remove", self._remove)
        self.refusal = Notice("problem")
        grid = QGridLayout()
        lines: list[tuple[str, QWidget, QWidget] | None] = [
            (f"New {one}", self.new, self.add),
            None,
            (one.capitalize(), self.subject, self.remove),
            ("New name", self.name, self.rename),
            ("Merge into", self.other, self.merge),
        ]
        for place, line in enumerate(lines):
            if line is None:
                grid.addWidget(rule(), place, 0, 1, 3)
                continue
            for side, widget in enumerate((label(line[0]), *line[1:])):
                grid.addWidget(widget, place, side)
        grid.setColumnStretch(1, 1)
        hint = label("Edit → Undo takes any of this back.", "muted")
        ending = row(hint, None, button("Close", self.accept, "primary"))
        self.setLayout(column(grid, self.refusal, ending, margin=16, spacing=14))
        self.setMinimumWidth(480)
        for box, action in ((self.new, self._add), (self.name, self._rename)):
            box.entered.connect(action)
            box.escaped.connect(self.reject)
        self.new.codebook_pasted.connect(self.accept)
        self._show(name)
        problem = labels.session.jobs.problem
        problem.connect(self._refuse)
        self.finished.connect(lambda: problem.disconnect(self._refuse))

    @property
    def _classes(self) -> tuple[str, ...]:
        return self._labels.snapshot.outputs if self._labels.snapshot else ()

    def _refuse(self, message: str) -> None:
        self.refusal.say([message])

    def _show(self, name: str) -> None:
        self.subject.offer({each: each for each in self._classes}, name)
        name = self.subject.currentData() or ""
        self.other.offer({each: each for each in self._classes if each != name})
        self.name.setText(name)
        for control in (self.subject, self.name, self.rename, self.remove):
            control.setEnabled(bool(name))
        for control in (self.other, self.merge):
            control.setEnabled(len(self._classes) > 1)

    def _add(self) -> None:
        self.refusal.say()
        self._labels.add_class(self.new.text())
        self.new.setText("")
        self._show(self.subject.currentData())

    def _rename(self) -> None:
        others = [each for each in self._classes if each != self.subject.currentData()]
        if self.name.text().strip() and not is_new_class(others, self.name.text()):
            self._refuse(f"Another {self._noun} has that name. To make one {self._noun} of the two, use Merge.")
        else:
            self._rename_to(self.name.text())

    def _rename_to(self, name: str) -> None:
        self.refusal.say()
        old = self.subject.currentData()
        self._labels.rename_class(old, name)
        self._show(old if old in self._classes else name.strip())

    def _remove(self) -> None:
        self.refusal.say()
        self._labels.remove_class(self.subject.currentData())
        self._show(self.subject.currentData())
