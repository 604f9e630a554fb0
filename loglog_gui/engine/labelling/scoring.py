"""How good the loop's model is, and whether more labels still help, judged on the random sample alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from ..base.progress import Progress
from ..base.uncertainty import Estimate
from ..evaluation.metrics import Metrics, measure
from ..evaluation.plan import LEAST_SAMPLE
from ..evaluation.sampling import Sampling
from ..targets.folds import against_the_rest, cluster_ids_of, k_folds
from ..targets.marks import Choice
from ..targets.overlay import truth_targets
from ..targets.sheet import LabelSheet
from .pool import Pool
from .ranking import FOLDS, teach

LEAST_LABELS = 10  # of a point on the curve
FRACTIONS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)  # of the labels so far


@dataclass(frozen=True, eq=False)
class Standing:
    classes: tuple[str, ...]
    metrics: Metrics
    curve: dict[int, Estimate]  # accuracy after so many labels
    gain: Estimate | None  # in accuracy, from the later half of the labels
    skipped: int  # draws that were passed over, and so are missing from the sample
    reused: int  # draws that fell on a document which had its label already
    is_census: bool  # every training document is in it

    @property
    def labels(self) -> int:
        return max(self.curve)

    @property
    def sample(self) -> int:
        return int(self.metrics.confusion.sum())


def _predictions(
    pool: Pool, sheet: LabelSheet, splits: Sequence[tuple[Ints, Ints]], size: int, progress: Progress
) -> Ints:
    """For the held-out rows, from the first `size` labels less those held out."""
    parts = []
    for (kept, held_out), step in zip(splits, progress.steps(len(splits)), strict=True):
        rows = np.intersect1d(kept, sheet.known_rows[:size])
        model = teach(pool, sheet, rows, step)
        only = sheet.truth[rows[0] if len(rows) else kept[0]]
        parts.append(model.predict(held_out) if model else np.full(len(held_out), only))
    return np.concatenate(parts)


def standing(pool: Pool, sheet: LabelSheet, progress: Progress, with_curve: bool = True) -> Standing | None:
    """None while the sample is too small. Every point of the curve is scored on the whole of today's sample."""
    sample = np.flatnonzero(sheet.in_sample)
    if len(sample) < LEAST_SAMPLE or len(np.unique(sheet.truth[sheet.known_rows])) < 2:
        return None
    targets = truth_targets(sheet)
    parts = [held_out for _, held_out in k_folds(targets, sample, FOLDS, 0)]
    if not (splits := against_the_rest(targets, np.sort(sheet.known_rows), parts)):
        return None
    held_out = np.concatenate([part for _, part in splits])
    y_true = sheet.truth[held_out]
    cluster_ids = cluster_ids_of(targets, held_out)
    total = len(sheet.known_rows)
    sizes = sorted({int(total * part) for part in FRACTIONS if total * part >= LEAST_LABELS}) if with_curve else [total]
    steps = progress.steps(len(sizes))
    y_pred = {size: _predictions(pool, sheet, splits, size, step) for size, step in zip(sizes, steps, strict=True)}
    metrics = measure(y_true, np.eye(len(sheet.classes), dtype=np.float32)[y_pred[total]], cluster_ids, False, True)
    sampling = Sampling(cluster_ids, metrics.inflation)
    right = {size: (each == y_true).astype(float) for size, each in y_pred.items()}
    gain = sampling.difference(right[total], right[total // 2]) if total // 2 in right else None
    curve = {size: sampling.proportion(each) for size, each in right.items()}
    skipped = int(np.count_nonzero(~sheet.is_known[sheet.draws[: sheet.drawn]]))
    reused = int(np.count_nonzero(~sheet.is_chosen(Choice.RANDOM)[held_out]))
    return Standing(sheet.classes, metrics, curve, gain, skipped, reused, len(held_out) == len(sheet.draws))
