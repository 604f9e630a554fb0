"""Keeps a save from replacing what someone else has written to the project since."""

import hashlib
import os
import threading
from pathlib import Path

from ..base.progress import Progress
from .guard import TargetRefused
from .project import Project, open_project, save_project


def file_digest(path: Path) -> str:
    """Of the contents: a synchronising service may touch a file's date, and a copy may keep it."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


class ProjectFiles:
    """What one piece of work last read from, or wrote to, each of its files."""

    def __init__(self) -> None:
        self._digests: dict[str, str] = {}
        self._lock = threading.Lock()  # a save may start before the one that it replaces has stopped

    def digest(self, path: Path) -> str:
        return self._digests.get(os.path.realpath(path), "")

    def open(self, path: Path, progress: Progress) -> Project:
        before = file_digest(path)
        project = open_project(path, progress)
        self._digests[os.path.realpath(path)] = before
        if project.origin:
            self._digests[os.path.realpath(project.origin)] = project.origin_digest
        return project

    def save(self, project: Project, path: Path, progress: Progress) -> None:
        key = os.path.realpath(path)
        written = []

        def check(draft: Path) -> None:
            written.append(file_digest(draft))
            if key in self._digests and file_digest(path) not in ("", self._digests[key]):
                raise TargetRefused(path, "another window or program has changed it since it was opened here")

        with self._lock:
            save_project(project, path, progress, check)
            [self._digests[key]] = written
