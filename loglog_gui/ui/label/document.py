"""The document on show: why it is, its text and other columns, the model's suggestion, and its note."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPushButton, QWidget

from ...app.labelling import LabellingState
from ...app.places import LikeTarget, Place
from ...engine.analyses.active_learning.decisions import title_length
from ...engine.analyses.active_learning.sentences import (
    are_short,
    document_name,
    other_columns,
    qualification,
    why_shown,
)
from ...engine.analyses.active_learning.terms import term_marks
from ...engine.analyses.classify.explanation import parts_of_lead
from ...engine.base.wording import counted
from ...engine.labels.snapshot import LabelSnapshot
from ...engine.tasks.names import NO_CODE, codes_in
from ...engine.text.excerpt import Marked
from .. import theme
from ..widgets.basics import button, elided, label, tip, unmarked
from ..widgets.evidence import Key, SimilarList
from ..widgets.layouts import SnugScroll, column, panel, row, rule
from ..widgets.reader import Reader
from .boxes import Box
from .screening import TermsDialog, Verdicts

LONG_TEXT, SHORT_TEXT = 1.25, 1.75  # times the window's font
HIT_COLOURS = (4, 1)
TERM_COLOURS = (2, 1)
TERM_SIDES = ("Your terms for", "Your terms against")
FAINTEST = 0.2  # of the strongest word's tint: with every word tinted, the text is hard to read
NAME_WIDTH = 230  # pixels, of a class's name on a button
CODES_WIDTH = 140  # two such buttons are on show at once
NOTHING = "No code applies"


class SteadyReader(Reader):
    title_length = 0  # of a reference, at the start of its text

    def _turn_to(self, number: int) -> None:
        self.text.setCurrentCharFormat(QTextCharFormat())  # or a new text would begin as the last one did
        super()._turn_to(number)
        if self.title_length and not number:
            cursor, bold = QTextCursor(self.text.document()), QTextCharFormat()
            lines = self._marked.text.count("\n", 0, self.title_length)
            cursor.movePosition(QTextCursor.MoveOperation.NextBlock, QTextCursor.MoveMode.KeepAnchor, lines)
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            bold.setFontWeight(QFont.Weight.Bold)
            cursor.mergeCharFormat(bold)

    def tint(self, marked: Marked, series: tuple[int, int]) -> None:
        """The same text with other marks. It stays where the user has scrolled it."""
        self._marked = marked
        self.text.series = series
        self.text.mark(marked.page(self._page))


class DocumentView(QWidget):
    chosen = Signal(str)  # a class's name
    confirmed = Signal()  # the codes that are ticked
    skipped = Signal()
    left = Signal()  # the user has done with the note

    def __init__(self, labelling: LabellingState) -> None:
        super().__init__()
        self._labelling = labelling
        self._shown: tuple[object, int] | None = None  # the store and the row
        self._text = ""
        self._tinted: object = None
        self.reader = SteadyReader()
        self.reader.hint.hide()
        self.more_like = self.reader.offer_more_like(self._more_like)
        self.more_like.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.terms = button("Terms…", lambda: TermsDialog(self, labelling.screening).open(), "link")
        self.terms.setToolTip(tip("Highlight your own words that speak for and against"))
        self.terms.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.reader.heading.addWidget(self.terms)
        self.verdicts = Verdicts(labelling)
        self.reader.text.setObjectName("labelled")
        self.reader.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reader.text.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.why = label(role="muted", wrap=True)
        self.reader.body.insertWidget(1, self.why)
        self.reader.body.insertSpacing(2, 4)
        self.columns = label(role="muted", wrap=True)
        self.columns.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._columns_area = SnugScroll(self.columns, 4)
        self.key = Key()
        self.parts = label(role="caption")
        self.similar = SimilarList(labelling.session)
        key_line = panel(row(self.key, self.parts, grow=self.key))
        key_line.setFixedHeight(self.fontMetrics().height() + 2)
        self.take = button("", lambda: self.chosen.emit(labelling.suggestion), "primary")
        self.take.setAccessibleName("Take the suggestion")
        self.keep = button("", lambda: self.chosen.emit(labelling.offers.kept))
        self.keep.setAccessibleName("Keep the label")
        self.confirm = button("", self.confirmed.emit, "primary")
        self.confirm.setAccessibleName("Confirm the codes")
        self.tick = button("", labelling.tick_suggested)
        self.tick.setAccessibleName("Tick the suggested codes")
        self.tick.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Enter should still confirm
        self.skip = button("Skip  →", self.skipped.emit)
        self.skip.setAccessibleName("Skip")
        self.skip.setToolTip(tip("Leave this one for now (the Right arrow key)"))
        self.note = Box("Note", "Add a note (Ctrl+N)")
        answers = panel(row(self.keep, self.take, self.confirm, self.tick, None, self.skip))
        answers.setFixedHeight(self.fontMetrics().height() + 18)
        self.setLayout(
            column(
                self.reader,
                key_line,
                self.similar,
                self._columns_area,
                rule(),
                answers,
                row(self.note, self.verdicts, grow=self.note),
                grow=self.reader,
                spacing=6,
            )
        )
        self.note.editingFinished.connect(self.keep_note)
        self.note.entered.connect(self._finish_note)
        self.note.escaped.connect(self._finish_note)

    def _more_like(self) -> None:
        if pick := self._labelling.current:
            self._labelling.session.jump.emit(Place("corpus", LikeTarget(pick.row)))

    def keep_note(self) -> None:
        labels = self._labelling.labels
        if self.note.isModified() and self._shown and self._shown[0] is labels.store:
            self.note.setModified(False)
            labels.note(self._shown[1], self.note.text())

    def _finish_note(self) -> None:
        self.keep_note()
        self.left.emit()

    def show_document(self) -> None:
        labelling = self._labelling
        if (pick := labelling.current) is None or (snapshot := labelling.snapshot) is None:
            self._shown = None
            return
        if self._shown != (shown := (labelling.labels.store, pick.row)):
            self._shown = shown
            self._open(snapshot, pick.row)
        if not self.note.isModified():
            self.note.setText(labelling.labels.annotation(pick.row).note)
        why = why_shown(snapshot, pick, labelling.queue, labelling.looked_for)
        self.why.setText(why + qualification(snapshot, pick.row))
        for part in (self.terms, self.verdicts):
            part.setVisible(bool(labelling.including))
        self.show_answers()
        self.show_marks()

    def show_answers(self) -> None:
        suggested, kept, ticked, to_tick = self._labelling.offers
        self._name(self.take, "Enter:  {}", suggested, "The model suggests “{}”. Press Enter to agree.", NAME_WIDTH)
        self._name(self.keep, "Keep {}", kept, "Confirm that it is “{}”.", NAME_WIDTH)
        ticked = NOTHING if ticked == NO_CODE else ticked
        self._name(self.confirm, "Enter:  {}", ticked, "Confirm “{}”, and go on.", CODES_WIDTH)
        self._name(
            self.tick, "Space:  {}", to_tick, "The model suggests “{}”. Press Space to tick just that.", CODES_WIDTH
        )

    def _name(self, widget: QPushButton, text: str, name: str, help: str, width: int) -> None:
        if name:
            short = elided(self, name, width, keep_end=True)
            if short != name and widget in (self.confirm, self.tick) and len(codes := codes_in(name)) > 1:
                short = counted(len(codes), "code")
            widget.setText(unmarked(text.format(short)))
            widget.setToolTip(tip(help.format(name)))
        widget.setVisible(bool(name))

    def _open(self, snapshot: LabelSnapshot, row: int) -> None:
        documents = snapshot.corpus.documents
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * (SHORT_TEXT if are_short(documents) else LONG_TEXT))
        self.reader.text.setFont(font)
        self._text = documents.text(row)
        self._tinted = None
        self.reader.title_length = title_length(documents, row)
        self.reader.show_text(document_name(documents, row), Marked(self._text, []))
        self.columns.setText(other_columns(snapshot.corpus, row))
        self._columns_area.setVisible(bool(self.columns.text()))
        self._columns_area.fit()
        self.note.setModified(False)

    def show_marks(self) -> None:
        """The search's hits, or the user's own terms, or else the model's evidence."""
        labelling = self._labelling
        terms = labelling.screening.settings
        if (terms.speak_for or terms.speak_against) and not labelling.highlights.hits.value:
            self.key.show_sides(TERM_SIDES, TERM_COLOURS)
            self.parts.setText("")
            self.similar.show_explanation(labelling.highlights.evidence)
            if self._shown and self._tinted is not terms:
                self._tinted = terms
                self.reader.tint(Marked(self._text, term_marks(self._text, terms)), TERM_COLOURS)
            return
        evidence = None if labelling.highlights.hits.value else labelling.highlights.evidence
        series = self._sides() if evidence else HIT_COLOURS
        self.key.show_explanation(evidence, series)
        self.parts.setText(parts_of_lead(evidence) if evidence and evidence.encoder_part is not None else "")
        self.similar.show_explanation(evidence)
        if self._shown is None or self._tinted is (labelling.highlights.hits.value or evidence):
            return
        self._tinted = labelling.highlights.hits.value or evidence
        if labelling.highlights.hits.value:
            self.reader.text.series = series
            self.reader.show_text(
                self.reader.title.text(), labelling.highlights.hits.value
            )  # which scrolls to the first
        else:
            marks = [mark for mark in evidence.marked.marks if abs(mark.strength) >= FAINTEST] if evidence else []
            self.reader.tint(Marked(self._text, marks), series)

    def _sides(self) -> tuple[int, int]:
        evidence, snapshot = self._labelling.highlights.evidence, self._labelling.snapshot
        assert evidence
        assert snapshot
        numbers = {name: number for number, name in enumerate(snapshot.outputs)}
        sides = [numbers.get(name, place) for place, name in enumerate(evidence.model.classes)]
        own = sides[evidence.label]
        return own, theme.contrasting(own, sides[evidence.rival])
