"""Running classifiers on a plan: one independent trial for each model and split."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.memory import FEWER_WORDS
from ..base.pool import trial_pool
from ..base.progress import Cancelled, Progress
from ..base.stopwatch import Stopwatch
from ..base.wording import joined
from ..classifiers.classifier import Classifier
from ..classifiers.predictors import Predictor
from ..classifiers.registry import train
from ..classifiers.training import Recipe, Trained, Training, Tuning
from ..features.dataset import Dataset
from ..targets.folds import cluster_ids_of
from ..text.settings import TextSettings
from .metrics import Metrics, measure
from .plan import EvaluationSettings, Plan, make_plan

STOPPED = "This run was stopped before it finished"
LossListener = Callable[[Classifier, tuple[float, ...]], None]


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
class KeptModel:
    """A trial's model without its dataset, which a result must not keep alive."""

    text_settings: TextSettings
    classes: Ints
    terms: Ints
    predictor: Predictor


@dataclass(frozen=True, eq=False)
class Result:
    classifier: Classifier
    scores: Floats  # held-out documents × classes
    probabilistic: bool
    trials: tuple[Trial, ...]
    metrics: Metrics
    kept: KeptModel | None = None  # of a fixed split's one trial; not saved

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
    y_true: Ints
    cluster_ids: Ints
    results: tuple[Result, ...] = ()
    failures: tuple[str, ...] = ()  # a sentence on whatever was asked for and has no result

    @property
    def best(self) -> int:
        return self.results.index(self.ranked[0])

    @property
    def ranked(self) -> list[Result]:
        return sorted(self.results, key=lambda result: -result.metrics.accuracy.value)

    @property
    def default(self) -> int:
        """The result to use or export unless the user picks another: the best of those that read the text."""
        return self.results.index(min(self.ranked, key=lambda result: not result.classifier.reads_text))

    @property
    def reads_text(self) -> bool:
        """Whether there is a result other than the baseline's."""
        return any(result.classifier.reads_text for result in self.results)

    @property
    def unfinished(self) -> str:
        """The one of `failures` that says which models were still to come, if any were."""
        return next((sentence for sentence in self.failures if sentence.startswith(STOPPED)), "")

    @property
    def cross_validated(self) -> bool:
        return len(self.plan.splits) > 1

    def result(self, classifier: Classifier, scores: Floats, probabilistic: bool, trials: Sequence[Trial]) -> Result:
        metrics = measure(
            self.y_true, scores, self.cluster_ids, probabilistic, self.cross_validated and classifier.reads_text
        )
        return Result(classifier, scores, probabilistic, tuple(trials), metrics)


class _Outcome(NamedTuple):
    scores: Floats
    probabilistic: bool
    trial: Trial
    kept: KeptModel | None


def _run_trial(
    dataset: Dataset,
    classifier: Classifier,
    split: tuple[Ints, Ints],
    seed: int,
    keep: bool,
    on_loss: LossListener | None,
    progress: Progress,
) -> _Outcome:
    progress.report(0, f"Training {classifier.caption}")
    stopwatch = Stopwatch()
    losses = []

    def note_loss(loss: float) -> None:
        losses.append(float(loss))
        if on_loss:
            on_loss(classifier, tuple(losses))

    try:
        trained = train(classifier, Training(dataset, split[0], seed, note_loss), progress)
        scores = trained.scores(split[1], progress)
    except MemoryError:
        raise LogLogError(f"The computer ran out of memory. {FEWER_WORDS}") from None
    seconds = stopwatch.seconds()
    progress.report(1)
    predictor = trained.predictor
    trial = Trial(bool(trained.converged), seconds, predictor.size, tuple(losses), trained.recipe, trained.tuning)
    kept = KeptModel(trained.dataset.settings, trained.classes, trained.terms, predictor) if keep else None
    return _Outcome(scores, predictor.probabilistic, trial, kept)


