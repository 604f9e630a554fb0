"""Label edits that are in no project file yet: a line for each, on disk before it takes effect.

A log has one journal while it has no project, and one for each project that it is saved as. None is ever deleted.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..base.errors import LogLogError, reason_for
from ..targets.edits import Edit, LabelLog
from .labels_format import edit_from_json, edit_json
from .schemas import conforms

FORMAT = {"format": "loglog-journal", "version": 3}
MEANING = "meaning"
HEADER_BYTES = 1 << 16


def short_digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


@dataclass(frozen=True)
class Journal:
    log: str  # its id
    source: str  # the corpus's path
    project: str = ""
    reading: Mapping[str, Any] = field(default_factory=dict)  # the source's import settings
    meaning: Mapping[str, Any] = field(default_factory=dict)  # of its labels: the task and scale, unless the defaults

    def path(self, folder: Path) -> Path:
        return folder / f"{short_digest(self.log)}-{short_digest(self.project)}.jsonl"

    def append(self, folder: Path, edits: Iterable[Edit]) -> None:
        """Each line begins with its line break, so one that a power cut tore cannot spoil the next."""
        meaning = {MEANING: self.meaning} if self.meaning else {}  # on each line, as it may change after the header
        lines = "".join("\n" + json.dumps(edit_json(edit) | meaning, separators=(",", ":")) for edit in edits)
        about = {"log": self.log, "source": self.source, "project": self.project, "reading": self.reading}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with self.path(folder).open("ab") as file:
                header = "" if file.tell() else json.dumps(FORMAT | about)
                file.write((header + lines).encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            reason = reason_for(error)
            raise LogLogError(
                f"That change was not made, since it could not be kept in “{folder}”: {reason}."
            ) from None


@dataclass(frozen=True, eq=False)
class Resumed:
    log: LabelLog
    restored: int = 0  # edits that came from a journal
    damaged: int = 0  # lines that could not be read
    saved_in: str = ""  # a project that holds labels for this corpus, which are therefore not restored


def _journals(folder: Path) -> dict[Path, Journal]:
    """The oldest first. Each is known by its header, so a copy under another name is read too."""
    found = {}
    times = {}
    schema = {"format": {FORMAT["format"]}, "version": lambda version: version in (1, 2, FORMAT["version"])}
    schema |= {"log": str, "source": str, "project": str, "reading": dict}
    for path in folder.glob("*.jsonl"):
        with suppress(OSError, ValueError), path.open("rb") as file:
            if conforms(header := json.loads(file.readline(HEADER_BYTES)), schema):
                found[path] = Journal(header["log"], header["source"], header["project"], header["reading"])
                times[path] = os.fstat(file.fileno()).st_mtime_ns
    # A disk's clock can be coarse, and a log's journal with no project is always its first.
    return dict(sorted(found.items(), key=lambda item: (times[item[0]], bool(item[1].project))))


def _replayed(log: LabelLog, paths: Iterable[Path]) -> Resumed:
    known = {edit.id for edit in log.edits}
    before = len(log.edits)
    damaged = 0
    for path in paths:
        for line in path.read_bytes().splitlines()[1:]:
            try:
                edit = edit_from_json(json.loads(line))
            except ValueError:
                damaged += 1
                continue
            if edit.id not in known:
                known.add(edit.id)
                log.apply(edit)
    return Resumed(log, len(log.edits) - before, damaged)


def _is_homeless(journal: Journal) -> bool:
    """It has no project, or that has been moved or deleted."""
    return not (journal.project and os.path.exists(journal.project))  # noqa: PTH110 - never raises


def resume_project(folder: Path, log_id: str, saved: Sequence[Edit], project: str) -> Resumed:
    """The project's labels, and those given since it was saved. Those given in a copy of it stay with the copy."""
    kin = {path: each for path, each in _journals(folder).items() if each.log == log_id}
    own = [path for path, each in kin.items() if each.project == project or _is_homeless(each)]
    return _replayed(LabelLog(saved, log_id), own)


def _latest(journals: Mapping[Path, Journal], source: str) -> Journal | None:
    return next((each for each in reversed(list(journals.values())) if each.source == source), None)


def last_reading(folder: Path, source: str) -> Mapping[str, Any]:
    """How the corpus at this path was read when it was last labelled. Empty if it never was."""
    return latest.reading if (latest := _latest(_journals(folder), source)) else {}


def last_meaning(folder: Path, source: str) -> Mapping[str, Any]:
    """What its labels were taken to be at that time."""
    for path in [path for path, each in _journals(folder).items() if each.source == source][::-1]:
        for line in path.read_bytes().splitlines()[:0:-1]:
            with suppress(ValueError):
                edit_from_json(record := json.loads(line))
                return meaning if isinstance(meaning := record.get(MEANING), dict) else {}
    return {}


def resume_source(folder: Path, source: str) -> Resumed:
    """The labels last given to the corpus at this path, unless a project has taken them over."""
    every = _journals(folder)
    if (latest := _latest(every, source)) is None:
        return Resumed(LabelLog())
    kin = {path: each for path, each in every.items() if each.log == latest.log}
    if projects := [each.project for each in kin.values() if not _is_homeless(each)]:
        return Resumed(LabelLog(), saved_in=projects[-1])
    return _replayed(LabelLog(id=latest.log), kin)
