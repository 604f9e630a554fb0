"""The left side of the Words page: search, class, keyness and the table."""

import re
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit

from ...app.words import FIT, Filter, WordsState
from ...engine.analyses.words.query import Query
from ...engine.analyses.words.tables import words_used
from ...engine.base.wording import counted
from .. import theme
from ..host import Pause
from ..widgets.basics import Choice, ElidedLabel, button, elided, label, line_edit, say_or_hide, spin_box, tool
from ..widgets.layouts import clear, column, row
from ..widgets.table_view import TableView

SEARCH_HELP = (
    "Typing filters the list. Enter plots a phrase, all matching words as one, or several words parted by commas."
)
ADD_HELP = "Keep the word on show, and search for another to see beside it."
BETWEEN_WORDS = re.compile(r"(?<!\d),\s*|,\s+")  # but not in 1,000
EVERY_CLASS = -1


class WordList(QFrame):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state = state
        self._follow = False  # whether the next table should move the plot to its best match
        self.search = line_edit("Search words", "A word, a phrase or wild*", SEARCH_HELP, clearable=True)
        self.search.addAction(theme.icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.regex = tool("regex", "Read the search as a regular expression", self._search, checkable=True)
        self.complaint = label(role="error", wrap=True)
        self.complaint.hide()
        self.scope = Choice("Class", self._choose_scope)
        self.add = button("Add a word", self._add, "link", "plus", ADD_HELP)
        self.kept = QGridLayout()
        self.kept.setSpacing(2)
        self.least = spin_box(
            "Minimum count", self._filter, prefix="Count ≥ ", maximum=999_999, specialValueText="Any count"
        )
        self.view = TableView(state.jobs, "Words", stretch=["word"])
        self.total = ElidedLabel(role="caption")
        footer = row(self.total, self.least, self.view.save_button(), grow=self.total)
        search = row(self.search, self.regex, spacing=4)
        choices = row(self.scope, self.add, grow=self.scope)
        self.setLayout(column(search, self.complaint, choices, self.kept, self.view, footer, margin=10))
        self._typing = Pause(self, self._search, 120)
        self.search.textChanged.connect(lambda: self._typing.start())
        self._same_search = QTimer(self, singleShot=True, interval=1500)
        self.search.textEdited.connect(self._note_new_search)
        self.search.returnPressed.connect(self._same_search.stop)
        self.search.returnPressed.connect(self._plot_query)
        self.view.picked.connect(state.look_at_word)
        state.lexicon_changed.connect(self._show_choices)
        state.jobs.changed.connect(self._undo_cancelled_choice)
        state.pins_changed.connect(self._show_kept)
        state.table_changed.connect(self._show_table)
        state.profile_changed.connect(self._select_word)
        state.query_refused.connect(self._complain)
        self._show_filter()
        self._show_kept()
        self._show_choices()
        self._show_table(reordered=True)
        self._select_word()

    def _note_new_search(self) -> None:
        if not self._same_search.isActive():
            self._state.session.leaving.emit()
        self._same_search.start()

    def _query(self) -> Query:
        return self._queries()[-1]

    def _queries(self) -> list[Query]:
        text = self.search.text()
        parts = [text] if self.regex.isChecked() else [each for each in BETWEEN_WORDS.split(text) if each.strip()]
        return [Query(each, self.regex.isChecked()) for each in parts or [text]]

    def _add(self) -> None:
        if self._state.sought is not None:
            self._state.keep(self._state.sought)
        self.search.setFocus()
        self.search.selectAll()

    def _show_kept(self) -> None:
        state = self._state
        if self.isAncestorOf(focus := self.window().focusWidget() or self) and self.kept.indexOf(focus) >= 0:
            self.search.setFocus()
        clear(self.kept)
        for place, (sought, profile) in enumerate(zip(state.pinned, state.pinned_profiles, strict=False)):
            chip = button(elided(self, profile.whole.name, 80), partial(state.toggle_pin, sought), icon="close")
            chip.setAccessibleName(f"Remove {profile.whole.name}")
            self.kept.addWidget(chip, *divmod(place, 2))

    def _filter(self) -> None:
        self._state.set_filter(Filter(self._query(), self.least.value(), self._state.filter.keywords))

    def _search(self) -> None:
        self._typing.stop()
        self._complain("")
        self._follow = bool(self.search.text().strip())
        self._filter()

    def _plot_query(self) -> None:
        self._search()
        if self._follow:
            self._follow = False
            for query in self._queries()[:-1]:
                self._state.keep(query)
            self._state.look_at(self._query())

    def _complain(self, message: str) -> None:
        say_or_hide(self.complaint, message)

    def _choose_scope(self) -> None:
        chosen = self.scope.currentData()
        self._state.fit(None if chosen == EVERY_CLASS else chosen)
        self.search.setFocus()

    def _undo_cancelled_choice(self) -> None:
        lexicon = self._state.lexicon
        if lexicon and not self._state.jobs.running(FIT) and not self.scope.view().isVisible():
            self.scope.select(EVERY_CLASS if lexicon.label is None else lexicon.label)

    def _show_filter(self) -> None:
        wanted = self._state.filter
        with QSignalBlocker(self.search), QSignalBlocker(self.least):
            self.search.setText(wanted.query.text)
            self.least.setValue(wanted.least_count)
        self.regex.setChecked(wanted.query.is_regex)
        self._complain("")

    def _show_choices(self) -> None:
        if (lexicon := self._state.lexicon) is None:
            self.view.clear()
            self._show_filter()
            return
        classes = dict(enumerate(lexicon.corpus.targets.scheme.outputs))
        self.scope.offer({EVERY_CLASS: lexicon.corpus.targets.task.words.every} | classes, lexicon.label)
        self.scope.setVisible(bool(classes))

    def _show_table(self, reordered: bool) -> None:
        state, table, lexicon = self._state, self._state.table, self._state.lexicon
        if table is None or lexicon is None:
            return
        self.view.set_table(table, ("count" if state.reference is None else "g2", True) if reordered else None)
        where = " (train)" if len(lexicon.corpus.targets.test_rows) else ""
        used = counted(words_used(table), "word") + where
        if state.reference is not None and state.filter.keywords.changes():
            used += " pass the filter under Keywords"
        self.total.setText(used if len(table.rows) else "No single word matches")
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
        self.view.select(profile.whole.word if profile else None, scroll=bool(self.search.text()))
