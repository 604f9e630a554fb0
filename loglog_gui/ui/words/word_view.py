"""One word: its histogram, the fit figures beside it, and its evidence below."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from ...app.word_tools import WordTools
from ...engine.analyses.words.model_comparison import in_a_sentence
from ...engine.analyses.words.sentences import fit_verdict, word_sentence
from ...engine.base.wording import counted
from ..plots.word_histogram import AXES, WordHistogram
from ..widgets.basics import ElidedLabel, button, enlarger, label, tool
from ..widgets.layouts import card, column, panel, row, scrolling, splitter
from ..widgets.messages import QUIET, Notice, OrEmpty
from ..widgets.segments import Segments
from ..widgets.shown import while_shown
from .evidence import Evidence
from .fit_panel import FitPanel

PASSAGE_WORDS = 1000
SPLIT_HELP = (
    "A few long documents are too few to judge a curve by, and hide the bursts within them. "
    f"This splits them into passages of about {PASSAGE_WORDS:,} words; Corpus → Classes undoes it."
)
LEAST_PLOT = 160  # pixels, however many lines the legend has


class WordView(QWidget):
    def __init__(self, tools: WordTools) -> None:
        super().__init__()
        self._state = state = tools.words
        self._check = tools.check
        self.title, self.subtitle = ElidedLabel(role="title"), ElidedLabel(role="caption")
        self.axes = Segments(AXES, self._redraw)
        self.pin = tool("pin-outline", "Pin this word, to see it beside others", self._toggle_pin, checkable=True)
        self.plot = WordHistogram(state.session)
        self.picture = self.plot.save_button()
        self.sentence = label(role="caption", wrap=True)
        self.verdict = label(wrap=True)
        self.better = button("", self._show_better, "link")
        self.failure = button("See a word that fails", tools.show_failure, "link")
        self.warnings = Notice(QUIET)
        self.split = button("These are long: split into passages", self._split, "link", help=SPLIT_HELP)
        self.fits = FitPanel(state)
        controls = row(self.title, self.axes, self.pin, self.picture, grow=self.title, spacing=4)
        heading = column(controls, row(self.subtitle, self.split, grow=self.subtitle), spacing=0)
        self._figure = OrEmpty(
            panel(
                column(
                    self.plot,
                    row(self.verdict, self.better, self.failure, grow=self.verdict),
                    self.sentence,
                    grow=self.plot,
                    spacing=2,
                )
            )
        )
        above = card(column(heading, self._figure, self.warnings, grow=self._figure, spacing=2), margin=10)
        beside = card(scrolling(self.fits), margin=10)
        beside.setFixedWidth(self.fontMetrics().horizontalAdvance("Conditional log-log") + 106)
        top = panel(row(above, beside, grow=above))
        self.evidence = Evidence(tools, enlarger(top))
        self.setLayout(column(splitter("word", {top: 65, card(self.evidence, margin=6): 35}, vertical=True)))
        self.plot.bar_clicked.connect(self.evidence.show_documents_with)
        while_shown(self, tools.check.wanted)
        tools.check.changed.connect(self._show_check)
        self.fits.changed.connect(self._redraw)
        state.profile_changed.connect(self._show_profile)
        state.pins_changed.connect(self._show_pin)
        self._show_profile()
        self._show_check()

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
            self.split.setVisible(profile.subject.lexicon.has_long_documents)
            self._show_pin()

    def _show_check(self) -> None:
        check = self._check.value
        self.verdict.setText(fit_verdict(check) if check else "")
        self.better.setVisible(bool(check and check.better))
        if check and check.better:
            self.better.setText(f"Show {in_a_sentence(check.better[0]).removeprefix('log-log with ')}")
        self.failure.setVisible(bool(check and check.name == "loglog" and check.goodness.fits))
        self._redraw()

    def _show_better(self) -> None:
        if (check := self._check.value) and check.better:
            self._state.show_curve(check.better[0], True)

    def _split(self) -> None:
        if source := self._state.session.source:
            self._state.session.rework(replace(source, shape=source.shape.replace(passage_words=PASSAGE_WORDS)))

    def _redraw(self) -> None:
        plot = self.plot
        plot.profile, plot.shown, plot.axes = self._state.profile, self._state.curves, self.axes.value
        plot.straighten = self.fits.straighten.isChecked()
        plot.check, plot.checked = self._check.value, self._state.checked
        self.fits.straighten.setEnabled(plot.axes in ("log-log", "at-least"))
        plot.refresh()
        plot.setMinimumHeight(LEAST_PLOT + int(plot.legend.boundingRect().height()))

    def _show_pin(self) -> None:
        self.pin.setChecked(self._state.sought in self._state.pinned)

    def _toggle_pin(self) -> None:
        if self._state.sought is not None:
            self._state.toggle_pin(self._state.sought)
