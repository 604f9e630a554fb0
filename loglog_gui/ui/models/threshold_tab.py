"""One model's precision-recall curve: what the handle stands for, and the way from there to a goal."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from ...app.inspection import Inspection
from ...app.models import ModelsState
from ...engine.base.wording import percentage
from ...engine.evaluation.comparison import Comparison, Result
from ...engine.evaluation.curves import TradeOff
from ...engine.evaluation.goals import threshold_caveat, threshold_reading
from ...engine.tasks.goal import USUAL_RECALL
from ..plots.lines import Line
from ..plots.threshold import ThresholdPlot
from ..widgets.basics import button, label
from ..widgets.layouts import column, panel, row
from ..widgets.messages import OrEmpty
from .axes import NOTHING_TO_FIND, share_axis
from .result_tab import OutputChoice, ResultTab, series_of

DRAG = "Drag the ring to find more or fewer."


class ThresholdPanel(QFrame):
    def __init__(self, state: ModelsState, plot: ThresholdPlot, train: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setFixedWidth(280)
        self._state, self._plot, self._train = state, plot, train
        self._name = ""  # of the class on the curve
        self._run = state.run
        aim = state.run and state.run.comparison.aim
        trained_for = (aim.sought_name, aim.target, aim.wanted) if aim and aim.is_finding else None
        # Set since that run came on show, which may have been before this was built.
        self._has_new_goal = trained_for != (state.goal.find, *self._target())
        self.figures = label(role="heading", wrap=True)
        self.documents = label(wrap=True)
        self.train_button = button("", self._train_with_it, "primary")
        self.own = label(role="caption", wrap=True)
        self.advice = label(role="caption", wrap=True)
        parts = self.figures, self.documents, self.own, None, self.advice, self.train_button
        self.setLayout(column(*parts, margin=10, spacing=5))
        plot.moved.connect(self._read_out)
        plot.let_go.connect(self._set_goal)
        state.goal_changed.connect(self._goal_changed)
        state.result_changed.connect(self._note_run)
        state.jobs.changed.connect(self._read_out)

    def attach(self, name: str, own: tuple[float, float] | None, trade_off: TradeOff | None) -> None:
        """The handle starts where the model is, unless a goal for this class was set while looking at this run."""
        self._name = name
        self.own.setText(self._about_model(own))
        self.advice.setText(f"{DRAG} {threshold_caveat(trade_off)}" if trade_off else "")
        place = trade_off.place_of("recall", own[0] if own else USUAL_RECALL) if trade_off else 0
        self._plot.set_marks(own, trade_off, place)
        self.setVisible(trade_off is not None)
        self._follow_goal()

    def _about_model(self, own: tuple[float, float] | None) -> str:
        sentence = "This model has recall {:.1%}, precision {:.1%}.".format(*own) if own else "This model finds none."
        run, result = self._state.run, self._state.result
        if run and result and run.comparison.falls_short(result):
            aim = run.comparison.aim
            if aim.sought_name == self._name:
                sentence += f" It was set for {percentage(aim.wanted)} {aim.target}, so here the gap is wide."
        return sentence

    def _goal(self) -> tuple[str, float] | None:
        """The goal's target and wanted share, if it is to find this class."""
        return self._target() if self._state.goal.find == self._name else None

    def _target(self) -> tuple[str, float]:
        goal = self._state.goal
        return ("precision", goal.precision) if goal.precision else ("recall", goal.recall or USUAL_RECALL)

    def _note_run(self) -> None:
        if self._run is not self._state.run:
            self._run = self._state.run
            self._has_new_goal = False

    def _goal_changed(self) -> None:
        self._has_new_goal = True
        self._follow_goal()

    def _follow_goal(self) -> None:
        goal = self._goal() if self._has_new_goal else None
        if (trade_off := self._plot.trade_off) and goal and not self._plot.is_held:
            self._plot.move_to(trade_off.place_of(*goal))
        self._read_out()

    def _offered(self, trade_off: TradeOff) -> tuple[str, float]:
        """A goal that was typed stays as typed for as long as the handle is where it put it."""
        goal, place = self._goal(), self._plot.place
        return goal if goal and trade_off.place_of(*goal) == place else ("recall", trade_off.wanted(place))

    def _read_out(self) -> None:
        if trade_off := self._plot.trade_off:
            figures, documents = threshold_reading(trade_off, self._plot.place)
            self.figures.setText(figures)
            self.documents.setText(documents)
            target, wanted = self._offered(trade_off)
            self.train_button.setText(f"Train for {percentage(wanted)} {target}")
            if not self._state.can_train and self.train_button.hasFocus():
                self.setFocus()  # or Qt would hand it to whatever comes next
            self.train_button.setEnabled(self._state.can_train)

    def _set_goal(self) -> None:
        if trade_off := self._plot.trade_off:
            self._state.find(self._name, *self._offered(trade_off))

    def _train_with_it(self) -> None:
        self._set_goal()
        self._train()


class ThresholdTab(ResultTab):
    def __init__(self, inspection: Inspection, train: Callable[[], object]) -> None:
        super().__init__(inspection)
        self.label = OutputChoice(self._show)
        self.plot = ThresholdPlot(self.state.jobs, "Threshold")
        self.threshold = ThresholdPanel(self.state, self.plot, train)
        self.stack = OrEmpty(panel(row(self.plot, self.threshold, grow=self.plot)))
        self.setLayout(column(row(self.label, None, self.plot.save_button()), self.stack, grow=self.stack, spacing=4))
        inspection.curve.arrived.connect(self._show_curve)

    def depends_on(self) -> object:
        return super().depends_on(), self.state.findable

    def show_result(self, comparison: Comparison, result: Result) -> None:
        self.label.offer_outputs(comparison)
        self._show()

    def show_sought(self) -> None:
        self.label.setCurrentText(self.state.goal.find)
        self._show()

    def _show(self) -> None:
        if self.label.currentData() is None:
            self.stack.say(NOTHING_TO_FIND)
        else:
            self.stack.show_content()
            self.inspection.draw_threshold(self.label.currentData())

    def _show_curve(self) -> None:
        result, comparison, output, _ = self.inspection.curve.of
        assert self.inspection.curve.value
        curve, trade_off = self.inspection.curve.value
        figures = result.metrics.by_class[output]
        own = (figures.recall.value, figures.precision.value) if figures.recall and figures.precision else None
        self.threshold.attach(comparison.outputs[output], own, trade_off)
        compared = self.inspection.compared or comparison
        series = series_of(compared, self.inspection.chosen or 0)
        line = Line(f"Average precision {curve.area:.3f}", curve.x, curve.y, series)
        self.plot.set_lines([line], share_axis("Recall"), share_axis("Precision"))
