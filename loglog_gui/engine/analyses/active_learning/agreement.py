"""How far the coders agree, on the documents that two or more of them labelled."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.table import Column, Table, estimated
from ...base.uncertainty import Estimate
from ...base.wording import joined
from ...corpus.shaping.folds import unit_ids_of
from ...corpus.shaping.targets import UNLABELLED
from ...labels.sampling import DRAWS_PER_GAP
from ...labels.snapshot import LabelSnapshot
from ...stats.alpha import alpha
from ...stats.metrics import Metrics, measure_classes
from ...stats.sampling import Sampling
from ...tasks.task import Scheme
from .queues import disputed_rows

FIRST_CODER = "First coder"


class Figures(NamedTuple):
    """Of one class, code or step against all else, or of the labels as a whole."""

    agreed: int  # documents to which all of their coders gave it
    disputed: int  # and only some
    given: list[int]  # by each coder
    alpha: Estimate | None
    kappas: list[Estimate | None]  # Cohen's, of the first coder with each other one


@dataclass(frozen=True, eq=False)
class Agreement:
    scheme: Scheme
    coders: list[str]
    documents: int
    units: int
    is_random: bool  # the documents are the start of the random order
    same: Estimate  # the share on which all agree
    whole: Figures  # for a rating, interval alpha and quadratic weights; pooled over the codes under `several`
    mean_gap: Estimate | None  # between the ratings of two coders, if there are no more
    by_code: dict[str, Figures]  # of those that anyone gave
    unsettled: int


def _flags(scheme: Scheme, labels: Ints, is_read: Bools) -> Floats:
    """Documents × outputs, with NaN where the coder gave no answer."""
    flags = scheme.members[labels].astype(np.float32)
    flags[(labels == UNLABELLED)[:, None] | ~is_read] = np.nan
    return flags


def _pair(scheme: Scheme, one: Floats, other: Floats, unit_ids: Ints) -> Metrics | None:
    """Where some codes were not looked for everywhere, those codes go or those documents, whichever loses less."""
    is_shared = ~np.isnan(one + other)
    rows, codes = np.asarray(is_shared.any(axis=1)), np.asarray(is_shared.any(axis=0))
    ways = [(rows, codes & is_shared[rows].all(axis=0)), (rows & is_shared[:, codes].all(axis=1), codes)]
    rows, codes = max(ways, key=lambda way: int(way[0].sum() * way[1].sum()))
    first, second = (scheme.task.from_flags((each[rows] == 1) & codes) for each in (one, other))
    if not rows.any() or ((first == first[0]).all() and (second == first[0]).all()):  # one answer, and never another
        return None
    return scheme.measure(first, second, None, Sampling(unit_ids).among(rows).unit_ids, False)


def _kappa(one: Floats, other: Floats, unit_ids: Ints) -> Estimate | None:
    """Of yes and no. It means nothing where neither coder ever gave the other answer."""
    rows = ~np.isnan(one + other)
    first, second = one[rows].astype(np.int64), other[rows].astype(np.int64)
    if len(np.union1d(first, second)) < 2:
        return None
    return measure_classes(first, second, 2, None, Sampling(unit_ids).among(rows).unit_ids, False).kappa


def _of_code(flags: Floats, unit_ids: Ints) -> Figures:
    """`flags` are coders × documents."""
    yes, no = (flags == 1).any(axis=0), (flags == 0).any(axis=0)
    return Figures(
        int((yes & ~no).sum()),
        int((yes & no).sum()),
        (flags == 1).sum(axis=1).tolist(),
        alpha(flags[:, :, None], unit_ids, np.array([[0.0], [1.0]])),
        [_kappa(flags[0], other, unit_ids) for other in flags[1:]],
    )


def pooled_alpha(scheme: Scheme, flags: Floats, unit_ids: Ints) -> Estimate | None:
    """`flags` are coders × documents × outputs."""
    if len(scheme.values):
        steps = (scheme.values - scheme.values.min())[:, None]
        return alpha(flags @ steps, unit_ids, steps)
    flags = flags[:, :, (flags == 1).any(axis=(0, 1))]
    answers = np.eye(flags.shape[2])
    if scheme.task.nothing:  # any set of codes that was given, or none
        answers = np.unique(np.vstack([answers, 0 * answers[:1], *np.nan_to_num(flags)]), axis=0)
    return alpha(flags, unit_ids, answers)


def _are_first_draws(snapshot: LabelSnapshot, rows: Ints) -> bool:
    originals = snapshot.corpus.targets.originals
    texts = np.unique(originals[rows])
    drawn = snapshot.distinct_draws()[: len(texts) + len(texts) // DRAWS_PER_GAP]
    return len(drawn) < len(snapshot) and bool(np.isin(texts, originals[drawn]).all())


def agreement(snapshot: LabelSnapshot) -> Agreement | None:
    """Of the labels as they stood when another coder's came in: settling a disagreement does not raise it."""
    if not snapshot.others:
        return None
    labels = np.array([snapshot.first, *snapshot.others.values()])
    rows = np.flatnonzero((labels != UNLABELLED).sum(axis=0) > 1)
    if not len(rows):
        return None
    scheme, labels = snapshot.scheme, labels[:, rows]
    own = joined(snapshot.coders_of(rows)) or FIRST_CODER
    names = [f"{own} (first)" if own in snapshot.others else own, *snapshot.others]
    read = snapshot.were_read(rows)
    present = np.flatnonzero((labels != UNLABELLED).any(axis=1))
    flags = np.array([_flags(scheme, labels[at], read[at]) for at in present])
    flags[:, (~np.isnan(flags)).sum(axis=0) < 2] = np.nan
    unit_ids = unit_ids_of(snapshot.corpus.targets, rows)
    is_same = ~((flags == 1).any(axis=0) & (flags == 0).any(axis=0)).any(axis=1)
    pairs = [_pair(scheme, flags[0], other, unit_ids) for other in flags[1:]]
    pooled = pooled_alpha(scheme, flags, unit_ids)
    kappas = [(each.weighted_kappa or each.kappa) if each else None for each in pairs]
    given = (labels[present] != UNLABELLED).sum(axis=1).tolist()
    return Agreement(
        scheme=scheme,
        coders=[names[at] for at in present],
        documents=len(rows),
        units=Sampling(unit_ids).count,
        is_random=_are_first_draws(snapshot, rows),
        same=Sampling(unit_ids).proportion(is_same.astype(float)),
        whole=Figures(int(is_same.sum()), int((~is_same).sum()), given, pooled, kappas),
        mean_gap=pairs[0].mean_error if len(pairs) == 1 and pairs[0] else None,
        by_code={
            code: _of_code(flags[:, :, at], unit_ids)
            for at, code in enumerate(scheme.outputs)
            if (flags[:, :, at] == 1).any()
        },
        unsettled=len(disputed_rows(snapshot)),
    )


