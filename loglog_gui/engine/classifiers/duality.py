"""When a dual solver may stop: the duality gap bounds how far its objective is from the best."""

import math
from collections.abc import Callable

import numpy as np

from ..base.arrays import Ints
from ..base.progress import Progress
from .passes import Visits
from .problem import Problem

# Given documents, and whether to update on them: their loss, and their part of the gap.
Visit = Callable[[Ints, bool], tuple[float, float]]
TOLERANCE = 7e-4  # duality gap over objective: the objective is then within 0.07% of its minimum
CONFIRM_BELOW = 1.5 * TOLERANCE  # an estimate lags behind the weights, so one a little too high may already do
ROUGH_TOLERANCE = 0.05  # on the estimate alone
MAX_PASSES = 1000  # only a guard: the gap decides when to stop

# Rules of thumb for revisiting. They change how soon the gap closes, not where.
OUTLIER_GAP = 4  # times the mean gap
OUTLIERS_PART = 0.6  # of the whole gap: if they hold less, a full pass gains more
MAX_REVISITS = 30  # of one document between passes, as its neighbours must move too


class DualVisits(Visits):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._on_loss = problem.on_loss
        self._is_rough = problem.is_rough
        self.gaps = np.zeros(self._n_documents)  # each document's part of the duality gap, when last visited

    def _revisit_outliers(self, visit: Visit, progress: Progress) -> None:
        """Near-duplicates under different labels settle slowly. They are few, so they can have many more turns."""
        outliers = np.flatnonzero(self.gaps > OUTLIER_GAP * self.gaps.mean())
        if 0 < len(outliers) < self._piece_size and self.gaps[outliers].sum() > OUTLIERS_PART * self.gaps.sum():
            visits_in_half_a_pass = self._n_documents // (2 * len(outliers))
            for _ in range(min(visits_in_half_a_pass, MAX_REVISITS)):
                progress.check()
                visit(self._rng.permutation(outliers), True)

    def close_gap(
        self,
        visit: Visit,
        penalty: Callable[[], tuple[float, float]],
        after_pass: Callable[[], None],
        progress: Progress,
        between_passes: Callable[[], None] = lambda: None,
        max_passes: int = MAX_PASSES,
    ) -> bool:
        """Pass until the duality gap is small. `visit` and `penalty` give their parts of objective and gap.

        While weights move, the parts are only estimates; a pass that changes nothing confirms them.
        """

        def relative_gap(update: bool) -> float:
            parts = [visit(order, update) for order in self.shuffled(progress)]
            objective, gap = map(sum, zip(*parts, penalty(), strict=True))
            if update:
                self._on_loss(objective)
                after_pass()
            return float(gap / max(objective, 1e-30))  # the objective can be zero

        for n_passes in range(max_passes):
            if n_passes:
                self._revisit_outliers(visit, progress)
                between_passes()
            gap = relative_gap(update=True)
            # The gap falls steadily on a logarithmic scale.
            progress.report(max(math.log(min(max(gap, TOLERANCE), 1), TOLERANCE), n_passes / max_passes))
            if self._is_rough and gap <= ROUGH_TOLERANCE:
                return True
            if gap <= CONFIRM_BELOW and relative_gap(update=False) <= TOLERANCE:
                return True
        return False
