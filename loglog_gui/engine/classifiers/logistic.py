"""Multinomial logistic regression: its settings, and the choice of optimiser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..base.progress import Progress
from ..base.settings import setting
from . import logistic_dual, logistic_gradient
from .classifier import Tunable, balance_setting, cost_setting, meaning_setting, nonlinear_setting, weighting_setting
from .duality import MAX_PASSES
from .fitted import Fitted
from .logistic_problem import LogisticProblem, Solution
from .problem import Problem

PENALTIES = {"l2": "L2", "l1": "L1", "elastic-net": "Elastic net"}
OPTIMISERS = {"batch": "Fast batch", "gd": "Gradient descent", "sgd": "Stochastic"}
DEFAULT_PASSES = {"batch": MAX_PASSES, "gd": 200, "sgd": 40}  # sgd always uses all of its passes


@dataclass(frozen=True)
class Logistic(Tunable):
    name = "logistic"
    title = "Logistic regression"
    summary = "Nearly as accurate as the SVM, and gives a usable probability for each class."
    makes_passes = True
    tuned = "C"
    grid = (0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)

    C: float = cost_setting(100.0)
    weighting: str = weighting_setting("tfidf")
    penalty: str = setting(
        "l2", "Penalty", "L1 sets most weights to exactly zero, and so selects words.", choices=PENALTIES
    )
    l1_ratio: float = setting(0.5, "L1 share", "ρ. How much of the elastic net is L1.", bounds=(0, 1))
    optimiser: str = setting(
        "batch", "Optimiser", "All seek the same model; the fast one gets there soonest.", choices=OPTIMISERS
    )
    epochs: int = setting(
        0, "Most passes", "A limit on passes through the documents.", bounds=(0, 100_000), zero="Automatic"
    )
    batch_size: int = setting(32, "Batch size", "Documents per stochastic step; 1 is classic SGD.", bounds=(1, 100_000))
    rate: float = setting(
        4.0, "Learning rate", "η at the start of stochastic descent; it then decays.", bounds=(1e-4, 100)
    )
    balance: bool = balance_setting()
    meaning: str = meaning_setting()
    nonlinear: bool = nonlinear_setting()

    def unused(self) -> set[str]:
        unused = set() if self.optimiser == "sgd" else {"batch_size", "rate"}
        return super().unused() | unused | (set() if self.penalty == "elastic-net" else {"l1_ratio"})

    def _solutions(self, problem: LogisticProblem, costs: Sequence[float], progress: Progress) -> Iterator[Solution]:
        passes = self.epochs or DEFAULT_PASSES[self.optimiser]
        if self.optimiser == "batch":
            yield from logistic_dual.solve(problem, costs, passes, progress)
            return
        for cost, part in zip(costs, progress.steps(len(costs)), strict=True):
            if self.optimiser == "gd":
                yield logistic_gradient.descend(problem, cost, passes, part)
            else:
                yield logistic_gradient.descend_in_batches(problem, cost, passes, self.batch_size, self.rate, part)

    def fit_path(self, problem: Problem, values: Sequence[float], progress: Progress) -> Iterator[Fitted]:
        l1_ratio = {"l2": 0.0, "l1": 1.0}.get(self.penalty, self.l1_ratio)
        problem = LogisticProblem(**vars(problem), l1_ratio=l1_ratio)
        for weights, bias, converged in self._solutions(problem, values, progress):
            yield problem.fitted(problem.predictor(weights, bias), converged)