def agreement_table(found: Agreement) -> Table:
    """Its first row is of the labels as a whole."""
    words, (first, *others) = found.scheme.task.words, found.coders
    rows = [found.whole, *found.by_code.values()]
    columns = [
        Column("class", words.heading, [f"All {words.many}", *found.by_code]),
        estimated("alpha", "Alpha", [each.alpha for each in rows], "z.2f", "Krippendorff's, of all the coders."),
    ]
    for at, name in enumerate(others):
        key, title = (f"kappa: {name}", f"Kappa, {first} and {name}") if others[1:] else ("kappa", "Kappa")
        columns.append(estimated(key, title, [each.kappas[at] for each in rows], "z.2f", "Cohen's."))
    agreed, disputed = np.array([(each.agreed, each.disputed) for each in rows]).T
    columns += [
        Column("agreed", "Agreed", agreed, ",", "Documents to which all of their coders gave it."),
        Column("disputed", "Disputed", disputed, ",", "Documents to which only some gave it."),
    ]
    for name, given in zip(found.coders, np.array([each.given for each in rows]).T, strict=True):
        columns.append(Column(f"given: {name}", name, given, ",", "How often this coder gave it."))
    return Table(columns, np.arange(len(rows)))


def agreement_record(found: Agreement) -> dict[str, Any]:
    """For JSON and for programs: the table's rows."""
    whole, *by_code = agreement_table(found).flat().records()
    del whole["class"]
    same = dict(zip(("same", "same_low", "same_high"), found.same, strict=True))
    return {"coders": found.coders, "documents": found.documents, **same, **whole, "classes": by_code}
