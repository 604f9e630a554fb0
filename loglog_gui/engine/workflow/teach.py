"""A training curve for a classifier that has not been run yet."""

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..classifiers.classifier import Classifier
from ..evaluation.plan import EvaluationSettings
from ..evaluation.teaching import TrainingCurve, training_curve, why_no_curve
from ..features.dataset import Dataset
from .compare import compare_classifiers


def curve_of(
    dataset: Dataset, classifier: Classifier, against: str, settings: EvaluationSettings, progress: Progress
) -> TrainingCurve:
    if reason := why_no_curve(dataset, classifier, against):
        raise LogLogError(reason)
    comparison = compare_classifiers(dataset, [classifier], settings, progress.part(0, 0.2))
    return training_curve(dataset, comparison, comparison.results[0], against, progress.part(0.2, 1))
