"""Typing or importing the dictionary, with further words from the corpus."""

from pathlib import Path

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from ...app.dictionary import DictionaryState
from ...engine.analyses.dictionary.dictionary import Dictionary
from ...engine.base.errors import LogLogError
from ...engine.workflow.tables import TABLE_SUFFIXES
from .. import dialogs
from ..host import Pause
from ..widgets.basics import ElidedLabel, button, label, say_or_hide
from ..widgets.layouts import column, row
from ..widgets.shown import while_shown

ABOUT = "Write a line for each category, or import a table of categories and words, or a LIWC dictionary."
EXAMPLE = "Conflict: war, battle*, armed forces\nEconomy: tax*, trade, wages"


class DictionaryDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, state: DictionaryState) -> None:
        super().__init__(parent, "Dictionary")
        self._state = state
        self.editor = QPlainTextEdit("\n".join(state.settings.lines))
        self.editor.setAccessibleName("Categories")
        self.editor.setPlaceholderText(EXAMPLE)
        self.editor.setTabChangesFocus(True)
        self.further = ElidedLabel(role="caption")
        self.suggested = QListWidget()
        self.suggested.setAccessibleName("Further words")
        self.suggested.setFlow(QListWidget.Flow.LeftToRight)
        self.suggested.setWrapping(True)
        self.suggested.setFixedHeight(6 * self.fontMetrics().height())
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        self.export = button("Export documents by categories…", self._export, "link")
        ending = row(
            button("Import…", self._choose),
            self.export,
            None,
            button("Cancel", self.reject),
            button("Use it", self._use_typed, "primary"),
        )
        parts = label(ABOUT, "muted", True), self.editor, self.further, self.suggested, self.problem, ending
        self.setLayout(column(*parts, grow=self.editor, margin=14, spacing=8))
        self.resize(46 * self.fontMetrics().height(), 32 * self.fontMetrics().height())
        self._typing = Pause(self, self._follow_cursor, 250)
        self.editor.cursorPositionChanged.connect(lambda: self._typing.start())
        self.editor.textChanged.connect(lambda: self._typing.start())
        self.suggested.itemClicked.connect(self._add)
        self.suggested.itemActivated.connect(self._add)
        while_shown(self, state.vectors.wanted)
        state.suggested.changed.connect(self._show_suggested)
        self.finished.connect(lambda: state.suggested.changed.disconnect(self._show_suggested))
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        name, _, words = self.editor.textCursor().block().text().partition(":")
        self.export.setVisible(not self.editor.document().isEmpty())
        self._state.suggest_for(next(iter(Dictionary.of([(name, words)]).categories), None))
        self._show_suggested()

    def _show_suggested(self) -> None:
        suggested = self._state.suggested
        self.suggested.clear()
        self.suggested.addItems(words := suggested.value or [])
        about = f"Words that keep company with “{suggested.of[1].text}” here. Click one to add it." if words else ""
        self.further.setText(about or "Further words for the line that you are on will appear here.")

    def _add(self, item: QListWidgetItem) -> None:
        if self.suggested.row(item) >= 0 and not item.isHidden():
            cursor = self.editor.textCursor()
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
            cursor.insertText(f"{'' if cursor.block().text().rstrip().endswith(',') else ','} {item.text()}")
            item.setHidden(True)

    def _complain(self, message: str) -> None:
        say_or_hide(self.problem, message)

    def _take_typed(self, more: tuple[str, ...] = ()) -> bool:
        try:
            self._state.use(Dictionary.typed("\n".join([self.editor.toPlainText(), *more])))
        except LogLogError as refusal:
            self._complain(str(refusal))
            return False
        return True

    def _use_typed(self, more: tuple[str, ...] = ()) -> None:
        if self._take_typed(more):
            self.accept()

    def _choose(self) -> None:
        def chosen(path: Path) -> None:
            self._state.read(path, lambda read: self._use_typed(read.lines), self._complain)

        self.finished.connect(lambda: self._state.jobs.cancel("dictionary/read"))
        kinds = dialogs.name_filter("Word lists", (*TABLE_SUFFIXES, "dic", "txt"))
        dialogs.choose_file(self, "Import a dictionary", kinds, chosen)

    def _export(self) -> None:
        if self._take_typed() and (output := self._state.output()):
            dialogs.save(self, self._state.jobs, output, self.accept)
