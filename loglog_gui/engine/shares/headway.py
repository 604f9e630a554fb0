"""How far the labelling has come towards the wanted margin, without working the shares out again."""

from __future__ import annotations

from typing import NamedTuple

from ..targets.sheet import LabelSheet
from .sample import Sample
from .shares import Shares


class Headway(NamedTuple):
    given: int  # random labels since the shares were worked out
    wanted: int  # more, as they foresaw
    margin: float
    in_groups: bool  # the whole corpus has that margin already

    @classmethod
    def since(cls, shares: Shares, sheet: LabelSheet) -> Headway | None:
        """None if the shares wanted no more labels."""
        if shares.guesses is None or not any(shares.more_labels):
            return None
        whole, each = shares.more_labels
        given = len(Sample.of(sheet, shares.settings).rows) - len(shares.sample.rows)
        taken_back = max(-given, 0)
        return cls(max(given, 0), (whole or each) + taken_back, shares.settings.margin, not whole)
