"""The baseline: always answer with the largest class."""

from dataclasses import dataclass

import numpy as np

from ..base.progress import Progress
from ..features.weighting import Weighting
from .classifier import Classifier
from .predictors import linear
from .training import Trained, Training


@dataclass(frozen=True)
class Majority(Classifier):
    name = "majority"
    title = "Majority baseline"
    credit = "always the largest training class"
    citation = ""
    summary = "Ignores the text and always answers with the largest class. Any useful model must beat it."
    reads_text = False

    def learn(self, training: Training, progress: Progress) -> Trained:
        log_prior = np.log(np.bincount(training.labels) / len(training.rows))
        predictor = linear(Weighting("counts"), np.empty((0, len(log_prior))), log_prior, probabilistic=True)
        return Trained(training.dataset, training.classes, np.empty(0, np.int64), predictor)
