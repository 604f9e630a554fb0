"""Rennie's paper worked through for the word on show, at any a and b."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from ...app.word_tools import WordTools
from ...engine.analyses.words.profile import Profile
from ...engine.analyses.words.working import Values, Working, conditional_line, formula, gradients, loss_line
from ...engine.base import ticks
from .. import theme
from ..plots.lines import Axis, Line, LinePlot
from ..plots.plot import Plot
from ..plots.surface import SurfacePlot
from ..plots.word_histogram import WordHistogram
from ..widgets.basics import ElidedLabel, button, label
from ..widgets.form import SettingsForm
from ..widgets.layouts import GAP, card, column, panel, row, rule, scrolling
from ..widgets.messages import OrEmpty
from ..widgets.shown import when_shown, while_shown

STEPS = 100  # of a slider, to a unit of α or β
AIRY = "<div style='line-height: 140%'>{}</div>"
NOTE = (
    "a = −exp α − 2 and b = exp β. At the fit, ∂J/∂β is 0. All words share a, so ∂J/∂α is 0 only when summed over them."
)


def equation() -> QLabel:
    equation = label(wrap=True)
    equation.setTextFormat(Qt.TextFormat.RichText)
    return equation


def _titled(title: str, plot: Plot) -> QWidget:
    heading = ElidedLabel(title, "heading")
    return card(column(row(heading, plot.save_button(), grow=heading), plot, grow=plot, spacing=0), margin=8)


class PaperView(QWidget):
    def __init__(self, state: WordTools) -> None:
        super().__init__()
        self._state = state
        self._profile: Profile | None = None
        self._fitted = Values()
        self.working: Working | None = None
        self.title = ElidedLabel(role="heading")
        self.formula, self.gradients, self.conditional = equation(), equation(), equation()
        self.loss = label(wrap=True)
        self.form = SettingsForm(Values(), lambda: self._try(self.form.value, typed=True))
        self.sliders = {name: self._slider(name) for name in ("a", "b")}
        self.reset = button("Back to the fit", lambda: self._try(self._fitted), "link")
        self.histogram = WordHistogram(state.session, small=True)
        self.histogram.shown = ("loglog",)
        self.sums = LinePlot(state.jobs, "Partial sums of Z")
        self.surface = SurfacePlot(state.jobs)
        self.form.setMaximumWidth(230)
        values = row(self.form, column(*self.sliders.values()))
        equations = column(
            self.formula,
            values,
            self.loss,
            rule(),
            self.gradients,
            label(NOTE, "caption", True),
            rule(),
            self.conditional,
            None,
            spacing=6,
        )
        grid = QGridLayout()
        grid.setSpacing(GAP)
        sheet = scrolling(panel(equations))
        grid.addWidget(card(row(self.title, self.reset, grow=self.title), sheet, grow=sheet, margin=10), 0, 0)
        grid.addWidget(_titled("The curve", self.histogram), 0, 1)
        grid.addWidget(_titled("The likelihood: click to try a point", self.surface), 1, 0)
        grid.addWidget(_titled("The partial sums converge on Z", self.sums), 1, 1)
        for place, stretch in enumerate((62, 38)):
            grid.setColumnStretch(place, stretch)
            grid.setRowStretch(place, stretch)
        grid.setContentsMargins(0, 0, 0, 0)
        self._stack = OrEmpty(panel(grid), "school-outline")
        self.setLayout(column(self._stack))
        self.surface.clicked.connect(lambda alpha, beta: self._try(Values.at(alpha, beta)))
        while_shown(self, state.surface.wanted)
        state.surface.arrived.connect(self._show_surface)
        state.working.arrived.connect(self._show)
        show_profile = when_shown(self, self._show_profile)
        state.words.profile_changed.connect(show_profile)
        show_profile()
        self._show_surface()

    def _slider(self, name: str) -> QSlider:
        """An offset from the fitted value, on the scale of α or β."""
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(-3 * STEPS, 3 * STEPS)
        slider.setSingleStep(3)
        slider.setPageStep(25)
        slider.setAccessibleName(f"Slide {name}")
        slider.valueChanged.connect(lambda: self._slide())
        return slider

    def _slide(self) -> None:
        alpha, beta = self._fitted.logarithms
        self._try(Values.at(alpha - self.sliders["a"].value() / STEPS, beta + self.sliders["b"].value() / STEPS))

    def _show_profile(self) -> None:
        profile = self._state.words.profile
        self._profile = profile if profile and profile.curves else None
        self.histogram.profile = self._profile
        if self._profile is None:
            self._stack.say("Choose a word that occurs", "The paper's equations are worked through with its counts.")
            return
        self._stack.show_content()
        self.title.setText(f"Rennie (2005) for “{self._profile.subject.name}”")
        fit = self._profile.curves["loglog"].fit
        self._fitted = Values.at(fit.shared[0], fit.own[0])
        self._try(self._fitted)

    def _show_surface(self) -> None:
        self.surface.surface = self._state.surface.value
        self.surface.refresh()

    def _try(self, values: Values, typed: bool = False) -> None:
        if (profile := self._profile) is None or (typed and self.form.error.text()):
            return
        if not typed:
            self.form.set_value(Values(float(f"{values.a:.5g}"), float(f"{values.b:.4g}")))
        (alpha, beta), (fitted_alpha, fitted_beta) = values.logarithms, self._fitted.logarithms
        for slider, offset in zip(self.sliders.values(), (fitted_alpha - alpha, beta - fitted_beta), strict=True):
            with QSignalBlocker(slider):
                slider.setValue(round(offset * STEPS))
        self._state.work_through(profile, values)

    def _show(self) -> None:
        profile, _ = self._state.working.of
        self.working = working = self._state.working.value
        assert working
        is_moved = working.values != self._fitted
        self.reset.setEnabled(is_moved)
        self.formula.setText(AIRY.format(formula(working)))
        self.loss.setText(loss_line(working, profile.curves["loglog"].fit.nll))
        self.gradients.setText(AIRY.format(gradients(working)))
        self.conditional.setText(AIRY.format(conditional_line(working)))
        self.histogram.trial = working.curve if is_moved else None
        self.histogram.refresh()
        self.surface.values = working.values
        self.surface.refresh()
        line = Line("", working.terms.astype(float), working.partial_sums, theme.INK, dotted=len(working.terms) < 30)
        self.sums.set_lines(
            [line], Axis("Terms summed", logarithmic=True), Axis("Share of Z", ticks.percent, format=".3%")
        )
