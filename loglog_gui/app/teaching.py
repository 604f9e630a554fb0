"""The training curves that have been asked for. They last as long as their results, and are not saved."""

from weakref import WeakKeyDictionary

from ..engine.evaluation.comparison import Comparison, Result
from ..engine.evaluation.teaching import TrainingCurve, training_curve
from ..engine.features.dataset import Dataset
from .following import ON_DOCUMENTS
from .jobs import JobRunner
from .signals import Signal

TEACHING = ON_DOCUMENTS + "training curves"


class TeachingState:
    def __init__(self, jobs: JobRunner) -> None:
        self.changed = Signal[[]]()  # the work on a curve began or ended
        self.drawing: tuple[Result, str] | None = None
        self._jobs = jobs
        self._curves: WeakKeyDictionary[Result, dict[str, TrainingCurve]] = WeakKeyDictionary()
        jobs.changed.connect(self._notice_end)

    def curve(self, result: Result, against: str) -> TrainingCurve | None:
        return self._curves.get(result, {}).get(against)

    def draw(self, dataset: Dataset, comparison: Comparison, result: Result, against: str) -> None:
        """In place of any other that is being drawn."""

        def done(curve: TrainingCurve) -> None:
            self._curves.setdefault(result, {})[against] = curve

        title = f"Drawing the curves of {result.classifier.caption}"
        self._jobs.run(TEACHING, lambda job: training_curve(dataset, comparison, result, against, job), done, title)
        self.drawing = result, against
        self.changed.emit()

    def stop(self) -> None:
        self._jobs.cancel(TEACHING)

    def _notice_end(self) -> None:
        """Whether it finished, failed or was cancelled."""
        if self.drawing and not self._jobs.running(TEACHING):
            self.drawing = None
            self.changed.emit()
