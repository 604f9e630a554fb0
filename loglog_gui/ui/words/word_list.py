"""The left side of the Words page: search, class, keyness and the table."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QFrame, QLineEdit

from ...app.words import FIT, Filter, WordsState
from ...engine.analyses.words.query import Query
from ...engine.analyses.words.tables import words_used
from ...engine.analyses.words.use_case import REST
from ...engine.base.wording import counted
from ...engine.corpus.settings import Source
from .. import dialogs, theme
from ..corpus.table_dialog import TABLES, ask_for_source
from ..host import Pause
from ..widgets.basics import Choice, ElidedLabel, label, line_edit, say_or_hide, spin_box, tool
from ..widgets.layouts import column, row
from ..widgets.table_view import TableView
from .keywords import KeywordFilter

SEARCH_HELP = "Typing filters the list. Enter plots a phrase, or all matching words as one."
KEYNESS_HELP = "Adds keyness: which words set these documents apart from the others."
EVERY_CLASS = -1
NOTHING, SECOND_CORPUS, CHOOSE_CORPUS, CHOOSE_TABLE = -2, -3, -4, -5


class WordList(QFrame):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state = state
        self._follow = False  # whether the next table should move the plot to its best match
        self.search = line_edit("Search words", "Word, phrase, wild*card or this|that", SEARCH_HELP, clearable=True)
        self.search.addAction(theme.icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.regex = tool("regex", "Read the search as a regular expression", self._search, checkable=True)
        self.complaint = label(role="error", wrap=True)
        self.complaint.hide()
        self.scope = Choice("Class", self._choose_scope)
        self.against = Choice("Compare with", self._choose_reference, help=KEYNESS_HELP)
        self.keywords = KeywordFilter(self._filter)
        self.note = label(role="caption", wrap=True)
        self.note.hide()
        self.least = spin_box(
            "Minimum count", self._filter, prefix="Count ≥ ", maximum=999_999, specialValueText="Any count"
        )
        self.view = TableView(state.jobs, "Words", stretch=["word"])
        self.total = ElidedLabel(role="caption")
        choices = row(self.scope, self.against)
        footer = row(self.total, self.least, self.view.save_button(), grow=self.total)
        search = row(self.search, self.regex, spacing=4)
        self.setLayout(column(search, self.complaint, choices, self.keywords, self.view, self.note, footer, margin=10))

        self._typing = Pause(self, self._search, 120)
        self.search.textChanged.connect(lambda: self._typing.start())
        self._same_search = QTimer(self, singleShot=True, interval=1500)
        self.search.textEdited.connect(self._note_new_search)
        self.search.returnPressed.connect(self._same_search.stop)
        self.search.returnPressed.connect(self._plot_query)
        self.view.picked.connect(state.look_at_word)
        state.lexicon_changed.connect(self._show_choices)
        state.jobs.changed.connect(self._undo_cancelled_choice)
        state.comparison_changed.connect(self._show_note)
        state.table_changed.connect(self._show_table)
        state.profile_changed.connect(self._select_word)
        state.query_refused.connect(self._complain)
        self._show_filter()
        self._show_choices()
        self._show_table(reordered=True)
        self._select_word()

    def _note_new_search(self) -> None:
        if not self._same_search.isActive():
            self._state.session.leaving.emit()
        self._same_search.start()

    def _query(self) -> Query:
        return Query(self.search.text(), self.regex.isChecked())

    def _filter(self) -> None:
        self._state.set_filter(Filter(self._query(), self.least.value(), self.keywords.value))

    def _search(self) -> None:
        self._typing.stop()
        self._complain("")
        self._follow = bool(self.search.text().strip())
        self._filter()

    def _plot_query(self) -> None:
        self._search()
        if self._follow:
            self._follow = False
            self._state.look_at(self._query())

    def _complain(self, message: str) -> None:
        say_or_hide(self.complaint, message)

    def _choose_scope(self) -> None:
        chosen = self.scope.currentData()
        self._state.fit(None if chosen == EVERY_CLASS else chosen)
        self.search.setFocus()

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

    def _undo_cancelled_choice(self) -> None:
        lexicon = self._state.lexicon
        if lexicon and not self._state.jobs.running(FIT) and not self.scope.view().isVisible():
            self.scope.select(EVERY_CLASS if lexicon.label is None else lexicon.label)

    def _show_filter(self) -> None:
        wanted = self._state.filter
        with QSignalBlocker(self.search), QSignalBlocker(self.least):
            self.search.setText(wanted.query.text)
            self.least.setValue(wanted.least_count)
        self.keywords.show_value(wanted.keywords)
        self.regex.setChecked(wanted.query.is_regex)
        self._complain("")

    def _show_choices(self) -> None:
        state, lexicon = self._state, self._state.lexicon
        if lexicon is None:
            self.view.clear()
            self._show_filter()
            return
        classes = dict(enumerate(lexicon.corpus.targets.scheme.outputs))
        self.scope.offer({EVERY_CLASS: lexicon.corpus.targets.task.words.every} | classes, lexicon.label)
        self.scope.setVisible(bool(classes))
        self.keywords.setVisible(state.reference is not None)
        options = {NOTHING: "Compare with…" if state.reference is None else "No comparison"}
        if lexicon.label is not None and len(classes) > 1:
            options |= {REST: "vs the rest"} | {
                key: f"vs {name}" for key, name in classes.items() if key != lexicon.label
            }
        if state.reference_name is not None:
            options[SECOND_CORPUS] = f"vs {state.reference_name}"
        options |= {CHOOSE_CORPUS: "vs another corpus…", CHOOSE_TABLE: "vs a table…"}
        self.against.offer(options, SECOND_CORPUS if SECOND_CORPUS in options else state.reference)

    def _show_note(self) -> None:
        table, note = self._state.table, self._state.comparison_note
        if table is not None and (unused := len(table.rows) - words_used(table)):
            note = f"{note}\nAlso listed: {counted(unused, 'word')} not used here".strip()
        say_or_hide(self.note, note)

    def _show_table(self, reordered: bool) -> None:
        state, table, lexicon = self._state, self._state.table, self._state.lexicon
        if table is None or lexicon is None:
            return
        self.view.set_table(table, ("count" if state.reference is None else "g2", True) if reordered else None)
        where = " (train)" if len(lexicon.corpus.targets.test_rows) else ""
        used = counted(words_used(table), "word") + where
        self.total.setText(used if len(table.rows) else "No single word matches")
        self._show_note()
        if reordered:
            self._show_choices()
            self.view.scrollToTop()
        if self.search.text():
            self._select_word()
        if self._follow:
            self._follow, query = False, state.filter.query
            exact = None if query.is_pattern else lexicon.vocabulary.find(query.text)
            if exact is None and len(table.rows):
                state.look_at_word(int(table.rows[0]))
            else:
                state.look_at(query)

    def _select_word(self) -> None:
        profile = self._state.profile
        self.view.select(profile.subject.word if profile else None, scroll=bool(self.search.text()))
