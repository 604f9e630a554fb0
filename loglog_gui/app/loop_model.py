"""The Label page's model, trained on request for the Results page, and whether the labels have moved on since."""

from typing import NamedTuple

import numpy as np

from ..engine.features.dataset import Dataset
from ..engine.models.model import Model
from ..engine.targets.sheet import LabelSheet
from .following import differ_only_in_labels
from .loop import LoopState
from .signals import Signal

LOOP_MODEL = "predict/loop model"


class Trained(NamedTuple):
    model: Model
    dataset: Dataset
    sheet: LabelSheet


class LoopModel:
    """It never retrains unasked, or each label given among the predictions would replace them."""

    def __init__(self, loop: LoopState) -> None:
        self.changed = Signal[[]]()
        self._loop = loop
        self._session = loop.session
        self._trained: Trained | None = None
        self.can_train = False
        self.staleness = ""
        loop.labels.changed.connect(self._check)
        self._session.dataset_changed.connect(self._check)

    @property
    def model(self) -> Model | None:
        return self._trained.model if self._trained else None

    def _why_out_of_date(self) -> str:
        sheet = self._loop.sheet
        if (trained := self._trained) is None or sheet is None:
            return ""
        if not differ_only_in_labels(trained.dataset, self._session.dataset):
            return "the corpus or its settings have changed since it was trained."
        if self._session.dataset and trained.dataset.encoder != self._session.dataset.encoder:
            return "the encoder has changed since it was trained."
        if trained.sheet.classes != sheet.classes or not np.array_equal(trained.sheet.truth, sheet.truth):
            return "the labels have changed since it was trained."
        return ""

    def _check(self, is_new_model: bool = False) -> None:
        before = self.can_train, self.staleness
        self.can_train = self._loop.can_train
        self.staleness = self._why_out_of_date()
        if is_new_model or before != (self.can_train, self.staleness):
            self.changed.emit()

    def train(self) -> None:
        """Unless it is up to date."""
        dataset = self._session.dataset
        sheet = self._loop.sheet
        if not (dataset and sheet and self.can_train) or (self._trained and not self.staleness):
            return

        def done(model: Model) -> None:
            self._trained = Trained(model, dataset, sheet)
            self._check(is_new_model=True)

        self._session.jobs.run(LOOP_MODEL, self._loop.model_maker(), done, "Training the model")

    def forget(self) -> None:
        self._session.jobs.cancel(LOOP_MODEL)
        self._trained = None
        self._check(is_new_model=True)
