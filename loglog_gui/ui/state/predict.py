"""The model that the Predict page uses, and the documents it has labelled."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...engine.arrays import Ints
from ...engine.corpus.corpus import UNLABELLED, Corpus
from ...engine.corpus.loading import load_corpus
from ...engine.corpus.settings import Source
from ...engine.progress import Progress
from ...engine.storage.model import Model
from ...engine.storage.model_files import open_classifier
from ...engine.storage.predictions import Predictions, classify
from ...engine.storage.project import Run
from ..jobs import Job
from .lab import LabState

CLASSIFY = "predict/classify"
Pick = tuple[Run, int] | Path  # a result, or a file that has been opened


class PredictState(QObject):
    changed = Signal()  # the choices or the model
    predictions_changed = Signal()

    def __init__(self, lab: LabState) -> None:
        super().__init__(lab)
        self.lab, self.session, self.jobs = lab, lab.session, lab.jobs
        self.files: dict[Path, Model] = {}
        self.pick: Pick | None = None
        self.model: Model | None = None
        self.predictions: Predictions | None = None
        self._follows_lab = True
        self._documents: tuple[Corpus, Ints] | None = None  # last labelled, by whichever model
        self.session.opened.connect(self._forget_documents)
        lab.result_changed.connect(self._follow)
        lab.models_changed.connect(self._resolve)

    def choices(self) -> list[tuple[Pick, str]]:
        found: list[tuple[Pick, str]] = [(path, path.name) for path in self.files]
        for run in reversed(self.lab.runs):
            results = run.comparison.results
            found += [
                ((run, results.index(r)), f"{r.classifier.caption}, run {run.number}") for r in run.comparison.ranked
            ]
        return found

    def _follow(self) -> None:
        """Until the user picks a model here, it is the one chosen on the Models page."""
        if isinstance(self.pick, tuple) and self.pick[0] not in self.lab.runs:
            self.pick, self._follows_lab = next(reversed(self.files), None), True
        if self._follows_lab and self.lab.run:
            self.pick = self.lab.run, self.lab.index
        self._resolve()

    def choose(self, pick: Pick, follow: bool = False) -> None:
        self.pick, self._follows_lab = pick, follow
        self._resolve()
        self.fetch()

    def fetch(self) -> None:
        """Train the picked result's final model if it is not there yet."""
        if self.model is None and isinstance(self.pick, tuple):
            self.lab.model_of(*self.pick, lambda model: None)

    def _resolve(self) -> None:
        pick = self.pick
        model = None if pick is None else self.files[pick] if isinstance(pick, Path) else pick[0].models.get(pick[1])
        if model is not self.model:
            self.jobs.cancel("predict/")
            self.model, self.predictions = model, None
            self.predictions_changed.emit()
        self.changed.emit()

    def _forget_documents(self) -> None:
        if not isinstance(self.pick, Path):  # a model file outlives the corpus, and so do its labels
            self._documents = None

    def catch_up(self) -> None:
        """Label the last documents again, if the model has changed since."""
        if (documents := self._documents) and self.predictions is None and not self.jobs.running(CLASSIFY):
            self._label(lambda job: documents)

    def open(self, path: Path) -> None:
        def done(model: Model) -> None:
            self.files[path] = model
            self.choose(path)

        self.jobs.run("model file", lambda job: open_classifier(path), done, f"Opening {path.name}")

    def classify(self, source: Source | Corpus) -> None:
        """All the documents of a source, or the unlabelled ones of a corpus."""

        def documents(progress: Progress) -> tuple[Corpus, Ints]:
            if isinstance(source, Corpus):
                return source, np.flatnonzero(source.labels == UNLABELLED)
            corpus = load_corpus(source, progress)
            return corpus, np.arange(len(corpus))

        self._label(documents)

    def _label(self, documents: Callable[[Progress], tuple[Corpus, Ints]]) -> None:
        if (model := self.model) is None:
            return

        def work(job: Job) -> Predictions:
            return classify(model, *documents(job.part(0, 0.5)), job.part(0.5, 1))

        def done(predictions: Predictions) -> None:
            self.predictions, self._documents = predictions, (predictions.corpus, predictions.rows)
            self.predictions_changed.emit()

        self.jobs.run(CLASSIFY, work, done, "Classifying")
