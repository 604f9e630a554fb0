"""A reviewer's answers beside the classes, the dialog for their terms, and the flow diagram with its paragraph."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit, QWidget

from ...app.labelling import LabellingState
from ...app.screening import ScreeningState
from ...engine.analyses.words.query import parted
from ...engine.labels.settings import Terms
from ..dialogs import Dialog, ask_for_text
from ..plots.flow import FlowDiagram
from ..widgets.basics import button, elided, label, tip, unmarked
from ..widgets.layouts import column, panel, row

MAYBE_KEY, REASON_KEY = "?", "-"
KEYED_REASONS = 9
REASON_WIDTH = 360  # pixels


class Verdicts(QWidget):
    decided = Signal(object)  # the command, for the page to carry out

    def __init__(self, labelling: LabellingState) -> None:
        super().__init__()
        self._labelling = labelling
        self.maybe = button(f"Maybe  {MAYBE_KEY}", partial(self.decided.emit, labelling.give_maybe))
        self.maybe.setAccessibleName("Maybe")
        self.maybe.setToolTip(tip("Keep it for the full text, marked as doubtful. It counts as a hit. (The ? key)"))
        self.exclude = button("Exclude for…  −", self.offer_reasons)
        self.exclude.setAccessibleName("Exclude for a reason")
        self.exclude.setToolTip(tip("Exclude it, and say why (the minus key, then the reason's number)"))
        self.menu = QMenu(self.exclude)
        for each in (self.maybe, self.exclude):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Enter should still take the suggestion
        self.setLayout(row(self.maybe, self.exclude))

    def offer_reasons(self) -> None:
        if not (reasons := self._labelling.screening.reasons):
            self._ask()
            return
        self.menu.clear()
        for number, reason in enumerate(reasons, start=1):
            key = f"&{number}  " * (number <= KEYED_REASONS)
            self.menu.addAction(key + unmarked(elided(self, reason, REASON_WIDTH)), partial(self._exclude, reason))
        self.menu.addSeparator()
        self.menu.addAction("&New reason…", self._ask)
        self.menu.popup(self.exclude.mapToGlobal(self.exclude.rect().bottomLeft()))

    def _ask(self) -> None:
        ask_for_text(self, "Exclude", "Why is it excluded?", self._exclude)

    def _exclude(self, reason: str) -> None:
        self.decided.emit(partial(self._labelling.exclude, reason))


class TermsDialog(Dialog):
    def __init__(self, parent: QWidget, screening: ScreeningState) -> None:
        super().__init__(parent, "Highlight terms")
        self._screening = screening
        self.speak_for = self._box("Terms that speak for", screening.settings.speak_for, "random*, placebo")
        self.speak_against = self._box(
            "Terms that speak against", screening.settings.speak_against, "mice, case report"
        )
        advice = "Part them by commas; * stands for any letters. They are tinted in place of the model's reasons."
        save = button("Highlight", self._save, "primary")
        save.setDefault(True)
        boxes = (part for box in (self.speak_for, self.speak_against) for part in (label(box.accessibleName()), box))
        buttons = row(None, button("Cancel", self.reject), save)
        self.setLayout(column(*boxes, label(advice, "caption", wrap=True), buttons, margin=16))
        self.resize(460, 340)

    def _box(self, name: str, terms: tuple[str, ...], example: str) -> QPlainTextEdit:
        box = QPlainTextEdit(", ".join(terms), placeholderText=example, tabChangesFocus=True)
        box.setAccessibleName(name)
        return box

    def _save(self) -> None:
        terms = (tuple(parted(box.toPlainText())) for box in (self.speak_for, self.speak_against))
        self._screening.highlight(Terms(*terms))
        self.accept()


class FlowDialog(Dialog):
    def __init__(self, parent: QWidget, labelling: LabellingState, export: Callable[[QWidget], object]) -> None:
        super().__init__(parent, "Flow diagram and methods")
        self._flow, self._jobs = labelling.screening.flow, labelling.jobs
        self.diagram = FlowDiagram(labelling.jobs)
        self.methods = QPlainTextEdit(readOnly=True, tabChangesFocus=True, placeholderText="Counting…")
        self.methods.setAccessibleName("Methods paragraph")
        self.methods.setFixedWidth(330)
        self.copy = button("Copy the paragraph", self._copy)
        save = button("Save the diagram…", self.diagram.save.trigger)
        buttons = row(
            save, self.copy, button("Export as RIS…", partial(export, self)), None, button("Close", self.reject)
        )
        picture = panel(column(self.diagram, margin=8), "tile")
        body = row(picture, self.methods, grow=picture, spacing=12)
        self.setLayout(column(body, buttons, grow=body, margin=16))
        self.resize(1040, 560)
        self.methods.setFocus()
        labelling.screening.count(labelling.including_ever)
        self._flow.changed.connect(self._show)
        self.finished.connect(lambda: self._flow.changed.disconnect(self._show))
        self._show()

    def _show(self) -> None:
        self.diagram.diagram, methods = self._flow.value or (None, "")
        self.copy.setEnabled(bool(methods))
        self.methods.setPlainText(methods)
        self.diagram.refresh()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.methods.toPlainText())
        self._jobs.notice.emit("Copied the paragraph")
