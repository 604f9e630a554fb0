"""Fitting any classifier to some rows of a dataset, with whatever tuning or search it asks for."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import LogLogError
from ..base.pool import SERIAL
from ..base.progress import Progress
from ..classifiers.auto import Auto
from ..classifiers.classifier import Classifier, Learner, Tunable
from ..classifiers.fitted import Fitted, Recipe, Sure, combine
from ..classifiers.majority import Majority
from ..classifiers.predictors import calibrated
from ..classifiers.problem import LossListener, ignore_loss
from ..classifiers.registry import parse_classifier
from ..features.dataset import Dataset
from ..features.inputs import Inputs
from ..stats.influence import figure
from ..stats.metrics import fold_inflation
from ..stats.sampling import Sampling
from ..targets.folds import cluster_ids_of
from ..tasks.goal import USUAL_GOAL, Aim, Goal
from .deciding import Held, Settled, baseline_rule, settle
from .examples import INNER_FOLDS, Examples, NoWords
from .reductions import fit_task
from .search import Search
from .tuning import best_of, try_grid
from .unsure import sure_table

SEARCHING = 0.9  # of the work of a search and its final fit
SETTLING = 0.75  # of the work of a fit and the inner folds that set its rule
SETTLING_FOLDS = 5  # the nearer their models are to the final one, the better its threshold fits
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
        if not _has_two_classes(dataset, rows):
            classifier = Majority()
            recipe = ()
        members = []
        for learner in [parse_classifier(spec) for spec, _ in recipe] or [classifier]:
            assert isinstance(learner, Learner), "a search needs its recipe"
            members.append((learner, Examples.of(dataset, learner, rows, seed, progress)))
        return cls(tuple(members), aim, recipe)

    def fit(self, progress: Progress, on_loss: LossListener = ignore_loss) -> Fitted:
        learner, examples = self.members[0]
        if not self.aim.needs_inner_folds:
            return self._fit_scores(progress, on_loss)
        if not learner.reads_text:
            return replace(self._fit_scores(progress, on_loss), rule=baseline_rule(self.aim, examples))
        fitted = self._fit_scores(progress.part(0, 1 - SETTLING), on_loss)
        return self._settled(fitted, progress.part(1 - SETTLING, 1).wordless())

    def _fit_scores(self, progress: Progress, on_loss: LossListener) -> Fitted:
        steps = progress.wordless().steps(len(self.members))
        parts = [
            _fit_learner(*member, self.aim, step, on_loss) for member, step in zip(self.members, steps, strict=True)
        ]
        return self._combined(parts)

    def _combined(self, parts: Sequence[Fitted]) -> Fitted:
        return combine(parts, self.recipe) if self.recipe else parts[0]

    def _held(self, fitted: Fitted, progress: Progress) -> Held | None:
        """The same fit again within each inner fold, with whatever tuning chose. None if no fold can be made."""
        first = self.members[0][1]
        learners = [parse_classifier(spec) for spec, _ in fitted.recipe] or [self.members[0][0]]
        folds = list(first.inner_folds(SETTLING_FOLDS if len(first.rows) < MANY_DOCUMENTS else INNER_FOLDS))
        rows = []
        scores = []
        for (inner, held_out), step in zip(folds, progress.steps(len(folds)), strict=True):
            with suppress(NoWords):
                parts: list[Fitted] = []
                for learner, (_, examples) in zip(learners, self.members, strict=True):
                    assert isinstance(learner, Learner)
                    parts += fit_task(learner, replace(examples, rows=inner.rows), step, outputs=fitted.classes)
                scores.append(self.scores(self._combined(parts), held_out, step)[:, fitted.classes])
                rows.append(held_out)
        return Held(first.targets, fitted.classes, np.concatenate(rows), np.concatenate(scores)) if rows else None

    def _settled(self, fitted: Fitted, progress: Progress) -> Fitted:
        examples = self.members[0][1]
        if (held := self._held(fitted, progress)) is None:
            seen = self.scores(fitted, examples.rows, progress)[:, fitted.classes]
            settled = settle(self.aim, Held(examples.targets, fitted.classes, examples.rows, seen))
        else:
            settled = settle(self.aim, held)
        predictor = calibrated(fitted.predictor, *settled.line) if settled.line else fitted.predictor
        fitted = replace(fitted, predictor=predictor, rule=settled.rule, short_precision=_short(self.aim, settled))
        return replace(fitted, sure=_sure(settled, predictor.probabilistic)) if held else fitted

    def scores(self, fitted: Fitted, rows: Ints, progress: Progress) -> Floats:
        examples = next(examples for _, examples in self.members if examples.limits == fitted.limits)
        return examples.scores(fitted, rows, progress)


def _short(aim: Aim, settled: Settled) -> float | None:
    if aim.target != "precision":
        return None
    reached, _ = figure(aim, "precision", settled.held.y_true, settled.held.answers(settled.rule))
    return reached if reached < aim.wanted else None


def _sure(settled: Settled, probabilistic: bool) -> tuple[Sure, ...]:
    held = settled.held
    rule = settled.rule
    sampling = Sampling(cluster_ids_of(held.targets, held.rows), fold_inflation(0))
    confidence = rule.confidence(held.scores, probabilistic)
    return sure_table(confidence, held.own_y_true, rule.decide(held.scores), sampling, rule.sought)


def _has_two_classes(dataset: Dataset, rows: Ints) -> bool:
    """Holding out a class's only document may leave nothing to learn."""
    return len(np.flatnonzero(dataset.corpus.targets.class_sizes(rows))) > 1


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
