"""What a classifier learns from: numbers alone, as in LIBLINEAR's `problem`."""

from collections.abc import Callable
from dataclasses import dataclass

from ..base.arrays import Bools, Floats, Ints, Sparse
from ..features.blocks import Blocks
from ..features.vocabulary import Limits
from ..features.weighting import Weighting
from .fitted import Fitted
from .predictors import Linear, Predictor, folded

LossListener = Callable[[float], None]  # told the objective after each pass
PassListener = Callable[[Fitted], None]  # lent the model after each pass; the next may overwrite its weights


def ignore_loss(loss: float) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Problem:
    """n documents, V terms and K classes."""

    X: Sparse  # n × V, CSR, read-only: other classifiers are using it
    block: Floats  # n × k, float32, contiguous: dense columns after the V, for a solver that has a `meaning` setting
    y: Ints  # n, each from 0 to K − 1; every class occurs
    sample_weight: Floats  # n
    # How X and y were made, which the fitted classifier must remember.
    limits: Limits
    weighting: Weighting
    terms: Ints  # V
    classes: Ints  # K
    seed: int = 0
    on_loss: LossListener = ignore_loss
    blocks: Blocks | None = None  # how `block` was made; without them, a fit keeps its weights on it as they are
    on_pass: PassListener | None = None
    groups: Ints | None = None  # n: equal for documents that belong together
    is_rough: bool = False  # the fit is only to be ranked among others, and may stop sooner
    questions: Bools | None = None  # n × K, in place of y, for a learner that `takes_questions`: yes or no to each

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def n_features(self) -> int:
        return int(self.X.shape[1] + self.block.shape[1])

    def fitted(self, predictor: Predictor, converged: bool = True) -> Fitted:
        if self.blocks:
            assert isinstance(predictor, Linear), "only a linear model can take a dense block"
            predictor = folded(predictor, self.blocks)
        return Fitted(predictor, self.limits, self.terms, self.classes, bool(converged))

    def passed(self, so_far: Callable[[], Predictor]) -> None:
        """A pass has ended. `so_far` gives what stopping now would, and is called only if someone listens."""
        if self.on_pass:
            self.on_pass(self.fitted(so_far()))
