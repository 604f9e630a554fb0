"""What a classifier learns from: numbers alone, as in LIBLINEAR's `problem`."""

from collections.abc import Callable
from dataclasses import dataclass

from ..base.arrays import Floats, Ints, Sparse
from ..features.vocabulary import Limits
from ..features.weighting import Weighting
from .fitted import Fitted
from .predictors import Predictor

LossListener = Callable[[float], None]  # told the objective after each pass


def ignore_loss(loss: float) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Problem:
    """n documents, V terms and K classes."""

    X: Sparse  # n × V, CSR, read-only: other classifiers are using it
    y: Ints  # n, each from 0 to K − 1; every class occurs
    sample_weight: Floats  # n
    # How X and y were made, which the fitted classifier must remember.
    limits: Limits
    weighting: Weighting
    terms: Ints  # V
    classes: Ints  # K
    seed: int = 0
    on_loss: LossListener = ignore_loss

    def fitted(self, predictor: Predictor, converged: bool = True) -> Fitted:
        return Fitted(predictor, self.limits, self.terms, self.classes, bool(converged))
