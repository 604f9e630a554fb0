"""Running classifiers on a plan: one independent trial for each model and split."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..classifiers.classifier import Classifier
from ..classifiers.registry import train
from ..classifiers.training import Recipe, Training, Tuning
from ..corpus.folds import units_of
from ..errors import LogLogError
from ..lazy import lazy
from ..pool import trial_pool
from ..progress import Cancelled, Progress
from ..text.dataset import Dataset
from ..text.settings import TextSettings
from .metrics import Metrics, measure
from .plan import EvaluationSettings, Plan, make_plan


@dataclass(frozen=True)
class Trial:
    """How training went on one split."""

    converged: bool
    seconds: float
    size: int
    losses: tuple[float, ...]  # after each pass
    recipe: Recipe
    tuning: Tuning | None


@dataclass(frozen=True, eq=False)
class Result:
    classifier: Classifier
    scores: Floats  # held-out documents × classes
    probabilistic: bool
    trials: tuple[Trial, ...]
    metrics: Metrics

    @lazy
    def predicted(self) -> Ints:
        predicted: Ints = self.scores.argmax(axis=1)
        return predicted

    @property
    def converged(self) -> bool:
        return all(trial.converged for trial in self.trials)

    @property
    def seconds(self) -> float:
        return sum(trial.seconds for trial in self.trials)


@dataclass(frozen=True, eq=False)
class Comparison:
    fingerprint: str  # of the corpus and text settings
    text_settings: TextSettings
    settings: EvaluationSettings
    plan: Plan
    classes: tuple[str, ...]
    ids: Sequence[str]  # this and what follows: of the held-out documents, in the plan's order
    truth: Ints
    units: Ints
    results: tuple[Result, ...] = ()
    failures: tuple[str, ...] = ()

    @property
    def best(self) -> int:
        return self.results.index(self.ranked[0])

    @property
    def ranked(self) -> list[Result]:
        return sorted(self.results, key=lambda result: -result.metrics.accuracy.value)

    def result(self, classifier: Classifier, scores: Floats, probabilistic: bool, trials: Sequence[Trial]) -> Result:
        return Result(
            classifier, scores, probabilistic, tuple(trials), measure(self.truth, scores, self.units, probabilistic)
        )


def _run_trial(
    dataset: Dataset,
    classifier: Classifier,
    split: tuple[Ints, Ints],
    seed: int,
    on_loss: Callable[[Classifier, tuple[float, ...]], None] | None,
    progress: Progress,
) -> tuple[Floats, bool, Trial]:
    progress.report(0, f"Training {classifier.caption}")
    began, losses = time.perf_counter(), []

    def note_loss(loss: float) -> None:
        losses.append(float(loss))
        if on_loss:
            on_loss(classifier, tuple(losses))

    trained = train(classifier, Training(dataset, split[0], seed, note_loss), progress)
    scores, seconds = trained.scores(split[1], progress), time.perf_counter() - began
    progress.report(1)
    trial = Trial(
        bool(trained.converged), seconds, trained.predictor.size, tuple(losses), trained.recipe, trained.tuning
    )
    return scores, trained.predictor.probabilistic, trial


def compare(
    dataset: Dataset,
    classifiers: Sequence[Classifier],
    settings: EvaluationSettings,
    progress: Progress,
    on_update: Callable[[Comparison], None] = lambda comparison: None,
    on_loss: Callable[[Classifier, tuple[float, ...]], None] | None = None,
) -> Comparison:
    """`on_update` is given the comparison so far as each model finishes; `on_loss`, the first split's curves.

    A model that fails is listed in `failures`, unless all do.
    """
    corpus = dataset.corpus
    plan = make_plan(corpus, settings)
    held_out = ([corpus.ids[row] for row in plan.rows.tolist()], corpus.labels[plan.rows], units_of(corpus, plan.rows))
    comparison = Comparison(dataset.fingerprint, dataset.settings, settings, plan, corpus.classes, *held_out)
    shares, errors = iter(progress.shares(len(classifiers) * len(plan.splits))), []
    with trial_pool(dataset.workers, progress) as executor:
        running = [
            [
                executor.submit(
                    _run_trial, dataset, classifier, split, settings.seed, None if place else on_loss, next(shares)
                )
                for place, split in enumerate(plan.splits)
            ]
            for classifier in classifiers
        ]
        for classifier, futures in zip(classifiers, running, strict=True):
            try:
                scores, probabilistic, trials = zip(*(future.result() for future in futures), strict=True)
                result = comparison.result(classifier, np.concatenate(scores), all(probabilistic), trials)
                comparison = replace(comparison, results=(*comparison.results, result))
            except Cancelled:
                raise
            except Exception as error:
                errors.append(error)
                why = str(error) if isinstance(error, LogLogError) else f"{error!r}."
                comparison = replace(comparison, failures=(*comparison.failures, f"{classifier.caption} failed: {why}"))
            if comparison.results:
                on_update(comparison)
    if errors and all(not result.classifier.reads_text for result in comparison.results):
        raise errors[0]
    return comparison
