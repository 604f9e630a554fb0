"""The documents nearest to a vector."""

import numpy as np

from ..base.arrays import Floats, Ints


def most_similar(similarities: Floats, rows: Ints, count: int) -> Ints:
    """Of these rows, the nearest first. `similarities` has an entry for every document."""
    if len(rows) > count:
        rows = np.sort(rows[np.argpartition(-similarities[rows], count)[:count]])
    return rows[np.argsort(-similarities[rows], kind="stable")]
