"""From the documents as read to the corpus as the user wants it: classes, groups, filters and passages."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

import numpy as np

from ...base.arrays import Array, Bools, Ints, first_positions
from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.values import key_of, merge_spellings
from ...base.wording import counted, listed
from ...tasks.codes import read_codes
from ...tasks.multiclass import Multiclass
from ...tasks.names import codes_in
from ...tasks.task import Scheme, Task
from ..builder import Collection
from ..documents import DIGEST_BYTES, Documents, digest
from ..fields import field_values
from ..filters import apply_filters, read_condition
from ..report import ImportReport, Remark
from ..settings import AUTO, NONE, NOT_YET, PICKED, ShapeSettings
from ..splitting import split_passages
from ..tables.exported import (
    CAN_SCORE,
    CODE,
    CODED_BY,
    CODER,
    FINAL_LABEL,
    GIVEN_BY,
    NO,
    added_column,
    added_keys,
    added_series,
    is_export,
)
from ..tables.names import ASIDE_WORDS, names_a_models_labels, words_of
from .copies import copies_of
from .findings import blanks_question, findings
from .grouping import THREAD, nested_column, threads
from .naming import guessed_labels, missing_remarks, new_labels, read_labels, without_absent, without_stray_stops
from .proposing import off_scale, propose_task, recognised, scale_question
from .targets import UNLABELLED, Guesses, LabelSource, ShapedCorpus, Targets, with_answer

T = TypeVar("T")


def _taken(values: Sequence[T], rows: Ints) -> list[T]:
    is_all = len(rows) == len(values) and np.array_equal(rows, np.arange(len(rows)))
    return list(values) if is_all else [values[row] for row in rows.tolist()]


def _first_with_digest(digests: Array) -> Ints:
    """The same for rows of 16 bytes, with no object for each."""
    halves = digests.view(np.uint64)
    order = np.argsort(halves[:, 0])
    is_shared = np.diff(halves[order, 0]) == 0
    sharing = np.union1d(order[:-1][is_shared], order[1:][is_shared])
    first = np.arange(len(digests))
    first[sharing] = sharing[first_positions(digests[row].tobytes() for row in sharing)]
    return first


def labels_before_renaming(
    collection: Collection, settings: ShapeSettings, progress: Progress
) -> tuple[list[str], dict[str, list[str]], list[Remark]]:
    """Each document's label, the ways in which a class was spelled, and remarks on marks for a missing one."""
    class_from = settings.class_from
    if _hides_labels(collection, class_from) or _are_guesses(collection, settings):
        return [""] * len(collection.ids), {}, []
    labels = field_values(collection, class_from, progress) if class_from else collection.labels
    if collection.columns.codes and not class_from and not settings.as_task.is_multilabel:
        labels = _one_each(collection)
    if _reads_export(collection, class_from) and (sources := added_keys(collection.fields, GIVEN_BY)):
        labels = ["" if by == LabelSource.MODEL else label for label, by in zip(labels, sources, strict=True)]
        settings = settings.replace(empty=NOT_YET)  # an export spells out “none”
    # The name of a folder, or of a class that a person made in LogLog, means what it says.
    is_column = key_of(class_from) in map(key_of, collection.fields) if class_from else bool(collection.label_field)
    if not is_column or _reads_export(collection, class_from):
        return *read_labels(labels, settings.replace(literal_labels=True)), []
    read = read_labels(labels, settings)
    if collection.tidies and not settings.literal_labels:
        read = without_stray_stops(*read, settings)
    return *read, list(missing_remarks(collection.name, labels, settings))


def _one_each(collection: Collection) -> list[str]:
    """The labels from several columns, which can be classes if no row has two."""
    labels, _ = read_codes(collection.labels)
    if both := next((label for label in dict.fromkeys(labels) if len(codes_in(label)) > 1), ""):
        raise LogLogError(
            f"In “{collection.name}”, {collection.ids[labels.index(both)]} has {listed(codes_in(both))} at once. "
            "Set “Labels are” to several labels each (--task several)."
        )
    return labels


def _hides_labels(collection: Collection, class_from: str) -> bool:
    return key_of(class_from) == NONE and NONE not in map(key_of, collection.fields)


