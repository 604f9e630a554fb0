"""The baseline: always answer with the largest class."""

from dataclasses import dataclass

import numpy as np

from ..base.progress import Progress
from ..features.weighting import Weighting
from .classifier import Learner
from .fitted import Fitted
from .predictors import linear
from .problem import Problem


@dataclass(frozen=True)
class Majority(Learner):
    name = "majority"
    title = "Majority baseline"
    credit = "always the largest training class"
    citation = ""
    summary = "Ignores the text and always answers with the largest class. Any useful model must beat it."
    reads_text = False

    def fit(self, problem: Problem, progress: Progress) -> Fitted:
        log_prior = np.log(np.bincount(problem.y) / len(problem.y))
        return problem.fitted(linear(Weighting("counts"), np.empty((0, len(log_prior))), log_prior, probabilistic=True))
