"""One word's histogram under its curves, with all else behind Details."""

from PySide6.QtWidgets import QWidget

from ...app.word_tools import WordTools
from ...engine.analyses.words.model_comparison import in_a_sentence
from ...engine.analyses.words.sentences import fit_verdict, where_found, word_sentence
from ..plots.word_histogram import WordHistogram
from ..widgets.basics import ElidedLabel, button, label
from ..widgets.layouts import card, column, panel, row, rule, scrolling, splitter
from ..widgets.messages import QUIET, Notice, OrEmpty
from ..widgets.shown import Disclosure, while_shown
from .behind import Behind
from .fit_panel import FitPanel
from .pinned import PinnedView

LEAST_PLOT = 160  # pixels, however many lines the legend has


class DistributionView(QWidget):
    def __init__(self, tools: WordTools) -> None:
        super().__init__()
        self._state = state = tools.words
        self._check = tools.check
        self.title, self.subtitle = ElidedLabel(role="title"), ElidedLabel(role="caption")
        self.plot = WordHistogram(state.session)
        self.picture = self.plot.save_button()
        self.sentence, self.verdict = label(wrap=True), label(role="caption", wrap=True)
        self.better = button("", self._show_better, "link")
        self.warnings = Notice(QUIET)
        self.behind, self.pinned = Behind(tools), PinnedView(state)
        self.fits = FitPanel(state)
        self.failure = button("See a word that fails", tools.show_failure, "link")
        links = (
            button("List its documents", self.behind.list_documents, "link"),
            button("Observed and expected", self.behind.list_expectations, "link"),
        )
        beside = card(scrolling(panel(column(self.fits, rule(), *links, self.failure, None, spacing=2))), margin=10)
        beside.setFixedWidth(self.fontMetrics().horizontalAdvance("Conditional log-log") + 120)
        self.details = Disclosure("Details", beside)
        heading = column(row(self.title, self.picture, self.details, grow=self.title), self.subtitle, spacing=0)
        words = self.sentence, row(self.verdict, self.better, grow=self.verdict)
        self._figure = OrEmpty(panel(column(self.plot, *words, grow=self.plot, spacing=2)))
        above = card(column(heading, self._figure, self.warnings, grow=self._figure, spacing=2), margin=10)
        plots = splitter("kept words", {above: 55, self.pinned: 45})
        parts = splitter("distribution", {plots: 66, self.behind: 34}, vertical=True)
        self.setLayout(row(parts, beside, grow=parts))
        self.plot.bar_clicked.connect(self.behind.list_documents)
        while_shown(self, tools.check.wanted)
        tools.check.changed.connect(self._show_check)
        self.fits.changed.connect(self._redraw)
        state.profile_changed.connect(self._show_profile)
        self._show_profile()
        self._show_check()

    def _show_profile(self) -> None:
        if profile := self._state.profile:
            self.title.setText(profile.subject.name)
            self.subtitle.setText(where_found(profile))
            self.sentence.setText(word_sentence(profile))
            if profile.subject.x.any() or any(part.b is not None for part in profile.classes):
                self._figure.show_content()
            else:
                self._figure.say(word_sentence(profile))
            self.warnings.say(profile.warnings)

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

    def _redraw(self) -> None:
        plot = self.plot
        plot.profile, plot.shown, plot.axes = self._state.profile, self._state.curves, self.fits.axes.currentData()
        plot.straighten = self.fits.straighten.isChecked()
        plot.check, plot.checked = self._check.value, self._state.checked
        self.fits.straighten.setEnabled(plot.axes in ("log-log", "at-least"))
        self.pinned.use_axes(plot.axes)
        plot.refresh()
        plot.setMinimumHeight(LEAST_PLOT + int(plot.legend.boundingRect().height()))
