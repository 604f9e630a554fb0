"""Saving and reopening the work, and keeping a copy in case of a crash."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from ...engine.storage.project import SUFFIX, Project, moved, open_project, save_project
from .lab import LabState
from .session import OPEN, Session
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

    def __init__(self, session: Session, words: WordsState, lab: LabState, autosaves: Path) -> None:
        super().__init__(session)
        self._session, self._words, self._lab, self._jobs = session, words, lab, session.jobs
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
        self.path, self.amiss = None, ""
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
        return Project(
            session.source, session.text, fingerprint, tuple(self._words.pinned), lab.classifiers, lab.evaluation, runs
        )

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        project, edits, begun = self._snapshot(), self._edits, self._saved_edits

        def done(_: None) -> None:
            self._jobs.notice.emit(f"Saved {path}")
            if self._saved_edits == begun:  # no other work has been opened meanwhile
                self.path, self._saved_edits = path, edits
                if not self.unsaved:
                    self.drop_autosave()
                self.changed.emit()
            then()

        self._jobs.run(f"save {path}", lambda job: save_project(project, path, job), done, f"Saving {path.name}")

    def _save_copy(self) -> None:
        if self._jobs.running(AUTOSAVE):
            self._timer.start()
            return
        project, path = replace(self._snapshot(), origin=str(self.path or "")), self._autosave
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

    def open(self, path: Path, recovering: bool = False) -> None:
        """The results appear at once; the corpus follows, if it can be found."""

        def done(project: Project) -> None:
            self._session.begin(project.source, project.text, None)
            self._fingerprint, self._words.pinned = project.fingerprint, list(project.pinned)
            self._lab.restore(project)
            self.path = (Path(project.origin) if project.origin else None) if recovering else path
            if recovering:
                self._recovered = path
                self._edited()
            self.restored.emit()
            self.find_corpus()

        self._session.opening.emit()
        self._jobs.run(OPEN, partial(open_project, path), done, f"Opening {path.name}")

    def find_corpus(self, path: Path | None = None) -> None:
        if (source := self._session.source) is None:
            return

        def say(amiss: str) -> None:
            self.amiss = amiss
            self.changed.emit()

        def found() -> None:
            same = self._session.dataset is not None and self._session.dataset.corpus.fingerprint == self._fingerprint
            say("" if same else CORPUS_CHANGED)

        self._session.rework(
            source if path is None else moved(source, path),
            then=found,
            refused=lambda message: say(f"The project's corpus is missing. {message} The results can still be read."),
        )
        self.changed.emit()
