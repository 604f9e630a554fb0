"""The labels as tables: every document with its final label, and the labels whose documents are missing."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...base.arrays import Ints
from ...base.table import Column, Table, coded
from ...corpus.shaping.targets import UNLABELLED, LabelSource
from ...corpus.tables.exported import (
    CAN_SCORE,
    CODE,
    CODED_BY,
    CODER,
    DOCUMENT,
    FINAL_LABEL,
    GIVEN_BY,
    MAYBE,
    MODEL_LABEL,
    NO,
    NOTE,
    REASONS,
    added_column,
    added_series,
    unguarded,
)
from ...labels.annotations import Annotation, Key
from ...labels.overlay import picked
from ...labels.snapshot import SOURCES, STRATEGIES, LabelSnapshot
from ...tasks.task import Scheme
from ..classify.tables import SAVED_DECIMALS, named_apart, own_columns
from .suggestions import Suggestions

KEPT = ("chosen", NOTE, CODED_BY, "first_label", "second_label")  # from an earlier export, where nothing newer is known


def label_columns(snapshot: LabelSnapshot) -> list[Column]:
    """For a table on screen."""
    sources = np.where(snapshot.labels == UNLABELLED, -1, snapshot.cells["by"])
    help = "The file, you (user), or a model whose suggestion was accepted unread."
    title = snapshot.task.words.label_heading
    return [
        coded("class", title, snapshot.labels, snapshot.classes),
        coded(GIVEN_BY, "Given by", sources, SOURCES, help),
    ]


def _filled(column: Column, earlier: Sequence[str]) -> Column:
    return Column(column.key, column.title, lambda row: column.text(row) or unguarded(earlier[row]))


def _coder_columns(snapshot: LabelSnapshot) -> list[Column]:
    signed = np.where(snapshot.is_known, snapshot.cells["coder"], 0)
    columns = [coded(CODED_BY, "", signed, snapshot.coders)] if signed.any() else []
    if others := list(snapshot.others.values()):
        compared = np.where(np.max(others, axis=0) == UNLABELLED, UNLABELLED, snapshot.first)
        every = {"first_label": compared, "second_label": others[0]}
        every |= {CODER + name: labels for name, labels in snapshot.others.items()}
        columns += [coded(key, "", labels, snapshot.classes) for key, labels in every.items()]
    return columns


def _screening_columns(snapshot: LabelSnapshot) -> list[Column]:
    """They replace the file's own, which speak only for the labels that still stand."""
    fields, reasons = snapshot.corpus.documents.fields, snapshot.exclusion_reasons
    has_maybes = snapshot.is_maybe.any() or bool(added_column(fields, MAYBE))
    maybes = [coded(MAYBE, "", snapshot.is_maybe.astype(np.int8), ("", "yes"))] * bool(has_maybes)
    return maybes + [Column(REASONS, "", lambda row: reasons.get(row, ""))] * bool(reasons or REASONS in fields)


def _code_columns(snapshot: LabelSnapshot, final: Ints, classes: tuple[str, ...]) -> list[Column]:
    """Blank, and not 0, where a document has no label or was not read for that code."""
    scheme = Scheme(snapshot.task, classes, snapshot.task.usable([*snapshot.outputs, *classes]))
    columns = []
    for at, name in enumerate(scheme.outputs):
        has = scheme.has(final, at)
        is_blank = final == UNLABELLED
        if snapshot.unread is not None and name in snapshot.outputs:
            is_blank |= snapshot.unread[:, snapshot.outputs.index(name)] & ~has
        columns.append(Column(CODE + name, "", np.ma.masked_array(has, is_blank, np.int8), "d"))
    return columns


def labelled_table(
    snapshot: LabelSnapshot, notes: Mapping[int, str], suggestions: Suggestions | None, code_columns: bool = False
) -> Table:
    """A document with no label, or only a draft, gets the one that is suggested, and says so."""
    corpus = snapshot.corpus
    classes = suggestions.classes_beside(snapshot) if suggestions else snapshot.classes
    suggested = suggestions.among(classes) if suggestions else np.full(len(snapshot), UNLABELLED)
    is_suggested = snapshot.wants_label & (suggested != UNLABELLED)  # a trained model knows more than a theme
    final = np.where(is_suggested, suggested, snapshot.labels)
    sources = np.where(
        snapshot.is_known, snapshot.cells["by"], np.where(final == UNLABELLED, -1, SOURCES.index(LabelSource.MODEL))
    )
    added = [
        coded(FINAL_LABEL, "", final, classes),
        coded(GIVEN_BY, "", sources, SOURCES),
        coded(
            "chosen",
            "",
            np.where(snapshot.is_known | (snapshot.is_draft & ~is_suggested), snapshot.cells["chosen"], -1),
            STRATEGIES,
        ),
        coded(CAN_SCORE, "", (snapshot.is_known & ~picked(snapshot)).astype(np.int8), (NO, "yes")),
        coded(MODEL_LABEL, "", suggested, classes),
        Column("score", "", suggestions.confidence.round(SAVED_DECIMALS) if suggestions else suggested * np.nan, "g"),
        Column(NOTE, "", lambda row: notes.get(row, "")),
    ]
    screening = _screening_columns(snapshot)
    added += [*screening, *_coder_columns(snapshot)]
    if code_columns:
        added += _code_columns(snapshot, final, classes)
    if snapshot.is_draft.any():
        added.append(coded("draft", "", np.where(snapshot.is_draft, snapshot.labels, UNLABELLED), snapshot.classes))
    fields = corpus.documents.fields
    if corpus.documents.table_columns and not added_column(fields, DOCUMENT):
        added.append(Column(DOCUMENT, "", corpus.documents.ids))
    earlier = {column.key: added_column(fields, column.key) for column in added}  # if the corpus is itself an export
    added = [
        _filled(each, fields[earlier[each.key]]) if earlier[each.key] and each.key in KEPT else each for each in added
    ]
    stale = {*earlier.values(), *added_series(fields, CODE), *(column.key for column in screening)}
    own = [column for column in own_columns(corpus) if column.key not in stale]
    return Table([*own, *named_apart(added, own)], np.arange(len(snapshot)))


def unmatched_table(snapshot: LabelSnapshot, unmatched: Mapping[Key, Annotation]) -> Table:
    annotations = list(unmatched.values())
    columns = [
        Column(DOCUMENT, "Was", [key.id for key in unmatched]),
        Column(
            "label", "Label", [annotation.label and snapshot.name_of(annotation.label) for annotation in annotations]
        ),
        Column("note", "Note", [annotation.note for annotation in annotations]),
        Column("begins", "Began", [annotation.opening for annotation in annotations]),
    ]
    return Table(columns, np.arange(len(annotations)))
