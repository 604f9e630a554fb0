"""Models trained on all the training documents, checked, and given their cards."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from ..base.arrays import Ints
from ..base.progress import Progress
from ..base.release import RELEASE
from ..base.uncertainty import Estimate
from ..base.wording import percentage
from ..classifiers.auto import Auto
from ..classifiers.classifier import Classifier
from ..classifiers.fitted import Coverage, Fitted, Recipe
from ..corpus.columns import as_setting
from ..corpus.documents import Texts
from ..features.dataset import Dataset
from ..features.inputs import Inputs
from ..runtime.cluster import Cluster
from ..runtime.sparse import document_frequencies, take_rows
from ..stats.metrics import Metrics
from ..tasks.goal import USUAL_GOAL, Aim, Goal
from ..text.lemmas import lemmatiser_version
from ..text.normalising import stemmer_version
from ..text.preprocessing import segmenter_version
from ..training.fitting import SEARCHING, Fitting
from ..training.model import Model
from ..training.search import Search
from .advice import Missed, missed_classes
from .card import what_it_predicts
from .comparison import Comparison, Result
from .plan import require_hits, training_rows
from .schedule import trial_pool
from .use_case import fitted_on_split

CHECKED_DOCUMENTS = 200


def _figures(estimates: dict[str, Estimate | None]) -> dict[str, Any]:
    card: dict[str, Any] = {}
    for measure, estimate in estimates.items():
        if estimate:
            card |= {measure: estimate.value, f"{measure}_interval": list(estimate[1:])}
    return card


def score_card(method: str, metrics: Metrics, missed: Sequence[Missed]) -> dict[str, Any]:
    """With kappa and the classes missed, so that `caution` can judge a saved model by more than accuracy."""
    measures = "accuracy", "macro_f1", "kappa", "micro_f1", "mean_error", "weighted_kappa"
    return {
        "method": method,
        **_figures({measure: getattr(metrics, measure) for measure in measures}),
        "baseline": metrics.baseline,
        "missed": [list(each) for each in missed],
    }


def evaluation_card(comparison: Comparison, result: Result) -> dict[str, Any]:
    card = score_card(comparison.plan.description, result.metrics, missed_classes(comparison, result))
    if result in (comparison.ranked[0], comparison.results[comparison.default]) and comparison.after_choice:
        card |= {"chosen_by": comparison.aim.measure, **_figures({"after_choice": comparison.expected(result)})}
    of_sought = ("recall", "precision") if comparison.aim.is_finding else ()
    return card | _figures({measure: comparison.figure(result, measure) for measure in of_sought})


def train_model(
    dataset: Dataset,
    classifier: Classifier,
    seed: int,
    progress: Progress,
    evaluation: dict[str, Any] | None = None,
    goal: Goal = USUAL_GOAL,
    coverage: tuple[Coverage, ...] = (),
    cluster: Cluster | None = None,
    slope: float | None = None,
) -> Model:
    """Trained on every labelled training document. A comparison may have found the `slope` that calibrates it."""
    rows = training_rows(dataset.corpus)
    require_hits(dataset.corpus, goal)
    progress.report(0, f"Training {classifier.caption} on all training documents")
    recipe: Recipe = ()
    notes: list[str] = []
    if isinstance(classifier, Auto):
        with trial_pool(dataset, progress, cluster) as executor:
            search = Search(classifier, dataset, rows, seed, executor, progress.part(0, SEARCHING), goal)
            (recipe, _), notes = search.result(), search.notes
        progress = progress.part(SEARCHING, 1)
    fitting = Fitting.of(dataset, classifier, rows, seed, progress, recipe, goal)
    fitted = fitting.fit(progress.part(0, 0.5))
    fitted = fitted.scaled(slope) if slope else fitting.scaled(fitted, progress.part(0.5, 0.9))
    fitted = replace(fitted, coverage=coverage or fitted.coverage)
    model = checked_model(fitted, dataset, classifier, seed, evaluation, goal, progress.part(0.9, 1))
    return replace(model, card={**model.card, "doubts": [*model.card["doubts"], *notes]})


def final_model(
    dataset: Dataset, comparison: Comparison, result: Result, progress: Progress, cluster: Cluster | None = None
) -> Model:
    """A result's classifier trained on every labelled training document, as on a fixed split it already was."""
    settings = comparison.settings
    evaluation = evaluation_card(comparison, result)
    coverage = comparison.coverage(result)
    if settings.method_for(dataset.corpus) != "test":
        slopes = [trial.slope for trial in result.trials if trial.slope]
        slope = median(slopes) if slopes else None
        return train_model(
            dataset, result.classifier, settings.seed, progress, evaluation, settings, coverage, cluster, slope
        )
    fitted = replace(fitted_on_split(dataset, comparison, result, 0, progress.part(0, 0.9)), coverage=coverage)
    return checked_model(fitted, dataset, result.classifier, settings.seed, evaluation, settings, progress.part(0.9, 1))


