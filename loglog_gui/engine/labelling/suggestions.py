"""What a model says of each document, kept by name so that it outlasts later edits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.tasks import UP_AND_DOWN, codes_in
from ..models.model import Model
from ..targets.sheet import LabelSheet
from ..targets.targets import UNLABELLED, renumbered
from ..tasks.rules import named
from .chances import Slopes
from .pool import PoolModel

Models = Sequence[tuple[Ints | None, PoolModel]]  # each with the rows that it spoke for; None for all


def can_be_given(label: str, sheet: LabelSheet) -> bool:
    """Without making a class or code."""
    return bool(label) and set(codes_in(label) if sheet.scheme.is_several else [label]) <= set(sheet.outputs)


@dataclass(frozen=True, eq=False)
class Suggestions:
    """The arrays have an entry for every document."""

    classes: tuple[str, ...]  # what `labels` index; under `several`, perhaps sets that nobody has given
    outputs: tuple[str, ...]  # the sheet's, as they were then
    labels: Ints  # UNLABELLED where there is no suggestion
    margins: Floats  # how sure the model is: see `PoolModel.verdicts`
    models: Models = ()
    blind_margins: Floats | None = None  # from a model that has not seen the random sample
    doubts: Floats | None = None  # how hard it contradicts the document's label
    slopes: Slopes | None = None

    @classmethod
    def of(cls, sheet: LabelSheet, rows: Ints, answers: Array, margins: Floats, models: Models) -> Suggestions:
        own, classes = named(answers, sheet.outputs) if sheet.scheme.is_several else (answers, sheet.classes)
        labels = np.full(len(sheet), UNLABELLED)
        labels[rows] = own
        every_margin = np.full(len(sheet), np.nan, margins.dtype)
        every_margin[rows] = margins
        return cls(classes, sheet.outputs, labels, every_margin, models)

    def name(self, row: int) -> str:
        return "" if self.labels[row] == UNLABELLED else self.classes[int(self.labels[row])]

    def among(self, classes: Sequence[str]) -> Ints:
        """The labels under a later list of classes."""
        return renumbered(self.labels, self.classes, classes)

    def classes_beside(self, sheet: LabelSheet) -> tuple[str, ...]:
        """The sheet's, and after them any further sets of its codes that are suggested."""
        further = (name for name in self.classes if can_be_given(name, sheet)) if sheet.scheme.is_several else ()
        return tuple(dict.fromkeys([*sheet.classes, *further]))

    def _model_of(self, row: int) -> PoolModel:
        return next(model for rows, model in self.models if rows is None or row in rows)

    def chances(self, row: int) -> dict[str, float]:
        """Of each code. Empty for another task, and while there are too few labels to tell."""
        if self.slopes is None:
            return {}
        [scores] = self._model_of(row).scores(np.array([row]))
        return dict(zip(self.outputs, self.slopes.chances(scores).tolist(), strict=True))

    def model_for(self, row: int, label: str = "") -> Model:
        """To explain: the classes, up against down the scale, or the code likeliest or most at odds with `label`."""
        model = self._model_of(row)
        if model.scheme and model.scheme.is_rating:
            values = model.scheme.values[model.classes]
            return model.as_contrast(UP_AND_DOWN, values - values.mean())
        if model.scheme and model.scheme.is_several:
            [scores] = model.scores(np.array([row]))
            code = int(np.argmax(np.where(np.isin(self.outputs, codes_in(label)), -scores, scores)))
            sides = self.outputs[code], f"not {self.outputs[code]}"
            return model.as_contrast(sides, np.arange(len(scores)) == code)
        return model.as_model(self.classes)
