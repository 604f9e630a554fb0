"""The Label page: its parts, and the keys that work all over it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

from ...app.places import DocumentTarget, Place
from ...app.workspace import Workspace
from ...engine.analyses.active_learning.sentences import is_slip, keys_of, last_change
from ...engine.analyses.words.query import Query
from ...engine.labels.annotations import Strategy
from ..guard import guarded
from ..page import Page, WaysToOpen, ask_for_corpus
from ..widgets.basics import ElidedLabel, button
from ..widgets.layouts import card, column, panel, row, splitter
from ..widgets.messages import OrEmpty
from ..widgets.shown import while_shown
from .agreement import AgreementView
from .boxes import ENTER
from .classes import ClassPanel
from .document import DocumentView
from .empty import sample_done, why_empty
from .outputs import Outputs
from .progress import ProgressPanel
from .queue_bar import QueueBar
from .screening import MAYBE_KEY, REASON_KEY

ICON = "tag-edit-outline"
COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


class LabelPage(Page):
    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen) -> None:
        super().__init__(workspace, ways_to_open)
        self._labelling = labelling = workspace.labelling
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.queues = QueueBar(labelling)
        self.outputs = Outputs(labelling, workspace.project)
        self.classes = ClassPanel(labelling)
        self.document = DocumentView(labelling)
        self.progress = ProgressPanel(labelling, workspace.shares, workspace.encoder)
        self.middle = OrEmpty(self.document, ICON)
        self.last = ElidedLabel(role="muted")
        self.undo = button("Undo", self._undo, "link")
        self.unhide = button("Bring back the file's labels", self.outputs.stop_practising, "link")
        last_line = panel(row(self.last, self.undo, grow=self.last))
        last_line.setFixedHeight(self.fontMetrics().height() + 10)
        parts: dict[QWidget, int] = {
            card(self.classes, self.unhide, grow=self.classes, margin=10): 25,
            card(self.middle, last_line, grow=self.middle, margin=14): 50,
            card(self.progress): 25,
        }
        body = splitter("label", parts)
        self._working = panel(column(row(self.queues, None, self.outputs), body, grow=body))
        self.agreement = AgreementView(labelling, partial(self.progress.see_agreement.setChecked, False))
        self.agreement.hide()
        self.progress.see_agreement.toggled.connect(self._show_agreement)
        self.stack = self.fill(panel(column(self._working, self.agreement)), ICON)

        links = (
            self.progress.skipped,
            self.progress.again,
            self.progress.see_agreement,
            self.progress.to_results,
            self.unhide,
        )
        for each in (*self.outputs.findChildren(QPushButton), *links):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Enter should still take the suggestion

        self.classes.chosen.connect(self._choose)
        self.classes.entered.connect(self._enter)
        self.document.confirmed.connect(self._enter)
        labelling.ticks.changed.connect(self._show_ticks)
        self.document.chosen.connect(self._choose)
        self.document.skipped.connect(self._skip)
        self.document.verdicts.decided.connect(self._at_once)
        labelling.screening.terms_changed.connect(self.document.show_marks)
        for part in (self.queues, self.classes, self.document):
            part.left.connect(self.take_focus)
        text = self.document.reader.text
        text.installEventFilter(self)
        text.word_chosen.connect(lambda word: labelling.session.jump.emit(Place("words", Query(word))))
        QShortcut("Ctrl+N", body).activated.connect(lambda: self._start_typing(self.document.note))
        QShortcut("F2", body).activated.connect(self.classes.edit_classes)
        labelling.session.opened.connect(self.classes.box.clear)
        labelling.moved.connect(self._show_document)
        for marks in (labelling.highlights.weighed, labelling.highlights.hits):
            marks.arrived.connect(self.document.show_marks)
        labelling.progress_changed.connect(self._show_progress)
        labelling.labels.changed.connect(self._show)
        labelling.jobs.changed.connect(self._show_if_open)
        while_shown(self, labelling.wanted)
        self._show()

    def _show_agreement(self, is_shown: bool) -> None:
        (self._working if is_shown else self.agreement).hide()
        (self.agreement if is_shown else self._working).show()
        self.agreement.view.setFocus() if is_shown else self.take_focus()

    def _show_if_open(self) -> None:
        if self._labelling.snapshot is None:
            advice = "Open documents to label. They need no labels or classes to begin with."
            ask_for_corpus(self.stack, self._labelling.session, advice, self.ways_to_open)
        else:
            self.stack.show_content()

    def _show(self) -> None:
        labelling = self._labelling
        self._show_if_open()
        if not labelling.wanted:
            return
        self.classes.show_classes()
        self.last.setText(last_change(labelling.labels.store) if labelling.labels.store else "")
        self.undo.setVisible(bool(self.last.text()))
        self.unhide.setVisible(labelling.practice.is_on)
        self._show_document()
        self.progress.show_progress()
        self.outputs.coders.greet()

    def _show_progress(self) -> None:
        if self._labelling.wanted:
            self.progress.show_progress()

    def _show_document(self) -> None:
        labelling = self._labelling
        if not labelling.wanted:
            return
        had_focus = self.middle.isAncestorOf(self.window().focusWidget() or self) or self.hasFocus()
        is_new_queue = labelling.queue is not self.queues.shown
        self.queues.show_queue()
        self.document.show_document()
        self.classes.show_suggestion()
        was_empty = self.middle.currentIndex() == 0
        if labelling.current:
            self.middle.show_content()
        elif labelling.is_blind and (snapshot := labelling.snapshot):
            self.middle.say(*sample_done(labelling, snapshot, self.outputs.coders.send_back))
        elif snapshot := labelling.snapshot:
            export, queues = self.outputs.export_labels, self.queues
            self.middle.say(*why_empty(labelling, snapshot, export, queues.edit_criteria, queues.came_from))
        if had_focus and was_empty != (labelling.current is None):
            self.take_focus()
        if is_new_queue:
            self.queues.start_search()

    def _show_ticks(self) -> None:
        self.classes.show_suggestion()
        self.document.show_answers()

    def help_topic(self) -> str:
        return "screening" if self._labelling.including or self._labelling.queue is Strategy.LIKELY else "labelling"

    def enter(self) -> None:
        self._show()
        self.take_focus()

    def leave(self) -> None:
        self.document.keep_note()

    def show_target(self, target: object) -> None:
        if isinstance(target, DocumentTarget) and self._labelling.snapshot:
            self._labelling.visit(target.row)
            self.take_focus()
        elif isinstance(target, Strategy) and self._labelling.snapshot:
            self._labelling.choose_queue(target)
            self.take_focus()

    def take_focus(self) -> None:
        """Where the next key will do what the user expects."""
        labelling = self._labelling
        if labelling.current and labelling.snapshot:
            (self.document.reader.text if labelling.snapshot.outputs else self.classes.box).setFocus()
        elif labelling.queue is Strategy.SEARCH and not labelling.query.text:
            self.queues.query.setFocus()
        else:
            self.setFocus()

    def _choose(self, name: str) -> None:
        self._at_once(partial(self._labelling.choose, name))

    def _enter(self) -> None:
        labelling = self._labelling
        self._at_once(
            partial(labelling.choose_queue, Strategy.RANDOM) if labelling.needs_purpose else labelling.confirm
        )

    def _skip(self) -> None:
        self.classes.box.setText("")
        self._at_once(self._labelling.skip)

    def _undo(self) -> None:
        self._at_once(self._labelling.labels.undo)

    def _at_once(self, command: Callable[[], object]) -> None:
        """And paint what comes of it. Qt would leave that until the workers were busy again."""
        with self._labelling.right_of_way.taken():
            self.document.keep_note()
            command()
            self.take_focus()
            for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
                QApplication.sendPostedEvents(None, kind)

    def _start_typing(self, box: QLineEdit, text: str = "") -> None:
        if box.isVisible():
            box.setFocus()
            box.end(False)
            box.insert(text)

    def _press(self, event: QKeyEvent) -> bool:
        """Whether the key is one of the page's. One that is held down acts once."""
        labelling = self._labelling
        typed = event.text()
        if labelling.snapshot is None or self.agreement.isVisible():
            return False
        is_new = not event.isAutoRepeat()
        if event.key() in ENTER:
            if is_new:
                self._enter()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.classes.box.setFocus()
            self.classes.box.paste()
        elif event.key() == Qt.Key.Key_Space and labelling.offers.ticked:
            labelling.tick_suggested()
        elif event.key() == Qt.Key.Key_Right:
            if is_new:
                self._skip()
        elif not (typed.strip() and typed.isprintable()) or _is_command(event):
            return False
        elif typed in (keys := keys_of(labelling.snapshot)):
            if is_new:
                self._choose(labelling.snapshot.outputs[keys.index(typed)])
        elif typed in (MAYBE_KEY, REASON_KEY) and self.document.verdicts.isVisible():
            if is_new:
                (self.document.verdicts.maybe if typed == MAYBE_KEY else self.document.verdicts.exclude).click()
        elif is_slip(typed, labelling.snapshot):
            pass
        elif (
            labelling.queue is Strategy.SEARCH and not labelling.current
        ):  # with nothing to label, it is another search
            self.queues.start_search()
            self.queues.query.insert(typed)
        else:
            self._start_typing(self.classes.box, typed.removeprefix("/"))
        return True

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = QApplication.focusWidget()
        if event.key() in ENTER and focus not in (self, None):  # on a button, it must not label the document
            event.ignore()
        elif not self._press(event):
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The text would take Enter and the arrow for itself."""
        return isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._press(event)


def _is_command(event: QKeyEvent) -> bool:
    """Windows reports AltGr, which types letters, as Ctrl and Alt together."""
    return bool(event.modifiers() & COMMAND_KEYS) and not event.modifiers() & Qt.KeyboardModifier.AltModifier
