"""Reading other coders' labels, and finding the documents that they belong to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path

import numpy as np

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.values import key_of, normalise_value
from ..base.wording import counted, listed
from ..corpus.documents import digest
from ..corpus.settings import NOT_YET, UNKNOWN, Source
from ..corpus.shaping.targets import LabelSource, ShapedCorpus
from ..corpus.tables.exported import CODED_BY, DOCUMENT, GIVEN_BY, added_column, added_keys, is_export, unguarded
from ..files.project import open_project
from ..labels.log import LabelLog
from ..labels.snapshot import LabelSnapshot
from ..labels.store import LabelStore
from ..tasks.names import CLASSES, NO_CODE, label_for
from .load import import_warnings, load_preferring
from .saved_projects import is_project, project_file

_LEADING_APOSTROPHES = re.compile(r"(?<!\S)'+")  # of any word, since a joined text has a cell's start inside it


@dataclass(frozen=True)
class CoderLabels:
    """Each is by our rows."""

    labels: Mapping[int, str]
    warnings: list[str]
    coders: Mapping[int, str]  # where a label carries a name
    blanks: Sequence[int] = ()  # with an empty cell, which may or may not mean that no code applies
    read: Mapping[int, str] = field(default_factory=dict)  # the codes that were looked for, where that is known

    @property
    def needs_name(self) -> bool:
        return not self.coders

    def by_coder(self, name: str, blanks_are_none: bool) -> dict[str, dict[int, str]]:
        """A label with no name is `name`'s, or else that of the coder who gave most."""
        name = name or Counter(self.coders.values()).most_common(1)[0][0]
        labels = defaultdict[str, dict[int, str]](dict)
        for row, label in {**dict.fromkeys(self.blanks if blanks_are_none else (), NO_CODE), **self.labels}.items():
            labels[self.coders.get(row, name)][row] = label
        return dict(labels)


@dataclass(frozen=True)
class _Found:
    matched: CoderLabels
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


def _stand_ins(snapshot: LabelSnapshot) -> dict[int, int]:
    """From the first document with each text to the copy that a label for that text is best compared with."""
    rows = snapshot.distinct_draws(labelled_first=True)
    return dict(zip(snapshot.corpus.targets.originals[rows].tolist(), rows.tolist(), strict=True))


def _by_text(snapshot: LabelSnapshot, theirs: ShapedCorpus, progress: Progress) -> dict[int, int]:
    """From their rows to ours. Copies of one text pair off by the ids in an export, and otherwise in order."""
    ours = snapshot.corpus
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
    stand_ins, our_sizes, sizes = _stand_ins(snapshot), Counter(our_likenesses), Counter(likenesses)
    for row, likeness in enumerate(likenesses):
        if row not in found and waiting[likeness]:
            found[row] = waiting[likeness].pop()
            if sizes[likeness] == 1 < our_sizes[likeness]:
                found[row] = stand_ins.get(found[row], found[row])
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


def _unexplained_blanks(theirs: ShapedCorpus, source: Source) -> list[int]:
    """A table that writes out “none” means something else by an empty cell."""
    targets = theirs.targets
    is_open = targets.task.nothing and source.shape.empty == UNKNOWN and NO_CODE not in targets.classes
    return targets.unlabelled(targets.train_rows).tolist() if is_open and not is_export(theirs.documents.fields) else []


def _from_corpus(snapshot: LabelSnapshot, source: Source, progress: Progress) -> _Found:
    ours = snapshot.corpus
    # Their codes are read as ours were. Ratings are put on our scale as they are given.
    task = CLASSES if "scale" in ours.targets.task.settings else ours.targets.task.kind
    empty = NOT_YET if source.shape.empty == UNKNOWN else source.shape.empty  # the question is put by the caller
    shaped = replace(source, shape=source.shape.replace(task=task, scale=(), empty=empty))
    theirs = load_preferring(shaped, ours.documents.columns.text, progress.part(0, 0.7))
    given, warnings = _their_labels(theirs)
    ways = [_by_text(snapshot, theirs, progress.part(0.7, 1))]
    if not ours.documents.table_columns:  # a table's ids are row numbers, which sorting changes
        columns = [*theirs.documents.fields.values(), [text[:4096] for text in theirs.documents.texts]]
        ways += [_by_name(ours, names) for names in columns]
    if not (rows := max(ways, key=len)):
        rows, column = _by_shared_column(ours, theirs)
        warnings.append(f"{theirs.documents.name}: no text matched, so its rows were matched by “{column}”.")
    labels = {rows[row]: name for row, name in given.items() if row in rows}
    names = enumerate(theirs.documents.fields.get(added_column(theirs.documents.fields, CODED_BY), ()))
    coders = {rows[row]: unguarded(name.strip()) for row, name in names if name.strip() and rows.get(row) in labels}
    blanks = [rows[row] for row in _unexplained_blanks(theirs, source) if row in rows]
    first_lost = next((theirs.documents.ids[row] for row in given if row not in rows), "")
    return _Found(CoderLabels(labels, [*import_warnings(theirs), *warnings], coders, blanks), len(given), first_lost)


