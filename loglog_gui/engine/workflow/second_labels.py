"""Reading a second person's labels, and finding the documents that they belong to."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.values import key_of
from ..base.wording import counted
from ..corpus.documents import digest
from ..corpus.settings import Source
from ..corpus.shaping.targets import LabelSource, ShapedCorpus
from ..corpus.tables.exported import DOCUMENT, GIVEN_BY, added_keys
from ..files.project import SUFFIX, open_project
from ..labels.log import LabelLog
from ..labels.store import LabelStore
from ..tasks.names import CLASSES
from .load import import_warnings, load_preferring

_LEADING_APOSTROPHES = re.compile(r"(?<!\S)'+")  # of any word, since a joined text has a cell's start inside it


@dataclass(frozen=True)
class SecondLabels:
    labels: Mapping[int, str]  # by our rows
    warnings: list[str]


@dataclass(frozen=True)
class _Found(SecondLabels):
    n_given: int
    first_lost: str = ""  # where the first label is that matched no document


def _their_labels(theirs: ShapedCorpus) -> tuple[dict[int, str], list[str]]:
    """Where an export has the person's own labels, those from the file are ones that both began with."""
    labelled = theirs.targets.labelled(theirs.targets.train_rows).tolist()
    sources = added_keys(theirs.documents.fields, GIVEN_BY)
    # A label that was typed into the spreadsheet has no giver.
    own = [row for row in labelled if not sources or sources[row] != LabelSource.FILE] or labelled
    warnings = []
    if left_out := len(labelled) - len(own):
        number = counted(left_out, "label was", "labels were")
        warnings.append(f"{theirs.documents.name}: {number} left out, as “{GIVEN_BY}” says “{LabelSource.FILE}”.")
    return {row: theirs.targets.label(row) for row in own}, warnings


def _likeness(text: str) -> bytes:
    """Equal for texts that differ only as a spreadsheet leaves them: in spaces, line ends and leading apostrophes."""
    return digest(" ".join(_LEADING_APOSTROPHES.sub("", text).split()))


def _by_text(ours: ShapedCorpus, theirs: ShapedCorpus, progress: Progress) -> dict[int, int]:
    """From their rows to ours. Copies of one text pair off by the ids in an export, and otherwise in order."""
    our_likenesses = [_likeness(ours.documents.text(row)) for row in progress.part(0, 0.5).each(range(len(ours)))]
    likenesses = [_likeness(theirs.documents.text(row)) for row in progress.part(0.5, 1).each(range(len(theirs)))]
    unpaired = {(ours.documents.ids[row], likeness): row for row, likeness in enumerate(our_likenesses)}
    found = {}
    for row, document_id in enumerate(added_keys(theirs.documents.fields, DOCUMENT)):
        if (document_id, likenesses[row]) in unpaired:
            found[row] = unpaired.pop((document_id, likenesses[row]))
    waiting = defaultdict(list)
    for (_, likeness), row in reversed(unpaired.items()):
        waiting[likeness].append(row)
    for row, likeness in enumerate(likenesses):
        if row not in found and waiting[likeness]:
            found[row] = waiting[likeness].pop()
    return found


def _by_name(ours: ShapedCorpus, names: Sequence[str]) -> dict[int, int]:
    """By a file's path, or by its name alone if no other has that."""
    named = defaultdict(set)
    for row, path in enumerate(ours.documents.ids):
        named[path].add(row)
        named[ours.documents.short_name(row)].add(row)
    rows = (named.get(name.strip().removeprefix("'").replace("\\", "/"), ()) for name in names)
    return {theirs: min(found) for theirs, found in enumerate(rows) if len(found) == 1}


def _by_shared_column(ours: ShapedCorpus, theirs: ShapedCorpus) -> tuple[dict[int, int], str]:
    """By a column that both tables have, and whose values tell our rows apart."""
    columns = {key_of(name): cells for name, cells in theirs.documents.fields.items()}
    columns |= {key_of(name): list(theirs.documents.texts) for name in theirs.documents.columns.text[:1]}
    ways: list[tuple[dict[int, int], str]] = [({}, "")]
    for name, cells in ours.documents.fields.items():
        if key_of(name) in columns and len(rows := {key_of(cell): row for row, cell in enumerate(cells)}) == len(cells):
            keys = enumerate(map(key_of, columns[key_of(name)]))
            ways.append(({row: rows[key] for row, key in keys if key and key in rows}, name))
    return max(ways, key=lambda way: len(way[0]))


def _from_corpus(ours: ShapedCorpus, source: Source, progress: Progress) -> _Found:
    # Their codes are read as ours were. Ratings are put on our scale as they are given.
    task = CLASSES if "scale" in ours.targets.task.settings else ours.targets.task.kind
    source = replace(source, shape=source.shape.replace(task=task, scale=()))
    theirs = load_preferring(source, ours.documents.columns.text, progress.part(0, 0.7))
    given, warnings = _their_labels(theirs)
    ways = [_by_text(ours, theirs, progress.part(0.7, 1))]
    if not ours.documents.table_columns:  # a table's ids are row numbers, which sorting changes
        columns = [*theirs.documents.fields.values(), [text[:4096] for text in theirs.documents.texts]]
        ways += [_by_name(ours, names) for names in columns]
    if not (rows := max(ways, key=len)):
        rows, column = _by_shared_column(ours, theirs)
        warnings.append(f"{theirs.documents.name}: no text matched, so its rows were matched by “{column}”.")
    labels = {rows[row]: name for row, name in given.items() if row in rows}
    first_lost = next((theirs.documents.ids[row] for row in given if row not in rows), "")
    return _Found(labels, [*import_warnings(theirs), *warnings], len(given), first_lost)


def _from_project(ours: ShapedCorpus, path: Path, progress: Progress) -> _Found:
    store = LabelStore(LabelLog(open_project(path, progress).label_edits), ours, progress)
    snapshot = store.snapshot
    labels = {
        row: snapshot.label(row) for row in (snapshot.is_by(LabelSource.USER) & snapshot.is_known).nonzero()[0].tolist()
    }
    return _Found(labels, [], store.log.n_labels)


def read_second_labels(ours: ShapedCorpus, source: Source, progress: Progress) -> SecondLabels:
    """From their project, their export, or any table or folder that has the same texts."""
    path = Path(source.path)
    is_project = path.suffix.lower() == f".{SUFFIX}"
    found = _from_project(ours, path, progress) if is_project else _from_corpus(ours, source, progress)
    if not found.n_given:
        raise LogLogError(f"“{path.name}” has no labels that a person gave.")
    if not found.labels:
        raise LogLogError(
            f"None of the documents labelled in “{path.name}” is in this corpus. "
            "The texts must be equal, or else a column of ids."
        )
    warnings = list(found.warnings)
    if lost := found.n_given - len(found.labels):
        where = f" The first is in {found.first_lost}." if found.first_lost else ""
        warnings.append(
            f"{counted(lost, 'label')} in “{path.name}” matched no document here, or one already matched.{where}"
        )
    return SecondLabels(found.labels, warnings)
