"""The text settings, with a live preview."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from PySide6.QtWidgets import QWidget

from ...app.corpus import CorpusState
from ...app.session import Change
from ...engine.text.diagnostics import proposal_title, resolved
from ...engine.text.settings import TextSettings
from .. import dialogs
from ..host import Pause
from ..widgets.basics import ElidedLabel, button, label
from ..widgets.form import Row, SettingsForm
from ..widgets.layouts import column, panel, scrolling
from ..widgets.reader import MarkedText
from ..widgets.shown import when_shown

SECTIONS = {
    "Which words to keep": ("max_words", "min_df", "max_df", "stop_list", "stop_words"),
    "What counts as one word": (
        "ngrams",
        "lemmas",
        "stem",
        "lowercase",
        "strip_accents",
        "numbers",
        "unit",
        "token_pattern",
    ),
    "Text from the web or from print": ("strip_html", "strip_addresses", "social_tokens", "join_broken_words"),
    "Parts of a document to ignore": ("strip_headers", "strip_quotes", "strip_signatures", "strip_pattern"),
    "As in older files": ("tokeniser",),
}


class TextTab(QWidget):
    def __init__(self, state: CorpusState, edited: Callable[[], object]) -> None:
        super().__init__()
        self._tell = edited
        self._state = state
        self._session = session = state.session
        self.rules = label(role="caption", wrap=True)
        self.proposal = button("", self._take_proposal, "link")
        self.form = SettingsForm(session.text, self._edited, self._rows())
        self.caption = ElidedLabel(role="caption")
        self.preview = MarkedText("Preview of the words")
        self.preview.setReadOnly(True)
        self.preview.setPlaceholderText("No words are left.")
        self.preview.setFixedHeight(4 * self.fontMetrics().height() + 6)
        shown = panel(column(self.caption, self.preview, margin=7, spacing=3), "tile")
        settings = scrolling(self.form)
        self.setLayout(column(settings, self.form.error, shown, grow=settings, spacing=6))
        self._soon = Pause(self, when_shown(self, lambda: state.try_text_settings(self._resolved())), 150)
        self._language = when_shown(self, self._show_language)
        state.reading.arrived.connect(lambda: self._soon.start())
        state.preview.arrived.connect(self._show_preview)
        session.opened.connect(self._show_settings)
        session.on(Change.ANY, self._follow_dataset)
        self._show_settings()

    def _rows(self) -> Iterator[Row]:
        yield from ("language", self.rules, self.proposal)
        for title, names in SECTIONS.items():
            yield label(title, "section")
            yield from names
            if "stop_words" in names:
                yield button("Add from a file…", self._choose_stop_file, "link")
        placed = {"language", *chain(*SECTIONS.values())}
        yield from (declared.name for declared in TextSettings.declared() if declared.name not in placed)

    def _fill_in(self, settings: TextSettings) -> None:
        self.form.set_value(settings)
        self._edited()

    def _show_settings(self) -> None:
        self._fill_in(self._session.draft_text)

    def _follow_dataset(self) -> None:
        if self.form.value != self._session.draft_text:  # otherwise what is half typed stays
            self.form.set_value(self._session.draft_text)
        self._edited()

    def revert(self) -> None:
        self._session.edit_text(self._session.text)
        self._show_settings()

    def _edited(self) -> None:
        invalid = bool(self.form.error.text())
        self._language()
        self._session.edit_text(self.form.value, valid=not invalid)
        self._tell()
        self._soon.start()

    def _resolved(self) -> TextSettings:
        """The form's settings, with the language that the corpus would be taken to have."""
        dataset = self._session.dataset
        return resolved(self.form.value, dataset.corpus.documents) if dataset else self.form.value

    def _show_language(self) -> None:
        settings = self._resolved()
        effect = settings.rules.effect
        is_implied = effect and settings.language_in_force != self.form.value.language
        self.rules.setText(f"{settings.language_in_force.capitalize()}: {effect}" if is_implied else effect)
        self.proposal.setText(proposal_title(settings))
        self.form.show_control(self.rules, bool(effect))
        self.form.show_control(self.proposal, bool(settings.proposed))

    def _take_proposal(self) -> None:
        self.form.editors["language"].setFocus()
        self._fill_in(self.form.value.replace(**self.form.value.proposed))

    def _show_preview(self) -> None:
        if (marked := self._state.preview.value) is None:
            self.form.complain(self._state.preview.refusal)
        else:
            self.caption.setText("Preview, before frequency limits. Tinted words are left out.")
            self.preview.setPlainText(marked.text)
            self.preview.mark(marked)

    def _choose_stop_file(self) -> None:
        def add(words: tuple[str, ...]) -> None:
            self._fill_in(self.form.value.replace(stop_words=tuple(dict.fromkeys(self.form.value.stop_words + words))))

        read = partial(self._state.read_stop_words, then=add)
        dialogs.choose_file(self, "Add stop words", "Text files (*.txt *.csv)", read)
