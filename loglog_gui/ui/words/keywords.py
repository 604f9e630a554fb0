"""The keywords of the word list as a chart, and the controls that filter them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from ...app.words import WordsState
from ...engine.analyses.words.use_case import KeywordSettings
from ..plots.bars import Bar, BarPlot
from ..widgets.basics import Choice, ElidedLabel, label, spin_box
from ..widgets.layouts import card, column, row
from ..widgets.messages import OrEmpty
from ..widgets.shown import when_shown

MOST_BARS = 24
LEVELS = {"1": "Any FDR", "0.1": "FDR ≤ 0.1", "0.05": "FDR ≤ 0.05", "0.01": "FDR ≤ 0.01", "0.001": "FDR ≤ 0.001"}


class KeywordFilter(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        direction, level, documents = KeywordSettings.declared()
        self.direction = Choice(direction.label, changed, direction.choices, direction.help)
        self.level = Choice(level.label, changed, LEVELS, level.help)
        self.documents = spin_box(
            documents.label, changed, documents.help, prefix="Docs ≥ ", maximum=9999, specialValueText="Any docs"
        )
        self.setLayout(row(self.direction, self.level, self.documents, spacing=4))

    @property
    def value(self) -> KeywordSettings:
        return KeywordSettings(self.direction.currentData(), float(self.level.currentData()), self.documents.value())

    def show_value(self, settings: KeywordSettings) -> None:
        self.direction.select(settings.direction)
        self.level.select(f"{settings.max_fdr:g}")
        with QSignalBlocker(self.documents):
            self.documents.setValue(settings.min_documents)


class KeywordsView(QWidget):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self._state = state
        self._words: list[int] = []
        self.title = ElidedLabel(role="heading")
        self.plot = BarPlot(state.jobs, "Keywords")
        hint = label(
            "The strongest of the list on the left, as filtered there. Click a bar for the word's histogram.",
            "caption",
            True,
        )
        heading = row(self.title, self.plot.save_button(), grow=self.title)
        self._stack = OrEmpty(card(heading, self.plot, hint, grow=self.plot), "key-outline")
        self.setLayout(column(self._stack))
        self.plot.clicked.connect(lambda bar: state.jump_to(self._words[bar]))
        show = when_shown(self, self._show)
        state.table_changed.connect(lambda reordered: show())
        state.lexicon_changed.connect(show)
        show()

    def _show(self) -> None:
        state, table = self._state, self._state.table
        if table is None or "g2" not in (each.key for each in table.columns):
            advice = "On the left, choose a class, or another corpus to compare with."
            self._stack.say("Nothing is being compared", advice)
            return
        g2, q = (np.asarray(table.column(key).values) for key in ("g2", "q"))
        rows = table.rows[g2[table.rows] != 0]  # they come sorted by keyness
        commoner, rarer = rows[g2[rows] > 0], rows[g2[rows] < 0]
        commoner = commoner[: max(MOST_BARS // 2, MOST_BARS - len(rarer))]
        self._words = [*commoner.tolist(), *rarer[::-1][: MOST_BARS - len(commoner)][::-1].tolist()]
        if not self._words:
            self._stack.say("No keyword passes the filter", "Loosen it on the left.")
            return
        names = table.column("word")
        bars = [
            Bar(names.text(word), g2[word], "" if np.isnan(q[word]) else f"FDR {q[word]:.2g}", int(g2[word] < 0))
            for word in self._words
        ]
        sought = state.filter.query.text.strip()
        self.title.setText(state.comparison_title + (f": only words that match “{sought}”" if sought else ""))
        self.plot.set_bars(bars, "Keyness (G²): rarer here to the left, commoner to the right")
        self._stack.show_content()
