"""The left side of the Words page: search, class, keyness and the table."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit

from ...app.dictionary import DictionaryState
from ...app.words import FIT, Filter
from ...engine.analyses.words.query import Query, parted
from ...engine.analyses.words.tables import words_used
from ...engine.base.wording import counted
from .. import theme
from ..host import Pause
from ..widgets.basics import Check, Choice, ElidedLabel, button, elided, label, line_edit, say_or_hide, spin_box
from ..widgets.layouts import clear, column, panel, row
from ..widgets.shown import Disclosure
from ..widgets.table_view import TableView
from .dictionary_dialog import DictionaryDialog

SEARCH_HELP = (
    "Typing filters the list. Enter plots a phrase, all matching words as one, or several words parted by commas."
)
ADD_HELP = "Keep the word on show, and search for another to see beside it."
DICTIONARY_HELP = "Count lists of words as named categories."
MOST_CATEGORIES = 8  # more are scrolled to
EVERY_CLASS = -1


class WordList(QFrame):
    def __init__(self, dictionary: DictionaryState) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._dictionary = dictionary
        self._state = state = dictionary.words
        self._follow = False  # whether the next table should move the plot to its best match
        self.search = line_edit("Search words", "A word, a phrase or wild*", SEARCH_HELP, clearable=True)
        self.search.addAction(theme.icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.match_case = Check("Match case", lambda _: self._search(), "May is then another word than may.")
        self.regex = Check("Regex", lambda _: self._search(), "Read the search as a regular expression.")
        self.edit = button(
            "Dictionary…", lambda: DictionaryDialog(self, dictionary).open(), "link", help=DICTIONARY_HELP
        )
        self.categories = TableView(state.jobs, "Categories", stretch=["category"])
        self.absent = label(role="caption", wrap=True)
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
        options = panel(column(row(self.match_case, self.regex, None), self.least))
        self.options = Disclosure("", options, icon="tune-variant")
        self.options.setAccessibleName("Search options")
        self.options.setToolTip("Search options")
        self.options.toggled.connect(self._drop_options)
        footer = row(self.total, self.view.save_button(), grow=self.total)
        search, links = row(self.search, self.options, spacing=4), row(self.add, None, self.edit)
        above = search, options, self.complaint, self.scope, links, self.kept, self.categories, self.absent
        parts = *above, self.view, footer
        self.setLayout(column(*parts, grow=self.view, margin=10, spacing=6))
        self.categories.picked.connect(lambda place: state.look_at(dictionary.settings.categories[place]))
        dictionary.totals.changed.connect(self._show_categories)
        self._show_categories()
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

    def _has_options(self) -> bool:
        return self.regex.isChecked() or self.match_case.isChecked() or self.least.value() > 0

    def _drop_options(self, are_shown: bool) -> None:
        """None acts unseen."""
        if not are_shown and self._has_options():
            self.regex.setChecked(False)
            self.match_case.setChecked(False)
            self.least.setValue(0)
            self._search()

    def _note_new_search(self) -> None:
        if not self._same_search.isActive():
            self._state.session.leaving.emit()
        self._same_search.start()

    def _query(self) -> Query:
        return self._queries()[-1]

    def _queries(self) -> list[Query]:
        text = self.search.text()
        parts = [text] if self.regex.isChecked() else parted(text)
        return [Query(each, self.regex.isChecked(), self.match_case.isChecked()) for each in parts or [text]]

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

    def _show_categories(self) -> None:
        totals, counts = self._dictionary.totals.value, self._dictionary.counts.value
        self.categories.setVisible(totals is not None)
        say_or_hide(self.absent, " ".join(counts.warnings) if counts and totals else "")
        if totals:
            view = self.categories
            view.set_table(totals)
            rows = min(len(totals.rows), MOST_CATEGORIES) * view.verticalHeader().defaultSectionSize()
            view.setFixedHeight(rows + view.horizontalHeader().sizeHint().height() + 4)
            self._select_word()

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
        for check, is_on in ((self.regex, wanted.query.is_regex), (self.match_case, wanted.query.match_case)):
            with QSignalBlocker(check):
                check.setChecked(is_on)
        if self._has_options():
            self.options.setChecked(True)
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
        self.total.setText(used if len(table.rows) else "No single word matches")
        if reordered:
            self._show_choices()
            self.view.scrollToTop()
        if self.search.text():
            self._select_word()
        if self._follow:
            self._follow, query = False, state.filter.query
            exact = None if query.is_pattern else lexicon.vocabulary.find(query.text)
            if exact is None and len(table.rows) and not query.match_case:
                state.look_at_word(int(table.rows[0]))
            else:
                state.look_at(query)

    def _select_word(self) -> None:
        profile, sought, categories = self._state.profile, self._state.sought, self._dictionary.settings.categories
        self.categories.select(categories.index(sought) if sought in categories else None)
        self.view.select(profile.whole.word if profile else None, scroll=bool(self.search.text()))
