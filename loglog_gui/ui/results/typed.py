"""Type or paste a text, and see its label and evidence as you go."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ...app.predict import PredictState
from ...engine.analyses.classify.explanation import Explanation, answer_heading, lead_sentence
from ...engine.base.wording import without_flags
from ...engine.text.excerpt import Marked
from ...engine.workflow.predict import explanation_warnings
from ..plots.bars import Bar, BarPlot
from ..widgets.basics import ElidedLabel, label
from ..widgets.evidence import Contributions, Key, SimilarList, sides
from ..widgets.layouts import card, column, panel, row, splitter
from ..widgets.messages import Notice, OrEmpty
from ..widgets.reader import MarkedText
from ..widgets.shown import when_shown

CHARTED = 6


class TypedView(QWidget):
    def __init__(self, state: PredictState) -> None:
        super().__init__()
        self._state = state
        self.explanation: Explanation | None = None
        self.editor = MarkedText("Text to classify")
        self.editor.setPlaceholderText("Type or paste some text here.")
        self.key, self.warning = Key(), Notice()
        self.similar = SimilarList(state.session)
        self.label, self.sentence = ElidedLabel(role="title"), label(role="caption", wrap=True)
        self.scores, self.words = BarPlot(state.jobs, "Scores"), Contributions(state.session)
        self.words.setFixedWidth(300)
        answer = column(
            row(self.label, self.scores.save_button(), grow=self.label),
            self.sentence,
            self.scores,
            grow=self.scores,
            spacing=2,
        )
        self._stack = OrEmpty(panel(row(answer, self.words, grow=answer)))
        parts: dict[QWidget, int] = {
            card(self.editor, self.key, self.similar, self.warning, grow=self.editor): 48,
            card(self._stack): 52,
        }
        self.setLayout(column(splitter("typed", parts, vertical=True)))
        self._soon = QTimer(self, singleShot=True, interval=120)
        self._soon.timeout.connect(lambda: state.classify_text(self.editor.toPlainText()))
        self.editor.textChanged.connect(self._soon.start)
        state.changed.connect(when_shown(self, self._soon.start))
        state.typed.changed.connect(self._show_answer)
        self._show_answer()

    def _show_answer(self) -> None:
        typed = self._state.typed
        if typed.value and typed.value.why_none:
            self._say(answer_heading(typed.value), typed.value.why_none)
        elif typed.value:
            self._show(typed.value)
        elif not typed.running:
            self._say(
                without_flags(typed.refusal) or "The label, the scores and the words behind them will appear here."
            )

    def _say(self, message: str, why: str = "") -> None:
        self.explanation = None
        self.editor.mark(Marked("", []))
        self.key.show_explanation(None)
        self.similar.show_explanation(None)
        self.warning.say()
        self._stack.say(message, why)

    def _show(self, explanation: Explanation) -> None:
        self.explanation, model = explanation, explanation.model
        session = self._state.session
        self.editor.series = series = sides(session, explanation)
        # The marks are offsets into the composed text, which a paste of decomposed accents is not.
        page = explanation.marked.page(0)
        self.editor.mark(page if self.editor.toPlainText().startswith(page.text) else Marked("", []))
        self.key.show_explanation(explanation, series)
        self.similar.show_explanation(explanation)
        self.warning.say(explanation_warnings(explanation))
        self.label.setText(answer_heading(explanation))
        self.sentence.setText(lead_sentence(explanation))
        self.words.show_explanation(explanation, series)
        sure, scores = model.predictor.probabilistic, explanation.scores
        likeliest = np.argsort(-scores, kind="stable")[:CHARTED].tolist()
        bars = [
            Bar(
                model.classes[each],
                scores[each],
                format(scores[each], ".1%" if sure else ".2f"),
                session.series_of(model.classes, each),
            )
            for each in model.task.listed(likeliest)
        ]
        self.scores.set_bars(bars, "Probability" if sure else "Score (not a probability)", shares=sure, ranked=not sure)
        self._stack.show_content()
