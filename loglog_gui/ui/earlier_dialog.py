"""Labels that are not among the open ones: earlier lines of work, and those whose documents are gone."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from ..app.earlier import EarlierState
from ..app.labels import LabelsState
from ..engine.base.wording import counted
from ..engine.workflow.earlier_labels import Line, lines_table
from .dialogs import Dialog
from .widgets.basics import button, label
from .widgets.layouts import card, column, row
from .widgets.table_view import TableView

ABOUT = "Every set of labels that this computer has for these documents. Whatever you choose, the others stay here."
NONE = "This computer has no other labels for these documents."


class EarlierDialog(Dialog):
    def __init__(self, parent: QWidget, earlier: EarlierState, lines: Sequence[Line]) -> None:
        super().__init__(parent, "Earlier labels")
        self._earlier = earlier
        self._lines = [None, *lines]  # by the table's rows, of which the first is the open work
        session = earlier.session
        self.view = TableView(session.jobs, "Sets of labels", stretch=["path"], widest=440)  # for the longest state
        self.view.set_table(lines_table(lines, session.log, session.journal.base.place))
        self.effect = label(role="muted", wrap=True)
        self.merge = button("Merge", partial(self._take, earlier.merge))
        self.use = button("Use these", partial(self._take, earlier.use), "primary")
        ending = row(self.effect, self.use, self.merge, button("Close", self.reject), grow=self.effect)
        about = label(ABOUT if lines else NONE, wrap=True)
        self.setLayout(column(about, card(self.view, margin=6), ending, margin=14, spacing=10))
        self.resize(1040, 340)
        self.view.picked.connect(self._show)
        offered = {line.journal.tip for line in earlier.offered}
        first = next((place for place, line in enumerate(lines, 1) if line.journal.tip in offered), min(len(lines), 1))
        self.view.select(first)
        self._show(first)

    def _show(self, place: int) -> None:
        self._line = line = self._lines[place]
        self.use.setText("Use these" if line else "Keep these")
        self.use.setEnabled(bool(line or self._earlier.offered))
        self.merge.setEnabled(line is not None)
        if line is None:
            self.effect.setText("")
            return
        conflicts = f" Where they conflict, on {line.conflicts:,}, the open ones stay." if line.conflicts else ""
        self.effect.setText(f"Use replaces the open labels. Merge adds {counted(line.gained, 'label')}.{conflicts}")

    def _take(self, action: Callable[[Line], object]) -> None:
        self.accept()
        if self._line:
            action(self._line)
        else:
            self._earlier.keep()


def show_earlier(parent: QWidget, earlier: EarlierState) -> None:
    earlier.list_all(lambda lines: EarlierDialog(parent, earlier, lines).open())


WHY = (
    "Their documents have been changed, removed or filtered out, or are now split in another way. "
    "The labels are kept, and apply again if the documents come back."
)


def show_unmatched(parent: QWidget, labels: LabelsState) -> None:
    if (table := labels.unmatched()) is None:
        return
    dialog = Dialog(parent, "Labels that match no document")
    view = TableView(labels.session.jobs, "Unmatched labels", stretch=["begins"])
    view.set_table(table)
    ending = row(button("Save table…", view.save), None, button("Close", dialog.accept, "primary"))
    dialog.setLayout(column(label(WHY, wrap=True), card(view, margin=6), ending, margin=14, spacing=10))
    dialog.resize(820, 440)
    dialog.open()
