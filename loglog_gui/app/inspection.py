"""What the Models page works out about the run and the result on show."""

from weakref import WeakKeyDictionary

import numpy as np

from ..engine.analyses.classify.model_tables import class_weight_table
from ..engine.base.arrays import Floats
from ..engine.base.progress import Progress
from ..engine.base.table import Table
from ..engine.base.wording import counted
from ..engine.evaluation import curves
from ..engine.evaluation.comparison import Comparison, Result
from ..engine.evaluation.curves import TradeOff
from ..engine.evaluation.recommendation import Recommendation, recommend
from ..engine.evaluation.run import Run, side_by_side
from ..engine.evaluation.significance import LEVEL, conclusions, verdicts
from ..engine.evaluation.tables import cell_words, disagreement_table, error_table, winners
from ..engine.evaluation.validation_curve import TrainingCurve, training_curve
from ..engine.tasks.names import FIND
from ..engine.training.model import Model
from .derived import Derived
from .models import EXPLAIN, ModelsState
from .session import Change
from .signals import Signal

Listed = tuple[Table, str]  # documents, and what is said of them


def _errors(result: Result, comparison: Comparison, cell: tuple[int, int] | None, progress: Progress) -> Listed:
    table = error_table(comparison, result, cell)
    if cell is None:
        return table, f"{counted(len(table.rows), 'error')}, {comparison.task.words.worst_errors} first"
    return table, f"{len(table.rows):,} {cell_words(comparison, cell)}"


def _disagreements(_: Result, comparison: Comparison, places: tuple[int, int | None], progress: Progress) -> Listed:
    result, other = comparison.results[places[0]], places[1]
    table = disagreement_table(comparison, result, result if other is None else comparison.results[other])
    if other is None:
        return table, "Train two or more models together to set one against another."
    pair = set(places)
    [verdict] = (each for each in verdicts(comparison) if {each.better, each.worse} == pair)
    better, worse, _ = np.bincount(winners(comparison, result, comparison.results[other]), minlength=3).tolist()
    ahead = comparison.task.words.better.lower()
    score = f"{result.caption} is {ahead} on {better:,} and {comparison.results[other].caption} on {worse:,}"
    judged = "The gap between them could be chance."
    if verdict.p < LEVEL:
        judged = f"{comparison.results[verdict.better].caption} has clearly the better {comparison.aim.measure_name}."
    return table, f"They disagree on {counted(len(table.rows), 'document')}: {score}. {judged}"


def _overlaid(comparison: Comparison, kind: str, output: int, progress: Progress) -> dict[int, curves.Curve]:
    y_true = comparison.answers
    results = {place: each for place, each in enumerate(comparison.results) if each.classifier.reads_text}
    if kind == "calibration":
        return {place: curves.calibration(each, y_true) for place, each in results.items() if each.probabilistic}
    curve = curves.roc if kind == "roc" else curves.precision_recall
    return {place: curve(each, y_true, output) for place, each in progress.each(list(results.items()))}


def _curve(
    result: Result, comparison: Comparison, output: int, can_move: bool, progress: Progress
) -> tuple[curves.Curve, TradeOff | None]:
    y_true = comparison.answers
    return curves.precision_recall(result, y_true, output), TradeOff.of(result, y_true, output) if can_move else None


class Inspection:
    def __init__(self, models: ModelsState) -> None:
        self.models = models
        jobs = models.jobs
        self.compared: Comparison | None = None  # the run on show, with any that it is set against
        self.owners: list[tuple[Run, int]] = []  # of each of its results
        self._runs: object = None
        self.lit = Signal[[int | None]]()  # the result that the pointer is on
        self.advice = Derived[Recommendation](jobs, "recommendation")
        self.overlaid = Derived[dict[int, curves.Curve]](jobs, "overlaid curves")
        self.conclusions = Derived[list[str]](jobs, "conclusions")
        self.errors = Derived[Listed](jobs, "errors")
        self.disagreements = Derived[Listed](jobs, "disagreements")
        self.weights = Derived[Table](jobs, "weights")
        self.curve = Derived[tuple[curves.Curve, TradeOff | None]](jobs, "curve")
        self.margins = Derived[Floats](jobs, "margins")
        self.training = Derived[TrainingCurve](jobs, "training curves")
        # They last as long as their results, and are not saved.
        self._training_curves: WeakKeyDictionary[Result, dict[str, TrainingCurve]] = WeakKeyDictionary()
        self.training.arrived.connect(self._keep_training_curve)
        models.session.on(Change.CORPUS, self.training.clear)
        models.runs_changed.connect(self._follow_run)
        models.result_changed.connect(self._follow_result)

    def _follow_run(self) -> None:
        run, other = self.models.run, self.models.against
        if self._runs != (runs := [(each.comparison, other and each.title) for each in (run, other) if each]):
            self._runs = runs
            self.compared = run.comparison if run else None
            self.owners = [(run, index) for index in range(len(run.comparison.results))] if run else []
            if run and other:
                self.compared, self.owners = side_by_side(run, other)
        self.advice.follow(lambda each, job: recommend(each), self.compared)
        self.conclusions.follow(lambda each, job: conclusions(each), self.compared)

    @property
    def chosen(self) -> int:
        """The chosen result's place among those compared."""
        own = self.models.run, self.models.index
        return next((place for place, owner in enumerate(self.owners) if owner == own), 0)

    def choose(self, place: int) -> None:
        run, index = self.owners[place]
        self.models.pick(index) if run is self.models.run else self.models.select(run, index)

    def overlay(self, kind: str, output: int) -> None:
        """`kind` is "precision", "roc" or "calibration". The first two are of one output."""
        self.overlaid.ask(_overlaid, self.compared, kind, output)

    def _follow_result(self) -> None:
        if self.models.result is None:
            for part in (self.errors, self.disagreements, self.weights, self.curve, self.margins):
                part.clear()

    def list_errors(self, cell: tuple[int, int] | None) -> None:
        """Those in one cell of the confusion matrix, or all."""
        if run := self.models.run:
            self.models.jobs.cancel(EXPLAIN)
            self.errors.ask(_errors, self.models.result, run.comparison, cell)

    def list_disagreements(self, other: int | None) -> None:
        if (result := self.models.result) and self.compared:
            self.models.jobs.cancel(EXPLAIN)
            self.disagreements.ask(_disagreements, result, self.compared, (self.chosen, other))

    def list_weights(self, model: Model | None, label: int) -> None:
        self.weights.ask(lambda model, label, job: class_weight_table(model, label), model, label)

    def draw_margins(self) -> None:
        if run := self.models.run:
            self.margins.ask(
                lambda result, of, job: curves.margins(result, of.answers), self.models.result, run.comparison
            )

    def draw_threshold(self, output: int) -> None:
        if (run := self.models.run) and (result := self.models.result):
            is_findable = run.comparison.outputs[output] in self.models.findable
            can_move = is_findable and result.classifier.reads_text and FIND in run.comparison.task.words.goals
            self.curve.ask(_curve, result, run.comparison, output, can_move)

    def training_curve(self, result: Result, against: str) -> TrainingCurve | None:
        return self._training_curves.get(result, {}).get(against)

    def draw_training_curve(self, against: str) -> None:
        """In place of any other that is being drawn."""
        if (run := self.models.run) and (result := self.models.result):
            self.training.title = f"Drawing the curves of {result.classifier.caption}"
            self.training.ask(training_curve, self.models.dataset, run.comparison, result, against)

    def _keep_training_curve(self) -> None:
        *_, result, against = self.training.of
        assert self.training.value
        self._training_curves.setdefault(result, {})[against] = self.training.value
