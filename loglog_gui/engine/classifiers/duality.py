"""When a dual solver may stop: the duality gap bounds how far its objective is from the best."""

from collections.abc import Callable

import numpy as np

from ..base.arrays import Ints
from ..base.progress import Progress
from .passes import Visits
from .problem import Problem

# Given documents, and whether to update on them: their loss, and their part of the gap.
Visit = Callable[[Ints, bool], tuple[float, float]]
TOLERANCE = 7e-4  # duality gap over objective
MOST_PASSES = 1000


class DualVisits(Visits):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._on_loss = problem.on_loss
        self.gaps = np.zeros(self._documents)  # each document's part of the duality gap, when last visited

    def _revisit_worst(self, visit: Visit, progress: Progress) -> None:
        """Near-duplicates under different labels settle slowly. They are few, so they can have many more turns."""
        worst = np.flatnonzero(self.gaps > 4 * self.gaps.mean())
        if 0 < len(worst) < self._piece and self.gaps[worst].sum() > 0.6 * self.gaps.sum():
            for _ in range(min(self._documents // (2 * len(worst)), 30)):
                progress.check()
                visit(self._rng.permutation(worst), True)

    def close_gap(
        self,
        visit: Visit,
        penalty: Callable[[], tuple[float, float]],
        progress: Progress,
        between: Callable[[], None] = lambda: None,
        most_passes: int = MOST_PASSES,
    ) -> bool:
        """Pass until the duality gap is small. Both calls give their parts of objective and gap.

        While weights move, the parts are only estimates; a pass that changes nothing confirms them.
        """

        def relative_gap(update: bool) -> float:
            parts = [visit(order, update) for order in self.shuffled(progress)]
            objective, gap = np.sum([*parts, penalty()], axis=0).tolist()
            if update:
                self._on_loss(objective)
            return float(gap / max(objective, 1e-30))

        for number in range(most_passes):
            if number:
                self._revisit_worst(visit, progress)
                between()
            gap = relative_gap(update=True)
            # The gap falls steadily on a logarithmic scale.
            progress.report(max(np.log(np.clip(gap, TOLERANCE, 1)) / np.log(TOLERANCE), number / most_passes))
            if gap <= 1.5 * TOLERANCE and relative_gap(update=False) <= TOLERANCE:
                return True
        return False