def _from_project(ours: LabelSnapshot, path: Path, progress: Progress) -> _Found:
    with project_file(path, progress.part(0, 0.3)) as file:
        project = open_project(file, progress.part(0.3, 0.6))
    store = LabelStore(LabelLog(project.label_edits), ours.corpus, progress.part(0.6, 1))
    theirs, is_blind = store.snapshot, project.coding.blind
    given = np.flatnonzero(theirs.is_by(LabelSource.USER) & theirs.is_known).tolist()
    stand_ins = _stand_ins(ours) if is_blind else {}  # a sample has each text once
    rows = {stand_ins.get(int(ours.corpus.targets.originals[row]), row): row for row in given}
    had = [not is_blind or name in store.log.names.values() for name in theirs.outputs]

    def codes_read(row: int) -> str:
        return label_for(compress(theirs.outputs, had if theirs.unread is None else ~theirs.unread[row] & had))

    labels = {own: theirs.label(row) for own, row in rows.items()}
    coders = {own: coder for own, row in rows.items() if (coder := store.annotation(row).coder)}
    read = {own: codes_read(row) for own, row in rows.items() if ours.task.nothing}
    return _Found(CoderLabels(labels, [], coders, read=read), store.log.n_labels)


def _under_present_names(labels: Mapping[int, str], ours: LabelSnapshot) -> dict[int, str]:
    """A class may have been renamed, merged or removed since they were given it."""
    task, present = ours.task, set(map(key_of, ours.outputs))
    now = {key_of(tag): ours.name_of(tag) for tag in ours.live_tags if key_of(tag) not in present}

    def renamed(label: str) -> str:
        names = (now.get(key_of(name), name) for name in task.parts(label))
        return task.joined(part for name in names for part in task.parts(name))

    spelled = {label: renamed(label) for label in set(labels.values())}
    return {row: spelled[label] for row, label in labels.items()}


def _without_ours(found: CoderLabels, ours: LabelSnapshot) -> CoderLabels:
    """Whoever was sent the whole project sends our own labels back with theirs."""
    own = ours.coders_of(ours.known_rows)
    returned = {row for row, coder in found.coders.items() if coder in own}
    if not returned or len(returned) == len(found.labels):
        return found
    labels, coders = ({row: each[row] for row in each if row not in returned} for each in (found.labels, found.coders))
    warning = f"{counted(len(returned), 'label was', 'labels were')} left out, for being by {listed(own)}."
    return replace(found, labels=labels, coders=coders, warnings=[*found.warnings, warning])


def read_coder_labels(ours: LabelSnapshot, source: Source, progress: Progress) -> CoderLabels:
    """From their project or pack, their export, or any table or folder that has the same texts."""
    path = Path(source.path)
    read = _from_project(ours, path, progress) if is_project(source.path) else _from_corpus(ours, source, progress)
    found = read.matched
    if not read.n_given:
        raise LogLogError(f"“{path.name}” has no labels that a person gave.")
    if not found.labels:
        raise LogLogError(
            f"None of the documents labelled in “{path.name}” is in this corpus. "
            "The texts must be equal, or else a column of ids."
        )
    warnings = list(found.warnings)
    if lost := read.n_given - len(found.labels):
        where = f" The first is in {read.first_lost}." if read.first_lost else ""
        warnings.append(
            f"{counted(lost, 'label')} in “{path.name}” matched no document here, or one already matched.{where}"
        )
    labels, codes = (_under_present_names(each, ours) for each in (found.labels, found.read))
    found = _without_ours(replace(found, labels=labels, read=codes, warnings=warnings), ours)
    # A file with nothing but our own name could be anyone's who used this computer.
    return replace(found, coders={}) if set(found.coders.values()) <= set(ours.coders_of(ours.known_rows)) else found


def with_coders(
    store: LabelStore, files: Iterable[tuple[str, Source]], progress: Progress
) -> tuple[LabelSnapshot, list[str]]:
    """The labels as they would be with these imported, and warnings. Each file follows its coder's name, if given."""
    store = LabelStore(LabelLog(store.log.edits), store.corpus, progress.part(0, 0))
    files, warnings, seen = list(files), [], set[str]()
    for (typed, source), step in zip(files, progress.steps(len(files)), strict=True):
        found = read_coder_labels(store.snapshot, source, step)
        path = Path(source.path)
        if found.blanks:
            raise LogLogError(
                f"In “{path.name}”, {counted(len(found.blanks), 'document has', 'documents have')} no code. "
                f"Say whether none applies, or they were not read (--coder-empty {NO_CODE} or {NOT_YET})."
            )
        name = normalise_value(typed)
        coders = replace(found, coders={}) if name else found
        labels = coders.by_coder(name or path.stem * found.needs_name, False)
        if twice := [coder for coder in labels if key_of(coder) in seen]:
            raise LogLogError(f"Two of the files are by {listed(twice)}. Give each coder a name.")
        seen.update(map(key_of, labels))
        store.apply(store.importing(labels, found.read))
        warnings += found.warnings
    return store.snapshot, warnings
