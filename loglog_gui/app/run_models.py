"""The final models of the runs' results, each trained once however many ask for it."""

from collections.abc import Callable, Mapping
from functools import partial

from ..engine.base.progress import Progress
from ..engine.evaluation.final_models import FinalModel
from ..engine.evaluation.run import Run
from ..engine.features.dataset import Dataset
from ..engine.training.model import Model
from .session import ON_DOCUMENTS, Session
from .signals import Signal

FINAL_MODEL = ON_DOCUMENTS + "final model"


class RunModels:
    def __init__(self, session: Session, datasets: Mapping[Run, Dataset], is_kept: Callable[[Run], bool]) -> None:
        self.changed = Signal[[]]()
        self._session = session
        self._jobs = session.jobs
        self._datasets = datasets
        self._is_kept = is_kept
        self._waiting: dict[str, list[Callable[[Model], object]]] = {}
        self._makers: dict[tuple[Run, int], FinalModel] = {}

    def forget(self) -> None:
        self._makers = {}

    def complete(self, run: Run) -> None:
        """Train the run's final models one by one, best first, so that they are there to use and to save."""
        results = run.comparison.results
        missing = [index for index in map(results.index, run.comparison.ranked) if index not in run.models]
        if missing and self._is_kept(run) and run in self._datasets:
            self.model_of(run, missing[0], lambda model: self.complete(run))

    def maker_of(self, run: Run, index: int) -> Callable[[Progress], Model] | None:
        """A call for a worker. It returns a result's model, trained on all training documents if need be."""
        if model := run.models.get(index):
            return lambda progress: model
        if (dataset := self._datasets.get(run)) is None:
            self._jobs.problem.emit("This result is out of date. Train again to get its model.")
            return None
        maker = FinalModel(dataset, run.comparison, run.comparison.results[index])
        return partial(self._makers.setdefault((run, index), maker), cluster=self._session.cluster)

    def model_of(self, run: Run, index: int, then: Callable[[Model], object]) -> None:
        """Hand over a result's model, training it on all training documents if need be."""
        key = f"{FINAL_MODEL} {run.number} {index} "

        def done(model: Model) -> None:
            run.models[index] = model
            self._makers.pop((run, index), None)
            self.changed.emit()
            self._session.edited.emit()
            for waiting in self._waiting.pop(key):
                waiting(model)

        if index in run.models:
            then(run.models[index])
        elif self._jobs.running(key):
            self._waiting[key].append(then)
        elif maker := self.maker_of(run, index):
            self._waiting[key] = [then]
            self._jobs.run(key, maker, done, "Training the final model")
