"""The labelled documents that the encoder finds most like the one being explained."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ...app.session import Session
from ...engine.analyses.classify.explanation import SIMILAR, Explanation
from .basics import ElidedLabel, SeriesDot, label, tip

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
