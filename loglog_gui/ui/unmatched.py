"""The table of labels whose documents are no longer in the corpus."""

from PySide6.QtWidgets import QWidget

from ..app.labels import LabelsState
from .dialogs import Dialog
from .widgets.basics import button, label
from .widgets.layouts import card, column, row
from .widgets.table_view import TableView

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
