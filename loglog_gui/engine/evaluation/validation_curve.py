"""Training beside held-out accuracy, against C or α or after each pass. Nothing is chosen by these curves.

Each point is what a comparison with that setting, or that limit on passes, would report: on all its splits, and from
a cold start, since a warm one stops at slightly different weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.table import Column, Table
from ..classifiers.auto import Auto
from ..classifiers.classifier import Classifier, Learner, Tunable
from ..classifiers.fitted import Fitted
from ..classifiers.loglog_nb import LogLogBayes
from ..classifiers.majority import Majority
from ..classifiers.naive_bayes import LOG_ZERO
from ..classifiers.predictors import Linear
from ..classifiers.registry import parse_classifier
from ..features.dataset import Dataset
from ..training.examples import Examples
from .comparison import Comparison, Result
from .plan import EvaluationSettings
from .use_case import compare_classifiers

SETTING = "setting"
PASS = "pass"
SYMBOLS = {"C": "C", "alpha": "α"}


@dataclass(frozen=True)
class TrainingCurve:
    against: str  # "C", "alpha" or "pass"
    values: tuple[float, ...]  # rising; what follows has an entry for each
    training_accuracy: tuple[float, ...]
    held_out_accuracy: tuple[float, ...]
    nonzero_weights: tuple[float, ...]  # the mean over the splits, without the intercepts
    all_weights: float
    on_test_documents: bool
    warnings: list[str]
    # Only for a model whose own α is 0: held-out accuracy if a document that no class can have counts as an error.
    strict_accuracy: float | None = None


class _Tally(NamedTuple):
    """One model on one split. Tallies add up over the splits."""

    training: int
    training_right: int
    held_out: int
    held_out_right: int
    weights: int
    nonzero_weights: int
    unconverged: int


class _Split:
    def __init__(
        self, dataset: Dataset, learner: Learner, rows: tuple[Ints, Ints], seed: int, progress: Progress
    ) -> None:
        self._progress = progress
        self.examples = Examples.of(dataset, learner, rows[0], seed, progress)
        self._inputs = [self.examples.inputs(each) for each in rows]
        self._y_true = [dataset.corpus.targets.labels[each] for each in rows]

    @property
    def has_one_class(self) -> bool:
        """Holding out a class's only document may leave nothing to learn."""
        return len(self.examples.classes) < 2

    def fit(self, learner: Learner, progress: Progress) -> Fitted:
        learner = Majority() if self.has_one_class else learner
        return learner.fit(self.examples.problem(learner, progress), progress)

    def _is_right(self, fitted: Fitted, side: int) -> Bools:
        y_pred = fitted.classes[fitted.own_scores(self._inputs[side], self._progress).argmax(axis=1)]
        is_right: Bools = y_pred == self._y_true[side]
        return is_right

    def tally(self, fitted: Fitted) -> _Tally:
        predictor = fitted.predictor
        assert isinstance(predictor, Linear | LogLogBayes)
        weights = predictor.weights if isinstance(predictor, Linear) else predictor.log_rates
        training, held_out = self._is_right(fitted, 0), self._is_right(fitted, 1)
        return _Tally(
            training=len(training),
            training_right=int(training.sum()),
            held_out=len(held_out),
            held_out_right=int(held_out.sum()),
            weights=weights.size,
            nonzero_weights=int(np.count_nonzero(weights)),
            unconverged=int(not fitted.converged),
        )

    def ruled_out(self, unsmoothed: Fitted) -> tuple[int, int, int]:
        """Held-out documents impossible under their own class; under every class; and so, yet labelled rightly."""
        assert isinstance(unsmoothed.predictor, Linear)
        is_zero = (unsmoothed.predictor.weights == LOG_ZERO).astype(np.float32)
        is_impossible = self._inputs[1].counts[:, unsmoothed.terms] @ is_zero > 0  # documents × classes
        is_own = self._y_true[1][:, None] == unsmoothed.classes
        fits_none = is_impossible.all(axis=1)
        is_lucky = fits_none & self._is_right(unsmoothed, 1)
        return int((is_impossible & is_own).sum()), int(fits_none.sum()), int(is_lucky.sum())


def why_no_curve(dataset: Dataset, classifier: Classifier, against: str) -> str:
    """Empty if there is one."""
    if against not in (SETTING, PASS):
        return f"A training curve is by “{SETTING}” or by “{PASS}”, not by “{against}”."
    if reason := dataset.corpus.targets.task.words.cannot.get("curves"):
        return reason
    if isinstance(classifier, Auto):
        return "The automatic search tries many models. Train the one that it chose to see these curves."
    if against == SETTING and not isinstance(classifier, Tunable):
        return f"{classifier.title} has no C or α. The SVMs, logistic regression and naive Bayes have one."
    if against == PASS and not classifier.makes_passes:
        return f"{classifier.title} is not trained in passes. The perceptrons, SVMs and logistic regression are."
    return ""


def values_to_try(learner: Tunable) -> list[float]:
    """Tuning's grid, ten times its strongest regularisation, the value that is set, and 0 where it is allowed."""
    least, most = learner.declaration(learner.tuned).bounds or (0, np.inf)
    strongest, weakest = learner.grid[0], learner.grid[-1]
    underfitting = float(f"{strongest * 10 if strongest > weakest else strongest / 10:.3g}")
    values = {0.0, underfitting, *learner.grid, getattr(learner, learner.tuned)}
    return sorted(value for value in values if least <= value <= most)


