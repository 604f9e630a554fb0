"""The themes: how many, what they are called, and the way on to labelling."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from ...app.encoder import EncoderState
from ...app.session import Change
from ...app.themes import ThemesState
from ...engine.analyses.themes.colourings import THEME
from ...engine.analyses.themes.tables import theme_table
from ...engine.analyses.themes.themes import Theme, Themes
from ...engine.base.wording import counted
from ...engine.labels.tagging import MOST_NAME_CHARACTERS
from .. import theme
from ..host import Pause
from ..widgets.basics import Check, button, label, line_edit, tip, tool
from ..widgets.encoder_link import encoder_link
from ..widgets.layouts import column, panel, row
from ..widgets.messages import QUIET, Notice, OrEmpty
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView

MOST_ON_SLIDER = 40
DRAFT_HELP = (
    "Make each theme a class, and give it to its unlabelled documents as a draft. Drafts are marked as the model's, "
    "and never train or score anything. Edit → Undo takes them back."
)
MERGE_HELP = "Make one theme of those selected. Ctrl or Shift selects several."


class ThemesTab(QWidget):
    def __init__(self, state: ThemesState, encoder: EncoderState) -> None:
        super().__init__()
        self._state = state
        self._shown: Themes | None = None
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(2, MOST_ON_SLIDER)
        self.slider.setPageStep(4)
        self.slider.setAccessibleName("How many themes")
        self.count = label()
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance("00 themes") + 2)
        self.view = TableView(state.jobs, "Themes", stretch=["theme"])
        self.view.allow_many()
        self.view.colour("theme", lambda row: theme.series_colour(row) if state.colour_by == THEME else None)
        self.name = line_edit("The theme's name", "The theme's name", "Type another name and press Enter.")
        self.name.setMaxLength(MOST_NAME_CHARACTERS)
        self.merge = button("Merge", lambda: state.merge(self.view.selected_rows.tolist()), help=MERGE_HELP)
        self.reset = tool("restore", "Undo its renaming and merging", lambda: state.reset(self.view.chosen or 0))
        self.words = label(role="muted", wrap=True)
        self.words.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.warning = Notice(QUIET)
        self.draft = button("Start labelling from these", state.draft, "primary")
        self.encoder = encoder_link(encoder)
        self.uses_encoder = Check(
            "With the encoder", state.use_encoder, "Also go by what the sentences mean. The themes will differ."
        )
        content = column(
            row(self.count, self.slider, self.view.save_button(), grow=self.slider),
            self.view,
            row(self.name, self.reset, self.merge, spacing=4),
            self.words,
            self.warning,
            row(self.draft, None, self.encoder, self.uses_encoder, spacing=0),
            grow=self.view,
            spacing=6,
        )
        self._stack = OrEmpty(panel(content))
        self.setLayout(column(self._stack))
        self._soon = Pause(self, lambda: state.set_count(self.slider.value()), 200)
        self.slider.valueChanged.connect(lambda: self._slid())
        self.view.picked.connect(state.list_theme)
        self.view.opened.connect(lambda: self._start_renaming())
        self.view.selectionModel().selectionChanged.connect(lambda: self._show_chosen())
        self.name.editingFinished.connect(self._rename)
        while_shown(self, state.wanted)
        state.found.changed.connect(self._show)
        state.listing.changed.connect(self._follow_listing)
        state.coloured.changed.connect(self.view.viewport().update)
        state.session.on(Change.ANY, self._offer_encoder)
        state.jobs.changed.connect(self._show_wait)
        state.labels.changed.connect(self._offer_drafting)
        state.session.opened.connect(self._soon.stop)
        self._show()
        self._follow_listing()

    def _slid(self) -> None:
        self.count.setText(counted(self.slider.value(), "theme"))
        self._soon.start()

    def _show_wait(self) -> None:
        state = self._state
        if state.themes:
            self._stack.show_content()
        elif state.refusal:
            self._stack.say(state.refusal, actions=state.ways_on)
        elif state.found.running:
            self._stack.say("Finding themes…")
        else:
            self._stack.say("Themes show what the documents are about.", actions={"Find themes": state.work_out})

    def _offer_encoder(self) -> None:
        dataset = self._state.session.dataset
        has_encoder = bool(dataset and dataset.encoded)
        self.encoder.setVisible(not has_encoder)
        self.uses_encoder.setVisible(has_encoder)
        self.uses_encoder.setChecked(not self._state.settings.words_only)

    def _offer_drafting(self) -> None:
        reason = self._state.why_no_drafts
        self.draft.setEnabled(not reason)
        self.draft.setToolTip(tip(reason or DRAFT_HELP))

    def _show(self) -> None:
        state = self._state
        self._show_wait()
        self._offer_encoder()
        themes = self._shown = state.themes
        self.view.forget()
        if themes is None:
            return
        if not (self._soon.isActive() or self.slider.isSliderDown()):
            with QSignalBlocker(self.slider):
                self.slider.setValue(themes.count)
            self.count.setText(counted(len(themes.themes), "theme"))  # fewer than were sought, once some are merged
        self.view.set_table(theme_table(themes))
        self.view.hide_column("words")
        self.view.hide_column("share")
        self.warning.say(state.warnings)
        self._offer_drafting()
        self._show_chosen()

    def _follow_listing(self) -> None:
        listed = self._state.listing.value.theme if self._state.listing.value else None
        if listed != self.view.chosen:
            self.view.select(listed)
            self._show_chosen()

    @property
    def _chosen(self) -> Theme | None:
        """If just one is."""
        selected = self.view.selected_rows
        return self._shown.themes[int(selected[0])] if self._shown and len(selected) == 1 else None

    def _show_chosen(self) -> None:
        chosen = self._chosen
        self.name.setText(chosen.name if chosen else "")
        self.name.setCursorPosition(0)
        self.name.setEnabled(chosen is not None)
        self.words.setText(", ".join(chosen.words) if chosen else "")
        self.words.setToolTip(tip(self.words.text()))
        self.reset.setEnabled(chosen is not None and chosen.parts != (chosen.name,))
        self.merge.setEnabled(len(self.view.selected_rows) > 1)

    def _start_renaming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        if self.name.isModified() and self._chosen:
            self.name.setModified(False)
            self._state.rename(int(self.view.selected_rows[0]), self.name.text())
            self._show_chosen()
