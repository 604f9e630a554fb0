"""Saving and reopening the work, and keeping a copy in case of a crash."""

import secrets
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from ...engine.base.wording import counted
from ...engine.io.project import SUFFIX, Project, moved, save_project
from ...engine.io.project_file import ProjectFiles
from ..jobs import Job
from ..saves import Output
from .predict import PredictState
from .session import Confirm
from .words import WordsState

AUTOSAVE_AFTER = 2000  # milliseconds
AUTOSAVE = "autosave"
CORPUS_CHANGED = "The corpus has changed since this project was saved, so its results are marked as out of date."


def _lock(autosave: Path) -> QLockFile:
    lock = QLockFile(str(autosave.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process has gone
    return lock


class ProjectState(QObject):
    changed = Signal()  # the path, whether there is unsaved work, or what is amiss
    restored = Signal()
    recovered = Signal()  # from an autosave

    def __init__(self, words: WordsState, predict: PredictState, autosaves: Path) -> None:
        super().__init__(session := predict.session)
        self._session, self._words, self._lab, self._jobs = session, words, predict.lab, session.jobs
        self._predict, self._files = predict, ProjectFiles()
        self.path: Path | None = None
        self.amiss = ""  # with the corpus of a reopened project
        self._edits = self._saved_edits = 0
        self._fingerprint = ""
        self._autosave = autosaves / f"{secrets.token_hex(6)}.{SUFFIX}"
        self._lock = _lock(self._autosave)
        self._recovered: Path | None = None  # kept until this window has an autosave of its own
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_AFTER)
        self._timer.timeout.connect(self._save_copy)
        session.edited.connect(self._edited)
        session.opened.connect(self._begin)

    @property
    def unsaved(self) -> bool:
        return self._edits != self._saved_edits

    def _begin(self) -> None:
        self.path, self.amiss, self._files = None, "", ProjectFiles()
        self._edits = self._saved_edits = self._edits + 1
        self.drop_autosave()
        self.changed.emit()

    def _edited(self) -> None:
        self._edits += 1
        if not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def _snapshot(self) -> Project:
        session, lab = self._session, self._lab
        assert session.source
        fingerprint = session.dataset.corpus.fingerprint if session.dataset else self._fingerprint
        runs = tuple(replace(run, models=dict(run.models)) for run in lab.runs)
        pinned, setup = tuple(self._words.pinned), (lab.classifiers, lab.evaluation)
        return Project(session.source, session.text, fingerprint, pinned, *setup, runs, batch=self._predict.batch)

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
                if not self.unsaved:
                    self.drop_autosave()
                self.changed.emit()

        def write(path: Path, job: Job) -> None:
            files.save(taken[-1][0], path, job)

        return Output("Save the project", name, {SUFFIX: "LogLog project"}, write, written, starting)

    def _save_copy(self) -> None:
        if self._jobs.running(AUTOSAVE):
            self._timer.start()
            return
        project, path = self._snapshot(), self._autosave
        if self.path:
            project = replace(project, origin=str(self.path), origin_digest=self._files.digest(self.path))
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

        def refused(message: str) -> None:
            self._jobs.notice.emit(f"No autosave could be made. {message}")

        self._jobs.run(
            AUTOSAVE, lambda job: save_project(project, path, job), lambda _: self._drop_recovered(), refused=refused
        )

    def _drop_recovered(self) -> None:
        if self._recovered:
            self.discard(self._recovered)
        self._recovered = None

    def drop_autosave(self) -> None:
        self._timer.stop()
        self._jobs.cancel(AUTOSAVE)
        self._drop_recovered()
        self.discard(self._autosave)

    def close(self) -> None:
        self.drop_autosave()
        self._lock.unlock()

    def discard(self, autosave: Path) -> None:
        with suppress(OSError):
            autosave.unlink()

    def abandoned(self) -> Path | None:
        """The latest autosave whose window is gone."""
        with suppress(OSError):
            for path in sorted(self._autosave.parent.glob(f"*.{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
                if path != self._autosave and (lock := _lock(path)).tryLock(0):
                    lock.unlock()
                    return path
        return None

    def open(self, path: Path, confirm: Confirm, recovering: bool = False) -> None:
        """The results appear at once; the corpus follows, if it can be found."""
        files = ProjectFiles()

        def begin(project: Project) -> None:
            self._session.begin(project.source, project.text, None)
            self._files, self._fingerprint, self._words.pinned = files, project.fingerprint, list(project.pinned)
            self._lab.restore(project)
            self._predict.restore(project.batch)
            self.path = (Path(project.origin) if project.origin else None) if recovering else path
            if recovering:
                self._recovered = path
                self.recovered.emit()
                self._edited()
            self.restored.emit()
            self.find_corpus()

        self._session.open_other(partial(files.open, path), begin, confirm, f"Opening {path.name}")

    def reload(self) -> None:
        """Read the corpus's files again, keeping the runs, the pinned words and any edits to the settings."""
        session = self._session
        if session.loaded is None:
            self.find_corpus()
            return
        before = session.loaded.dataset.corpus

        def done() -> None:
            assert session.dataset
            after = session.dataset.corpus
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
            same = self._session.dataset is not None and self._session.dataset.corpus.fingerprint == self._fingerprint
            self._say("" if same else CORPUS_CHANGED)

        self._session.rework(
            source if path is None else moved(source, path),
            then=found,
            refused=lambda message: self._say(
                f"The project's corpus is missing. {message} The results can still be read."
            ),
        )
        self.changed.emit()