def _with_result(comparison: Comparison, classifier: Classifier, outcomes: Sequence[_Outcome]) -> Comparison:
    scores, probabilistic, trials, kept = zip(*outcomes, strict=True)
    result = comparison.result(classifier, np.concatenate(scores), all(probabilistic), trials)
    return replace(comparison, results=(*comparison.results, replace(result, kept=kept[0])))


def _with_failure(comparison: Comparison, sentence: str) -> Comparison:
    return replace(comparison, failures=(*comparison.failures, sentence))


def _so_far(comparison: Comparison, waiting: Sequence[Classifier]) -> Comparison:
    """Any update may be the last that is kept, so each says what it lacks."""
    if not waiting:
        return comparison
    names = joined([classifier.caption for classifier in waiting])
    return _with_failure(comparison, f"{STOPPED}, and has no result for {names}.")


def compare(
    dataset: Dataset,
    classifiers: Sequence[Classifier],
    settings: EvaluationSettings,
    progress: Progress,
    on_update: Callable[[Comparison], None] = lambda comparison: None,
    on_loss: LossListener | None = None,
    keep_models: bool = False,
) -> Comparison:
    """`on_update` is given the comparison so far as each model finishes; `on_loss`, the first split's curves.

    A model that is refused is listed in `failures`, unless all are. A bug in one is raised once the
    others are done. With `keep_models`, those of a fixed split stay in the results, since they are
    the final ones too.
    """
    corpus = dataset.corpus
    plan, keep = make_plan(corpus, settings), keep_models and settings.method_for(corpus) == "test"
    ids = [corpus.documents.ids[row] for row in plan.rows.tolist()]
    y_true, cluster_ids = corpus.targets.labels[plan.rows], cluster_ids_of(corpus.targets, plan.rows)
    comparison = Comparison(
        dataset.fingerprint, dataset.settings, settings, plan, corpus.targets.classes, ids, y_true, cluster_ids
    )
    shares = iter(progress.shares(len(classifiers) * len(plan.splits)))
    refusals: list[LogLogError] = []
    bugs: list[Exception] = []
    with trial_pool(dataset.workers, progress) as executor:

        def start(classifier: Classifier, number: int) -> Future[_Outcome]:
            split, listener = plan.splits[number], None if number else on_loss
            return executor.submit(_run_trial, dataset, classifier, split, settings.seed, keep, listener, next(shares))

        running = [[start(classifier, number) for number in range(len(plan.splits))] for classifier in classifiers]
        for place, (classifier, futures) in enumerate(zip(classifiers, running, strict=True)):
            try:
                comparison = _with_result(comparison, classifier, [future.result() for future in futures])
            except Cancelled:
                raise
            except LogLogError as refusal:
                refusals.append(refusal)
                comparison = _with_failure(comparison, f"{classifier.caption} failed: {refusal}")
            except Exception as bug:
                logging.getLogger(__name__).exception("%s failed", classifier.caption)
                bugs.append(bug)
                comparison = _with_failure(comparison, f"{classifier.caption} failed through a fault in LogLog.")
            if comparison.results:
                on_update(_so_far(comparison, classifiers[place + 1 :]))
    if bugs:
        raise bugs[0]
    if refusals and not comparison.reads_text:
        raise refusals[0]
    return comparison


def trained_on_split(
    dataset: Dataset, comparison: Comparison, result: Result, split: int, progress: Progress
) -> Trained:
    """The model behind one trial. One that was not kept is trained again, without its search, and is the same."""
    trial, kept = result.trials[split], result.kept
    if kept is None:
        training = Training(dataset, comparison.plan.splits[split][0], comparison.settings.seed)
        return train(result.classifier, training, progress, trial.recipe)
    counted = dataset.under(kept.text_settings, progress)
    return Trained(counted, kept.classes, kept.terms, kept.predictor, trial.converged, trial.recipe)
