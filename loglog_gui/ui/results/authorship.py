"""Who wrote it: the tree of texts, and each unknown one's nearest author and votes."""

from pathlib import Path

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from ...app.authors import AuthorsState
from ...engine.analyses.authorship.tables import attribution_sentence, attribution_table
from ...engine.text.excerpt import Marked
from .. import dialogs, theme
from ..corpus.table_dialog import TABLES, ask_for_source
from ..host import Pause
from ..page import WaysToOpen, ask_for_corpus, ways_to_classes
from ..plots.authorship import TreePlot, VotePlot
from ..widgets.basics import ElidedLabel, button, label
from ..widgets.form import SettingsForm
from ..widgets.layouts import card, column, panel, row, rule, scrolling, splitter
from ..widgets.messages import Notice, OrEmpty
from ..widgets.reader import Reader
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView

ABOUT = (
    "Burrows's Delta compares how often texts use the commonest words. "
    "The corpus's classes are the authors. To test it on the known texts, train “Delta” on the Models page."
)
WHY_THEY_DIFFER = "The tree goes by the cosine of single texts, the table by each author's average. They may differ."


class AuthorshipView(QWidget):
    def __init__(self, state: AuthorsState, ways_to_open: WaysToOpen) -> None:
        super().__init__()
        self._state = state
        self._ways_to_open = ways_to_open
        self.form = SettingsForm(state.settings, lambda: state.choose(self.form.value))
        self._ways = {"Choose a folder…": self._choose_folder, "Choose a table…": self._choose_table}
        self.source = ElidedLabel(role="muted")
        self.controls = card(
            label("Unknown texts", "section"),
            self.source,
            *(button(text, action) for text, action in self._ways.items()),
            rule(),
            self.form,
            label(ABOUT, "caption", wrap=True),
            None,
        )
        self.tree = TreePlot(state.jobs, self._colour_of)
        self.view = TableView(state.jobs, "Unknown texts", stretch=["document"])
        self.view.narrowest = 110
        self.view.colour("author", self._colour_of_text)
        self.sentence = label(wrap=True)
        self.votes = VotePlot(state.jobs, self._colour_of)
        self.reader = Reader()
        self.reader.hint.hide()
        self.warnings = Notice()
        heading = row(
            label("Nearest authors", "heading"), None, self.votes.save_button(), self.view.save_button(), spacing=2
        )
        self._answers = OrEmpty(panel(column(heading, self.view, self.sentence, self.votes, self.reader, spacing=4)))
        self.scroll_area = scrolling(panel(column(self.tree)))
        self._scroll_soon = Pause(self, self._scroll_to_chosen, 0)  # once the tree has its height
        left = card(
            row(label("Alike texts join first", "heading"), None, self.tree.save_button()),
            self.scroll_area,
            label(WHY_THEY_DIFFER, "caption", wrap=True),
            grow=self.scroll_area,
            margin=10,
        )
        parts = splitter("authorship", {left: 42, card(self._answers, margin=10): 58})
        self._stack = OrEmpty(panel(column(self.warnings, parts, grow=parts)), "feather")
        self.setLayout(column(self._stack))
        self.view.picked.connect(self._show_text)
        self.tree.clicked.connect(self._show_text)
        self.votes.clicked.connect(self._read)
        while_shown(self, state.wanted)
        state.found.changed.connect(self._show)
        state.passage.arrived.connect(self._show_passage)
        state.jobs.changed.connect(self._show_wait)
        self._show()

    def _colour_of(self, author: int) -> QColor:
        found = self._state.found.value
        return theme.series_colour(self._state.session.series_of(found.authors, author) if found else author)

    def _colour_of_text(self, text: int) -> QColor | None:
        found = self._state.found.value
        return self._colour_of(each.author) if found and not (each := found.attributions[text]).is_unlike else None

    def _choose_folder(self) -> None:
        dialogs.choose_folder(self, "A folder of texts whose author is unknown", self._open)

    def _choose_table(self) -> None:
        dialogs.choose_file(self, "A table of texts whose author is unknown", TABLES, self._open)

    def _open(self, path: Path) -> None:
        ask_for_source(self, self._state.jobs, path, self._state.set_unknown, labelled=False)

    def _show_wait(self) -> None:
        state = self._state
        self.source.setText(state.unknown_path.name if state.unknown_path else "Those with no label")
        self.controls.setEnabled(state.session.dataset is not None)
        if state.found.value:
            self._stack.show_content()
        elif state.session.dataset is None:
            ask_for_corpus(self._stack, state.session, "Open texts whose authors are known.", self._ways_to_open)
        elif state.found.refusal:
            self._stack.say("No authors to compare", state.found.refusal, ways_to_classes(state.session))
        elif state.running:
            self._stack.say("Comparing the authors…")
        else:
            self._stack.say("The authors have not been compared", actions={"Compare": state.work_out})

    def _show(self) -> None:
        state, found = self._state, self._state.found.value
        self._show_wait()
        self.tree.set_tree(found.tree if found else None, found.authors if found else ())
        self.warnings.say(state.warnings)
        if found and found.attributions:
            self._answers.show_content()
            self.view.set_table(attribution_table(found))
            self._show_text(min(self.view.chosen or 0, len(found.attributions) - 1))
        else:
            self.view.clear()
            self.votes.set_votes(np.empty(0, np.int64), (), 0)
            self._answers.say("Which texts are in doubt? They will join the tree.", actions=self._ways)

    def _show_text(self, text: int) -> None:
        if found := self._state.found.value:
            self.view.select(text)
            self.sentence.setText(attribution_sentence(found, found.attributions[text]))
            self.votes.set_votes(found.attributions[text].votes, found.authors, found.passage_words)
            self.votes.setVisible(not found.attributions[text].is_unlike)  # they would name an author after all
            self._state.passage.clear()
            self.reader.show_text("", Marked("", []))
            self.reader.hide()
            self._scroll_soon.start()

    def _scroll_to_chosen(self) -> None:
        if self.view.chosen is not None and (place := self.tree.place_of(self.view.chosen)) is not None:
            bar, y = self.scroll_area.verticalScrollBar(), self.tree.pixel_of(0, place).y()
            if not 10 < y - bar.value() < bar.pageStep() - 10:
                bar.setValue(y - bar.pageStep() // 2)

    def _read(self, passage: int) -> None:
        if (text := self.view.chosen) is not None:
            self._state.read_passage(text, passage)

    def _show_passage(self) -> None:
        if marked := self._state.passage.value:
            *_, passage = self._state.passage.of
            self.reader.show()
            self.reader.show_text(f"From passage {passage + 1:,}", marked)
