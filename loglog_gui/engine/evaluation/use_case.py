"""Comparing classifiers on held-out documents, and looking into one result."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NoReturn

import numpy as np

from ..base.errors import LogLogError
from ..base.progress import Cancelled, Progress
from ..base.wording import joined
from ..classifiers.classifier import Classifier
from ..classifiers.fitted import Fitted
from ..corpus.shaping.folds import unit_ids_of
from ..features.dataset import Dataset
from ..runtime.cluster import Cluster
from ..runtime.memory import FEWER_WORDS
from ..stats.calibration import temperature_slope
from ..tasks.goal import Goal
from ..tasks.names import ACCURACY
from ..training.fitting import fit
from ..training.model import Model
from .advice import class_warnings, proposed_goal
from .command import flags_of
from .comparison import STOPPED, Comparison, Result
from .plan import EvaluationSettings, make_plan, training_rows
from .schedule import LossesListener, Schedule, trial_pool
from .trials import Outcome


def _empty_comparison(dataset: Dataset, settings: EvaluationSettings) -> Comparison:
    corpus = dataset.corpus
    plan = make_plan(corpus, settings)
    return Comparison(
        fingerprint=dataset.fingerprint,
        text_settings=dataset.settings,
        settings=settings,
        plan=plan,
        classes=corpus.targets.classes,
        ids=[corpus.documents.ids[row] for row in plan.rows.tolist()],
        y_true=corpus.targets.labels[plan.rows],
        unit_ids=unit_ids_of(corpus.targets, plan.rows),
        task=corpus.targets.task,
        label_field=corpus.targets.label_field,
    )


def _calibrated(comparison: Comparison, outcomes: Sequence[Outcome]) -> Iterator[Outcome]:
    """Each split by the held-out scores of the others, or a lone one by its own."""
    y_true = comparison.by_split(comparison.y_true)
    for split, outcome in enumerate(outcomes):
        others = [each for each in range(len(outcomes)) if each != split] or [split]
        scores = np.concatenate([outcomes[each].scores for each in others])
        slope = temperature_slope(scores, np.concatenate([y_true[each] for each in others]))
        yield Outcome(slope * outcome.scores, True, replace(outcome.trial, slope=slope), outcome.kept)


def _with_result(comparison: Comparison, classifier: Classifier, outcomes: Sequence[Outcome]) -> Comparison:
    if comparison.aim.is_scaled and classifier.reads_text and not classifier.gives_distances:
        outcomes = list(_calibrated(comparison, outcomes))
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


def _raise(error: Exception) -> NoReturn:
    raise error


def _start(schedule: Schedule, classifier: Classifier, progress: Progress) -> Callable[[], list[Outcome]]:
    """A classifier that cannot even start fails in its turn, like one that fails later."""
    try:
        return schedule.start(classifier, progress)
    except (LogLogError, MemoryError) as refusal:
        return partial(_raise, refusal)


def compare_classifiers(
    dataset: Dataset,
    classifiers: Sequence[Classifier],
    settings: EvaluationSettings,
    progress: Progress,
    on_update: Callable[[Comparison], None] = lambda comparison: None,
    on_loss: LossesListener | None = None,
    keep_models: bool = False,
    executor: Executor | None = None,
    cluster: Cluster | None = None,
) -> Comparison:
    """`on_update` is given the comparison so far as each model finishes.

    `on_loss` is given the first split's curves, except from a cluster, whose curves come with the result.
    A model that is refused is listed in `failures`, unless all are. A bug in one is raised once the
    others are done. With `keep_models`, those of a fixed split stay in the results, since they are
    the final ones too.
    """
    comparison = _empty_comparison(dataset, settings)
    if dataset.encoded and any(classifier.uses_encoder for classifier in classifiers):
        notes = (*comparison.plan.notes, *filter(None, [dataset.encoded.warning]))
        comparison = replace(comparison, encoder=dataset.encoder, plan=replace(comparison.plan, notes=notes))
    keep = keep_models and settings.method_for(dataset.corpus) == "test"
    with nullcontext(executor) if executor else trial_pool(dataset, progress, cluster) as pool:
        schedule = Schedule(dataset, comparison.plan, settings, pool, keep, None if cluster else on_loss)
        steps = progress.steps(len(classifiers))
        waits = [_start(schedule, classifier, step) for classifier, step in zip(classifiers, steps, strict=True)]
        refusals: list[LogLogError] = []
        bugs: list[Exception] = []
        for place, classifier in enumerate(classifiers):
            try:
                comparison = _with_result(comparison, classifier, waits.pop(0)())
            except Cancelled:
                raise
            except (LogLogError, MemoryError) as error:
                out_of_memory = LogLogError(f"The computer ran out of memory. {FEWER_WORDS}")
                refusals.append(error if isinstance(error, LogLogError) else out_of_memory)
                comparison = _with_failure(comparison, f"{classifier.caption} failed: {refusals[-1]}")
            except Exception as bug:
                logging.getLogger(__name__).exception("%s failed", classifier.caption)
                bugs.append(bug)
                comparison = _with_failure(comparison, f"{classifier.caption} failed through a fault in LogLog.")
            if comparison.results:
                on_update(_so_far(comparison, classifiers[place + 1 :]))
            progress.check()
    comparison = replace(comparison, failures=(*comparison.failures, *dict.fromkeys(schedule.notes)))
    if bugs:
        raise bugs[0]
    if refusals and not comparison.reads_text:
        raise refusals[0]
    return comparison


def fitted_on_split(dataset: Dataset, comparison: Comparison, result: Result, split: int, progress: Progress) -> Fitted:
    """The classifier behind one trial. One that was not kept is fitted again, without its search, and is the same."""
    rows, _ = comparison.plan.splits[split]
    recipe = result.trials[split].recipe
    settings = comparison.settings
    fitted = result.kept or fit(dataset, result.classifier, rows, settings.seed, progress, recipe, goal=settings)
    return fitted.scaled(result.trials[split].slope)


def goal_advice(dataset: Dataset, goal: Goal) -> list[str]:
    """For a command line that asks for accuracy among very uneven classes."""
    if goal.goal != ACCURACY or goal.find or not (proposal := proposed_goal(dataset.corpus.targets)):
        return []
    proposed, why = proposal
    return [f"{why} Consider {' '.join(flags_of(proposed.replace(goal=ACCURACY) if proposed.find else proposed))}."]


def comparison_warnings(comparison: Comparison, growing: bool = False) -> list[str]:
    """While it is `growing`, the models still to come are not missing."""
    failures = [each for each in comparison.failures if not (growing and each == comparison.unfinished)]
    of_settings = dict.fromkeys(filter(None, (result.classifier.warning for result in comparison.results)))
    return [*failures, *of_settings, *class_warnings(comparison), *comparison.plan.notes]


def result_places(comparison: Comparison, classifiers: Sequence[Classifier]) -> list[int]:
    """For each result, the place of its classifier among those that were asked for."""
    # By identity, since two spellings can name equal classifiers.
    places = {id(classifier): place for place, classifier in enumerate(classifiers)}
    return [places[id(result.classifier)] for result in comparison.results]


def why_untrainable(dataset: Dataset) -> str:
    """Empty if there is something to learn from."""
    try:
        training_rows(dataset.corpus)
    except LogLogError as refusal:
        return str(refusal)
    return ""


def fold_model(dataset: Dataset, comparison: Comparison, result: Result, fold: int, progress: Progress) -> Model:
    """The model that labelled one fold's held-out documents."""
    return Model.of(fitted_on_split(dataset, comparison, result, fold, progress), dataset, {}, progress)
