"""Fitting any classifier to some rows of a dataset, with whatever tuning or search it asks for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..classifiers.auto import Auto
from ..classifiers.classifier import Classifier, Learner, Tunable
from ..classifiers.fitted import Coverage, Fitted, Recipe, combine
from ..classifiers.majority import Majority
from ..classifiers.predictors import calibrated
from ..classifiers.problem import LossListener, ignore_loss
from ..classifiers.registry import parse_classifier
from ..corpus.shaping.folds import unit_ids_of
from ..features.dataset import Dataset
from ..features.inputs import Inputs
from ..runtime.executors import SERIAL
from ..stats.calibration import MOST_FOR_A_SLOPE, finite, temperature_slope
from ..stats.metrics import fold_inflation
from ..stats.sampling import Sampling
from ..tasks.goal import USUAL_GOAL, Aim, Goal, figure
from .examples import INNER_FOLDS, Examples
from .out_of_fold import (
    FOLDS,
    OutOfFoldScores,
    Thresholded,
    baseline_rule,
    calibrate_and_threshold,
    coverage_table,
    out_of_fold,
)
from .reductions import fit_task
from .search import Search
from .tuning import best_of, try_grid

SEARCHING = 0.9  # of the work of a search and its final fit
THRESHOLDING = 0.75  # of the work of a fit and the inner folds that set its rule
MANY_DOCUMENTS = 20_000


def _fit_learner(learner: Learner, examples: Examples, aim: Aim, progress: Progress, on_loss: LossListener) -> Fitted:
    progress.check()
    tuned = INNER_FOLDS / (INNER_FOLDS + 1)
    if (
        isinstance(learner, Tunable)
        and learner.tune
        and (tuning := try_grid(learner, examples, aim, progress.part(0, tuned)))
    ):
        best = best_of(learner, tuning, aim)
        fitted = _fit_learner(best, examples, aim, progress.part(tuned, 1), on_loss)
        return replace(fitted, recipe=((best.spec, 1.0),), tuning=tuning)
    [fitted] = fit_task(learner, examples, progress, on_loss=on_loss)
    return fitted


@dataclass(frozen=True, eq=False)
class Fitting:
    """All that one fit needs, as settings and arrays, so that it can be sent to another process."""

    members: tuple[tuple[Learner, Examples], ...]
    aim: Aim
    recipe: Recipe = ()  # their weights, if a search chose them
    tabulates: bool = True  # accuracy against coverage, which a passing fit has no use for

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        classifier: Classifier,
        rows: Ints,
        seed: int,
        progress: Progress,
        recipe: Recipe = (),
        goal: Goal = USUAL_GOAL,
    ) -> Fitting:
        aim = Aim.of(goal, dataset.corpus.targets.scheme)
        if reason := classifier.why_not(aim.task):
            raise LogLogError(reason)
        if not dataset.corpus.targets.has_two_labels(rows):
            classifier, recipe = Majority(), ()
        members = []
        for learner in [parse_classifier(spec) for spec, _ in recipe] or [classifier]:
            assert isinstance(learner, Learner), "a search needs its recipe"
            members.append((learner, Examples.of(dataset, learner, rows, seed, progress)))
        return cls(tuple(members), aim, recipe)

    def fit(self, progress: Progress, on_loss: LossListener = ignore_loss) -> Fitted:
        learner, examples = self.members[0]
        if learner.reads_text and not examples.can_teach:
            return Fitting(((Majority(), examples),), self.aim).fit(progress)
        if not self.aim.needs_inner_folds:
            return self._fit_scores(progress, on_loss)
        if not learner.reads_text:
            return replace(self._fit_scores(progress, on_loss), rule=baseline_rule(self.aim, examples))
        fitted = self._fit_scores(progress.part(0, 1 - THRESHOLDING), on_loss)
        return self._thresholded(fitted, progress.part(1 - THRESHOLDING, 1).wordless())

    def _fit_scores(self, progress: Progress, on_loss: LossListener) -> Fitted:
        steps = progress.wordless().steps(len(self.members))
        parts = [
            _fit_learner(*member, self.aim, step, on_loss) for member, step in zip(self.members, steps, strict=True)
        ]
        return self._combined(parts)

    def _combined(self, parts: Sequence[Fitted]) -> Fitted:
        return combine(parts, self.recipe) if self.recipe else parts[0]

    def _out_of_fold(self, fitted: Fitted, progress: Progress, most: int = FOLDS) -> OutOfFoldScores | None:
        """The same fit again within each inner fold, with whatever tuning chose. None if no fold can be made."""
        first = self.members[0][1]
        learners = [parse_classifier(spec) for spec, _ in fitted.recipe] or [self.members[0][0]]

        def fit_on(rows: Ints, step: Progress) -> Fitted:
            parts: list[Fitted] = []
            for learner, (_, examples) in zip(learners, self.members, strict=True):
                assert isinstance(learner, Learner)
                parts += fit_task(learner, replace(examples, rows=rows), step, outputs=fitted.classes)
            return self._combined(parts)

        # The nearer the folds' models are to the final one, the better its threshold fits.
        inner = first.inner_folds(FOLDS if len(first.rows) < MANY_DOCUMENTS else INNER_FOLDS)
        folds = out_of_fold([(each.rows, held_out) for each, held_out in inner][:most], fit_on, self.scores, progress)
        if not (parts := [(fold.rows, fold.scores[:, fitted.classes]) for fold in folds]):
            return None
        return OutOfFoldScores(first.targets, fitted.classes, *map(np.concatenate, zip(*parts, strict=True)))

    def scaled(self, fitted: Fitted, progress: Progress) -> Fitted:
        """Calibrated by inner folds, where the aim left that to the end and there are no held-out scores at hand."""
        learner, examples = self.members[0]
        if not (self.aim.is_scaled and learner.reads_text and len(fitted.classes) > 1) or learner.gives_distances:
            return fitted
        most = math.ceil(FOLDS * MOST_FOR_A_SLOPE / 2 / len(examples.rows))
        if (held := self._out_of_fold(fitted, progress.wordless(), most)) is None:
            return fitted
        held = held.fair(self.aim)
        slope = temperature_slope(held.scores, held.own_y_true)
        chosen = Thresholded(None, fitted.rule, 0.0, replace(held, scores=slope * finite(held.scores)))
        return replace(fitted.scaled(slope), coverage=_coverage(chosen, True))

    def _thresholded(self, fitted: Fitted, progress: Progress) -> Fitted:
        examples = self.members[0][1]
        held = unseen = self._out_of_fold(fitted, progress)
        if held is None:
            seen = self.scores(fitted, examples.rows, progress)[:, fitted.classes]
            held = OutOfFoldScores(examples.targets, fitted.classes, examples.rows, seen)
        chosen = calibrate_and_threshold(self.aim, held, self.members[0][0].is_balanced)
        predictor = calibrated(fitted.predictor, *chosen.calibration) if chosen.calibration else fitted.predictor
        fitted = replace(fitted, predictor=predictor, rule=chosen.rule, short_precision=_short(self.aim, chosen))
        return (
            replace(fitted, coverage=_coverage(chosen, predictor.probabilistic))
            if unseen and self.tabulates
            else fitted
        )

    def scores(self, fitted: Fitted, rows: Ints, progress: Progress) -> Floats:
        examples = next(examples for _, examples in self.members if examples.limits == fitted.limits)
        return examples.scores(fitted, rows, progress)


def _short(aim: Aim, chosen: Thresholded) -> float | None:
    if aim.target != "precision":
        return None
    reached, _ = figure(aim, "precision", chosen.held.y_true, chosen.held.predicted(chosen.rule))
    return reached if reached < aim.wanted else None


def _coverage(chosen: Thresholded, probabilistic: bool) -> tuple[Coverage, ...]:
    held = chosen.held
    rule = chosen.rule
    sampling = Sampling(unit_ids_of(held.targets, held.rows), fold_inflation(0))
    confidence = rule.confidence(held.scores, probabilistic)
    return coverage_table(confidence, held.own_y_true, rule.decide(held.scores), sampling, rule.sought)


def fit(
    dataset: Dataset,
    classifier: Classifier,
    rows: Ints,
    seed: int,
    progress: Progress,
    recipe: Recipe = (),
    executor: Executor = SERIAL,
    goal: Goal = USUAL_GOAL,
) -> Fitted:
    """Given the recipe of an earlier search on the same rows, this gives its model without searching."""
    if isinstance(classifier, Auto) and not recipe:
        recipe, _ = Search(classifier, dataset, rows, seed, executor, progress.part(0, SEARCHING), goal).result()
        progress = progress.part(SEARCHING, 1)
    return Fitting.of(dataset, classifier, rows, seed, progress, recipe, goal).fit(progress)


def scores_of(fitted: Fitted, dataset: Dataset, rows: Ints, progress: Progress) -> Floats:
    """A column for each output of the corpus."""
    counts = dataset.counts_for(fitted.limits.ngrams, progress.part(0, 0)).matrix
    return fitted.scores(
        Inputs(counts, dataset.vectors).rows(rows), len(dataset.corpus.targets.scheme.outputs), progress
    )
