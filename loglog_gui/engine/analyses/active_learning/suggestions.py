"""What a model says of each document, kept by name so that it outlasts later edits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...base.arrays import Floats, Ints
from ...classifiers.fitted import Fitted
from ...corpus.shaping.targets import UNLABELLED, renumbered
from ...labels.snapshot import LabelSnapshot
from ...training.model import Model
from ...training.pool import Pool


def can_be_given(label: str, snapshot: LabelSnapshot) -> bool:
    """Without making a class or code."""
    return bool(label) and set(snapshot.task.parts(label)) <= set(snapshot.outputs)


@dataclass(frozen=True, eq=False)
class Suggestions:
    """The arrays have an entry for every document."""

    pool: Pool
    outputs: tuple[str, ...]  # those that had been given
    classes: tuple[str, ...]  # what `labels` index; with several codes, perhaps sets that nobody has given
    labels: Ints
    confidence: Floats  # NaN where it has no suggestion, or cannot judge the text
    # On the side of the rule that the suggestion is on, or in a second opinion the label. The queues take the least.
    margins: Floats
    fits: Sequence[tuple[Ints, Fitted]] = ()  # each with the rows that it spoke for
    wanted: Mapping[int, str] = field(default_factory=dict)  # rows that may have a code with few examples, in turn

    def name(self, row: int) -> str:
        return "" if np.isnan(self.confidence[row]) else self.classes[int(self.labels[row])]

    def among(self, classes: Sequence[str]) -> Ints:
        """The labels under a later list of classes."""
        return np.where(np.isnan(self.confidence), UNLABELLED, renumbered(self.labels, self.classes, classes))

    def classes_beside(self, snapshot: LabelSnapshot) -> tuple[str, ...]:
        """The snapshot's, and after them any further sets of its codes that are suggested."""
        return tuple(
            dict.fromkeys([*snapshot.classes, *(name for name in self.classes if can_be_given(name, snapshot))])
        )

    def _fit_for(self, row: int) -> Fitted:
        return next(fitted for rows, fitted in self.fits if row in rows)

    def probabilities(self, row: int) -> dict[str, float]:
        """Of each output. Empty if the model has none."""
        fitted = self._fit_for(row)
        if not fitted.predictor.probabilistic:
            return {}
        [shown] = fitted.rule.shown(self.pool.scores(fitted, np.array([row])), True).tolist()
        return {self.outputs[each]: value for each, value in zip(fitted.classes.tolist(), shown, strict=True)}

    def model_for(self, row: int) -> Model:
        return self.pool.model(self._fit_for(row), self.outputs)
