"""A journal: one line of work on labels, from its first edit on. docs/reference/file-formats.md is the specification.

Why not one database? Damage to it could cost every corpus's labels at once. Here it costs the records that it touches:
each has its own checksum, there is no header, and every commit repeats what the edits before it continue.
"""

from __future__ import annotations

import json
import os
import secrets
import threading
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import LogLogError, reason_for
from ..base.folders import make_private
from ..base.lazy import lazy
from ..base.system import sync, when_unlocked
from ..corpus.settings import Source
from ..labels.log import Edit, now
from .atomic import atomic_write
from .records import JOURNAL_VERSION, CommitRecord, Damaged, checked, edit_from_json, edit_json, version_of

FORMAT = "loglog-journal"
SUFFIX = ".journal"


def short_digest(text: str) -> str:
    return sha256(os.fsencode(text)).hexdigest()[:16]


class Base(NamedTuple):
    """The saved state that unsaved edits continue: one project file's exact contents, or a corpus with no project."""

    source: str  # the corpus's path
    project: str = ""  # its path
    digest: str = ""  # of that file

    @property
    def place(self) -> str:
        return self.project or self.source


@dataclass(frozen=True)
class Commit:
    """It ends each write, and says what the journal then was."""

    base: Base
    reading: Mapping[str, Any] = field(default_factory=dict)  # the import settings, where they are not the defaults
    meaning: Mapping[str, Any] = field(default_factory=dict)  # of the labels: the task and scale, likewise
    edits: int = 0  # so far
    saved_edits: int = 0  # how many of them the project has
    settled: Sequence[str] = ()  # the `tip`s of other journals that need not be brought up again at this place
    time: str = field(default_factory=now)
    is_copy: bool = False  # it was begun in a second window, and has not been saved since


class Stamp(NamedTuple):
    size: int
    changed: int

    @classmethod
    def of(cls, status: os.stat_result) -> Stamp:
        return cls(status.st_size, status.st_mtime_ns)


def _tip(path: Path, stamp: Stamp) -> str:
    return f"{path.name}:{stamp.size}"


@dataclass(frozen=True, eq=False)
class Journal:
    """As it was read."""

    path: Path
    stamp: Stamp
    edits: Sequence[Edit]
    unsaved: Sequence[Edit]  # the last of those
    commits: Sequence[Commit]  # at least one; with an empty base if none could be read
    damaged: int = 0  # records that are lost

    @property
    def last(self) -> Commit:
        return self.commits[-1]

    @property
    def tip(self) -> str:
        """Names it as it now is. Any further record makes another."""
        return _tip(self.path, self.stamp)

    @lazy
    def ids(self) -> frozenset[str]:
        return frozenset(edit.id for edit in self.edits)


def _record(value: Mapping[str, Any]) -> bytes:
    """It begins with its line break, so one that a power cut tore cannot spoil the next."""
    data = json.dumps(value, separators=(",", ":")).encode()
    return b"\n%08x %b" % (zlib.crc32(data), data)


def _parse(line: bytes) -> Edit | Commit:
    checksum, _, data = line.partition(b" ")
    if checksum != b"%08x" % zlib.crc32(data) or not isinstance(saved := json.loads(data), dict):
        raise Damaged("a record's checksum is wrong")
    if "format" not in saved:
        return edit_from_json(saved)
    version_of(saved, FORMAT, JOURNAL_VERSION)
    record = checked(saved, CommitRecord)
    about = record.reading, record.meaning, record.edits, record.saved_edits, record.settled, record.time
    return Commit(Base(*record.base), *about, record.is_copy)


def read_journal(path: Path) -> Journal:
    """With all that can still be read of it."""
    edits: list[Edit] = []
    commits: list[Commit] = []
    unread = missing = 0
    is_committed = False
    with path.open("rb") as file:
        stamp = Stamp.of(os.fstat(file.fileno()))
        lines = file.read(stamp.size).splitlines()
    for line in filter(None, lines):
        try:
            record = _parse(line)
        except ValueError:
            unread += 1
            continue
        is_committed = isinstance(record, Commit)
        if isinstance(record, Commit):
            commits.append(record)
            missing = max(record.edits - len(edits), 0)
        else:
            edits.append(record)
    commits = commits or [Commit(Base(""), time=edits[-1].time if edits else "")]
    unsaved = edits[max(commits[-1].saved_edits - missing, 0) :]
    return Journal(path, stamp, edits, unsaved, commits, max(unread, missing, int(not is_committed)))


