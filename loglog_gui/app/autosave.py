"""A copy of unsaved work, kept in case of a crash. Labels alone need none, since they have their journal."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ..engine.base.errors import LogLogError
from ..engine.files.project import SUFFIX, Project, name_in_autosave, save_project
from ..engine.workflow.earlier_labels import local_time
from .host import FileLock
from .jobs import JobRunner

AUTOSAVE_AFTER = 2000  # milliseconds
AUTOSAVE = "autosave"


def describe_autosave(path: Path) -> str:
    with suppress(OSError, LogLogError):
        when = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat()
        return f"the unsaved work on “{name_in_autosave(path)}” from {local_time(when)}"
    return "some unsaved work"


class Autosave:
    """Each open project has its own file in a shared folder, and holds a lock on it for as long as it lives."""

    def __init__(self, jobs: JobRunner, folder: Path, snapshot: Callable[[], Project]) -> None:
        self._jobs = jobs
        self._snapshot = snapshot
        self._path = folder / f"{secrets.token_hex(6)}.{SUFFIX}"
        self._lock = self._lock_of(self._path)
        self._timer = jobs.host.timer(self._save)
        self._recovered: Path | None = None

    def _lock_of(self, path: Path) -> FileLock:
        return self._jobs.host.file_lock(path.with_suffix(".lock"))

    @property
    def due(self) -> bool:
        return self._timer.running

    def schedule(self) -> None:
        """Further edits do not put it off, or steady work would never be copied."""
        if not self.due:
            self._timer.start(AUTOSAVE_AFTER)

    def take_over(self, recovered: Path) -> None:
        """That file is kept until this project has a copy of its own."""
        self._recovered = recovered

    def _save(self) -> None:
        if self._jobs.running(AUTOSAVE):
            self.schedule()
            return
        project = self._snapshot()
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock.acquire()
        self._jobs.run(
            AUTOSAVE,
            lambda job: save_project(project, self._path, job, private=True),
            lambda _: self._drop_recovered(),
            refused=lambda message: self._jobs.notice.emit(f"No autosave could be made. {message}"),
        )

    def _drop_recovered(self) -> None:
        if self._recovered:
            self.discard(self._recovered)
        self._recovered = None

    def drop(self) -> None:
        self._timer.stop()
        self._jobs.cancel(AUTOSAVE)
        self._drop_recovered()
        self.discard(self._path)

    def close(self) -> None:
        self.drop()
        self._lock.release()

    def discard(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()

    def find_abandoned(self) -> Path | None:
        """The latest autosave whose program is gone."""
        with suppress(OSError):
            for path in sorted(self._path.parent.glob(f"*.{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
                if path != self._path and (lock := self._lock_of(path)).acquire():
                    lock.release()
                    return path
        return None