def _precision_notes(aim: Aim, fitted: Fitted) -> list[str]:
    if fitted.short_precision is None:
        return []
    return [
        f"In training, no threshold for “{aim.sought_name}” could vouch for a precision of {percentage(aim.wanted)}. "
        f"This one gave {fitted.short_precision:.1%}."
    ]


def _words_known(fitted: Fitted, dataset: Dataset, rows: Ints) -> float:
    """The share of a training document's words that the model would know without that document."""
    counts = dataset.counts
    words = fitted.terms[fitted.terms < len(counts.stream.words)]
    shared = words[document_frequencies(take_rows(counts.matrix, rows))[words] > 1]
    return round(float(counts.words_in(shared)[rows].sum() / max(counts.words_in()[rows].sum(), 1)), 4)


def checked_model(
    fitted: Fitted,
    dataset: Dataset,
    classifier: Classifier,
    seed: int,
    evaluation: dict[str, Any] | None,
    goal: Goal,
    progress: Progress,
) -> Model:
    """With its card, and checked to read raw text as training did."""
    corpus = dataset.corpus
    targets = corpus.targets
    rows = training_rows(corpus)
    aim = Aim.of(goal, targets.scheme)
    sizes = zip(aim.scheme.outputs, aim.scheme.sizes(targets.class_sizes(rows)).tolist(), strict=True)
    class_sizes = {name: size for name, size in sizes if size}
    misfit = dataset.encoder_warnings if fitted.predictor.uses_encoder else []
    card = {
        "name": "",
        "predicts": what_it_predicts(aim.task, list(class_sizes), targets.label_field),
        "task": aim.task.kind,
        "goal": {**goal.own.to_json(), "description": "" if aim.is_plain else aim.description},
        "model": classifier.spec,
        "title": classifier.caption,
        "loglog_version": RELEASE,
        "settings": classifier.to_json(),
        "seed": seed,
        "converged": bool(fitted.converged),
        "chosen": [spec for spec, _ in fitted.recipe],
        "documents": len(rows),
        "words_known": _words_known(fitted, dataset, rows),
        "class_sizes": class_sizes,
        "evaluation": evaluation,
        "sure": [list(each) for each in fitted.coverage],
        "doubts": [*_precision_notes(aim, fitted), *misfit],
        "text_column": as_setting(corpus.documents.columns.text),
        "text_columns": list(corpus.documents.columns.text),
        "stemmer": stemmer_version(dataset.settings),
        "segmenter": segmenter_version(dataset.settings),
        "lemmatiser": lemmatiser_version(dataset.settings),
    }
    model = Model.of(fitted, dataset, card, progress)
    some = rows[:: len(rows) // CHECKED_DOCUMENTS + 1]
    texts = Texts(corpus.documents, some)
    from_text = model.predictor.scores(model.inputs(texts, model.count(texts, progress), progress.wordless()))
    inputs = Inputs(dataset.counts_for(fitted.limits.ngrams, progress).matrix, dataset.vectors).rows(some)
    if not np.array_equal(from_text, fitted.predictor.scores(inputs.terms(fitted.terms))):
        raise RuntimeError("The model scores raw text differently from its training counts.")
    return model


class FinalModel:
    """Trained once, by whichever of several threads first asks for it."""

    def __init__(self, dataset: Dataset, comparison: Comparison, result: Result) -> None:
        self._train = partial(final_model, dataset, comparison, result)
        self._model: Model | None = None
        self._lock = threading.Lock()

    def __call__(self, progress: Progress, cluster: Cluster | None = None) -> Model:
        with progress.holding(self._lock, "Waiting for the final model"):
            self._model = self._model or self._train(progress, cluster)
            return self._model
