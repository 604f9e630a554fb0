"""Beside the histogram: which curves to draw, and their figures."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from ...app.words import WordsState
from ...engine.analyses.words.exponents import exponent_text
from ...engine.analyses.words.profile import CURVES, WordFit
from ...engine.base.uncertainty import Estimate
from ...engine.base.wording import short
from ...engine.distributions.intervals import Withheld
from ...engine.distributions.registry import FAMILIES, RIVALS
from .. import theme
from ..plots.word_histogram import AXES
from ..widgets.basics import Check, Choice, SeriesCheck, button, elided, label, say_or_hide, tip, unmarked
from ..widgets.layouts import column, row, rule

MOST_OVERLAID = 8
OVERLAY_HELP = "Each class's points and curve, with its own b and the a above, corrected if possible."
FIGURES_HELP = (
    "a, the exponent, is shared by all words: nearer −2 means a heavier tail. "
    "b, the mean or the rate per thousand running words is the word's own. "
    "The curve is drawn with the first figures, whose a is too low when documents are few. "
    "Quote and compare the corrected ones. In brackets are 95% intervals. "
    "There are none if a fit hits its limit, as when documents are too short for words to repeat. "
    "The loss is the negative log-likelihood of the word's counts: lower is better. "
    "A model that knows each document's length has an advantage, which the picture does not show."
)


def _with_interval(name: str, estimate: Estimate, scale: float = 1) -> str:
    value, low, high = (short(number * scale) for number in estimate)
    return f"{name} {value} ({low}{' to ' if '−' in low else '–'}{high})"


def _figures(curve: WordFit) -> str:
    fit, family = curve.fit, curve.fit.family
    name, scale = ("rate ‰", 1000) if family.own_name == "rate" else (family.own_name, 1)
    fitted = f"{name} {short(scale * family.natural(fit.own)[0])}"
    own = _with_interval(name, curve.own, scale) if curve.own else None
    if fit.a is None:
        lines = [own] if own else [fitted, "interval: too few to judge"]
    elif isinstance(curve.a, Withheld):
        lines = [f"a {short(fit.a)}, {fitted}", f"corrected: {exponent_text(curve.a)}"]
    else:
        lines = [f"a {short(fit.a)}, {fitted}", "corrected:", f"  {_with_interval('a', curve.a)}"]
        lines.append(f"  {own or f'{name}: too few to judge'}")
    return "\n".join([*lines, f"loss {fit.nll:,.1f}{', given the lengths' if family.uses_length else ''}"])


class FitPanel(QWidget):
    changed = Signal()

    def __init__(self, state: WordsState) -> None:
        super().__init__()
        self._state = state
        self.switches = {name: self._switch(name) for name in CURVES}
        self.figures = {name: label(role="caption", wrap=True) for name in CURVES}
        curves = column(spacing=4)
        for name, figures in self.figures.items():
            figures.setContentsMargins(23, 0, 0, 2)
            figures.setToolTip(tip(FIGURES_HELP))
            curves.addWidget(self.switches[name])
            curves.addWidget(figures)
        self.straighten = Check(
            "Plot against x + b",
            lambda _: self.changed.emit(),
            "On this axis the log-log curve is a straight line of slope a.",
        )
        self.axes = Choice("Axes", self.changed.emit, {name: title for name, (title, _) in AXES.items()})
        for place, (_, help) in enumerate(AXES.values()):
            self.axes.setItemData(place, tip(help), Qt.ItemDataRole.ToolTipRole)
        self.overlay = button("Overlay classes", None, help=OVERLAY_HELP)
        self.classes = QMenu(self.overlay)
        self.overlay.setMenu(self.classes)
        self.class_figures = label(role="caption", wrap=True)
        self.setLayout(
            column(
                label("Curves", "section"),
                curves,
                rule(),
                row(label("Axes", "muted"), self.axes, grow=self.axes),
                self.straighten,
                self.overlay,
                self.class_figures,
                spacing=6,
            )
        )
        self.setContentsMargins(0, 0, 4, 0)
        state.profile_changed.connect(self._show_profile)
        state.lexicon_changed.connect(self._list_classes)
        self._list_classes()
        self._show_profile()

    def _switch(self, name: str) -> QCheckBox:
        title = CURVES[name] if name in FAMILIES else "Own exponent"
        return SeriesCheck(
            title,
            theme.model_series(list(CURVES).index(name)),
            partial(self._state.show_curve, name),
            RIVALS[name].summary,
        )

    def _list_classes(self) -> None:
        lexicon = self._state.lexicon
        classes = lexicon.corpus.targets.scheme.outputs if lexicon else ()
        self.overlay.setVisible(len(classes) > 1)
        self.classes.clear()
        if len(classes) <= MOST_OVERLAID:
            self.classes.addAction("All", lambda: self._state.overlay(list(range(len(classes)))))
        self.classes.addAction("None", lambda: self._state.overlay([]))
        self.classes.addSeparator()
        for number, name in enumerate(classes):
            action = self.classes.addAction(unmarked(name), partial(self._toggle_class, number))
            action.setCheckable(True)
            action.setData(number)

    def _toggle_class(self, number: int) -> None:
        labels = self._state.overlaid
        self._state.overlay(
            [other for other in labels if other != number] if number in labels else [*labels, number][-MOST_OVERLAID:]
        )

    def _show_profile(self) -> None:
        state, profile = self._state, self._state.profile
        for name, figures in self.figures.items():
            curve = profile.curves.get(name) if profile else None
            figures.setText(_figures(curve) if curve else "not fitted yet" if profile and profile.curves else "no fit")
            figures.setVisible(name in state.curves)
            self.switches[name].setChecked(name in state.curves)
        for action in self.classes.actions():
            action.setChecked(action.data() in state.overlaid)
        lines = []
        if profile:
            names = profile.subject.lexicon.corpus.targets.scheme.outputs
            for part in profile.classes:
                b = "absent" if part.b is None else f"b {short(part.b)}"
                lines.append(f"{elided(self, names[part.label], 125)}: {b}")
        say_or_hide(self.class_figures, "\n".join(lines))
        self.changed.emit()
