"""Comparing classifiers on held-out documents, and looking into one result."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..classifiers.classifier import Classifier
from ..features.dataset import Dataset
from ..runtime.cluster import Cluster
from ..tasks.goal import Goal
from ..tasks.names import ACCURACY
from ..training.model import Model
from .advice import class_warnings, proposed_goal
from .command import flags_of
from .comparing import compare, fitted_on_split
from .comparison import Comparison, Result
from .plan import EvaluationSettings, training_rows
from .schedule import LossesListener, trial_pool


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
    """A model that is refused is left out and named in the warnings. Only if all are is that an error."""
    with nullcontext(executor) if executor else trial_pool(dataset, progress, cluster) as pool:
        on_loss = None if cluster else on_loss  # the curves then come with the result
        return compare(dataset, classifiers, settings, progress, on_update, on_loss, keep_models, pool)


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
