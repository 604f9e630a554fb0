"""All the models of a run at once."""

from collections.abc import Callable

import numpy as np

from ...app.inspection import Inspection
from ...engine.base.uncertainty import Estimate
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.evaluation.curves import Curve
from ...engine.evaluation.goals import measure_title
from ...engine.evaluation.leaderboard import leaderboard, ranking_order
from ...engine.stats.measures import MEASURES
from .. import theme
from ..plots.lines import Axis, Line, LinePlot
from ..plots.of_models import DifferencePlot, HeatPlot, Standing
from ..widgets.basics import Choice, ElidedLabel, button, label
from ..widgets.layouts import SnugScroll, column, panel, row, scrolling
from ..widgets.messages import OrEmpty
from ..widgets.shown import while_shown
from ..widgets.table_view import TableView
from .axes import NOTHING_TO_FIND, measure_axis, share_axis
from .result_tab import CompareTab, OutputChoice, series_of

KINDS = {
    "precision": "Precision and recall",
    "roc": "ROC",
    "calibration": "Calibration",
    "learning": "Learning curves",
    "seconds": "Score against time",
    "size": "Score against size",
}
MEANINGS = {
    "precision": "How precise each stays as it is made to find more of one class. In brackets: the average precision.",
    "roc": "The share of one class that is found, against the false alarms. In brackets: the area under the curve.",
    "calibration": "Whether 80% sure means right 80% of the time. In brackets: the mean gap.",
    "learning": "Would more documents help? Where a curve still climbs, they would.",
    "seconds": "Training and testing, summed over the folds.",
    "size": "How many numbers each model keeps, zeros left out.",
}
CALIBRATE = "Calibrate and train"
MOST_CLASSES = 100  # in the heat map; the largest
MOST_LINES = 8  # of conclusions; more are scrolled to


class Standings(CompareTab):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self.title = ElidedLabel(role="heading")
        self.plot = DifferencePlot(self.state.jobs)
        note = label(
            "A line is a 95% interval. Where it crosses 0, that model may be as good as the best.", "caption", True
        )
        self.setLayout(
            column(row(self.title, self.plot.save_button(), grow=self.title), self.plot, note, grow=self.plot)
        )
        self.link(self.plot)
        inspection.advice.changed.connect(self._show)

    def depends_on(self) -> object:
        return self.inspection.compared, self.inspection.chosen

    def show_result(self, comparison: Comparison, result: Result) -> None:
        self._show()

    def _show(self) -> None:
        if (advice := self.inspection.advice.value) is None:
            return
        [compared] = self.inspection.advice.of
        measure = MEASURES[compared.aim.measure]
        scale = 100 if measure.format.endswith("%") else 1

        def standing(result: Result) -> Standing:
            place, figure = compared.results.index(result), compared.figure(result)
            score = format(figure.value, measure.format) if figure else "none found"
            score += f", short on {compared.aim.target}" * compared.falls_short(result)
            gap = Estimate(0, 0, 0) if result is compared.leader else advice.differences[place]
            gap = gap and Estimate(*(scale * each for each in gap))
            return Standing(place, result.caption, series_of(compared, place), score, gap, result.classifier.reads_text)

        self.title.setText(measure_title(compared.aim) + " (lower is better)" * measure.is_error)
        title = "Points from the best" if scale == 100 else "Difference from the best"
        self.plot.set_rows(list(map(standing, compared.ranked)), title, self.inspection.chosen)