def _guess_field(collection: Collection, settings: ShapeSettings) -> str:
    """An export's own model is made anew, and has seen the very labels that would check it."""
    if settings.predictions:
        return "" if _hides_labels(collection, settings.predictions) else settings.predictions
    named = [name for name in collection.fields if names_a_models_labels(name) and ": " not in name]
    own = [name for name in named if key_of(name) == key_of(settings.class_from or collection.label_field)]
    labels = (name for name in named if not words_of(name) & {*ASIDE_WORDS, "score"})
    return next(iter(own), "") or ("" if is_export(collection.fields) else next(labels, ""))


def _are_guesses(collection: Collection, settings: ShapeSettings) -> bool:
    field = _guess_field(collection, settings)
    return bool(field) and key_of(field) == key_of(settings.class_from or collection.label_field)


def read_guesses(documents: Documents, field: str, settings: ShapeSettings, progress: Progress) -> Guesses | None:
    """A column that was taken only for its name may turn out to hold no labels."""
    task = settings.as_task
    names = guessed_labels(field_values(documents, field, progress), settings) if field else []
    if past := task.past_the_limit(len(task.name_sizes(names))):
        if settings.predictions:
            raise LogLogError(f"“{field}” would make {past}, so it cannot be a model's labels.")
        return None
    classes, labels = _numbered_classes(names, task)
    return Guesses(field, Scheme(task, classes), labels) if field else None


def _reads_export(collection: Collection, class_from: str) -> bool:
    final = added_column(collection.fields, FINAL_LABEL)
    field = key_of(class_from or collection.label_field)
    return bool(final) and (field == key_of(final) or field.startswith(CODE))


def _from_export(collection: Collection, rows: Ints) -> tuple[Bools | None, list[Remark]]:
    """Which labels cannot score a model, and a word on those that a model gave."""
    can_score = added_keys(collection.fields, CAN_SCORE)
    picked = np.array([cell == NO for cell in _taken(can_score, rows)]) if can_score else None
    if not (sources := added_keys(collection.fields, GIVEN_BY)):
        reason = f"It has no column “{GIVEN_BY}”, so any labels that a model gave are taken for a person's."
        return picked, [Remark(collection.name, reason, notable=True)]
    if not (number := sources.count(LabelSource.MODEL)):
        return picked, []
    reason = f"{counted(number, 'label was', 'labels were')} given by a model, and so not taken for the truth."
    remedy = f"To use those too, remove the column “{added_column(collection.fields, GIVEN_BY)}”."
    return picked, [Remark(collection.name, reason, remedy, quiet=True)]


def _as_rows(digests: bytes) -> Array:
    return np.frombuffer(digests, np.uint8).reshape(-1, DIGEST_BYTES)


def _passages(
    collection: Collection, rows: Ints, words: int, progress: Progress
) -> tuple[Ints, list[str], Ints, Array]:
    """For each passage: its document's row, its id, its locator and its digest."""
    parents = []
    ids = []
    locators = []
    digests = []
    for row in progress.each(rows.tolist(), "Splitting into passages"):
        start, size = collection.locators[2 * row : 2 * row + 2]
        passages = split_passages(collection.store.read(start, size), words)
        for number, passage in enumerate(passages, start=1):
            parents.append(row)
            ids.append(collection.ids[row] + (f" #{number}" if len(passages) > 1 else ""))
            locators.append((start, len(passage.encode())))
            digests.append(digest(passage))
            start += locators[-1][1]
    return np.array(parents), ids, np.array(locators, np.int64), _as_rows(b"".join(digests))


def _entries(collection: Collection, rows: Ints) -> Ints:
    entries = np.array(collection.entries, np.int64).reshape(-1, 3)
    entries = entries[np.isin(entries[:, 0], rows)]
    entries[:, 0] = np.searchsorted(rows, entries[:, 0])
    return np.asfortranarray(entries[np.argsort(entries[:, 0], kind="stable")])  # its first column is searched


def _numbered_classes(names: Sequence[str], task: Task) -> tuple[tuple[str, ...], Ints]:
    classes = task.in_order(names)
    numbers = {name: number for number, name in enumerate(classes)}
    return classes, np.array([numbers.get(name, UNLABELLED) for name in names], np.int32)


