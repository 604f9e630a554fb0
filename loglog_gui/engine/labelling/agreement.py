"""How far two people agree, on the documents that both labelled."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.uncertainty import Estimate
from ..evaluation.metrics import Metrics, measure
from ..evaluation.sampling import Sampling
from ..targets.folds import cluster_ids_of
from ..targets.sheet import LabelSheet
from ..targets.targets import UNLABELLED
from ..targets.task import Scheme
from .queues import disputed_rows


@dataclass(frozen=True, eq=False)
class Agreement:
    """In a code's metrics the first person's labels stand as the true ones, so accuracy is the share agreed on."""

    scheme: Scheme
    documents: int
    same: Estimate  # the share with the very same label
    kappa: Estimate | None  # Cohen's; with quadratic weights for a rating; None under `several`
    by_code: dict[str, Metrics]  # under `several`, of each code that either gave
    unsettled: int


def _measured(first: Ints, second: Ints, classes: int, cluster_ids: Ints) -> Metrics:
    return measure(first, np.eye(classes, dtype=np.float32)[second], cluster_ids, False)


def _by_code(scheme: Scheme, first: Ints, second: Ints, cluster_ids: Ints) -> dict[str, Metrics]:
    ours, theirs = (scheme.answers(each).T.astype(np.int64) for each in (first, second))
    pairs = zip(scheme.outputs, ours, theirs, strict=True)
    return {code: _measured(one, other, 2, cluster_ids) for code, one, other in pairs if one.any() or other.any()}


def _weighted_kappa(first: Floats, second: Floats, sampling: Sampling) -> Estimate:
    apart = (first - second) ** 2
    by_chance = ((first - second.mean()) ** 2 + second.var() + (second - first.mean()) ** 2 + first.var()) / 2
    if not (chance := by_chance.mean()):
        return Estimate(0.0, -1.0, 1.0)
    kappa = 1 - apart.mean() / chance
    influence = ((1 - kappa) * (2 * by_chance - chance) - apart) / chance
    return Estimate(*(2 * end - 1 for end in sampling.proportion((1 + kappa + influence) / 2)))


def agreement(sheet: LabelSheet) -> Agreement | None:
    """Of the labels as they stood when the second person's came in: settling a disagreement does not raise kappa."""
    rows = np.flatnonzero((sheet.first != UNLABELLED) & (sheet.second != UNLABELLED))
    if not len(rows):
        return None
    scheme = sheet.scheme
    first, second = sheet.first[rows], sheet.second[rows]
    cluster_ids = cluster_ids_of(sheet.corpus.targets, rows)
    sampling = Sampling(cluster_ids)
    kappa = None
    if scheme.is_rating:
        kappa = _weighted_kappa(scheme.values[first], scheme.values[second], sampling)
    elif not scheme.is_several:
        kappa = _measured(first, second, len(sheet.classes), cluster_ids).kappa
    by_code = _by_code(scheme, first, second, cluster_ids) if scheme.is_several else {}
    same = sampling.proportion((first == second).astype(float))
    return Agreement(scheme, len(rows), same, kappa, by_code, len(disputed_rows(sheet)))
