"""Models trained on all the training documents, checked, and given their cards."""

import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..base.progress import Progress
from ..base.release import RELEASE
from ..classifiers.classifier import Classifier
from ..classifiers.fitted import Fitted
from ..corpus.columns import as_setting
from ..corpus.documents import Texts
from ..evaluation.advice import Missed, missed_classes
from ..evaluation.comparing import fitted_on_split
from ..evaluation.comparison import Comparison, Result
from ..evaluation.fitting import fit
from ..evaluation.metrics import Metrics
from ..evaluation.plan import training_rows
from ..evaluation.schedule import trial_pool
from ..features.dataset import Dataset
from ..models.model import Model
from ..text.normalising import stemmer_version

CHECKED_DOCUMENTS = 200


def score_card(method: str, metrics: Metrics, missed: Sequence[Missed]) -> dict[str, Any]:
    """With kappa and the classes missed, so that `caution` can judge a saved model by more than accuracy."""
    return {
        "method": method,
        "accuracy": metrics.accuracy.value,
        "accuracy_interval": list(metrics.accuracy[1:]),
        "macro_f1": metrics.macro_f1.value,
        "baseline": metrics.baseline,
        "kappa_interval": list(metrics.kappa[1:]),
        "missed": [list(each) for each in missed],
    }


def evaluation_card(comparison: Comparison, result: Result) -> dict[str, Any]:
    return score_card(comparison.plan.description, result.metrics, missed_classes(comparison, result))


def train_model(
    dataset: Dataset, classifier: Classifier, seed: int, progress: Progress, evaluation: dict[str, Any] | None = None
) -> Model:
    """Trained on every labelled training document."""
    rows = training_rows(dataset.corpus)
    progress.report(0, f"Training {classifier.caption} on all training documents")
    with trial_pool(dataset, progress) as executor:
        fitted = fit(dataset, classifier, rows, seed, progress.part(0, 0.9), executor=executor)
    return _checked_model(fitted, dataset, classifier, seed, evaluation, progress.part(0.9, 1))


def final_model(dataset: Dataset, comparison: Comparison, result: Result, progress: Progress) -> Model:
    """A result's classifier trained on every labelled training document, as on a fixed split it already was."""
    seed, evaluation = comparison.settings.seed, evaluation_card(comparison, result)
    if comparison.settings.method_for(dataset.corpus) != "test":
        return train_model(dataset, result.classifier, seed, progress, evaluation)
    fitted = fitted_on_split(dataset, comparison, result, 0, progress.part(0, 0.9))
    return _checked_model(fitted, dataset, result.classifier, seed, evaluation, progress.part(0.9, 1))


def _checked_model(
    fitted: Fitted,
    dataset: Dataset,
    classifier: Classifier,
    seed: int,
    evaluation: dict[str, Any] | None,
    progress: Progress,
) -> Model:
    """With its card, and checked to read raw text as training did."""
    corpus = dataset.corpus
    rows = training_rows(corpus)
    card = {
        "model": classifier.spec,
        "title": classifier.caption,
        "loglog_version": RELEASE,
        "settings": classifier.to_json(),
        "seed": seed,
        "converged": bool(fitted.converged),
        "chosen": [spec for spec, _ in fitted.recipe],
        "documents": len(rows),
        "class_sizes": {
            name: int(size)
            for name, size in zip(corpus.targets.classes, corpus.targets.class_sizes(rows), strict=True)
            if size
        },
        "evaluation": evaluation,
        "text_column": as_setting(corpus.documents.columns.text),
        "text_columns": list(corpus.documents.columns.text),
        "stemmer": stemmer_version(dataset.settings),
    }
    model = Model.of(fitted, dataset, card, progress)
    some = rows[:: len(rows) // CHECKED_DOCUMENTS + 1]
    from_text = model.predictor.scores(model.own_counts(model.count(Texts(corpus.documents, some), progress)))
    counts = dataset.counts_for(fitted.limits.ngrams, progress).matrix[some]
    if not np.array_equal(from_text, fitted.predictor.scores(counts[:, fitted.terms])):
        raise RuntimeError("The model scores raw text differently from its training counts.")
    return model


class FinalModel:
    """Trained once, by whichever of several threads first asks for it."""

    def __init__(self, dataset: Dataset, comparison: Comparison, result: Result) -> None:
        self._train = partial(final_model, dataset, comparison, result)
        self._model: Model | None = None
        self._lock = threading.Lock()

    def __call__(self, progress: Progress) -> Model:
        with progress.holding(self._lock, "Waiting for the final model"):
            self._model = self._model or self._train(progress)
            return self._model
