"""Other lines of work on a corpus, as the user is shown them to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PureWindowsPath

import numpy as np

from ..base.arrays import Floats
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.table import Column, Table
from ..base.wording import counted
from ..corpus.settings import ImportSettings, ShapeSettings, Source
from ..corpus.shaping.targets import ShapedCorpus
from ..files import lines_of_work as label_store
from ..files.journal import Commit, Journal
from ..files.lines_of_work import Saved
from ..labels.log import Edit, LabelLog
from ..labels.merging import merging
from ..labels.store import LabelStore

OPEN_NOW = "Open now"


def local_time(time: str) -> str:
    try:
        when = datetime.fromisoformat(time).astimezone()
    except ValueError:
        return ""
    return f"{when.day} {when:%b %Y, %H:%M}"


@dataclass(frozen=True, eq=False)
class Line:
    journal: Journal
    log: LabelLog
    is_at_home: bool
    gained: int  # by a merge
    conflicts: int

    @property
    def time(self) -> str:
        return local_time(self.log.edits[-1].time)

    @property
    def name(self) -> str:
        """Of its project, or else its corpus."""
        return PureWindowsPath(self.journal.last.base.place).name  # either slash

    @property
    def state(self) -> str:
        base = self.journal.last.base
        saved = "Saved" if not self.journal.unsaved else "Unsaved changes" if base.project else "Never saved"
        remarks = {
            "in a second window": self.journal.last.is_copy,
            "since moved or replaced": not self.is_at_home and base.place,
            "damaged": self.journal.damaged,
        }
        return "; ".join([saved, *(remark for remark, holds in remarks.items() if holds)])

    @property
    def summary(self) -> str:
        where = f" of “{self.name}”" if self.name else ""
        return f"{counted(self.log.n_labels, 'label')}{where}, from {self.time}"


@dataclass(frozen=True, eq=False)
class Earlier:
    lines: Sequence[Line] = ()
    saved_in: str = ""  # a project that has labels for this corpus


def _logs(journals: Sequence[Journal], saved: Saved) -> dict[Journal, LabelLog]:
    """Of those that say anything."""
    logs = ((journal, label_store.log_of(journal, saved)) for journal in journals)
    return {journal: log for journal, log in logs if not log.is_empty}


def _lines(
    logs: dict[Journal, LabelLog], edits: Sequence[Edit], corpus: ShapedCorpus, progress: Progress
) -> list[Line]:
    if not logs:
        return []
    store = LabelStore(LabelLog(edits), corpus, progress.part(0, 0))
    lines = []
    for journal, log in progress.each(list(logs.items())):
        merge = merging(store, log, progress.part(0, 0))
        lines.append(Line(journal, log, label_store.is_at_home(journal), merge.gained, merge.conflicts))
    return lines


def _says_the_same(log: LabelLog, other: LabelLog) -> bool:
    """Whether `other` has all that it says."""
    annotations = log.annotations.items()
    has_names = log.names.items() <= other.names.items() and set(log.codebook) <= set(other.codebook)
    return has_names and all(other.annotation(key) == annotation for key, annotation in annotations)


def lines_on_offer(
    folder: Path, saved: Saved, edits: Sequence[Edit], corpus: ShapedCorpus, progress: Progress
) -> Earlier:
    """Those that may be meant for the open work, whose log has these `edits`."""
    ids = {edit.id for edit in edits}
    others = label_store.unclaimed(folder, saved, ids, corpus.documents.digests, progress.part(0, 0.5))
    return Earlier(_lines(_logs(others.lines, saved), edits, corpus, progress.part(0.5, 1)), others.saved_in)


def all_lines(
    folder: Path, saved: Saved, edits: Sequence[Edit], corpus: ShapedCorpus, progress: Progress
) -> list[Line]:
    """Without those that are only an earlier stage of another, or of the open work."""
    journals = label_store.every_line(folder, saved.base, corpus.documents.digests, progress.part(0, 0.5))
    logs = _logs(journals, saved)
    kept = [(frozenset(edit.id for edit in edits), LabelLog(edits))]
    for journal, log in sorted(logs.items(), key=lambda pair: -len(pair[1].edits)):
        if any(journal.ids <= ids and _says_the_same(log, other) for ids, other in kept):
            del logs[journal]
        else:
            kept.append((journal.ids, log))
    return _lines(logs, edits, corpus, progress.part(0.5, 1))


def lines_table(lines: Sequence[Line], log: LabelLog, place: str) -> Table:
    """The open work, which has this `log` and is kept at `place`, and then the others."""

    def numbers(first: float, rest: Sequence[int]) -> Floats:
        return np.array([first, *rest], float)

    times = [each.edits[-1].time if each.edits else "" for each in (log, *(line.log for line in lines))]
    places = [place, *(line.journal.last.base.place for line in lines)]
    names = ["/".join(PureWindowsPath(each).parts[-2:]) for each in places]  # two coders' files may have one name
    columns = [
        Column("path", "Project or corpus", places, shown=names.__getitem__),
        Column("state", "State", [OPEN_NOW, *(line.state for line in lines)]),
        Column("time", "Last changed", list(map(local_time, times)), ranks=np.argsort(np.argsort(times))),
        Column("labels", "Labels", numbers(log.n_labels, [line.log.n_labels for line in lines]), ",.0f"),
        Column(
            "gained",
            "Would add",
            numbers(np.nan, [line.gained for line in lines]),
            ",.0f",
            "The labels that a merge would add or correct.",
        ),
        Column(
            "conflicts",
            "In conflict",
            numbers(np.nan, [line.conflicts for line in lines]),
            ",.0f",
            "Documents that both have labelled, differently. A merge keeps the label that is open now.",
        ),
    ]
    return Table(columns, np.arange(len(lines) + 1))


def as_labelled(source: Source, commit: Commit) -> Source:
    """Read as it was for that line, and with the same meaning to its labels."""
    try:
        reading = ImportSettings.from_json(commit.reading).replace(labels=source.reading.labels)
        schema = ShapeSettings.from_json(commit.meaning)
    except LogLogError:
        return source
    if not commit.base.source:  # too damaged to say
        return source
    shape = source.shape.replace(
        task=schema.task, scale=schema.scale, empty=schema.empty, predictions=schema.predictions
    )
    return replace(source, reading=reading, shape=shape)
