"""Pinned words side by side."""

from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from ...app.places import Place, Sought
from ...app.words import MOST_PINNED, WordsState
from ...engine.analyses.words.profile import Profile
from ..plots.word_histogram import AXES, WordHistogram
from ..widgets.basics import ElidedLabel, tool
from ..widgets.layouts import GAP, column, panel, row
from ..widgets.messages import OrEmpty
from ..widgets.segments import Segments


class _Multiple(QFrame):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.sought: Sought = ""
        self.title = ElidedLabel(role="heading")
        self.plot = WordHistogram(state.session, small=True)
        self.unpin = tool("close", "Unpin", lambda: state.toggle_pin(self.sought))
        heading = row(self.title, self.plot.save_button(), self.unpin, grow=self.title, spacing=0)
        self.setLayout(column(heading, self.plot, grow=self.plot, margin=8, spacing=0))
        self.plot.bar_clicked.connect(lambda: state.session.jump.emit(Place("words", self.sought)))


class PinnedView(QWidget):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self._state = state
        self.axes = Segments(AXES, self._show)
        self.multiples: list[_Multiple] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self._stack = OrEmpty(panel(column(row(None, self.axes), self._grid, grow=self._grid)), "pin-outline")
        self.setLayout(column(self._stack))
        state.pins_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        state = self._state
        pins: list[tuple[Sought, Profile]] = list(zip(state.pinned, state.pinned_profiles, strict=False))
        self.multiples += [_Multiple(state) for _ in range(len(pins) - len(self.multiples))]
        across = 1 if len(pins) == 1 else 2 if len(pins) <= 4 else 3
        for multiple in self.multiples:
            self._grid.removeWidget(multiple)
            multiple.hide()
            multiple.plot.profile = None
        for place in range(3):
            self._grid.setColumnStretch(place, int(place < across))
        for place, (multiple, (sought, profile)) in enumerate(zip(self.multiples, pins, strict=False)):
            multiple.sought = sought
            multiple.title.setText(profile.subject.name)
            multiple.plot.profile, multiple.plot.axes, multiple.plot.shown = (profile, self.axes.value, state.curves)
            multiple.plot.refresh()
            self._grid.addWidget(multiple, *divmod(place, across))
            multiple.show()
        if pins:
            self._stack.show_content()
        else:
            self._stack.say(
                "No words are pinned", f"Press the pin above a histogram to see up to {MOST_PINNED} words side by side."
            )
