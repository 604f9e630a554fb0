"""One box for the definition of the class that is sought."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ...app.labelling import LabellingState
from .. import dialogs
from ..widgets.basics import button, label
from ..widgets.layouts import column, row

ABOUT = (
    "Say what belongs, in the words that the documents would use. Leave out what does not: its words would count in "
    "favour. Add the titles or abstracts of any papers that you know. Those that are here come first."
)


class CriteriaDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, labelling: LabellingState) -> None:
        super().__init__(parent, "What are you looking for?")
        before = labelling.criteria
        self.text = QPlainTextEdit(before)
        self.text.setAccessibleName("Criteria and known papers")
        self.text.setTabChangesFocus(True)
        use = button("Use it", lambda: labelling.describe(self.text.toPlainText(), self.accept), "primary")
        use.setEnabled(False)
        self.text.textChanged.connect(lambda: use.setEnabled(self.text.toPlainText().strip() != before))
        parts = label(ABOUT, "muted", True), self.text, row(None, button("Cancel", self.reject), use)
        self.setLayout(column(*parts, grow=self.text, margin=14, spacing=8))
        line = self.fontMetrics().height()
        self.resize(38 * line, 22 * line)
