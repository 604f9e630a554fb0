"""All that LogLog knows of earlier versions of its files: a step from each released one to the next.

A step fills in what the later version added, as that would have written it for the same work. It changes no file, and
leaves alone whatever makes no sense, for the records to refuse.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..labels.log import Edit
from .archive import Folder
from .journal import FORMAT, Base, Commit, Journal, Stamp, short_digest
from .records import MODEL_VERSION, PROJECT_VERSION, Header, checked, edit_from_json, version_of

_FIRST_TEXT = {"tokeniser": "1", "strip_html": False, "join_broken_words": False}
_FIRST_MEANING = {"task": "classes", "empty": "unlabelled"}
_HIGHEST_WINS = {"task": "classes", "offsets": []}


def _objects(value: Any, *keys: str) -> Iterator[dict[str, Any]]:
    """Those that lie at the end of this way down, through any lists."""
    if isinstance(value, list):
        for each in value:
            yield from _objects(each, *keys)
    elif isinstance(value, dict):
        yield from _objects(value.get(keys[0]), *keys[1:]) if keys else [value]


def _fill(value: Any, *keys: str, **added: Any) -> None:
    for each in _objects(value, *keys):
        each.update(added | each)


def _members(folder: Folder, name: str) -> list[Any]:
    """Every one of that name, to be changed in place."""
    return [each.supply(f"{name}.json", each.json(name)) for each in folder.having(name)]


def _model_1_to_4(model: dict[str, Any]) -> None:
    _fill(model, "text", **_FIRST_TEXT)
    if model.get("kind") != "distribution":
        _fill(model, rule=_HIGHEST_WINS, encoder=None)
        for card in _objects(model, "card"):
            _fill(card, text_columns=list(filter(None, [card.get("text_column")])))


def migrate_models(folder: Folder) -> None:
    """A model file's own, or all those of a project."""
    for model in _members(folder, "model"):
        if version_of(model, "loglog-model", MODEL_VERSION) < 4:
            _model_1_to_4(model)


def _batch_to_6(folder: Folder, batch: Folder) -> None:
    [documents] = _members(folder, "documents") or [None]
    if isinstance(documents, dict) and "names" not in documents:  # the highest score always won
        match batch.json("batch"):
            case {"result": [int(run), int(place)]}:
                model = folder.below(f"runs/{run}/results/{place}").json("model")
            case _:
                model = batch.json("model")
        documents["names"] = model.get("classes")
        scores = np.sort(batch.array("scores", "f", (None, None), finite=False), axis=1)
        are_probabilities = model.get("probabilistic", model.get("kind") == "loglog-nb")
        batch.supply("confidence.npy", scores[:, -1] if are_probabilities else np.ptp(scores[:, -2:], axis=1))
    _fill(documents, least_confidence=0, unlike=[])


def _project_1_to_6(folder: Folder) -> None:
    projects, runs, batches = (_members(folder, name) for name in ("project", "run", "batch"))
    _fill(projects, has_batch=False, origin_digest="", label_log="")
    _fill(runs, name="", task={"kind": "classes", "scale": []}, label_field="", encoder=None, label_origins=None)
    _fill(runs, "results", "trials", decision={"rule": _HIGHEST_WINS, "outputs": []})
    _fill([projects, runs], "text", **_FIRST_TEXT)
    _fill([projects, runs, batches], "source", "shape", literal_labels=True, **_FIRST_MEANING)
    if not folder.having("labels"):
        folder.supply("labels.json", [])
    for batch in folder.having("batch"):
        _batch_to_6(folder, batch)


def _project_6_to_7(folder: Folder) -> None:
    """To calibrate was an option. The runs stay as they were, and the next has the present default."""
    for project in _members(folder, "project"):
        answers = [shares.pop("random_labels") for shares in _objects(project, "shares") if "random_labels" in shares]
        for answer in answers:
            _fill(project, "source", "shape", random_labels=answer)
        if project.get("theme_names"):  # which fit only the themes that they were given to
            _fill(project, themes={})
            _fill(project, "themes", method="1")
        for evaluation in _objects(project, "evaluation"):
            evaluation["calibrate"] = True
    _fill(_members(folder, "run"), "evaluation", calibrate=False)
    _fill([_members(folder, name) for name in ("project", "run", "batch")], "source", "reading", reader="1")


def migrate_project(folder: Folder) -> None:
    version = version_of(folder.json("project"), "loglog-project", PROJECT_VERSION)
    migrate_models(folder)
    if version < 6:
        _project_1_to_6(folder)
    if version < 7:
        _project_6_to_7(folder)


# Journals up to version 3 had a header and then edits, and named their project by the id of its log. A log had one
# journal until it was first saved, and then one for each project, which began where the project ended.

OLD_JOURNAL_SUFFIX = ".jsonl"
_LOG = "log "


class _JournalHeader(Header):
    log: str
    source: str
    project: str
    reading: dict[str, Any]


def digest_of_log(label_log: str, project: str) -> str:
    """What stands for the contents of a migrated project. One from before there were labels is known by its path."""
    return _LOG + short_digest(label_log or short_digest(project))


def is_of_old_journal(base: Base) -> bool:
    return base.digest.startswith(_LOG)


def _journal_3_to_4(path: Path) -> Journal:
    with path.open("rb") as file:
        stamp = Stamp.of(os.fstat(file.fileno()))
        lines = file.read().splitlines()
    header = None
    edits = []
    meaning: dict[str, Any] = {}
    for line in lines:
        with suppress(ValueError):
            match json.loads(line):
                case {"format": format} as saved if format == FORMAT:
                    header = checked(saved, _JournalHeader)
                case saved:
                    edits.append(edit_from_json(saved))
                    meaning = next(_objects(saved, "meaning"), {})
    base = Base("", "", _LOG + path.stem.partition("-")[0])
    if header:
        base = Base(header.source, header.project, header.project and digest_of_log(header.log, header.project))
    reading = {"reader": "1"} | (header.reading if header else {})
    commit = Commit(base, reading, _FIRST_MEANING | meaning, time=edits[-1].time if edits else "")
    damaged = max(len(lines), 1) - len(edits) - bool(header)
    return Journal(path, stamp, edits, edits, [replace(commit, saved_edits=_edits_before(edits))], damaged)


def _edits_before(edits: Sequence[Edit]) -> int:
    """How long the log was when these began, or −1. A document's first label has the number of its edit."""
    for place, edit in enumerate(edits):
        turns = [annotation.turn for annotation in edit.annotations.values() if not annotation.reviewed]
        if turns and edit.what.startswith("label ") and not (edit.undoes or edit.redoes):
            return max(turns) - 1 - place
    return -1


def read_old_journal(path: Path) -> Journal | None:
    """None for a log's first journal if it has been saved, since each project's journal is then given its edits."""
    log, _, project = path.stem.partition("-")
    first = path.with_name(f"{log}-{short_digest('')}{OLD_JOURNAL_SUFFIX}")
    if path == first and any(each != first for each in path.parent.glob(f"{log}-*{OLD_JOURNAL_SUFFIX}")):
        return None
    journal = _journal_3_to_4(path)
    if path == first or not (project and first.exists()):
        return journal
    before = _journal_3_to_4(first)
    edits = [*before.edits, *(edit for edit in journal.edits if edit.id not in before.ids)]
    last = journal.last if journal.edits else replace(journal.last, time=before.last.time, meaning=before.last.meaning)
    return replace(journal, edits=edits, commits=[last], damaged=journal.damaged + before.damaged)
