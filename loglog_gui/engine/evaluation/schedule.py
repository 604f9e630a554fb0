"""Handing a comparison's trials to an executor: one for each classifier and split, after any for its search."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from ..base.progress import Progress
from ..classifiers.auto import Auto
from ..classifiers.classifier import Classifier
from ..classifiers.fitted import Recipe
from ..features.dataset import Dataset
from ..runtime.cluster import LOCAL, Cluster
from ..runtime.executors import cores, thread_pool
from ..training.examples import Examples
from ..training.fitting import SEARCHING, Fitting
from ..training.search import Search
from .plan import EvaluationSettings, Plan
from .trials import Outcome, run_trial

MOST_WORKERS = 8  # beyond this, memory's speed is the limit
CELLS_IN_USE = 80_000_000  # counts and weights, over all the trials that run side by side
CELLS_KEPT = 20_000_000  # of the splits' weighted matrices, while they wait for the next classifier
LossesListener = Callable[[Classifier, tuple[float, ...]], None]


def workers_for(dataset: Dataset) -> int:
    """How many trials to run side by side. Each weights its own rows, so a huge corpus gets one at a time."""
    matrix = dataset.counts.matrix
    weights = matrix.shape[1] * len(dataset.corpus.targets.scheme.outputs)
    return int(max(1, min(cores(), MOST_WORKERS, CELLS_IN_USE // (matrix.nnz + weights // 2 + 1))))


def trial_pool(
    dataset: Dataset, progress: Progress, cluster: Cluster | None = None
) -> AbstractContextManager[Executor]:
    workers = workers_for(dataset)
    # This computer's memory is no larger for being shared among processes.
    is_cramped = cluster and cluster.address == LOCAL and workers < min(cores(), MOST_WORKERS)
    return cluster.executor(progress) if cluster and not is_cramped else thread_pool(workers, progress)


class Schedule:
    def __init__(
        self,
        dataset: Dataset,
        plan: Plan,
        settings: EvaluationSettings,
        executor: Executor,
        keep: bool,
        on_losses: LossesListener | None,
    ) -> None:
        self._dataset = dataset
        self._plan = plan
        self._seed = settings.seed
        self._goal = settings.own
        self._executor = executor
        self._keep = keep
        self.notes: list[str] = []
        self._on_losses = on_losses
        # Weakly, so that a split's matrix goes with the last trial that needs it.
        self._examples: WeakValueDictionary[object, Examples] = WeakValueDictionary()

    def start(self, classifier: Classifier, progress: Progress) -> Callable[[], list[Outcome]]:
        """The call that it returns waits for each split's outcome."""
        steps = progress.steps(len(self._plan.splits))
        if isinstance(classifier, Auto):
            searches = [
                Search(classifier, self._dataset, rows, self._seed, self._executor, step.part(0, SEARCHING), self._goal)
                for (rows, _), step in zip(self._plan.splits, steps, strict=True)
            ]
            return partial(self._after_searches, classifier, searches, steps)
        trials = [self._submit(classifier, split, (), step) for split, step in enumerate(steps)]
        return lambda: [trial.result() for trial in trials]

    def _after_searches(self, auto: Auto, searches: Sequence[Search], steps: Sequence[Progress]) -> list[Outcome]:
        trials = []
        seconds = []
        for search, step in zip(searches, steps, strict=True):
            step.report(0, f"Training {auto.caption}")
            search.narrow()
        for split, (search, step) in enumerate(zip(searches, steps, strict=True)):
            recipe, searching = search.result()
            trials.append(self._submit(auto, split, recipe, step.part(SEARCHING, 1)))
            seconds.append(searching)
            self.notes += search.notes
        outcomes = [trial.result() for trial in trials]
        return [
            outcome._replace(trial=replace(outcome.trial, seconds=outcome.trial.seconds + searching))
            for outcome, searching in zip(outcomes, seconds, strict=True)
        ]

    def _submit(self, classifier: Classifier, split: int, recipe: Recipe, progress: Progress) -> Future[Outcome]:
        rows, held_out = self._plan.splits[split]
        fitting = self._sharing(
            Fitting.of(self._dataset, classifier, rows, self._seed, progress, recipe, self._goal), split
        )
        listener = partial(self._on_losses, classifier) if self._on_losses and split == 0 else None
        return self._executor.submit(run_trial, fitting, held_out, classifier.caption, self._keep, listener, progress)

    def _sharing(self, fitting: Fitting, split: int) -> Fitting:
        """Classifiers that weight a split's counts alike get the same `Examples`, and so one matrix."""
        members = []
        for learner, examples in fitting.members:
            if examples.counts.nnz * len(self._plan.splits) <= CELLS_KEPT:
                key = split, examples.limits, learner.features_key
                members.append((learner, self._examples.setdefault(key, examples)))
            else:
                members.append((learner, examples))
        return replace(fitting, members=tuple(members))