def _within_class_limit(
    collection: Collection, field: str, names: list[str], task: Task, needed: bool
) -> tuple[list[str], list[Remark]]:
    """Too many sub-folders give no classes: there is no other way to open such a folder and then choose."""
    if not (past := task.past_the_limit(len(task.name_sizes(names)))):
        return names, []
    if not field:
        reason = f"Its sub-folders would make {past}, so the documents have no labels."
        remedy = "Take the classes from the file names (--class-from) or from a table (--labels)."
        return [""] * len(names), [Remark(collection.name, reason, remedy, notable=True)]
    if not needed:
        return [""] * len(names), [Remark(collection.name, f"“{field}” would make {past}, and gives no labels.")]
    other = "another “Label column” (--label-column) or none" if field == collection.label_field else "another field"
    are_codes = task == Multiclass() and propose_task(names, field).is_multilabel
    hint = " They look like several codes each: set “Labels are” (--task several)." if are_codes else ""
    raise LogLogError(f"“{field}” would make {past}.{hint} Choose {other}, or merge the labels into fewer.")


def _groups(collection: Collection, field: str, rows: Ints, progress: Progress) -> Ints:
    """A document with no value for the field is a group of its own, with its passages."""
    if not field:
        return np.searchsorted(rows, rows).astype(np.int64)
    values = merge_spellings(_taken(field_values(collection, field, progress), rows))[0]
    return first_positions(value or row for value, row in zip(values, rows.tolist(), strict=True))


def _grouped_unasked(
    targets: Targets, collection: Collection, documents: Documents, rows: Ints, progress: Progress
) -> Targets:
    added = [*added_series(documents.fields, CODE, CODER), added_column(documents.fields, CODED_BY)]
    nested = nested_column(
        documents, targets.labels, [targets.label_field, *documents.columns.labels, documents.columns.wave, *added]
    )
    if nested and nested.is_enough:
        return replace(targets, groups=_groups(collection, nested.field, rows, progress), group_name=nested.field)
    targets = replace(targets, confound=nested.field if nested else "")
    is_whole = bool(np.diff(rows).all())  # or a passage would need its document's subject
    found = threads(documents) if is_whole else None
    return targets if found is None else replace(targets, groups=found, group_name=THREAD)


def _unfollowed(collection: Collection, settings: ShapeSettings) -> Iterator[Remark]:
    """The fields in use that the test documents lack."""
    effects = {
        key_of(read_condition(each, list(collection.fields)).field): "the filter takes it as empty"
        for each in settings.where
    }
    effects[key_of(settings.group)] = "each stands in a group of its own"
    effects[key_of(settings.class_from)] = "they have no class"
    for field in collection.absent_from_test:
        if effect := effects.get(key_of(field)):
            reason = f"The test documents have no column “{field}”, so {effect}."
            yield Remark(collection.name, reason, "Add that column to their table.", notable=True)


def with_task(collection: Collection, settings: ShapeSettings, progress: Progress) -> ShapeSettings:
    """Only a column can hold codes or a rating unasked; folders are classes."""
    field = settings.class_from or collection.label_field
    is_column = key_of(field) in map(key_of, collection.fields)
    if settings.task != AUTO or not (is_column or (collection.columns.codes and not settings.class_from)):
        return settings
    return recognised(
        field_values(collection, field, progress) if settings.class_from else collection.labels, field, settings
    )


def _unused_scale(name: str, settings: ShapeSettings) -> Iterator[Remark]:
    if settings.scale and "scale" in settings.unused():
        yield Remark(name, "The scale is not used, since the labels are not a rating (--task rating).", notable=True)


