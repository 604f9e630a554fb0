"""One word: its histogram, the fit figures beside it, and its evidence below."""

import numpy as np
from PySide6.QtWidgets import QWidget

from ...engine.base.wording import counted
from ...engine.views.word_sentence import word_sentence
from ...engine.workflow.state.words import WordsState
from ..plots.word_histogram import AXES, WordHistogram
from ..widgets.basics import ElidedLabel, enlarger, label, tool
from ..widgets.layouts import card, column, panel, row, scrolling, splitter
from ..widgets.messages import Notice, OrEmpty
from ..widgets.segments import Segments
from .evidence import Evidence
from .fit_panel import FitPanel

LEAST_PLOT = 170  # pixels, however many lines the legend has


class WordView(QWidget):
    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self._state = state
        self.title, self.subtitle = ElidedLabel(role="title"), ElidedLabel(role="caption")
        self.axes = Segments(AXES, self._redraw)
        self.pin = tool("pin-outline", "Pin this word, to see it beside others", self._toggle_pin, checkable=True)
        self.plot = WordHistogram(state.session)
        self.picture = self.plot.save_button()
        self.sentence = label(wrap=True)
        self.warnings = Notice()
        self.fits = FitPanel(state)
        names = column(self.title, self.subtitle, spacing=0)
        heading = row(names, self.axes, self.pin, self.picture, grow=names, spacing=4)
        self._figure = OrEmpty(panel(column(self.plot, self.sentence, grow=self.plot, spacing=4)))
        above = card(column(heading, self._figure, self.warnings, grow=self._figure, spacing=4))
        self.evidence = Evidence(state, enlarger(above))
        beside = card(scrolling(self.fits), margin=10)
        beside.setFixedWidth(self.fontMetrics().horizontalAdvance("Conditional log-log") + 94)
        parts = splitter("word", {above: 65, card(self.evidence, margin=6): 35}, vertical=True)
        self.setLayout(row(parts, beside, grow=parts))

        self.plot.bar_clicked.connect(self._list_documents)
        self.fits.changed.connect(self._redraw)
        state.profile_changed.connect(self._show_profile)
        state.pins_changed.connect(self._show_pin)
        self._show_profile()
        self._redraw()

    def _show_profile(self) -> None:
        if profile := self._state.profile:
            x = profile.subject.x
            self.title.setText(profile.subject.name)
            found = f"{counted(int(x.sum()), 'time')} in {np.count_nonzero(x):,} of {counted(len(x), 'document')}"
            self.subtitle.setText(found if profile.subject.is_countable else "Not counted")
            self.sentence.setText(word_sentence(profile))
            if x.any() or any(part.b is not None for part in profile.classes):
                self._figure.show_content()
            else:
                self._figure.say(word_sentence(profile))
            self.warnings.say(profile.warnings)
            self._show_pin()

    def _redraw(self) -> None:
        plot = self.plot
        plot.profile, plot.shown, plot.axes = self._state.profile, self._state.curves, self.axes.value
        plot.straighten, plot.trial = self.fits.straighten.isChecked(), self.fits.trial
        self.fits.straighten.setEnabled(plot.axes in ("log-log", "at-least"))
        plot.refresh()
        plot.setMinimumHeight(LEAST_PLOT + int(plot.legend.boundingRect().height()))

    def _show_pin(self) -> None:
        self.pin.setChecked(self._state.sought in self._state.pinned)

    def _toggle_pin(self) -> None:
        if self._state.sought is not None:
            self._state.toggle_pin(self._state.sought)

    def _list_documents(self, low: int, high: int) -> None:
        self.evidence.setCurrentWidget(self.evidence.documents)
        self.evidence.list_documents(low, high)
