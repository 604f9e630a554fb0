"""One class for each document. Every classifier learns this as it stands."""

import re
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Floats
from ..base.uncertainty import Estimate
from ..stats.calibration import ON_FREE_INTERCEPT, Calibration, finite, softmax_calibration
from ..stats.influence import sizes_of
from ..stats.sampling import Sampling
from .codes import list_items
from .names import BALANCED, CLASSES
from .rules import Highest, Rule, Sought
from .task import Scheme, Task
from .words import Words

PRIOR_POWERS = (0.25, 0.5, 0.75, 1.0)  # how much of the classes' unevenness to undo
_NUMBERS = re.compile(r"\[[\d\s,.-]*\]")


@dataclass(frozen=True)
class Multiclass(Task):
    kind = CLASSES
    words = Words()
    measures = ("accuracy", "macro_f1", "kappa", "log_loss")
    # These are as often real classes: none of the above, or minus as against plus.
    doubtful_names = frozenset(("none", "-", ".", "nil", "missing", "undefined", "-99", "-999"))
    is_calibrated = False

    def meant(self, cell: str) -> str:
        is_list = _NUMBERS.fullmatch(cell.strip()) or "'" in cell or '"' in cell  # which [deleted] is not
        items = list_items(cell) if is_list else None
        return super().meant(cell) if items is None else "; ".join(sorted(filter(str.strip, items)))

    def calibration(self, scores: Floats, y_true: Array, knows_prior: bool = True) -> Calibration:
        if not knows_prior:
            return softmax_calibration(finite(scores), y_true, ON_FREE_INTERCEPT)
        was_seen = np.isfinite(scores[np.arange(len(y_true)), y_true])  # the final model will have seen every class
        chosen = was_seen if was_seen.any() else slice(None)
        return softmax_calibration(finite(scores)[chosen], y_true[chosen])

    def rules(self, scores: Floats, y_true: Array, values: Floats, goal: str, sought: Sought | None) -> list[Rule]:
        if sought:
            return [Highest(sought.offsets(self.leads, finite(scores), y_true), sought.output)]
        if goal != BALANCED:
            return [Highest()]
        slopes, intercepts = self.calibration(scores, y_true)
        log_prior = np.log(sizes_of(y_true, scores.shape[1]) + 1.0)
        offsets = ((intercepts - power * (log_prior - log_prior.mean())) / slopes for power in PRIOR_POWERS)
        return [Highest(), *(Highest(tuple(each.tolist())) for each in offsets)]

    def constant_rule(self, y_true: Array, values: Floats, offsets: tuple[float, ...]) -> Rule:
        return Highest(offsets if any(offsets) else ())

    def score(self, scheme: Scheme, y_true: Array, y_pred: Array, sampling: Sampling) -> Estimate:
        return sampling.proportion(self.influences(scheme, y_true, y_pred))

    def influences(self, scheme: Scheme, y_true: Array, y_pred: Array) -> Floats:
        return np.asarray(y_true == y_pred, float)

    def best_constant(self, scheme: Scheme, y_true: Array) -> float:
        return float(np.bincount(y_true).max() / len(y_true))

    def margins(self, y_true: Array, y_pred: Array, shifted: Floats, confidence: Floats) -> Floats:
        scores = finite(shifted)
        documents = np.arange(len(y_true))
        own = scores[documents, y_true]
        scores[documents, y_true] = -np.inf
        return np.asarray(own - scores.max(axis=1), float)
