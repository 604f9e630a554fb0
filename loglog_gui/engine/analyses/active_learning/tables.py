"""The labels as tables: every document with its final label, and the labels whose documents are missing."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...base.table import Column, Table, coded
from ...corpus.shaping.targets import UNLABELLED, LabelSource
from ...corpus.tables.exported import (
    CAN_SCORE,
    DOCUMENT,
    FINAL_LABEL,
    GIVEN_BY,
    MODEL_LABEL,
    NO,
    NOTE,
    added_column,
    unguarded,
)
from ...labels.annotations import Annotation, Key
from ...labels.overlay import picked
from ...labels.snapshot import SOURCES, STRATEGIES, LabelSnapshot
from ..classify.tables import SAVED_DECIMALS, named_apart, own_columns
from .suggestions import Suggestions

KEPT = ("chosen", NOTE, "first_label", "second_label")  # from an earlier export, where nothing newer is known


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


def labelled_table(snapshot: LabelSnapshot, notes: Mapping[int, str], suggestions: Suggestions | None) -> Table:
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
    if (snapshot.second != UNLABELLED).any():
        compared = np.where(snapshot.second == UNLABELLED, UNLABELLED, snapshot.first)
        added.append(coded("first_label", "", compared, snapshot.classes))
        added.append(coded("second_label", "", snapshot.second, snapshot.classes))
    if snapshot.is_draft.any():
        added.append(coded("draft", "", np.where(snapshot.is_draft, snapshot.labels, UNLABELLED), snapshot.classes))
    fields = corpus.documents.fields
    if corpus.documents.table_columns and not added_column(fields, DOCUMENT):
        added.append(Column(DOCUMENT, "", corpus.documents.ids))
    earlier = {column.key: added_column(fields, column.key) for column in added}  # if the corpus is itself an export
    added = [
        _filled(each, fields[earlier[each.key]]) if earlier[each.key] and each.key in KEPT else each for each in added
    ]
    own = [column for column in own_columns(corpus) if column.key not in earlier.values()]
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
