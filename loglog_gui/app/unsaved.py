"""Everything that closing the window, or opening other work, would lose."""

from enum import Enum, auto

from ..engine.base.wording import counted
from .labels import EDITING
from .models import TRAIN
from .predict import CLASSIFY, PredictState
from .projects import ProjectState
from .run_models import FINAL_MODEL
from .saves import SAVE
from .session import OPEN
from .words import WordsState


class Exit(Enum):
    TO_CORPUS = auto()
    TO_PROJECT = auto()
    CLOSE = auto()


class Unsaved:
    def __init__(self, project: ProjectState, words: WordsState, predict: PredictState) -> None:
        self._project, self._words, self._predict = project, words, predict
        self._session, self._models, self._jobs = predict.session, predict.models, predict.jobs

    def at_risk(self, exit: Exit) -> list[str]:
        """A sentence for each thing."""
        jobs, predict, risks = self._jobs, self._predict, []
        if jobs.running(TRAIN) or self._models.queued:
            risks.append("Training has not finished.")
        if exit is not Exit.TO_CORPUS or not predict.outlives_corpus:
            if jobs.running(CLASSIFY):
                risks.append("Documents are still being classified.")
            elif predict.batch and predict.unsaved:
                risks.append(
                    f"The predictions for {counted(len(predict.batch.predictions.rows), 'document')} are not saved."
                )
        if self._session.unapplied:
            risks.append("New settings have not been applied.")
        if self._project.unsaved:
            risks.append("The project has unsaved changes.")
        if self._session.journal.is_lost:
            risks.append("Your latest labels are in no project file, and LogLog's own copy of them has gone.")
        elif self._project.has_unsaved_labels:
            risks.append(
                "Your latest labels are in no project file. They stay on this computer even if you don't save."
            )
        if exit is Exit.CLOSE:  # otherwise they carry on
            risks += [f"“{path.name}” is still being saved." for path in jobs.saves.running]
        return risks + [f"“{failure.path.name}” could not be saved." for failure in jobs.saves.failures]

    @property
    def in_the_making(self) -> bool:
        return self._jobs.running(TRAIN, FINAL_MODEL, CLASSIFY, OPEN, SAVE, EDITING)

    def deeds(self) -> object:
        """Equal at two times if the user has begun nothing in between, whatever jobs have ended."""
        session, models = self._session, self._models
        begun = models.trainings, models.queued is None, self._predict.requests, len(session.log.edits)
        names = [run.name for run in models.runs if run.name]
        return begun, list(self._words.pinned), session.draft, models.classifiers, models.evaluation, names
