"""A comparison with the source that it was made from, and its final models."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ..base.wording import counted, joined
from ..corpus.settings import Source
from ..corpus.shaping.targets import LabelSource
from ..labels.overlay import labelled_corpus
from ..labels.snapshot import LabelSnapshot
from ..training.model import Model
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
    def of(cls, snapshot: LabelSnapshot, plan: Plan) -> LabelOrigins:
        by_source = snapshot.is_known & snapshot.is_by(LabelSource.FILE)
        by_user = snapshot.is_known & snapshot.is_by(LabelSource.USER)
        masks = by_source, by_user, snapshot.is_by(LabelSource.MODEL), by_source[plan.rows], by_user[plan.rows]
        source, user, model, scored_source, scored_user = (int(np.count_nonzero(mask)) for mask in masks)
        return cls(source, user, model, scored_source, scored_user, labelled_corpus(snapshot) is snapshot.corpus)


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


def side_by_side(one: Run, other: Run) -> tuple[Comparison, list[tuple[Run, int]]]:
    """The results of two runs on the same documents as one comparison, and whose each is. One baseline serves both."""
    earlier, later = sorted((one, other), key=lambda run: run.number)
    owners = [
        (run, index)
        for run in (later, earlier)
        for index, result in enumerate(run.comparison.results)
        if run is later or result.classifier.reads_text
    ]
    results = (replace(run.comparison.results[index], run=run.title) for run, index in owners)
    return replace(later.comparison, results=tuple(results)), owners


def what_differs(one: Run, other: Run) -> str:
    """Of the text settings; the models' own are in their names."""
    earlier, later = sorted((one, other), key=lambda run: run.number)
    was, now = earlier.comparison.text_settings, later.comparison.text_settings
    names = [f"“{each.label}”" for each in now.declared() if getattr(was, each.name) != getattr(now, each.name)]
    return f"The two runs differ in {joined(names)}." if names else "The two runs have the same text settings."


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
