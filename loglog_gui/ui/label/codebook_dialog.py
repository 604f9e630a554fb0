"""The codes with their definitions and examples: typed, pasted or imported, and checked by eye before they are used."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from ...app.labels import READING_CODEBOOK, LabelsState
from ...engine.analyses.codebook.reading import codebook_of, parse_codebook
from ...engine.analyses.codebook.tables import EXAMPLE_SEPARATOR
from ...engine.base.errors import LogLogError
from ...engine.base.values import loose_key
from ...engine.tasks.codebook import Code, Codebook
from ...engine.workflow.tables import TABLE_SUFFIXES
from .. import dialogs, theme
from ..widgets.basics import button, label, say_or_hide
from ..widgets.layouts import column, row

ABOUT = (
    "Type here, paste lines such as “price: what it costs”, or import a table. The model starts from the definitions, "
    "so say what belongs, in the words that the documents would use. To rename a code, use the page's pencil."
)
NAME, DEFINITION, EXAMPLES = range(3)


class CodebookDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, labels: LabelsState, pasted: str = "") -> None:
        super().__init__(parent, "Codebook")
        self._labels = labels
        snapshot = labels.snapshot
        assert snapshot
        self._existing = snapshot.outputs
        self.table = QTableWidget(0, 3)
        self.table.setAccessibleName("Codes and definitions")
        self.table.setHorizontalHeaderLabels([snapshot.task.words.heading, "Definition", "Examples, with | between"])
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(DEFINITION, QHeaderView.ResizeMode.Stretch)
        line = self.fontMetrics().height()
        self.table.setColumnWidth(NAME, 11 * line)
        self.table.setColumnWidth(EXAMPLES, 14 * line)
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        ending = row(
            button("Paste", self._paste),
            button("Import…", self._choose),
            None,
            button("Cancel", self.reject),
            button("Use it", self._use, "primary"),
        )
        parts = label(ABOUT, "muted", True), self.table, self.problem, ending
        self.setLayout(column(*parts, grow=self.table, margin=14, spacing=8))
        self.resize(54 * line, 30 * line)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._paste)
        header.sectionResized.connect(self.table.resizeRowsToContents)
        self.table.itemChanged.connect(self._keep_a_blank_row)
        self._show(tuple(map(snapshot.code, snapshot.outputs)))
        self._take_text(pasted)
        problem = labels.session.jobs.problem
        problem.connect(self._complain)
        self.finished.connect(lambda: problem.disconnect(self._complain))

    def _cell(self, place: int, side: int) -> str:
        item = self.table.item(place, side)
        return item.text() if item else ""

    @property
    def _typed(self) -> Codebook:
        cells = ([self._cell(place, side) for side in range(3)] for place in range(self.table.rowCount()))
        return codebook_of((name, text, examples.split(EXAMPLE_SEPARATOR.strip())) for name, text, examples in cells)

    def _show(self, codebook: Codebook) -> None:
        self.table.blockSignals(True)
        self.table.setRowCount(0)
        self.table.setRowCount(len(codebook) + 1)
        for place, code in enumerate(codebook):
            for side, text in enumerate((code.name, code.definition, EXAMPLE_SEPARATOR.join(code.examples))):
                self.table.setItem(place, side, item := QTableWidgetItem(text))
                if side == NAME and code.name in self._existing:  # another name here would be another code
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                    item.setForeground(QColor(theme.current().muted))
        self.table.blockSignals(False)
        self.table.resizeRowsToContents()

    def _keep_a_blank_row(self, item: QTableWidgetItem) -> None:
        self.table.resizeRowToContents(item.row())
        if item.row() == self.table.rowCount() - 1:
            self.table.insertRow(self.table.rowCount())

    def _complain(self, message: str) -> None:
        say_or_hide(self.problem, message)

    def _take(self, more: Codebook) -> None:
        """A code that is here already keeps its place, and whatever the newcomer leaves unsaid."""
        codes = {code.name: code for code in self._typed}
        names = {loose_key(name): name for name in codes}
        for code in more:
            name = code.name if code.name in codes else names.get(loose_key(code.name), code.name)
            old = codes.get(name, code)
            codes[name] = Code(name, code.definition or old.definition, code.examples or old.examples)
        self._complain("")
        self._show(tuple(codes.values()))

    def _take_text(self, text: str) -> None:
        try:
            self._take(parse_codebook(text))
        except LogLogError as refusal:
            self._complain(str(refusal))

    def _paste(self) -> None:
        text, cell = QApplication.clipboard().text(), self.table.currentIndex()
        if cell.column() > NAME and self._cell(cell.row(), NAME) and not {"\n", "\t"} & set(text.strip()):
            self.table.setItem(cell.row(), cell.column(), QTableWidgetItem(text.strip()))
        else:
            self._take_text(text)

    def _choose(self) -> None:
        def chosen(path: Path) -> None:
            self.finished.connect(lambda: self._labels.session.jobs.cancel(READING_CODEBOOK))
            self._labels.read_codebook(path, self._take, self._complain)

        dialogs.choose_file(
            self, "Import a codebook", dialogs.name_filter("Codebooks", (*TABLE_SUFFIXES, "txt")), chosen
        )

    def _use(self) -> None:
        self.setFocus()  # which ends the typing in a cell
        if any(
            self._cell(at, DEFINITION).strip() and not self._cell(at, NAME).strip()
            for at in range(self.table.rowCount())
        ):
            self._complain("A definition has no name beside it.")
        else:
            self._labels.define(self._typed, self.accept)
