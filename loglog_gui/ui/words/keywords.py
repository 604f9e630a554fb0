"""The keywords of the word list as a chart, and the controls that filter them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget, QWidget

from ...app.words import WordsState
from ...engine.analyses.words.goodness import LEVEL
from ...engine.analyses.words.use_case import REST, KeywordSettings
from ...engine.base.wording import counted
from ...engine.corpus.settings import Source
from .. import dialogs, theme
from ..corpus.table_dialog import TABLES, ask_for_source
from ..plots.bars import Bar, BarPlot
from ..widgets.basics import Choice, ElidedLabel, label, spin_box, tool
from ..widgets.layouts import card, column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.shown import when_shown
from ..widgets.table_view import TableView

MOST_BARS = 24
KEYNESS_HELP = "The documents that these are set against."
NOTHING, SECOND_CORPUS, CHOOSE_CORPUS, CHOOSE_TABLE = -2, -3, -4, -5
LEVELS = {"1": "Any FDR", "0.1": "FDR ≤ 0.1", "0.05": "FDR ≤ 0.05", "0.01": "FDR ≤ 0.01", "0.001": "FDR ≤ 0.001"}


class KeywordFilter(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        direction, level, documents = KeywordSettings.declared()
        self.direction = Choice(direction.label, changed, direction.choices, direction.help, letters=14)
        self.level = Choice(level.label, changed, LEVELS, level.help, letters=9)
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
        self.against = Choice("Compare with", self._choose_reference, help=KEYNESS_HELP, letters=16)
        self.filter = KeywordFilter(lambda: state.set_filter(replace(state.filter, keywords=self.filter.value)))
        self.title = ElidedLabel(role="heading")
        self.plot = BarPlot(state.jobs, "Keywords")
        self.note = label(role="caption", wrap=True)
        self.view = TableView(state.jobs, "Keywords", stretch=["word"])
        self.as_table = tool("table", "Show the keywords as a table", self._switch, checkable=True)
        self._saves = self.plot.save_button(), self.view.save_button()
        self._switched = QStackedWidget()
        self._switched.addWidget(self.plot)
        self._switched.addWidget(self.view)
        heading = row(self.title, self.as_table, *self._saves, grow=self.title, spacing=2)
        self._stack = OrEmpty(panel(column(heading, self._switched, self.note, grow=self._switched)), "key-outline")
        controls = row(self.against, self.filter, None)
        self.view.opened.connect(state.jump_to)
        self._switch()
        self.setLayout(column(card(controls, self._stack, grow=self._stack)))
        self.plot.clicked.connect(lambda bar: state.jump_to(self._words[bar]))
        show = when_shown(self, self._show)
        state.table_changed.connect(lambda reordered: show())
        state.lexicon_changed.connect(show)
        state.comparison_changed.connect(self._show_note)
        show()

    def _switch(self) -> None:
        self._switched.setCurrentIndex(self.as_table.isChecked())
        for place, save in enumerate(self._saves):
            save.setVisible(place == self._switched.currentIndex())

    def _show_every(self) -> None:
        self._state.set_filter(replace(self._state.filter, keywords=KeywordSettings()))

    def _choose_reference(self) -> None:
        chosen = self.against.currentData()
        if chosen == CHOOSE_CORPUS:
            self._show_choices()
            dialogs.choose_folder(self, "Compare with the corpus in a folder", self._open_reference)
        elif chosen == CHOOSE_TABLE:
            self._show_choices()
            dialogs.choose_file(self, "Compare with the corpus in a table", TABLES, self._open_reference)
        elif chosen != SECOND_CORPUS:
            self._state.compare_with(None if chosen == NOTHING else chosen)

    def _open_reference(self, path: Path) -> None:
        state = self._state
        if (dataset := state.session.dataset) and dataset.corpus.documents.columns.text:
            state.compare_with_corpus(Source(str(path)))
        else:  # a folder has no columns for a table to follow
            ask_for_source(self, state.jobs, path, state.compare_with_corpus, labelled=False)

    @property
    def _classes(self) -> dict[int, str]:
        lexicon = self._state.lexicon
        return dict(enumerate(lexicon.corpus.targets.scheme.outputs)) if lexicon else {}

    def _show_choices(self) -> None:
        state, own = self._state, self._state.lexicon and self._state.lexicon.label
        self.filter.show_value(state.filter.keywords)
        self.filter.setVisible(state.reference is not None)
        options = {NOTHING: "Compare with…" if state.reference is None else "No comparison"}
        if own is not None and len(self._classes) > 1:
            options |= {REST: "vs the rest"} | {key: f"vs {name}" for key, name in self._classes.items() if key != own}
        if state.reference_name is not None:
            options[SECOND_CORPUS] = f"vs {state.reference_name}"
        options |= {CHOOSE_CORPUS: "vs another corpus…", CHOOSE_TABLE: "vs a table…"}
        self.against.offer(options, SECOND_CORPUS if SECOND_CORPUS in options else state.reference)

    def _show_note(self) -> None:
        self.note.setText(f"Click a bar for the word's histogram. {self._state.comparison_note}".strip())

    def _show(self) -> None:
        state, table, contrast = self._state, self._state.keywords, self._state.contrast
        self._show_choices()
        self._show_note()
        if table is None or contrast is None:
            ways = {f"Those of “{name[:40]}”": partial(state.fit, key) for key, name in list(self._classes.items())[:1]}
            advice = "They set some documents apart from others. Choose a class on the left, or another corpus above."
            self._stack.say("Whose keywords?", advice, ways if len(self._classes) > 1 else {})
            return
        keyness, sought = contrast.keyness, state.filter.query.text.strip()
        matching = f" that match “{sought}”" if sought else ""
        if not len(table.rows):
            title = f"No keywords{matching} pass the filter"
            title = title if keyness.is_significant.any() else "No word differs by more than chance"
            every = {"Show the largest differences anyway": self._show_every} if state.filter.keywords.changes() else {}
            self._stack.say(title, f"{state.comparison_title}. {' '.join(contrast.warnings)}", every)
            return
        self.view.set_table(table, ("g2", True))
        commoner, rarer = (table.rows[sign * keyness.g2[table.rows] > 0] for sign in (1, -1))
        commoner = commoner[: max(MOST_BARS // 2, MOST_BARS - len(rarer))]
        self._words = [*commoner.tolist(), *rarer[::-1][: MOST_BARS - len(commoner)][::-1].tolist()]
        own = state.lexicon.label if state.lexicon else None
        here = theme.model_series(0) if own is None else state.session.series_of(list(self._classes.values()), own)

        def bar(word: int) -> Bar:
            text = keyness.effect(word) + ("" if keyness.q[word] <= LEVEL else ", maybe by chance")
            g2 = keyness.g2[word]
            return Bar(table.column("word").text(word), g2, text, here if g2 > 0 else theme.INK)

        self.title.setText(f"{state.comparison_title}: {counted(len(table.rows), 'word')}{matching}")
        self.plot.set_bars(list(map(bar, self._words)), "Keyness (G²): rarer here to the left, commoner to the right")
        self._stack.show_content()