def _by_setting(dataset: Dataset, comparison: Comparison, learner: Tunable, progress: Progress) -> TrainingCurve:
    values = values_to_try(learner)
    splits = comparison.plan.splits
    tallies: list[list[_Tally]] = []
    ruled_out = np.zeros(3, int)
    for rows, part in zip(splits, progress.steps(len(splits)), strict=True):
        split = _Split(dataset, learner, rows, comparison.settings.seed, part)
        tallies.append([])
        for value, step in zip(values, part.steps(len(values)), strict=True):
            fitted = split.fit(learner.at(value), step)
            tallies[-1].append(split.tally(fitted))
            if value == 0:
                ruled_out += split.ruled_out(fitted)
            step.report(1)
    notes = []
    own, every, lucky = ruled_out.tolist()
    if values[0] == 0:
        notes.append(
            f"At α = 0 an unseen word rules out the right class for {own:,} of {len(comparison.y_true):,} documents, "
            f"and every class for {every:,}, which get the class with the fewest such words."
        )
    if rough := [f"{value:g}" for at, value in enumerate(values) if any(each[at].unconverged for each in tallies)]:
        notes.append(f"Training did not converge at {SYMBOLS[learner.tuned]} = {', '.join(rough)}.")
    curve = _pooled(dataset, comparison, learner.tuned, values, tallies, notes)
    if getattr(learner, learner.tuned) == 0:
        right = sum(each[0].held_out_right for each in tallies)
        return replace(curve, strict_accuracy=(right - lucky) / len(comparison.y_true))
    return curve


def _passes(split: _Split, learner: Learner, progress: Progress) -> list[_Tally]:
    if split.has_one_class:
        return [split.tally(split.fit(learner, progress))]
    tallies: list[_Tally] = []
    problem = split.examples.problem(learner, progress)
    learner.fit(replace(problem, on_pass=lambda fitted: tallies.append(split.tally(fitted))), progress)
    return tallies


def _by_pass(dataset: Dataset, comparison: Comparison, result: Result, progress: Progress) -> TrainingCurve:
    splits = comparison.plan.splits
    tallies = []
    for rows, trial, part in zip(splits, result.trials, progress.steps(len(splits)), strict=True):
        learner = parse_classifier(trial.recipe[0][0]) if trial.recipe else result.classifier  # as tuned on this split
        assert isinstance(learner, Learner)
        tallies.append(_passes(_Split(dataset, learner, rows, comparison.settings.seed, part), learner, part))
        part.report(1)
    most = max(map(len, tallies))
    padded = [each + each[-1:] * (most - len(each)) for each in tallies]  # a split that has stopped keeps its model
    return _pooled(dataset, comparison, PASS, range(1, most + 1), padded, [])


def _pooled(
    dataset: Dataset,
    comparison: Comparison,
    against: str,
    values: Sequence[float],
    tallies: list[list[_Tally]],  # splits × values
    notes: list[str],
) -> TrainingCurve:
    totals = [_Tally(*each) for each in np.sum(tallies, axis=0).tolist()]
    on_test = comparison.settings.method_for(dataset.corpus) == "test"
    scored_on = "Held-out here means the test documents" if on_test else comparison.plan.description
    caution = f"{scored_on}. If you choose a setting by this curve, its score on them will be too high."
    if not comparison.aim.is_plain:
        notes = [*notes, "These curves take the highest score as the answer, with no threshold or calibration."]
    return TrainingCurve(
        against=against,
        values=tuple(values),
        training_accuracy=tuple(total.training_right / total.training for total in totals),
        held_out_accuracy=tuple(total.held_out_right / total.held_out for total in totals),
        nonzero_weights=tuple(total.nonzero_weights / len(tallies) for total in totals),
        all_weights=totals[0].weights / len(tallies),
        on_test_documents=on_test,
        warnings=[caution, *notes],
    )


def training_curve(
    dataset: Dataset, comparison: Comparison, result: Result, against: str, progress: Progress
) -> TrainingCurve:
    """For a result to which `why_no_curve` has no objection."""
    if against == PASS:
        return _by_pass(dataset, comparison, result, progress.wordless())
    assert isinstance(result.classifier, Tunable)
    return _by_setting(dataset, comparison, result.classifier, progress.wordless())


def curve_of(
    dataset: Dataset, classifier: Classifier, against: str, settings: EvaluationSettings, progress: Progress
) -> TrainingCurve:
    if reason := why_no_curve(dataset, classifier, against):
        raise LogLogError(reason)
    comparison = compare_classifiers(dataset, [classifier], settings, progress.part(0, 0.2))
    return training_curve(dataset, comparison, comparison.results[0], against, progress.part(0.2, 1))


def curve_table(curve: TrainingCurve) -> Table:
    """Accuracy against a setting and error against the pass, as they are drawn."""
    held_out = "Test" if curve.on_test_documents else "Held-out"
    values = np.array(curve.values)
    columns = [Column(curve.against, {PASS: "Pass", "alpha": "α"}.get(curve.against, curve.against), values, "g")]
    for documents, accuracy in (("Training", curve.training_accuracy), (held_out, curve.held_out_accuracy)):
        name, figures = ("error", 1 - np.array(accuracy)) if curve.against == PASS else ("accuracy", np.array(accuracy))
        columns.append(Column(documents, f"{documents} {name}", figures, ".2%"))
    if curve.strict_accuracy is not None:
        strict = np.where(values == 0, curve.strict_accuracy, np.nan)
        columns.append(Column("strict", "Accuracy if ruled out counts as wrong", strict, ".2%"))
    columns.append(Column("nonzero", "Weights that are not 0", np.array(curve.nonzero_weights), ",.0f"))
    columns.append(Column("all", "All weights", np.full(len(values), curve.all_weights), ",.0f"))
    return Table(columns, np.arange(len(values)))
