"""The one type of a fitted classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..features.inputs import Inputs
from ..features.vocabulary import Limits
from ..tasks.rules import Decision, Highest, Rule
from .predictors import Ensemble, Member, Predictor, calibrated, scores_in_pieces

Recipe = tuple[tuple[str, float], ...]  # what a search chose: each classifier's spec, and the weight of its scores


class Coverage(NamedTuple):
    """How held-out documents fared if those with less than some confidence were left to a person."""

    confidence: float
    kept: float  # a share of the documents
    accuracy: float  # among those kept, with its interval
    low: float
    high: float
    caught: float = 1.0  # of the class sought, the share that is flagged or left to a person, with its lower end
    least_caught: float = 0.0


@dataclass(frozen=True)
class Tuning:
    setting: str
    values: tuple[float, ...]
    accuracies: tuple[float, ...]  # on the inner folds; under another goal, that goal's figure


@dataclass(frozen=True, eq=False)
class Fitted:
    """It refers to no documents, so it can outlive them or come from another process."""

    predictor: Predictor
    limits: Limits
    terms: Ints  # the predictor's inputs, as columns of the counts
    classes: Ints  # its outputs: labels, or under `several` codes
    converged: bool = True
    recipe: Recipe = ()
    tuning: Tuning | None = None
    rule: Rule = field(default_factory=Highest)
    coverage: tuple[Coverage, ...] = ()  # from the inner folds, if it needed any
    short_precision: float | None = None  # the best there, if no threshold gave the wanted one

    @property
    def decision(self) -> Decision:
        return Decision(self.rule, tuple(self.classes.tolist()))

    def own_scores(self, inputs: Inputs, progress: Progress) -> Floats:
        """Documents × `classes`. `inputs` have every term of up to `limits.ngrams` words."""
        return scores_in_pieces(self.predictor, inputs.terms(self.terms), progress)

    def scaled(self, slope: float | None) -> "Fitted":
        """With its scores times a calibrating slope, if there is one."""
        if slope is None:
            return self
        return replace(
            self, predictor=calibrated(self.predictor, np.full(len(self.classes), slope), np.zeros(len(self.classes)))
        )

    def widened(self, own: Floats, outputs: int) -> Floats:
        """With a column for each of the corpus's outputs; −∞ for one that it never saw."""
        if outputs == len(self.classes):
            return own
        scores = np.full((len(own), outputs), -np.inf, own.dtype)
        scores[:, self.classes] = own
        return scores

    def scores(self, inputs: Inputs, outputs: int, progress: Progress) -> Floats:
        return self.widened(self.own_scores(inputs, progress).astype(float, copy=False), outputs)


def combine(parts: Sequence[Fitted], recipe: Recipe) -> Fitted:
    """Add up the parts' scores with the recipe's weights. Terms have the same numbers under any phrase length."""
    if len(parts) == 1:
        return replace(parts[0], recipe=recipe)
    terms = reduce(np.union1d, [part.terms for part in parts])
    members = tuple(
        Member(np.searchsorted(terms, part.terms), part.predictor, weight)
        for part, (_, weight) in zip(parts, recipe, strict=True)
    )
    widest = max((part.limits for part in parts), key=lambda limits: limits.ngrams)
    converged = all(part.converged for part in parts)
    return Fitted(Ensemble(members, len(terms)), widest, terms, parts[0].classes, converged, recipe)
