"""Where a run's labels came from, for its methods and its command."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base.wording import counted
from ..evaluation.plan import Plan
from ..targets.marks import Giver
from ..targets.overlay import labelled_corpus
from ..targets.sheet import LabelSheet

TAKE_THE_TABLE = "To share or reuse the labels, export the labelled table from the Label page."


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


def origin_sentences(origins: LabelOrigins) -> list[str]:
    total = origins.from_source + origins.from_user
    scored = origins.scored_from_source + origins.scored_from_user
    if origins.from_user:
        sentences = [
            f"Of {counted(total, 'label')}, {origins.from_source:,} came with the source and "
            f"{counted(origins.from_user, 'was', 'were')} given or reviewed in LogLog.",
            f"The scores are on {scored:,} of them: {origins.scored_from_source:,} of the former and "
            f"{origins.scored_from_user:,} of the latter.",
            "A training document first labelled in LogLog was scored on only if it had been drawn at random.",
        ]
    else:
        sentences = [f"All {total:,} labels came with the source, and the scores are on {scored:,} of them."]
    return [*sentences, *model_label_notes(origins)]


def model_label_notes(origins: LabelOrigins | None) -> list[str]:
    if origins is None or not origins.from_model:
        return []
    accepted = counted(origins.from_model, "label that a model gave was", "labels that a model gave were")
    return [f"{accepted} used neither for training nor for scoring."]


def why_not_repeatable(origins: LabelOrigins | None) -> str:
    """Empty if a command on the source repeats the run. Without `origins`, that is not known."""
    if origins is None:
        return (
            "The run may have used labels given or changed in LogLog, which a command on the source does not read. "
            f"{TAKE_THE_TABLE}"
        )
    if origins.is_as_read:
        return ""
    return f"The run used labels given or changed in LogLog, so no command on the source repeats it. {TAKE_THE_TABLE}"
