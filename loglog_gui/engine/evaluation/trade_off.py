"""What each recall of one class would cost, were the threshold moved over a result's held-out documents."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats, Ints
from .comparison import Result
from .curves import ranking


@dataclass(frozen=True, eq=False)
class TradeOff:
    """The highest threshold that reaches each whole percentage of recall, without repeats. Recall rises."""

    hits: Ints
    flagged: Ints
    sought: int  # documents of the class
    documents: int

    @classmethod
    def of(cls, result: Result, y_true: Array, label: int) -> TradeOff:
        hits, false_alarms = (counts.astype(np.int64) for counts in ranking(result, y_true, label))
        sought = int(hits[-1])
        cuts = np.unique(np.searchsorted(100 * hits, sought * np.arange(1, 101)))
        return cls(hits[cuts], (hits + false_alarms)[cuts], sought, len(y_true))

    @property
    def recall(self) -> Floats:
        return self.hits / max(self.sought, 1)

    @property
    def precision(self) -> Floats:
        return self.hits / self.flagged

    def wanted(self, place: int) -> float:
        """The highest whole percentage that leads to this place, as a share."""
        return 100 * int(self.hits[place]) // max(self.sought, 1) / 100

    def place_of(self, target: str, wanted: float) -> int:
        """The first with this recall; or the last with this precision, failing which the most precise."""
        if target == "recall":
            return min(int(np.searchsorted(self.recall, wanted - 1e-9)), len(self.hits) - 1)
        return int(np.flatnonzero(self.precision >= min(wanted, self.precision.max()))[-1])