class JournalWriter:
    """Keeps the open work's line on disk.

    It appends only to a file that is just as it left it. If that has gone, is damaged or has been written to by another
    window, the whole line goes into a new one, so two lines are never mixed and no lock has to hold for that.
    """

    def __init__(
        self,
        folder: Path,
        base: Base,
        edits: Sequence[Edit] = (),
        saved_edits: int = 0,
        journal: Journal | None = None,
        settled: Sequence[str] = (),
        is_copy: bool = False,
    ) -> None:
        """`journal` has just these edits, and is to be continued. `settled` goes into the first commit."""
        self.folder = folder
        self.path = journal.path if journal else None
        self.was_restored = False  # the file had to be written again
        self._stamp = journal.stamp if journal else None
        self._edits = list(edits)
        self._commit = Commit(base, saved_edits=saved_edits, is_copy=is_copy)
        self._settled = list(settled)
        self._lock = threading.RLock()  # a save may end while a worker writes a large edit

    @property
    def base(self) -> Base:
        return self._commit.base

    @property
    def is_intact(self) -> bool:
        with suppress(OSError):
            return self.path is not None and Stamp.of(self.path.stat()) == self._stamp
        return False

    @property
    def is_lost(self) -> bool:
        """Whether there are unsaved edits, and their journal is no longer as it was written."""
        return self.path is not None and len(self._edits) > self._commit.saved_edits and not self.is_intact

    @property
    def backlog(self) -> int:
        """How many annotations the next write will have to copy."""
        return 0 if self.is_intact else sum(len(edit.annotations) for edit in self._edits)

    def write(self, source: Source, edit: Edit | None = None, settled: Iterable[str] = ()) -> None:
        """It is on the disk when this returns."""
        new = [edit] if edit else []
        with self._lock:
            commit = Commit(
                self.base._replace(source=source.path),
                {each.name: value for each, value in source.reading.changes()},
                source.shape.schema,
                len(self._edits) + len(new),
                self._commit.saved_edits,
                [*self._settled, *settled],
                is_copy=self._commit.is_copy,
            )
            ending = _record({"format": FORMAT, "version": JOURNAL_VERSION} | asdict(commit))
            try:
                if self.is_intact:
                    self._append(b"".join(_record(edit_json(each)) for each in new) + ending)
                else:
                    self._start([*self._edits, *new], ending, source)
            except (OSError, LogLogError) as error:
                cause = error.__context__ if isinstance(error, LogLogError) else error
                reason = reason_for(cause) if isinstance(cause, OSError) else error
                raise LogLogError(
                    f"That change was not made, since it could not be kept in “{self.folder}”: {reason}."
                ) from None
            self._edits += new
            self._commit = commit
            self._settled = []

    def _append(self, data: bytes) -> None:
        path = self.path
        assert path
        assert self._stamp
        size = self._stamp.size
        try:
            with when_unlocked(lambda: path.open("r+b")) as file:  # unlike "a", this makes no new file
                file.seek(0, os.SEEK_END)
                file.write(data)
                file.flush()
                sync(file.fileno())
        except OSError:
            with suppress(OSError):  # or the edit that is being refused might come back
                os.truncate(path, size)
                self._stamp = Stamp.of(path.stat())
            raise
        self._stamp = Stamp(size + len(data), path.stat().st_mtime_ns)

    def _start(self, edits: Sequence[Edit], ending: bytes, source: Source) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        make_private(self.folder)
        path = self.folder / f"{short_digest(source.path)}-{secrets.token_hex(8)}{SUFFIX}"
        with atomic_write(path, private=True) as file:
            file.writelines(_record(edit_json(edit)) for edit in edits)
            file.write(ending)
        self.was_restored |= self.path is not None
        self.path = path
        self._stamp = Stamp.of(path.stat())

    def branch(self, source: Source) -> None:
        """Leaves the line as it now is in a journal of its own, to which the user can return."""
        with self._lock:
            if self._edits and not self.is_intact:
                self.write(source)
            if self.path and self._stamp:
                self._settled.append(_tip(self.path, self._stamp))
            self.path = None

    def rebase(self, source: Source, base: Base, saved_edits: int) -> None:
        """The project has been saved. Later edits continue that, as do any made while it was being written."""
        with self._lock:
            try:
                if self._settled:  # they are of the place that is being left
                    self.write(source)
            finally:
                self._commit = Commit(base, saved_edits=saved_edits)
            if self.path:
                self.write(source)

    def restore(self, source: Source) -> None:
        """Before the work is put away: its journal may have gone since the last edit."""
        if self.is_lost:
            self.write(source)
