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
from ..engine.evaluation.significance import headline, verdicts
from ..engine.evaluation.tables import cell_words, disagreement_table, error_table, winners
from ..engine.evaluation.validation_curve import TrainingCurve, training_curve
from ..engine.tasks.names import FIND
from ..engine.training.model import Model
from .derived import Derived
from .models import EXPLAIN, ModelsState
from .session import Change

Listed = tuple[Table, str]  # documents, and what is said of them


def _errors(result: Result, comparison: Comparison, cell: tuple[int, int] | None, progress: Progress) -> Listed:
    table = error_table(comparison, result, cell)
    if cell is None:
        return table, f"{counted(len(table.rows), 'error')}, {comparison.task.words.worst_errors} first"
    return table, f"{len(table.rows):,} {cell_words(comparison, cell)}"


def _disagreements(result: Result, comparison: Comparison, other: int | None, progress: Progress) -> Listed:
    table = disagreement_table(comparison, result, result if other is None else comparison.results[other])
    if other is None:
        return table, "Train two or more models together to set one against another."
    pair = {comparison.results.index(result), other}
    [verdict] = (each for each in verdicts(comparison) if {each.better, each.worse} == pair)
    winner = winners(comparison, comparison.results[verdict.better], comparison.results[verdict.worse])
    better, worse, _ = np.bincount(winner, minlength=3).tolist()
    ahead = comparison.task.words.better.lower()
    score = f"the first is {ahead} on {better:,} and the second on {worse:,}"
    return table, f"{verdict.sentence} They disagree on {counted(len(table.rows), 'document')}: {score}."


def _curve(
    result: Result, comparison: Comparison, kind: str, output: int, can_move: bool, progress: Progress
) -> tuple[curves.Curve, TradeOff | None]:
    y_true = comparison.answers
    if kind == "calibration":
        return curves.calibration(result, y_true), None
    if kind == "roc":
        return curves.roc(result, y_true, output), None
    return curves.precision_recall(result, y_true, output), TradeOff.of(result, y_true, output) if can_move else None


class Inspection:
    def __init__(self, models: ModelsState) -> None:
        self.models = models
        jobs = models.jobs
        self.headline = Derived[str](jobs, "headline")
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
        self.headline.follow(lambda each, job: headline(each), self.models.run.comparison if self.models.run else None)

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
        if run := self.models.run:
            self.models.jobs.cancel(EXPLAIN)
            self.disagreements.ask(_disagreements, self.models.result, run.comparison, other)

    def list_weights(self, model: Model | None, label: int) -> None:
        self.weights.ask(lambda model, label, job: class_weight_table(model, label), model, label)

    def draw_curve(self, kind: str, output: int) -> None:
        """`kind` is "precision", "roc", "calibration" or "margins". The first two are of one output."""
        if (run := self.models.run) is None or (result := self.models.result) is None:
            return
        comparison = run.comparison
        if kind == "margins":
            self.margins.ask(lambda result, of, job: curves.margins(result, of.answers), result, comparison)
        else:
            is_findable = kind == "precision" and comparison.outputs[output] in self.models.findable
            can_move = is_findable and result.classifier.reads_text and FIND in comparison.task.words.goals
            self.curve.ask(_curve, result, comparison, kind, output, can_move)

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
