"""Journals of versions 1 to 3, as journals of today. Their files are only read: the next edit starts a new one.

They had a header and then edits, and named the id of their project's log in place of its contents. A log had one
journal until it was first saved, and then one for each project, which began where the project ended.
"""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..targets.edits import Edit
from .journal import FORMAT, Base, Commit, Journal, Stamp, short_digest
from .labels_format import edit_from_json
from .schemas import conforms

SUFFIX = ".jsonl"
LOG = "log "
_HEADER = {"format": {FORMAT}, "version": int, "log": str, "source": str, "project": str, "reading": dict}


def digest_of_log(log_id: str) -> str:
    """What stands for the contents of a project of versions 1 to 6."""
    return LOG + short_digest(log_id)


def _read(path: Path) -> Journal:
    with path.open("rb") as file:
        stamp = Stamp.of(os.fstat(file.fileno()))
        lines = file.read().splitlines()
    header: dict[str, Any] = {}
    edits = []
    meaning: dict[str, Any] = {}
    for line in lines:
        with suppress(ValueError):
            if conforms(saved := json.loads(line), _HEADER):
                header = saved
            else:
                edits.append(edit_from_json(saved))
                meaning = saved["meaning"] if conforms(saved, {"meaning": dict}) else {}
    base = Base("", "", LOG + path.stem.partition("-")[0])
    if header:
        base = Base(header["source"], header["project"], digest_of_log(header["log"]) if header["project"] else "")
    commit = Commit(base, header.get("reading", {}), meaning, time=edits[-1].time if edits else "")
    damaged = max(len(lines), 1) - len(edits) - bool(header)
    return Journal(path, stamp, edits, edits, [replace(commit, saved_edits=_edits_before(edits))], damaged)


def _edits_before(edits: Sequence[Edit]) -> int:
    """How long the log was when these began, or −1. A document's first label has the number of its edit."""
    for place, edit in enumerate(edits):
        turns = [mark.turn for mark in edit.marks.values() if not mark.reviewed]
        if turns and edit.what.startswith("label ") and not (edit.undoes or edit.redoes):
            return max(turns) - 1 - place
    return -1


def read_old_journal(path: Path) -> Journal | None:
    """None for a log's first journal if it has been saved, since each project's journal is then given its edits."""
    log, _, project = path.stem.partition("-")
    first = path.with_name(f"{log}-{short_digest('')}{SUFFIX}")
    if path == first:
        return None if any(each != first for each in path.parent.glob(f"{log}-*{SUFFIX}")) else _read(path)
    journal = _read(path)
    if not (project and first.exists()):
        return journal
    before = _read(first)
    edits = [*before.edits, *(edit for edit in journal.edits if edit.id not in before.ids)]
    last = journal.last if journal.edits else replace(journal.last, time=before.last.time, meaning=before.last.meaning)
    return replace(journal, edits=edits, commits=[last], damaged=journal.damaged + before.damaged)
