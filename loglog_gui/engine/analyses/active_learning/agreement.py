"""How far two people agree, on the documents that both labelled."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Ints
from ...base.table import Column, Table, estimated
from ...base.uncertainty import Estimate
from ...corpus.shaping.folds import unit_ids_of
from ...corpus.shaping.targets import UNLABELLED
from ...labels.snapshot import LabelSnapshot
from ...stats.influence import has
from ...stats.metrics import Metrics, measure_classes
from ...tasks.task import Scheme
from .queues import disputed_rows


@dataclass(frozen=True, eq=False)
class Agreement:
    """In a code's metrics the first person's labels stand as the true ones, so accuracy is the share agreed on."""

    scheme: Scheme
    documents: int
    same: Estimate  # the share with the very same label
    kappa: Estimate  # Cohen's; with quadratic weights for a rating; pooled over the codes under `several`
    mean_gap: Estimate | None  # between two ratings
    by_code: dict[str, Metrics]  # of each class, code or step that either gave
    unsettled: int


def _by_code(scheme: Scheme, first: Ints, second: Ints, unit_ids: Ints) -> dict[str, Metrics]:
    outputs = range(len(scheme.outputs))
    ours, theirs = ([has(scheme.answers(each), at).astype(np.int64) for at in outputs] for each in (first, second))
    return {
        code: measure_classes(one, other, 2, None, unit_ids, False)
        for code, one, other in zip(scheme.outputs, ours, theirs, strict=True)
        if one.any() or other.any()
    }


def agreement(snapshot: LabelSnapshot) -> Agreement | None:
    """Of the labels as they stood when the second person's came in: settling a disagreement does not raise kappa."""
    rows = np.flatnonzero((snapshot.first != UNLABELLED) & (snapshot.second != UNLABELLED))
    if not len(rows):
        return None
    scheme = snapshot.scheme
    first, second = snapshot.first[rows], snapshot.second[rows]
    unit_ids = unit_ids_of(snapshot.corpus.targets, rows)
    metrics = scheme.measure(scheme.answers(first), scheme.answers(second), None, unit_ids, False)
    kappa = metrics.weighted_kappa or metrics.kappa
    by_code = _by_code(scheme, first, second, unit_ids)
    return Agreement(
        scheme, len(rows), metrics.accuracy, kappa, metrics.mean_error, by_code, len(disputed_rows(snapshot))
    )


def agreement_table(found: Agreement) -> Table:
    cells = np.array([each.confusion for each in found.by_code.values()], np.int64).reshape(-1, 2, 2)
    # Kappa means nothing for what both gave to every document.
    kappas = [None if each.confusion[1, 1] == found.documents else each.kappa for each in found.by_code.values()]
    columns = [
        Column("class", found.scheme.task.words.heading, list(found.by_code)),
        Column("both", "Both gave it", cells[:, 1, 1], ","),
        Column("first", "Only you", cells[:, 1, 0], ","),
        Column("second", "Only they", cells[:, 0, 1], ","),
        estimated("kappa", "Kappa", kappas, "z.2f", "Cohen's, for this against all else."),
    ]
    return Table(columns, np.arange(len(cells)))
