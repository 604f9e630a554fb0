"""The corrected shares of a corpus, and what its reader should know of them."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any

import numpy as np

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...classifiers.registry import parse_classifier
from ...corpus.breakdown import break_down, crossed
from ...corpus.settings import UNKNOWN
from ...evaluation.plan import SAY_WHICH, only_if_random
from ...features.dataset import Dataset
from ...labels.overlay import guided_targets, labelled_corpus
from ...labels.snapshot import LabelSnapshot
from ...training.pool import Pool, PoolMaker
from .checking import Check
from .cross_fit import CrossFit, Folds, classifier_folds, cross_fitted
from .sample import Sample, doubt_of_randomness
from .sentences import counted_sentence, findings, more_labels_sentence, share_warnings
from .settings import ShareSettings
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
    check: Check | None  # of another model's labels

    def to_json(self) -> dict[str, Any]:
        shares = self.shares
        whole, each = shares.more_labels
        accuracy = self.check.accuracy if self.check else None
        return {
            **share_records(shares),
            "documents": len(shares.rows),
            "labels": len(shares.places),
            "margin": shares.margin,
            "more_labels": whole,
            "more_labels_by_group": each,
            "blank": shares.blank,
            "unmet": shares.unmet,
            "predictions_accuracy": accuracy.value if accuracy else None,
            "predictions_accuracy_low": accuracy.low if accuracy else None,
            "predictions_accuracy_high": accuracy.high if accuracy else None,
            "predictions": list(self.check.table(shares).flat().records()) if self.check else [],
            "findings": self.findings,
            "warnings": self.warnings,
        }


class Lack(Enum):
    LABELS = auto()
    ANSWER = auto()  # to whether the imported labels were drawn at random
    RANDOMNESS = auto()  # they were said to be, but do not look it
    OTHER = auto()


class NotRandom(LogLogError):
    pass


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
    return cross_fitted(dataset.corpus, sample, folds, settings.seed, progress)


def _can_reuse(earlier: Shares, dataset: Dataset, sample: Sample, settings: ShareSettings) -> bool:
    same_model = (earlier.settings.model, earlier.settings.seed) == (settings.model, settings.seed)
    same_labels = earlier.corpus.fingerprint == dataset.corpus.fingerprint
    same_labels &= earlier.scheme.labels == dataset.corpus.targets.classes and dataset.corpus.guesses is None
    same_labels &= earlier.corpus.guesses is None and earlier.corpus.targets.codebook == dataset.corpus.targets.codebook
    return same_model and same_labels and np.array_equal(earlier.sample.rows, sample.rows)


def _estimate(
    dataset: Dataset,
    settings: ShareSettings,
    sample: Sample,
    pool: PoolMaker,
    earlier: Shares | None,
    progress: Progress,
) -> Estimated:
    corpus = dataset.corpus
    if settings.model and (reason := parse_classifier(settings.model).why_not(corpus.targets.task)):
        raise LogLogError(reason)
    field = settings.over or settings.by
    breakdown = break_down(corpus.documents, field, settings.period, progress.part(0, 0.05)) if field else None
    if breakdown and settings.by not in ("", field):
        breakdown = crossed(break_down(corpus.documents, settings.by), breakdown)
    if not corpus.targets.scheme.sizes(corpus.targets.class_sizes()).any():
        raise LogLogError("No document has a code yet, so there are no shares to give.")
    rows = sample.frame
    if sample.is_census:
        cross_fit = None
        known = corpus.targets.labelled(np.arange(len(corpus)))
        is_whole = corpus.targets.is_blank[corpus.targets.unlabelled(np.arange(len(corpus)))].all()
        rows = known if is_whole else known[~corpus.targets.is_test[known]]
    elif earlier and _can_reuse(earlier, dataset, sample, settings):
        cross_fit = earlier.cross_fit
    else:
        cross_fit = _cross_fit(dataset, sample, settings, pool, progress.part(0.05, 0.95))
    uses_encoder = cross_fit and (not settings.model or parse_classifier(settings.model).uses_encoder)
    shares = Shares(corpus, settings, sample, rows, cross_fit, breakdown, dataset.encoder if uses_encoder else None)
    is_simple = sample.imported and shares.unit_ids is None and len(shares.moments.strata) == 1
    doubt = (
        is_simple
        and cross_fit
        and doubt_of_randomness(shares.places, cross_fit.probabilities, shares.groups, breakdown)
    )
    if doubt:
        raise NotRandom(doubt)
    warnings = [*share_warnings(shares), *(dataset.encoder_warnings if shares.encoder else [])]
    check = Check.of(shares)
    return Estimated(shares, findings(shares), warnings, more_labels_sentence(shares), counted_sentence(shares), check)


def ask_for_shares(
    dataset: Dataset,
    settings: ShareSettings,
    progress: Progress,
    snapshot: LabelSnapshot | None = None,
    pool: PoolMaker | None = None,
    earlier: Shares | None = None,
) -> Estimated | Unanswered:
    """`snapshot` has any labels given in LogLog. `earlier`, of the same features, spares predicting again."""
    snapshot = snapshot or LabelSnapshot.of(dataset.corpus)
    if question := snapshot.corpus.report.question:
        return Unanswered(Lack.OTHER, f"{question.reason} {question.remedy}")
    sample = Sample.of(snapshot)
    if reason := sample.why_too_few(settings.margin):
        guesses = snapshot.corpus.guesses
        of_guesses = f"“{guesses.field}” holds a model's guesses, whose counts are biased. " if guesses else ""
        return Unanswered(Lack.LABELS, of_guesses + reason)
    if sample.imported and snapshot.corpus.targets.random_labels == UNKNOWN:
        return Unanswered(Lack.ANSWER, only_if_random(sample.imported))
    targets = guided_targets(snapshot, with_unused=True)
    if guesses := snapshot.corpus.guesses:
        guesses = replace(guesses, names=tuple(map(snapshot.name_of, guesses.scheme.outputs)))
    dataset = replace(dataset, corpus=replace(labelled_corpus(snapshot), targets=targets, guesses=guesses))
    if sample.is_read is not None:
        sample = replace(sample, is_read=sample.is_read[:, list(map(snapshot.outputs.index, targets.scheme.outputs))])
    try:
        return _estimate(dataset, settings, sample, pool or partial(Pool.for_labelling, dataset), earlier, progress)
    except LogLogError as refusal:
        return Unanswered(Lack.RANDOMNESS if isinstance(refusal, NotRandom) else Lack.OTHER, str(refusal))


def estimate_shares(
    dataset: Dataset, settings: ShareSettings, progress: Progress, snapshot: LabelSnapshot | None = None
) -> Estimated:
    """For a front that cannot ask."""
    found = ask_for_shares(dataset, settings, progress, snapshot)
    if isinstance(found, Unanswered):
        raise LogLogError(f"{found.reason} {SAY_WHICH}" if found.lack is Lack.ANSWER else found.reason)
    return found
