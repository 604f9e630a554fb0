"""The words that are kept, side by side."""

from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from ...app.places import Place
from ...app.words import Sought, WordsState
from ...engine.analyses.words.profile import Profile
from ..plots.word_histogram import WordHistogram
from ..widgets.basics import ElidedLabel
from ..widgets.layouts import GAP, column, row

ACROSS = 2


class _Multiple(QFrame):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.sought: Sought = ""
        self.title = ElidedLabel(role="heading")
        self.plot = WordHistogram(state.session, small=True)
        heading = row(self.title, self.plot.save_button(), grow=self.title, spacing=0)
        self.setLayout(column(heading, self.plot, grow=self.plot, margin=8, spacing=0))
        self.plot.bar_clicked.connect(lambda: state.session.jump.emit(Place("words", self.sought)))


class PinnedView(QWidget):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self._state = state
        self._axes = "log-log"
        self.multiples: list[_Multiple] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self._grid)
        state.pins_changed.connect(self._show)
        self._show()

    def use_axes(self, axes: str) -> None:
        if axes != self._axes:
            self._axes = axes
            self._show()

    def _show(self) -> None:
        state = self._state
        pins: list[tuple[Sought, Profile]] = list(zip(state.pinned, state.pinned_profiles, strict=False))
        self.multiples += [_Multiple(state) for _ in range(len(pins) - len(self.multiples))]
        across = 1 if len(pins) <= 3 else ACROSS
        for multiple in self.multiples:
            self._grid.removeWidget(multiple)
            multiple.hide()
            multiple.plot.profile = None
        for place in range(ACROSS):
            self._grid.setColumnStretch(place, int(place < across))
        for place, (multiple, (sought, profile)) in enumerate(zip(self.multiples, pins, strict=False)):
            multiple.sought = sought
            multiple.title.setText(profile.subject.name)
            multiple.plot.profile, multiple.plot.axes, multiple.plot.shown = (profile, self._axes, state.curves)
            multiple.plot.refresh()
            self._grid.addWidget(multiple, *divmod(place, across))
            multiple.show()
        if self.parentWidget() or not pins:  # or it would be a window
            self.setVisible(bool(pins))
