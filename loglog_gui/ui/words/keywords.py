"""The keywords of the word list as a chart, and the controls that filter them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from ...app.words import WordsState
from ...engine.analyses.words.tables import words_used
from ...engine.analyses.words.use_case import REST, KeywordSettings
from ...engine.base.wording import counted, p_text
from ...engine.corpus.settings import Source
from .. import dialogs, theme
from ..corpus.table_dialog import TABLES, ask_for_source
from ..plots.bars import Bar, BarPlot
from ..widgets.basics import Choice, ElidedLabel, label, spin_box
from ..widgets.layouts import card, column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.shown import when_shown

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
        self._stack = OrEmpty(panel(column(self.title, self.plot, self.note, grow=self.plot)), "key-outline")
        controls = row(self.against, self.filter, None, self.plot.save_button())
        self.setLayout(column(card(controls, self._stack, grow=self._stack)))
        self.plot.clicked.connect(lambda bar: state.jump_to(self._words[bar]))
        show = when_shown(self, self._show)
        state.table_changed.connect(lambda reordered: show())
        state.lexicon_changed.connect(show)
        state.comparison_changed.connect(self._show_note)
        show()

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
        table, notes = self._state.table, ["Click a bar for the word's histogram.", self._state.comparison_note]
        if table is not None and (unused := len(table.rows) - words_used(table)):
            notes.append(f"The list also has {counted(unused, 'word')} not used here.")
        self.note.setText(" ".join(filter(None, notes)))

    def _show(self) -> None:
        state, table = self._state, self._state.table
        self._show_choices()
        self._show_note()
        if table is None or "g2" not in (each.key for each in table.columns):
            ways = {f"Those of “{name[:40]}”": partial(state.fit, key) for key, name in list(self._classes.items())[:1]}
            advice = "They set some documents apart from others. Choose a class on the left, or another corpus above."
            self._stack.say("Whose keywords?", advice, ways if len(self._classes) > 1 else {})
            return
        g2, q = (np.asarray(table.column(key).values) for key in ("g2", "q"))
        rows = table.rows[g2[table.rows] != 0]  # they come sorted by keyness
        commoner, rarer = rows[g2[rows] > 0], rows[g2[rows] < 0]
        commoner = commoner[: max(MOST_BARS // 2, MOST_BARS - len(rarer))]
        self._words = [*commoner.tolist(), *rarer[::-1][: MOST_BARS - len(commoner)][::-1].tolist()]
        if not self._words:
            self._stack.say("No keyword passes the filter", "Loosen it above.")
            return
        names, own = table.column("word"), state.lexicon.label if state.lexicon else None
        here = theme.model_series(0) if own is None else state.session.series_of(list(self._classes.values()), own)
        series = {True: here, False: theme.INK}
        bars = [Bar(names.text(word), g2[word], p_text(q[word], "FDR"), series[g2[word] > 0]) for word in self._words]
        sought = state.filter.query.text.strip()
        self.title.setText(state.comparison_title + (f": only words that match “{sought}”" if sought else ""))
        self.plot.set_bars(bars, "Keyness (G²): rarer here to the left, commoner to the right")
        self._stack.show_content()
