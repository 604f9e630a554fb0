"""The Label page's model, trained on request for the Results page, and whether the labels have moved on since."""

import numpy as np

from ..engine.training.model import Model
from .derived import Derived
from .labelling import LabellingState
from .session import Change
from .signals import Signal


class LabellingModel:
    """It never retrains unasked, or each label given among the predictions would replace them."""

    def __init__(self, labelling: LabellingState) -> None:
        self.changed = Signal[[]]()
        self._labelling = labelling
        self._session = labelling.session
        self.trained = Derived[Model](labelling.jobs, "predict/loop model", title="Training the model")
        self.can_train = False
        self.staleness = ""
        self.trained.changed.connect(lambda: self._check(is_new_model=True))
        labelling.labels.changed.connect(self._check)
        self._session.on(Change.ANY, self._check)

    @property
    def model(self) -> Model | None:
        return self.trained.value

    def _why_out_of_date(self) -> str:
        dataset, snapshot = self._session.dataset, self._labelling.snapshot
        if not self.trained.of or dataset is None or snapshot is None:
            return ""
        _, revision, encoder, trained_on = self.trained.of
        if revision != self._session.revision():
            return "the corpus or its settings have changed since it was trained."
        if encoder != dataset.encoder:
            return "the encoder has changed since it was trained."
        if trained_on.classes != snapshot.classes or not np.array_equal(trained_on.y_true, snapshot.y_true):
            return "the labels have changed since it was trained."
        return "" if trained_on.codebook == snapshot.codebook else "the codebook has changed since it was trained."

    def _check(self, is_new_model: bool = False) -> None:
        before = self.can_train, self.staleness
        self.can_train = self._labelling.can_train
        self.staleness = self._why_out_of_date()
        if is_new_model or before != (self.can_train, self.staleness):
            self.changed.emit()

    def train(self) -> None:
        """Unless it is up to date."""
        if (dataset := self._session.dataset) and self.can_train and (self.staleness or not self.model):
            make, inputs = (
                self._labelling.model_maker(),
                (self._session.revision(), dataset.encoder, self._labelling.snapshot),
            )
            self.trained.ask(lambda labelling, revision, encoder, snapshot, job: make(job), self._labelling, *inputs)

    def forget(self) -> None:
        self.trained.clear()
        self._check()
