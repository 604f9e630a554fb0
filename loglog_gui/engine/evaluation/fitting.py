"""Fitting any classifier to some rows of a dataset, with whatever tuning or search it asks for."""

from __future__ import annotations

from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.pool import SERIAL
from ..base.progress import Progress
from ..classifiers.auto import Auto
from ..classifiers.classifier import Classifier, Learner, Tunable
from ..classifiers.fitted import Fitted, Recipe, combine
from ..classifiers.majority import Majority
from ..classifiers.problem import LossListener, ignore_loss
from ..classifiers.registry import parse_classifier
from ..features.dataset import Dataset
from .examples import INNER_FOLDS, Examples
from .search import Search
from .tuning import best_of, try_grid

SEARCHING = 0.9  # of the work of a search and its final fit


def _fit_learner(learner: Learner, examples: Examples, progress: Progress, on_loss: LossListener) -> Fitted:
    progress.check()
    tuned = INNER_FOLDS / (INNER_FOLDS + 1)
    if (
        isinstance(learner, Tunable)
        and learner.tune
        and (tuning := try_grid(learner, examples, progress.part(0, tuned)))
    ):
        best = best_of(learner, tuning)
        fitted = _fit_learner(best, examples, progress.part(tuned, 1), on_loss)
        return replace(fitted, recipe=((best.spec, 1.0),), tuning=tuning)
    return learner.fit(examples.problem(learner, progress, on_loss), progress)


@dataclass(frozen=True, eq=False)
class Fitting:
    """All that one fit needs, as settings and arrays, so that it can be sent to another process."""

    members: tuple[tuple[Learner, Examples], ...]
    recipe: Recipe = ()  # their weights, if a search chose them

    @classmethod
    def of(
        cls, dataset: Dataset, classifier: Classifier, rows: Ints, seed: int, progress: Progress, recipe: Recipe = ()
    ) -> Fitting:
        if not _has_two_classes(dataset, rows):
            classifier = Majority()
            recipe = ()
        members = []
        for learner in [parse_classifier(spec) for spec, _ in recipe] or [classifier]:
            assert isinstance(learner, Learner), "a search needs its recipe"
            members.append((learner, Examples.of(dataset, learner, rows, seed, progress)))
        return cls(tuple(members), recipe)

    def fit(self, progress: Progress, on_loss: LossListener = ignore_loss) -> Fitted:
        steps = progress.wordless().steps(len(self.members))
        parts = [_fit_learner(*member, step, on_loss) for member, step in zip(self.members, steps, strict=True)]
        return combine(parts, self.recipe) if self.recipe else parts[0]

    def scores(self, fitted: Fitted, rows: Ints, progress: Progress) -> Floats:
        examples = next(examples for _, examples in self.members if examples.limits == fitted.limits)
        return examples.scores(fitted, rows, progress)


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
) -> Fitted:
    """Given the recipe of an earlier search on the same rows, this gives its model without searching."""
    if isinstance(classifier, Auto) and not recipe:
        recipe, _ = Search(classifier, dataset, rows, seed, executor, progress.part(0, SEARCHING)).result()
        progress = progress.part(SEARCHING, 1)
    return Fitting.of(dataset, classifier, rows, seed, progress, recipe).fit(progress)


def scores_of(fitted: Fitted, dataset: Dataset, rows: Ints, progress: Progress) -> Floats:
    """A column for each class of the corpus."""
    counts = dataset.counts_for(fitted.limits.ngrams, progress.part(0, 0)).matrix
    return fitted.scores(counts[rows], len(dataset.corpus.targets.classes), progress)
