"""A document with each word's contribution highlighted, beside the list of those contributions."""

from collections.abc import Sequence

from PySide6.QtWidgets import QBoxLayout, QGridLayout, QSizePolicy, QWidget

from ...app.places import Place
from ...app.session import Session
from ...engine.analyses.classify.explanation import SIMILAR, Explanation, contribution_table, lead_sentence
from ...engine.analyses.words.query import Query
from ...engine.text.excerpt import Marked
from .. import theme
from .basics import ElidedLabel, SeriesDot, label, tip, tool
from .layouts import column, row
from .reader import Reader
from .table_view import TableView

WIDEST_LABEL = 150  # pixels


class SimilarList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.lines = [
            (SeriesDot(), ElidedLabel(role="caption"), label(role="caption"), ElidedLabel()) for _ in range(SIMILAR)
        ]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 0)
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(1)
        grid.addWidget(ElidedLabel("Most similar labelled documents", "section"), 0, 0, 1, 4)
        grid.setColumnStretch(3, 1)
        for number, line in enumerate(self.lines, start=1):
            for place, part in enumerate(line):
                grid.addWidget(part, number, place)
            line[2].setToolTip(tip("How alike the encoder finds the two, up to 1"))
        grid.setRowStretch(SIMILAR + 1, 1)
        self.hide()

    def show_explanation(self, explanation: Explanation | None) -> None:
        similar = explanation.similar if explanation else ()
        self.setVisible(bool(similar))
        for number, line in enumerate(self.lines):
            for part in line:
                part.setVisible(number < len(similar))
        for (dot, name, figure, opening), each in zip(self.lines, similar, strict=False):
            dot.series = self._session.series_of([each.label], 0)
            name.setText(each.label)
            name.setFixedWidth(min(name.sizeHint().width(), WIDEST_LABEL))
            figure.setText(f"{each.similarity:.2f}".replace("-", "−"))
            opening.setText(each.opening)
        self.update()


def sides(session: Session, explanation: Explanation) -> tuple[int, int]:
    """The colours of the label and of its rival."""
    own, rival = (session.series_of(explanation.model.classes, each) for each in (explanation.label, explanation.rival))
    return own, theme.contrasting(own, rival)


class Contributions(TableView):
    def __init__(self, session: Session) -> None:
        super().__init__(session.jobs, "Word contributions", stretch=["word"])
        self.opened.connect(lambda row: session.jump.emit(Place("words", self.cell_text("word", row))))

    def show_explanation(self, explanation: Explanation, series: tuple[int, int]) -> None:
        self.colour("word", lambda row: theme.series_colour(series[int(explanation.contributions[row] < 0)]))
        self.select(None)
        self.set_table(contribution_table(explanation))


class Key(QWidget):
    """Says which tint speaks for which class."""

    def __init__(self) -> None:
        super().__init__()
        self._dots, self._names = [SeriesDot(), SeriesDot()], [ElidedLabel(role="caption"), ElidedLabel(role="caption")]
        self.setLayout(row(self._dots[0], self._names[0], self._dots[1], self._names[1], None, spacing=4))

    def show_explanation(self, explanation: Explanation | None, series: tuple[int, int] = (0, 1)) -> None:
        self.show_sides(explanation.sides if explanation and not explanation.why_none else (), series)

    def show_sides(self, sides: Sequence[str], series: tuple[int, int]) -> None:
        self.setVisible(bool(sides))
        if sides:
            for side, key in enumerate(sides):
                self._dots[side].series = series[side]
                self._names[side].setText(key)
            font = self._names[1].font()
            font.setUnderline(True)  # as its words are in the text
            self._names[1].setFont(font)
            self.update()


class EvidenceView(QWidget):
    def __init__(self, session: Session, is_wide: bool = False) -> None:
        super().__init__()
        self.similar = SimilarList(session)
        self.explanation: Explanation | None = None
        self.reader, self.words, self.key = Reader(), Contributions(session), Key()
        self._session = session
        self.reader.hint.hide()
        self.sentence = label(role="caption", wrap=True)
        self.listed = tool("format-list-numbered", "List each word's contribution", self._switch, checkable=True)
        self.reader.heading.addWidget(self.listed)
        self.reader.body.addWidget(self.words)
        body: QBoxLayout = column(self.reader, self.key, self.sentence, grow=self.reader, spacing=3)
        if is_wide:
            self.similar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            body = row(body, grow=body, spacing=14)
        body.addWidget(self.similar, int(is_wide))
        self.setLayout(body)
        self.reader.text.word_chosen.connect(lambda word: session.jump.emit(Place("words", Query(word))))
        self._switch()
        self.say("")

    def _switch(self) -> None:
        self.words.setVisible(self.listed.isChecked())
        self.reader.text.setVisible(not self.listed.isChecked())

    def say(self, message: str) -> None:
        self.explanation = None
        self.reader.text.setPlaceholderText(message)
        self.reader.show_text("", Marked("", []))
        self.words.clear()
        self.key.show_explanation(None)
        self.sentence.clear()
        self.similar.show_explanation(None)

    def show_explanation(self, title: str, explanation: Explanation) -> None:
        self.explanation = explanation
        self.reader.text.series = series = sides(self._session, explanation)
        self.reader.show_text(title, explanation.marked)
        self.words.show_explanation(explanation, series)
        self.key.show_explanation(explanation, series)
        self.sentence.setText(lead_sentence(explanation))
        self.similar.show_explanation(explanation)
