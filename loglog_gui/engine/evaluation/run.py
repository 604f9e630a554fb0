"""A comparison with the source that it was made from, and its final models."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..corpus.settings import Source
from ..models.model import Model
from ..targets.marks import Giver
from ..targets.overlay import labelled_corpus
from ..targets.sheet import LabelSheet
from .comparison import Comparison
from .plan import Plan


@dataclass(frozen=True)
class LabelOrigins:
    """Numbers of labels."""

    from_source: int
    from_user: int
    from_model: int
    scored_from_source: int
    scored_from_user: int
    is_as_read: bool  # whether the source alone gives these very labels and classes

    @classmethod
    def of(cls, sheet: LabelSheet, plan: Plan) -> LabelOrigins:
        by_source = sheet.is_known & sheet.is_by(Giver.FILE)
        by_user = sheet.is_known & sheet.is_by(Giver.USER)
        masks = by_source, by_user, sheet.is_by(Giver.MODEL), by_source[plan.rows], by_user[plan.rows]
        source, user, model, scored_source, scored_user = (int(np.count_nonzero(mask)) for mask in masks)
        return cls(source, user, model, scored_source, scored_user, labelled_corpus(sheet) is sheet.corpus)


@dataclass(eq=False)
class Run:
    number: int
    source: Source
    comparison: Comparison
    models: dict[int, Model] = field(default_factory=dict)  # result → trained on all training documents
    origins: LabelOrigins | None = None  # a run from before projects held labels has none
    name: str = ""  # the user's

    @property
    def title(self) -> str:
        return self.name or f"Run {self.number}"
