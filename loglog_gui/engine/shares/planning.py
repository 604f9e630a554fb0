"""How many random labels a wanted margin of error would take."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from .estimator import Moments

LEAST_TO_GO_BY = 30  # labels; a group with fewer is taken to be like the whole


def labels_for(moments: Moments, columns: slice, margin: float) -> int:
    """In all, for no interval of these groups to reach farther than `margin` on average, if they stay as they seem."""
    documents = int(moments.documents.sum())

    def is_enough(labels: int) -> bool:
        own = moments.documents * labels / documents
        units = moments.units * own / np.maximum(moments.labels, 1)
        low, high = replace(moments, labels=own, units=units).ends()
        return bool((high - low)[:, columns].max() <= 2 * margin)

    return bisect_left(range(documents + 1), True, lo=1, hi=documents, key=is_enough)


def labels_for_each_group(moments: Moments, columns: slice, margin: float) -> int:
    """The first row of `moments` is the whole."""
    groups = np.flatnonzero(moments.documents[1:, 0]) + 1
    like = moments[np.where(moments.labels[groups, 0] >= LEAST_TO_GO_BY, groups, 0)]
    return labels_for(replace(like, documents=moments.documents[groups]), columns, margin)


def labels_without_a_model(documents: int, margin: float) -> int:
    """For a share of a half, which takes the most."""
    values = documents, 1, np.inf, 0.5, 0.25, 0, 1
    return labels_for(Moments(*(np.full((1, 1), float(each)) for each in values)), slice(None), margin)
