"""How far two people agree, on the documents that both labelled."""

from dataclasses import dataclass

import numpy as np

from ..evaluation.metrics import Metrics, measure
from ..targets.folds import cluster_ids_of
from ..targets.sheet import LabelSheet
from ..targets.targets import UNLABELLED
from .queues import disputed_rows


@dataclass(frozen=True, eq=False)
class Agreement:
    classes: tuple[str, ...]
    metrics: Metrics  # the first person's labels stand as the true ones, so accuracy is the share agreed on
    unsettled: int

    @property
    def documents(self) -> int:
        return int(self.metrics.confusion.sum())


def agreement(sheet: LabelSheet) -> Agreement | None:
    """Of the labels as they stood when the second person's came in: settling a disagreement does not raise kappa."""
    rows = np.flatnonzero((sheet.first != UNLABELLED) & (sheet.second != UNLABELLED))
    if not len(rows):
        return None
    said = np.eye(len(sheet.classes), dtype=np.float32)[sheet.second[rows]]
    metrics = measure(sheet.first[rows], said, cluster_ids_of(sheet.corpus.targets, rows), False)
    return Agreement(sheet.classes, metrics, len(disputed_rows(sheet)))
