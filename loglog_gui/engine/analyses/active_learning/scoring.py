"""How good the loop's model is, and whether more labels still help, judged on the random sample alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ...base.arrays import Array, Floats, Ints
from ...base.progress import Progress
from ...base.uncertainty import Estimate
from ...classifiers.fitted import Coverage
from ...corpus.shaping.folds import against_the_rest, k_folds, unit_ids_of
from ...corpus.shaping.targets import Targets
from ...evaluation.advice import Missed, missed_in
from ...evaluation.plan import LEAST_SAMPLE
from ...labels.annotations import Strategy
from ...labels.overlay import guided_targets
from ...labels.snapshot import LabelSnapshot
from ...stats.measures import MEASURES, Measure
from ...stats.metrics import Metrics
from ...stats.sampling import Sampling
from ...tasks.goal import Aim
from ...tasks.task import Scheme
from ...training.out_of_fold import FOLDS, coverage_table
from ...training.pool import Pool

LEAST_LABELS = 10  # of a point on the curve
FRACTIONS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)  # of the labels so far


@dataclass(frozen=True, eq=False)
class CvScore:
    scheme: Scheme
    metrics: Metrics
    sample: int
    baseline: float
    missed: list[Missed]
    curve: dict[int, Estimate]  # the task's measure after so many labels
    gain: Estimate | None  # from the later half of the labels, as a share of the measure's span
    skipped: int  # draws that were passed over, and so are missing from the sample
    reused: int  # draws that fell on a document which had its label already
    imported: int  # labels from the source that count because the user says they were drawn at random
    is_census: bool  # every training document is in it
    coverage: tuple[Coverage, ...] = ()
    undrawn: tuple[str, ...] = ()  # the classes or codes that have been given, but to no document of the sample

    @property
    def labels(self) -> int:
        return max(self.curve)

    @property
    def measure(self) -> Measure:
        return MEASURES[Aim(self.scheme).measure]

    @property
    def score(self) -> Estimate:
        return self.curve[self.labels]

    @property
    def beats_baseline(self) -> bool:
        return self.score.high < self.baseline if self.measure.is_error else self.score.low > self.baseline


def _predictions(
    pool: Pool, targets: Targets, splits: Sequence[tuple[Ints, Ints]], first: Ints, progress: Progress
) -> tuple[Array, Floats]:
    """The answers and confidences for the held-out rows, from the `first` labels less those held out."""
    splits = [(rows if len(rows := np.intersect1d(kept, first)) else kept[:1], held_out) for kept, held_out in splits]
    parts = [(fold.predicted, fold.confidence) for fold in pool.out_of_fold(targets, splits, progress)]
    y_pred, confidence = map(np.concatenate, zip(*parts, strict=True))
    return y_pred, confidence


def _gain(scheme: Scheme, y_true: Array, later: Array, earlier: Array, sampling: Sampling) -> Estimate:
    """How much better the later answers are, as a share of the span."""
    better, worse = (later, earlier)[:: Aim(scheme).sign]
    return sampling.difference(*(scheme.task.influences(scheme, y_true, each) for each in (better, worse)))


def _widened(score: Estimate, unseen: float, span: float) -> Estimate:
    """The model may be right on all the draws that were skipped, or wrong on all."""
    return Estimate(score.value, (1 - unseen) * score.low, (1 - unseen) * score.high + unseen * span)


def cv_score(
    pool: Pool, snapshot: LabelSnapshot, progress: Progress, with_curve: bool = True, sample: Ints | None = None
) -> CvScore | None:
    """None while the sample is too small. Every point of the curve is scored on the whole of today's sample.

    `sample` has the rows that were drawn at random, if there are more than LogLog's own draws.
    """
    sample = np.flatnonzero(snapshot.in_sample) if sample is None else sample
    if len(sample) < LEAST_SAMPLE or snapshot.classes_known < 2:
        return None
    targets = guided_targets(snapshot)
    parts = [held_out for _, held_out in k_folds(targets, sample, FOLDS, 0)]
    if not (splits := against_the_rest(targets, np.sort(snapshot.known_rows), parts)):
        return None
    held_out = np.concatenate([part for _, part in splits])
    scheme = targets.scheme
    y_true = scheme.answers(targets.labels[held_out])
    unit_ids = unit_ids_of(targets, held_out)
    total = len(snapshot.known_rows)
    sizes = sorted({int(total * part) for part in FRACTIONS if total * part >= LEAST_LABELS}) if with_curve else [total]
    steps = progress.steps(len(sizes))
    predicted = {
        size: _predictions(pool, targets, splits, snapshot.known_rows[:size], step)
        for size, step in zip(sizes, steps, strict=True)
    }
    y_pred = {size: answers for size, (answers, _) in predicted.items()}
    metrics = scheme.measure(y_true, y_pred[total], None, unit_ids, True)
    sampling = Sampling(unit_ids, metrics.inflation)
    given, drawn = (scheme.sizes(targets.class_sizes(rows)) for rows in (snapshot.known_rows, held_out))
    skipped = int(np.count_nonzero(~snapshot.is_known[snapshot.drawn]))
    unseen = skipped / (skipped + len(held_out))
    half = y_pred.get(total // 2)
    return CvScore(
        scheme=scheme,
        metrics=metrics,
        sample=len(held_out),
        baseline=scheme.task.best_constant(scheme, y_true),
        missed=missed_in(metrics.confusion, scheme),
        curve={
            size: _widened(scheme.task.score(scheme, y_true, each, sampling), unseen, scheme.span)
            for size, each in y_pred.items()
        },
        gain=None if half is None else _gain(scheme, y_true, y_pred[total], half, sampling),
        skipped=skipped,
        reused=int(np.count_nonzero(~snapshot.is_chosen(Strategy.RANDOM)[held_out])),
        imported=0 if snapshot.in_sample[held_out].all() else len(snapshot.corpus.targets.labelled(held_out)),
        is_census=len(held_out) == len(snapshot.draws),
        coverage=coverage_table(predicted[total][1], y_true, y_pred[total], sampling),
        undrawn=tuple(compress(scheme.task.missable(scheme.outputs), (given > 0) & (drawn == 0))),
    )
