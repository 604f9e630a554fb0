"""The corrected shares of a corpus, and what its reader should know of them."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any

import numpy as np

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.wording import counted
from ...classifiers.registry import parse_classifier
from ...corpus.breakdown import break_down
from ...features.dataset import Dataset
from ...labels.overlay import labelled_corpus
from ...labels.snapshot import LabelSnapshot
from ...training.pool import Pool, PoolMaker
from .cross_fit import CrossFit, Folds, classifier_folds, cross_fitted
from .sample import Sample
from .sentences import counted_sentence, findings, more_labels_sentence, share_warnings
from .settings import UNKNOWN, ShareSettings
from .shares import Shares
from .tables import share_records


@dataclass(frozen=True, eq=False)
class Estimated:
    """Shares, with all their slow work done."""

    shares: Shares
    findings: list[str]
    warnings: list[str]
    outlook: str  # the margin of error, and what more labels would make it
    bias: str  # of the uncorrected count

    def to_json(self) -> dict[str, Any]:
        shares = self.shares
        whole, each = shares.more_labels
        return {
            **share_records(shares),
            "documents": len(shares.rows),
            "labels": len(shares.places),
            "margin": shares.margin,
            "more_labels": whole,
            "more_labels_by_group": each,
            "findings": self.findings,
            "warnings": self.warnings,
        }


class Lack(Enum):
    LABELS = auto()
    ANSWER = auto()  # to whether the imported labels were drawn at random
    OTHER = auto()


@dataclass(frozen=True)
class Unanswered:
    """Why there are no shares."""

    lack: Lack
    reason: str


def _cross_fit(
    dataset: Dataset, sample: Sample, settings: ShareSettings, pool: PoolMaker, progress: Progress
) -> CrossFit:
    targets = dataset.corpus.targets
    if settings.model:
        folds: Folds = partial(classifier_folds, dataset, parse_classifier(settings.model), settings.seed)
    else:
        folds = partial(pool(progress.part(0, 0.5)).out_of_fold, targets)
        progress = progress.part(0.5, 1)
    progress.report(0, "Predicting every document")
    return cross_fitted(targets, sample.rows, folds, settings.seed, progress)


def _can_reuse(earlier: Shares, dataset: Dataset, sample: Sample, settings: ShareSettings) -> bool:
    same_model = (earlier.settings.model, earlier.settings.seed) == (settings.model, settings.seed)
    same_labels = earlier.corpus.fingerprint == dataset.corpus.fingerprint
    return same_model and same_labels and np.array_equal(earlier.sample.rows, sample.rows)


def estimate_shares(
    dataset: Dataset,
    settings: ShareSettings,
    progress: Progress,
    snapshot: LabelSnapshot | None = None,
    pool: PoolMaker | None = None,
    earlier: Shares | None = None,
) -> Estimated:
    """`snapshot` has any labels given in LogLog. `earlier`, of the same features, spares predicting again."""
    snapshot = snapshot or LabelSnapshot.of(dataset.corpus)
    dataset = replace(dataset, corpus=labelled_corpus(snapshot))
    corpus = dataset.corpus
    if settings.model and (reason := parse_classifier(settings.model).why_not(corpus.targets.task)):
        raise LogLogError(reason)
    breakdown = (
        break_down(corpus.documents, settings.by, settings.period, progress.part(0, 0.05)) if settings.by else None
    )
    sample = Sample.of(snapshot, settings)
    sample.require_enough(settings.margin)
    if not corpus.targets.scheme.outputs:
        raise LogLogError("No document has a code yet, so there are no shares to give.")
    rows = corpus.targets.train_rows
    if sample.is_census:
        cross_fit = None
        rows = np.arange(len(corpus)) if snapshot.is_known.all() else rows
    elif earlier and _can_reuse(earlier, dataset, sample, settings):
        cross_fit = earlier.cross_fit
    else:
        pool = pool or partial(Pool.for_labelling, dataset)
        cross_fit = _cross_fit(dataset, sample, settings, pool, progress.part(0.05, 0.95))
    uses_encoder = cross_fit and (not settings.model or parse_classifier(settings.model).uses_encoder)
    shares = Shares(corpus, settings, sample, rows, cross_fit, breakdown, dataset.encoder if uses_encoder else None)
    warnings = [*share_warnings(shares), *(dataset.encoder_warnings if shares.encoder else [])]
    return Estimated(shares, findings(shares), warnings, more_labels_sentence(shares), counted_sentence(shares))


def open_question(sample: Sample, settings: ShareSettings) -> str:
    if not sample.imported or settings.random_labels != UNKNOWN:
        return ""
    labelled = counted(sample.imported, "document")
    return f"Shares are right only if the {labelled} that came with labels were drawn at random from all of them."


def ask_for_shares(
    dataset: Dataset,
    settings: ShareSettings,
    progress: Progress,
    snapshot: LabelSnapshot,
    pool: PoolMaker | None = None,
    earlier: Shares | None = None,
) -> Estimated | Unanswered:
    """For a front that can ask the user, and so need assume nothing."""
    sample = Sample.of(snapshot, settings)
    if reason := sample.why_too_few(settings.margin):
        return Unanswered(Lack.LABELS, reason)
    if question := open_question(sample, settings):
        return Unanswered(Lack.ANSWER, question)
    try:
        return estimate_shares(dataset, settings, progress, snapshot, pool, earlier)
    except LogLogError as refusal:
        return Unanswered(Lack.OTHER, str(refusal))
