"""Folds of documents: each class evenly, and no group or duplicate parted."""

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Ints
from ...stats.folds import stratified_group_folds
from .targets import Targets


def unit_ids_of(targets: Targets, rows: Ints) -> Ints:
    """Number the sets of rows joined by a group or by their texts, in order of first row."""
    # A graph of the rows, in which each points to the first with its group and the first that is related to it.
    firsts = []
    for key in (targets.groups, targets.related):
        _, first, member = np.unique(key[rows], return_index=True, return_inverse=True)
        firsts.append(first[member])
    ends = np.array([np.tile(np.arange(len(rows)), 2), np.concatenate(firsts)])
    # Union-find, for all the edges at once. scipy's graphs take longer to load than to use.
    roots = np.arange(len(rows))
    while (ends := ends[:, ends[0] != ends[1]]).size:
        np.minimum.at(roots, ends.max(axis=0), ends.min(axis=0))
        while not np.array_equal(roots, above := roots[roots]):
            roots = above
        ends = roots[ends]
    return np.searchsorted(np.flatnonzero(roots == np.arange(len(rows))), roots)


def k_folds(targets: Targets, rows: Ints, folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Training and held-out rows for each fold; fewer folds if there are too few units to fill them."""
    if not len(rows):
        return []
    fold_of = stratified_group_folds(targets.labels[rows], unit_ids_of(targets, rows), [1 / folds] * folds, seed)
    parts = [(rows[fold_of != fold], rows[fold_of == fold]) for fold in range(folds)]
    return [(kept, held_out) for kept, held_out in parts if len(kept) and len(held_out)]


def hold_out(targets: Targets, rows: Ints, share: float, seed: int) -> list[tuple[Ints, Ints]]:
    """One split that sets `share` of the rows aside; none if they cannot be parted."""
    is_held = stratified_group_folds(targets.labels[rows], unit_ids_of(targets, rows), [1 - share, share], seed) == 1
    return [(rows[~is_held], rows[is_held])] if 0 < is_held.sum() < len(rows) else []


def against_the_rest(targets: Targets, rows: Ints, parts: Sequence[Ints]) -> list[tuple[Ints, Ints]]:
    """For each part that is held out, the others of `rows` to train on: all that share no unit with it."""
    unit_of = np.zeros(len(targets), np.int64)
    unit_of[rows] = unit_ids_of(targets, rows)
    splits = [(rows[~np.isin(unit_of[rows], unit_of[part])], part) for part in parts]
    return [(kept, held_out) for kept, held_out in splits if len(kept)]
