"""What a predictor is given of some documents."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, Sparse


@dataclass(frozen=True, eq=False)
class Inputs:
    counts: Sparse  # documents × terms
    vectors: Floats  # documents × the encoder's dimensions, of which there may be none

    @classmethod
    def of_words(cls, counts: Sparse) -> Inputs:
        return cls(counts, np.empty((counts.shape[0], 0), np.float32))

    def __len__(self) -> int:
        return len(self.vectors)

    def rows(self, rows: Ints | slice) -> Inputs:
        return Inputs(self.counts[rows], self.vectors[rows])

    def terms(self, terms: Ints) -> Inputs:
        return Inputs(self.counts[:, terms], self.vectors)


def most_similar(similarities: Floats, rows: Ints, count: int) -> Ints:
    """Of these rows, the nearest first. `similarities` has an entry for every document."""
    if len(rows) > count:
        rows = np.sort(rows[np.argpartition(-similarities[rows], count)[:count]])
    return rows[np.argsort(-similarities[rows], kind="stable")]
