"""What comes of labelling: a model, a labelled table, and a simulation of the whole."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.tasks import CLASSES
from ..evaluation.plan import EvaluationSettings
from ..features.dataset import Dataset
from ..labelling.pool import Pool, teacher
from ..labelling.ranking import second_opinions, suggest
from ..labelling.scoring import standing
from ..labelling.simulation import Finding, Learning, SimulationSettings, simulate_finding, simulate_learning
from ..labelling.suggestions import Suggestions
from ..models.model import Model
from ..targets.overlay import labelled_corpus
from ..targets.sheet import LabelSheet
from ..views.label_tables import labelled_table
from .compare import compare_classifiers
from .encode import encoder_warnings
from .export import export_table
from .final_models import final_model, score_card, train_model
from .shares import PoolMaker
from .work import Work

FINDS_WITHOUT = "The search for one class does not use the encoder, with which it finds the last hits later."


def simulate(dataset: Dataset, find: str, settings: SimulationSettings, progress: Progress) -> Learning | Finding:
    done = (
        simulate_finding(dataset, find, settings, progress) if find else simulate_learning(dataset, settings, progress)
    )
    done.warnings.extend([FINDS_WITHOUT] if find and dataset.encoded else encoder_warnings(dataset))
    return done


def _tested_afresh(dataset: Dataset, progress: Progress) -> Model:
    """The page's quick model of codes or ratings is fitted otherwise, so its score cannot stand for this one's."""
    try:
        comparison = compare_classifiers(
            dataset, [teacher(dataset.encoder)], EvaluationSettings(), progress.part(0, 0.8)
        )
    except LogLogError:  # too few labels can score it; any other refusal comes again
        return train_model(dataset, teacher(dataset.encoder), 0, progress.part(0.8, 1))
    return final_model(dataset, comparison, comparison.results[0], progress.part(0.8, 1))


def loop_model(dataset: Dataset, pool: Pool, sheet: LabelSheet, progress: Progress) -> Model:
    """The Label page's model as it now stands. Its card has the random sample's score, if there is one yet."""
    dataset = replace(dataset, corpus=labelled_corpus(sheet))
    targets = dataset.corpus.targets
    has_imported = not sheet.in_sample[targets.scorable(targets.train_rows)].all()  # which the page's score leaves out
    if sheet.task.kind != CLASSES or has_imported:
        return _tested_afresh(dataset, progress)
    evaluation = None
    if scored := standing(pool, sheet, progress.part(0, 0.4), with_curve=False):
        drawn = "" if scored.is_census else " drawn at random"
        method = f"Cross-validation on {scored.sample:,} documents{drawn}"
        evaluation = score_card(method, scored.metrics, scored.missed)
    return train_model(
        dataset, teacher(dataset.encoder), 0, progress.part(0.4, 1), evaluation, sure=scored.sure if scored else ()
    )


def _unseen_suggestions(pool: Pool, sheet: LabelSheet, progress: Progress) -> Suggestions | None:
    """For every document, from a model that was not trained on it."""
    if (said := suggest(pool, sheet, progress.part(0, 0.3))) is None:
        return None
    opinions = second_opinions(pool, sheet, progress.part(0.3, 1))
    is_taught = sheet.is_known & ~sheet.corpus.targets.is_test
    classes = tuple(dict.fromkeys([*said.classes, *opinions.classes]))
    labels = np.where(is_taught, opinions.among(classes), said.among(classes))
    return Suggestions(classes, sheet.outputs, labels, np.where(is_taught, opinions.margins, said.margins))


def export_labels(
    pool: PoolMaker | None, sheet: LabelSheet, notes: Mapping[int, str], path: Path, progress: Progress
) -> None:
    """With a model's suggestions too, if there is a `pool` and something to learn."""
    said = None
    if pool and np.count_nonzero(sheet.class_sizes()) > 1:
        said = _unseen_suggestions(pool(progress.part(0, 0.2)), sheet, progress.part(0.2, 0.6))
    export_table(labelled_table(sheet, notes, said), path, progress.part(0.6, 1))


def export_labels_of(work: Work, path: Path, progress: Progress) -> None:
    export_labels(partial(Pool.for_teaching, work.dataset), work.book.sheet, work.book.notes(), path, progress)
