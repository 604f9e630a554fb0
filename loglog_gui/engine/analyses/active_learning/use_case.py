"""What comes of labelling: a model, a labelled table, and a simulation of the whole."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.table import Table
from ...classifiers.fitted import Coverage
from ...classifiers.svm import Svm
from ...evaluation.final_models import checked_model, evaluation_card, score_card
from ...evaluation.plan import EvaluationSettings, training_rows
from ...evaluation.use_case import compare_classifiers
from ...features.dataset import Dataset
from ...labels.overlay import guided_targets, labelled_corpus
from ...labels.snapshot import LabelSnapshot
from ...tasks.codebook import Codebook
from ...tasks.goal import USUAL_GOAL
from ...training.model import Model
from ...training.pool import Pool, PoolMaker, page_classifier
from .ranking import second_opinions, suggest
from .scoring import cv_score
from .simulation import Finding, Learning, SimulationSettings, simulate_finding, simulate_learning
from .suggestions import Suggestions
from .tables import labelled_table

FIRST_PASS = (
    "These labels are a model's first pass, from the codebook alone. "
    "Nothing is known of their accuracy until a random sample has been labelled."
)
FINDS_WITHOUT = "The search for one class uses the encoder only to read a definition. It finds the last hits later."


def simulate(
    dataset: Dataset, find: str, settings: SimulationSettings, progress: Progress, codebook: Codebook = ()
) -> Learning | Finding:
    done: Learning | Finding = (
        simulate_finding(dataset, find, settings, progress, codebook)
        if find
        else simulate_learning(dataset, settings, progress, codebook)
    )
    done.warnings.extend([FINDS_WITHOUT] if find and dataset.encoded else dataset.encoder_warnings)
    return done


def _evaluation(
    dataset: Dataset, pool: Pool, snapshot: LabelSnapshot, classifier: Svm, progress: Progress
) -> tuple[dict[str, Any] | None, tuple[Coverage, ...]]:
    """For the card. The file's labels can score a model there, as on the Models page, though not on the Label page."""
    targets = dataset.corpus.targets
    scorable = targets.scorable(targets.train_rows)
    sample = scorable if targets.codebook and not targets.unvouched else None  # the Models page knows no codebook
    if not (targets.codebook or snapshot.in_sample[scorable].all()):
        with suppress(LogLogError):  # too few labels can score it
            comparison = compare_classifiers(dataset, [classifier], EvaluationSettings(), progress)
            return evaluation_card(comparison, comparison.results[0]), comparison.coverage(comparison.results[0])
    elif scored := cv_score(pool, snapshot, progress, with_curve=False, sample=sample):
        method = f"Cross-validation on {scored.sample:,} documents{'' if scored.is_census else ' drawn at random'}"
        return score_card(method, scored.metrics, scored.missed), scored.coverage
    return None, ()


def labelling_model(dataset: Dataset, pool: Pool, snapshot: LabelSnapshot, progress: Progress) -> Model:
    """The very fit that makes the Label page's suggestions. Its card has a score, if there can be one yet."""
    targets = guided_targets(snapshot)
    dataset = replace(dataset, corpus=replace(labelled_corpus(snapshot), targets=targets))
    classifier = page_classifier(dataset.encoder, targets.task)
    fitted = pool.standalone(pool.fit(targets, training_rows(dataset.corpus), progress.part(0, 0.2), scaled=True))
    evaluation, coverage = _evaluation(dataset, pool, snapshot, classifier, progress.part(0.2, 0.9))
    model = checked_model(
        replace(fitted, coverage=coverage), dataset, classifier, 0, evaluation, USUAL_GOAL, progress.part(0.9, 1)
    )
    codes = [code._asdict() | {"examples": list(code.examples)} for code in snapshot.codebook]
    return replace(model, card={**model.card, "codebook": codes}) if codes else model


def _unseen_suggestions(pool: Pool, snapshot: LabelSnapshot, progress: Progress) -> Suggestions | None:
    """For every document, from a model that was not trained on it."""
    if (suggestions := suggest(pool, snapshot, progress.part(0, 0.3))) is None:
        return None
    opinions = second_opinions(pool, snapshot, progress.part(0.3, 1), scaled=True)
    is_seen = snapshot.is_known & ~snapshot.corpus.targets.is_test
    classes = tuple(dict.fromkeys([*suggestions.classes, *opinions.classes]))
    labels = np.where(is_seen, opinions.among(classes), suggestions.among(classes))
    return replace(
        suggestions,
        classes=classes,
        labels=labels,
        confidence=np.where(is_seen, opinions.confidence, suggestions.confidence),
    )


def exported_labels(
    pool: PoolMaker | None,
    snapshot: LabelSnapshot,
    notes: Mapping[int, str],
    progress: Progress,
    code_columns: bool = False,
) -> Table:
    """With a model's suggestions too, if there is a `pool` and something to learn."""
    suggestions = None
    if pool and (snapshot.is_guided or np.count_nonzero(snapshot.class_sizes()) > 1):
        suggestions = _unseen_suggestions(pool(progress.part(0, 0.3)), snapshot, progress.part(0.3, 1))
    return labelled_table(snapshot, notes, suggestions, code_columns)
