"""Stratified group folds: each class evenly, and no sampling unit parted."""

import numpy as np
import scipy

from ..base.arrays import Ints


def stratified_group_folds(labels: Ints, unit_ids: Ints, shares: list[float], seed: int) -> Ints:
    """The fold of each row. Fold f gets about `shares[f]` of every class."""
    rng = np.random.default_rng(seed)
    share = np.array(shares)
    labels = np.unique(labels, return_inverse=True)[1]
    contents = scipy.sparse.csr_array((np.ones(len(labels)), (unit_ids, labels)))
    sizes = np.bincount(unit_ids)
    class_sizes = np.bincount(labels)
    held = np.zeros((len(share), len(class_sizes)))
    fold_of = np.empty(len(sizes), np.int64)
    order = rng.permutation(len(sizes))
    several = order[sizes[order] > 1]
    # Large units go first, while there is room to even things out; jitter lets the seed matter.
    for unit in several[np.argsort(-sizes[several] * rng.uniform(1, 1.5, len(several)))]:
        cells = slice(*contents.indptr[unit : unit + 2])
        classes = contents.indices[cells]
        amounts = contents.data[cells]
        crowding = (held[:, classes] + amounts / 2) @ (amounts / class_sizes[classes]) / share
        fold_of[unit] = np.lexsort((held.sum(axis=1), crowding))[0]
        held[fold_of[unit], classes] += amounts
    alone = order[sizes[order] == 1]
    alone_labels = contents.indices[contents.indptr[alone]]
    for label in range(len(class_sizes)):
        members = alone[alone_labels == label]
        # Every fold offers places in turn, and the least crowded are taken.
        crowding = (held[:, label, None] + np.arange(len(members)) + 0.5) / share[:, None]
        ties = np.repeat(held.sum(axis=1) / share, len(members))
        fold_of[members] = np.lexsort((ties, crowding.ravel()))[: len(members)] // max(len(members), 1)
        held[:, label] += np.bincount(fold_of[members], minlength=len(share))
    return fold_of[unit_ids]