def shape(
    collection: Collection,
    settings: ShapeSettings,
    progress: Progress,
    remembered: bool = False,
    needs_labels: bool = True,
) -> ShapedCorpus:
    """A class that the settings name and the documents lack is a typing error, unless the settings are `remembered`."""
    settings = with_task(collection, settings, progress) if needs_labels else settings.replace(task=settings.kind)
    given, spellings, missing = labels_before_renaming(collection, settings, progress)
    settings, absent = without_absent(collection.name, given, settings) if remembered else (settings, [])
    new_names = new_labels(given, settings)
    if strays := off_scale(given, settings):  # they have no label until the user has answered
        doubtful = sum(new_names[label] in strays for label in given)
        missing.append(scale_question(collection.name, strays, doubtful, settings))
        new_names = {label: "" if new in strays else new for label, new in new_names.items()}
    classes_kept = np.array([new_names[label] is not None for label in given])
    passed, unranged = apply_filters(collection, settings.where, progress)
    rows: Ints = np.flatnonzero(passed & classes_kept)
    if not len(rows):
        raise LogLogError("No documents are left: the filter and the chosen classes leave out every one.")
    left_out = _as_rows(bytes(collection.digests))[~(passed & classes_kept)]

    if settings.passage_words:
        rows, ids, locators, digests = _passages(collection, rows, settings.passage_words, progress)
    else:
        ids = _taken(collection.ids, rows)
        digests = _as_rows(bytes(collection.digests))[rows]
        locators = np.array(collection.locators, np.int64).reshape(-1, 2)[rows]
    class_from = "" if _hides_labels(collection, settings.class_from) else settings.class_from
    label_field = "" if _are_guesses(collection, settings) else class_from or collection.label_field
    picked, exported = _from_export(collection, rows) if _reads_export(collection, settings.class_from) else (None, [])
    task = settings.as_task
    names = _taken(given, rows)
    names, dropped = _within_class_limit(
        collection, label_field, [new_names[name] or "" for name in names], task, needs_labels
    )
    classes, labels = _numbered_classes(names, task)
    group = "" if settings.group.lower() == NONE else settings.group or collection.default_group
    groups = _groups(collection, group, rows, progress.part(1, 1))
    is_test = np.array(collection.is_test, bool)[rows]
    content = [digests.tobytes(), repr(classes).encode(), labels.tobytes(), is_test.tobytes(), groups.tobytes()]
    if task != Multiclass():  # so that runs from before there were tasks stay current
        content.append(repr((task.kind, task.scale)).encode())
    documents = Documents(
        name=collection.name,
        ids=ids,
        fields={name: _taken(values, rows) for name, values in collection.fields.items()},
        table_columns=tuple(collection.table_columns),
        columns=collection.columns,
        locators=locators,
        cell_locators=np.array(collection.cell_locators, np.int64).reshape(len(given), -1, 2)[rows],
        store=collection.store,
        digest=hashlib.sha256(digests.tobytes() + locators[:, 1].tobytes()).digest(),
        digests=digests,
        sources=dict(collection.sources),
        merged=max(collection.sources.total() - len(given), 0),
        entries=_entries(collection, rows[:0] if settings.passage_words else rows),
    )
    guesses = read_guesses(documents, _guess_field(collection, settings) * needs_labels, settings, progress.part(1, 1))
    originals = _first_with_digest(digests)
    copies = originals, originals  # the near ones are found once the groups are known
    targets = Targets(
        classes, labels, label_field, is_test, groups, group, originals, *copies, documents.is_blank, picked, task=task
    )
    if needs_labels:
        unasked = partial(_grouped_unasked, targets, collection, documents, rows, progress.part(1, 1))
        grouped = cache(partial(replace, targets) if group or settings.group else unasked)
        near, related = copies_of(documents, originals, lambda: grouped().groups, progress.part(1, 1))
        targets = replace(grouped(), copies=near, related=related)
    targets = replace(targets, group_name=targets.group_name or ("document" if settings.passage_words else ""))
    targets = with_answer(targets, settings.random_labels)
    # Grouping by default follows from the documents, so only what the user has said against the default counts.
    content += [b"apart"] * (settings.group.lower() == NONE and not collection.default_group)
    content += [b"picked"] * (settings.random_labels == PICKED)
    renamed = {key_of(old): new for old, new in new_names.items() if new}
    fingerprint = hashlib.sha256(b"".join(content)).hexdigest()
    corpus = ShapedCorpus(documents, targets, ImportReport(), fingerprint, renamed, left_out, guesses)
    remarks = [
        *collection.remarks,
        *missing,
        *absent,
        *unranged,
        *dropped,
        *exported,
        *_unused_scale(collection.name, settings),
        *_unfollowed(collection, settings),
        *findings(corpus, spellings),
        *blanks_question(corpus, settings),
    ]
    if len(left_out):
        reason = f"{counted(len(left_out), 'document is', 'documents are')} left out by your choice of classes or rows."
        remarks.append(Remark(corpus.documents.name, reason))
    return replace(corpus, report=ImportReport(tuple(remarks), dict(collection.encodings)))