class ChartsTab(CompareTab):
    def __init__(self, inspection: Inspection, train: Callable[[], object]) -> None:
        super().__init__(inspection)
        self._train = train
        self.kind = Choice("Chart", self._show, KINDS, letters=17)
        self.label = OutputChoice(self._show)
        self.calibrate = button(CALIBRATE, self._calibrate, "link")
        self.plot = LinePlot(self.state.jobs, "Models")
        self.note = label(role="caption", wrap=True)
        self.stack = OrEmpty(panel(column(self.plot, self.note, grow=self.plot, spacing=2)))
        heading = row(self.kind, self.label, self.calibrate, None, self.plot.save_button())
        self.setLayout(column(heading, self.stack, grow=self.stack, spacing=4))
        self.link(self.plot)
        inspection.overlaid.arrived.connect(self._show_curves)
        self.state.curves_changed.connect(self._show)

    def depends_on(self) -> object:
        return self.inspection.compared, self.state.dataset is None

    def show_result(self, comparison: Comparison, result: Result) -> None:
        self.label.offer_outputs(comparison)
        self._show()

    def _calibrate(self) -> None:
        self.state.calibrate(True)
        self._train()

    def _show(self) -> None:
        if (compared := self.inspection.compared) is None:
            return
        kind = self.kind.currentData()
        self.label.setVisible(kind in ("precision", "roc"))
        can_calibrate = self.state.session.dataset is not None and not compared.aim.gives_probabilities
        self.calibrate.setVisible(kind == "calibration" and can_calibrate)
        self.note.setText(MEANINGS[kind])
        self.stack.show_content()
        if not compared.reads_text:
            self.stack.say("The baseline has no curves.")
        elif kind == "learning":
            self._show_learning(compared)
        elif kind in ("seconds", "size"):
            self._show_costs(compared, kind)
        elif self.label.currentData() is None:
            self.stack.say(NOTHING_TO_FIND)
        else:
            self.inspection.overlay(kind, self.label.currentData())

    def _line(self, compared: Comparison, place: int, curve: Curve, is_dotted: bool) -> Line:
        name = compared.results[place].caption + ("" if curve.area is None else f" ({curve.area:.3f})")
        return Line(name, curve.x, curve.y, series_of(compared, place), is_dotted, owner=place)

    def _show_curves(self) -> None:
        compared, kind, _ = self.inspection.overlaid.of
        if kind != self.kind.currentData():
            return
        curves = self.inspection.overlaid.value or {}
        lines = [self._line(compared, place, curve, kind == "calibration") for place, curve in curves.items()]
        x, y, diagonal = {
            "precision": ("Recall", "Precision", ""),
            "roc": ("Others wrongly given the label", "Recall", "Guessing"),
            "calibration": (*compared.task.words.reliability_axes, "Perfect"),
        }[kind]
        self.plot.set_lines(lines, share_axis(x), share_axis(y), diagonal)
        if not lines:
            self.stack.say("These models give margins, not probabilities.")

    def _show_costs(self, compared: Comparison, kind: str) -> None:
        lines = [
            self._line(
                compared, place, Curve(np.array([max(getattr(each, kind), 0.001)]), np.array([score.value])), True
            )
            for place, each in enumerate(compared.results)
            if each.classifier.reads_text and (score := compared.figure(each))
        ]
        x = Axis("Seconds" if kind == "seconds" else "Weights", logarithmic=True)
        self.plot.set_lines(lines, x, measure_axis(compared.aim))

    def _show_learning(self, compared: Comparison) -> None:
        results = ((run, run.comparison.results[index]) for run, index in self.inspection.owners)
        own = {place: (run, each) for place, (run, each) in enumerate(results) if each.classifier.reads_text}
        learned = self.state.learning_curves
        if all(each in learned for run, each in own.values() if run is self.state.run):
            lines = [self._line(compared, at, learned[each], True) for at, (_, each) in own.items() if each in learned]
            self.plot.set_lines(lines, Axis("Training documents", logarithmic=True), measure_axis(compared.aim))
        elif self.state.dataset is None:
            self.stack.say(f"This run is out of date: {self.state.why_out_of_date()}")
        else:
            advice = "Each model is trained again on ever larger parts of the training documents."
            self.stack.say(advice, actions={"Draw the learning curves": self.state.fit_learning_curves})


class HeatTab(CompareTab):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self.title = ElidedLabel(role="muted")
        self.plot = HeatPlot(self.state.jobs)
        self.setLayout(
            column(row(self.title, self.plot.save_button(), grow=self.title), scrolling(self.plot), spacing=2)
        )
        self.link(self.plot)

    def show_result(self, comparison: Comparison, result: Result) -> None:
        compared = self.inspection.compared or comparison
        results = [each for each in compared.ranked if each.classifier.reads_text] or compared.ranked
        sizes = np.array([each.documents for each in result.metrics.by_class])
        shown = np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(sizes))]).tolist()
        f1 = [[(each.metrics.by_class[at].f1 or (np.nan,))[0] for each in results] for at in shown]
        models = {compared.results.index(each): each.caption for each in results}
        self.plot.set_values(np.array(f1), [compared.outputs[at] for at in shown], models)
        largest = f" The {MOST_CLASSES} largest are shown." * bool(np.count_nonzero(sizes) > MOST_CLASSES)
        self.title.setText(f"F1 in percent: precision and recall in one figure.{largest}")


class FiguresTab(CompareTab):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self.view = TableView(self.state.jobs, "Leaderboard", stretch=["model", "note"])
        self.view.lines = 2  # the intervals leave room for a second line of a note
        self.conclusions = label(role="muted", wrap=True)
        self._remarks = SnugScroll(self.conclusions, MOST_LINES)
        table = row(self.view, column(self.view.save_button(), None), spacing=0)
        self.setLayout(column(table, self._remarks, grow=table))
        self.view.picked.connect(inspection.choose)
        self.state.result_changed.connect(lambda: self.view.select(inspection.chosen))
        while_shown(self, inspection.conclusions.wanted)
        inspection.conclusions.changed.connect(self._show_conclusions)
        self._show_conclusions()

    def show_result(self, comparison: Comparison, result: Result) -> None:
        compared = self.inspection.compared or comparison
        self.view.clear()
        self.view.colour("model", lambda place: theme.series_colour(series_of(compared, place)))
        table = leaderboard(compared)
        self.view.forget_order()
        self.view.set_table(table, ranking_order(compared))
        self.view.hide_column("note", not any(map(table.column("note").text, table.rows)))
        self.view.select(self.inspection.chosen)

    def _show_conclusions(self) -> None:
        self.conclusions.setText("\n".join(self.inspection.conclusions.value or ()))
        self._remarks.fit()
