"""Saving and reopening the work."""

import os
from dataclasses import replace
from pathlib import Path

from ..engine.base.progress import Progress
from ..engine.base.wording import counted
from ..engine.files.journal import Base
from ..engine.files.lines_of_work import Resumed, Saved, resume
from ..engine.files.project import SAVED_GROUPS, SUFFIX, Project
from ..engine.files.project_file import ProjectFiles
from ..engine.files.source_paths import moved
from .autosave import Autosave
from .predict import PredictState
from .saves import Output
from .session import Confirm
from .signals import Signal
from .themes import ThemesState
from .words import WordsState

PROJECT_SUFFIX = SUFFIX
CORPUS_CHANGED = "The corpus has changed since this project was saved, so its results are marked as out of date."


class ProjectState:
    def __init__(self, words: WordsState, predict: PredictState, themes: ThemesState, autosaves: Path) -> None:
        self.changed = Signal[[]]()  # the path, whether there is unsaved work, or what is amiss
        self.restored = Signal[[]]()
        session = predict.session
        self._session, self._words, self._models, self._jobs = session, words, predict.models, session.jobs
        self._predict, self._files = predict, ProjectFiles()
        self._themes = themes
        self.path: Path | None = None
        self.amiss = ""  # with the corpus of a reopened project
        self._edits = self._saved_edits = 0
        self._saved_label_edits = 0
        self._fingerprint = ""
        self.autosave = Autosave(self._jobs, autosaves, self._snapshot_for_autosave)
        self.abandoned = self.autosave.find_abandoned()  # on offer, until it is recovered or discarded
        session.edited.connect(self._edited)
        session.opened.connect(self._begin)
        predict.models.labels.edited.connect(lambda edit: self.changed.emit())

    @property
    def unsaved(self) -> bool:
        return self._edits != self._saved_edits

    @property
    def has_unsaved_labels(self) -> bool:
        """They are safe in the journal, but only on this computer."""
        return len(self._session.log.edits) != self._saved_label_edits

    def _begin(self) -> None:
        self._saved_label_edits = len(self._session.log.edits)
        self.path, self.amiss, self._files = None, "", ProjectFiles()
        self._edits = self._saved_edits = self._edits + 1
        self.autosave.drop()
        self.changed.emit()

    def _edited(self) -> None:
        self._edits += 1
        self.autosave.schedule()
        self.changed.emit()

    def _snapshot(self) -> Project:
        session, models = self._session, self._models
        assert session.source
        fingerprint = session.loaded.store.corpus.fingerprint if session.loaded else self._fingerprint
        runs = tuple(replace(run, models=dict(run.models)) for run in models.runs)
        pinned, setup = tuple(self._words.pinned), (models.classifiers, models.evaluation)
        project = Project(session.source, session.text, fingerprint, pinned, *setup, runs, batch=self._predict.batch)
        groups = {SAVED_GROUPS[type(part.settings)]: part.settings for part in session.keepers}
        return replace(project, label_edits=tuple(session.log.edits), theme_names=self._themes.renamings, **groups)

    def output(self, name: str) -> Output:
        """The work as it is when the writing starts; or as it was, if other work has been opened by then."""
        files, taken = self._files, [(self._snapshot(), self._edits)]

        def starting() -> None:
            if files is self._files:
                taken.append((self._snapshot(), self._edits))

        def written(path: Path) -> None:
            if files is self._files:
                project, self._saved_edits = taken[-1]
                self.path, self._predict.kept = path, project.batch
                self._saved_label_edits = len(project.label_edits)
                self._session.saved_as(os.path.realpath(path), files.digest(path), self._saved_label_edits)
                if not self.unsaved:
                    self.autosave.drop()
                self.changed.emit()

        def write(path: Path, progress: Progress) -> None:
            files.save(taken[-1][0], path, progress)

        return Output("Save the project", name, {SUFFIX: "LogLog project"}, write, written, starting)

    def _snapshot_for_autosave(self) -> Project:
        base = self._session.journal.base
        return replace(self._snapshot(), origin=base.project, origin_digest=base.digest)

    def discard_abandoned(self) -> None:
        if self.abandoned:
            self.autosave.discard(self.abandoned)
        self.abandoned = self.autosave.find_abandoned()
        self.changed.emit()

    def open(self, path: Path, confirm: Confirm, recovering: bool = False) -> None:
        """The results appear at once; the corpus follows, if it can be found."""
        files = ProjectFiles()

        def read(job: Progress) -> tuple[Project, str, Resumed]:
            project = files.open(path, job)
            home = project.origin if recovering else str(path)
            base = Base(project.source.path, home and os.path.realpath(home), home and files.digest(Path(home)))
            saved = Saved(base, project.label_edits, project.label_log, recovering)
            return project, home, resume(self._session.journals, saved, job.part(1, 1))

        def begin(project: Project, home: str, resumed: Resumed) -> None:
            saved_edits = 0 if recovering else len(project.label_edits)
            self._session.begin(project.source, project.text, None, resumed, saved_edits)
            self._saved_label_edits = saved_edits
            self._files, self._fingerprint, self._words.pinned = files, project.fingerprint, list(project.pinned)
            self._models.restore(project)
            self._predict.restore(project.batch)
            self._themes.renamings = project.theme_names
            for part in self._session.keepers:
                part.restore(project.groups[type(part.settings)])
            is_copy = self._session.is_copy or resumed.is_of_copy  # which is saved under a name of its own
            self.path = Path(home) if home and not is_copy else None
            if recovering:
                self.autosave.take_over(path)
                self.abandoned = None
                self._edited()
            self.restored.emit()
            self.find_corpus()

        self._session.open_other(read, lambda ready: begin(*ready), confirm, f"Opening {path.name}")

    def reload(self) -> None:
        """Read the corpus's files again, keeping the runs, the pinned words and any edits to the settings."""
        session = self._session
        if session.loaded is None:
            self.find_corpus()
            return
        before = session.loaded.store.corpus

        def done() -> None:
            assert session.loaded
            after = session.loaded.store.corpus
            change = (
                "nothing has changed" if after.fingerprint == before.fingerprint else counted(len(after), "document")
            )
            self._jobs.notice.emit(f"Reloaded: {change}")
            self._say("")

        source, text = session.unapplied or (None, None)
        session.rework(source, text, done, afresh=True)

    def _say(self, amiss: str) -> None:
        self.amiss = amiss
        self.changed.emit()

    def find_corpus(self, path: Path | None = None) -> None:
        if (source := self._session.source) is None:
            return

        def found() -> None:
            loaded = self._session.loaded
            same = loaded is not None and loaded.store.corpus.fingerprint == self._fingerprint
            self._say("" if same else CORPUS_CHANGED)

        self._session.rework(
            source if path is None else moved(source, path),
            then=found,
            refused=lambda message: self._say(
                f"The project's corpus is missing. {message} The results can still be read."
            ),
        )
        self.changed.emit()
