"""Reading a second person's labels, and finding the documents that they belong to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.wording import counted
from ..corpus.builder import digest
from ..corpus.settings import Source
from ..corpus.tables.exported import GIVEN_BY, is_export
from ..io.project import SUFFIX, open_project
from ..targets.book import LabelBook
from ..targets.edits import LabelLog
from ..targets.marks import Giver
from ..targets.shaped import ShapedCorpus
from .load import import_warnings, load_preferring


@dataclass(frozen=True)
class SecondLabels:
    labels: Mapping[int, str]  # by our rows
    warnings: list[str]


def _their_labels(theirs: ShapedCorpus) -> dict[int, str]:
    """Where an export has the person's own labels, those from the file are ones that both began with."""
    rows = theirs.targets.labelled(theirs.targets.train_rows).tolist()
    if is_export(theirs.documents.fields):
        rows = [row for row in rows if theirs.documents.fields[GIVEN_BY][row] == Giver.USER] or rows
    return {row: theirs.targets.label(row) for row in rows}


def _by_text(ours: ShapedCorpus, theirs: ShapedCorpus, progress: Progress) -> dict[int, int]:
    """From their rows to ours. Copies of one text pair off in order."""
    waiting = defaultdict(list)
    for row in reversed(range(len(ours))):
        waiting[ours.documents.digests[row].tobytes()].append(row)
    found = {}
    for row, text in zip(progress.each(range(len(theirs))), theirs.documents.texts, strict=True):
        # A saved CSV has an apostrophe before text that would pass for a formula.
        if rows := waiting.get(digest(text)) or waiting.get(digest(text.removeprefix("'"))):
            found[row] = rows.pop()
    return found


def _by_name(ours: ShapedCorpus, names: Sequence[str]) -> dict[int, int]:
    """By a file's path, or by its name alone if no other has that."""
    named = defaultdict(set)
    for row, path in enumerate(ours.documents.ids):
        named[path].add(row)
        named[ours.documents.short_name(row)].add(row)
    rows = (named.get(name.strip().removeprefix("'").replace("\\", "/"), ()) for name in names)
    return {theirs: min(found) for theirs, found in enumerate(rows) if len(found) == 1}


def _from_corpus(ours: ShapedCorpus, source: Source, progress: Progress) -> tuple[dict[int, str], int, list[str]]:
    theirs = load_preferring(source, ours.documents.columns.text, progress.part(0, 0.7))
    given = _their_labels(theirs)
    ways = [_by_text(ours, theirs, progress.part(0.7, 1))]
    if not ours.documents.table_columns:  # a table's ids are row numbers, which sorting changes
        columns = [*theirs.documents.fields.values(), [text[:4096] for text in theirs.documents.texts]]
        ways += [_by_name(ours, names) for names in columns]
    rows = max(ways, key=len)
    return {rows[row]: name for row, name in given.items() if row in rows}, len(given), import_warnings(theirs)


def _from_project(ours: ShapedCorpus, path: Path, progress: Progress) -> tuple[dict[int, str], int, list[str]]:
    book = LabelBook(LabelLog(open_project(path, progress).label_edits), ours, progress)
    sheet = book.sheet
    labels = {row: sheet.label(row) for row in (sheet.is_by(Giver.USER) & sheet.is_known).nonzero()[0].tolist()}
    return labels, sum(mark.by is Giver.USER and bool(mark.label) for mark in book.log.marks.values()), []


def read_second_labels(ours: ShapedCorpus, source: Source, progress: Progress) -> SecondLabels:
    """From their project, their export, or any table or folder that has the same texts."""
    path = Path(source.path)
    is_project = path.suffix.lower() == f".{SUFFIX}"
    labels, given, warnings = (
        _from_project(ours, path, progress) if is_project else _from_corpus(ours, source, progress)
    )
    if not given:
        raise LogLogError(f"“{path.name}” has no labels that a person gave.")
    if not labels:
        raise LogLogError(
            f"None of the documents labelled in “{path.name}” is in this corpus: the texts must be equal."
        )
    if lost := given - len(labels):
        warnings.append(f"{counted(lost, 'label')} in “{path.name}” matched no document here, or one already matched.")
    return SecondLabels(labels, warnings)
