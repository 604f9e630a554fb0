"""The labels as tables: every document with its final label, and the labels whose documents are missing."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...base.table import Column, Table, coded
from ...corpus.shaping.targets import UNLABELLED, Giver, ShapedCorpus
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
from ...labels.annotations import Key, Mark
from ...labels.overlay import picked
from ...labels.snapshot import CHOICES, GIVERS, LabelSheet
from ..classify.tables import SAVED_DECIMALS, named_apart, source_columns
from ..summary import opening_column
from .suggestions import Suggestions

KEPT = ("chosen", NOTE, "first_label", "second_label")  # from an earlier export, where nothing newer is known


def label_columns(sheet: LabelSheet) -> list[Column]:
    """For a table on screen."""
    givers = np.where(sheet.labels == UNLABELLED, -1, sheet.cells["by"])
    help = "The file, you (user), or a model whose suggestion was accepted unread."
    title = sheet.task.words.label_heading
    return [coded("class", title, sheet.labels, sheet.classes), coded(GIVEN_BY, "Given by", givers, GIVERS, help)]


def _own_columns(corpus: ShapedCorpus) -> list[Column]:
    documents = corpus.documents
    if documents.table_columns:
        return source_columns(corpus)
    fields = [Column(name, name, values) for name, values in documents.fields.items()]
    return [Column(DOCUMENT, "", documents.ids), *fields, opening_column(corpus)]


def _filled(column: Column, earlier: Sequence[str]) -> Column:
    return Column(column.key, column.title, lambda row: column.text(row) or unguarded(earlier[row]))


def labelled_table(sheet: LabelSheet, notes: Mapping[int, str], said: Suggestions | None) -> Table:
    """A document with no label, or only a draft, gets the one that the model `said`, and says so."""
    corpus = sheet.corpus
    classes = said.classes_beside(sheet) if said else sheet.classes
    suggested = said.among(classes) if said else np.full(len(sheet), UNLABELLED)
    is_suggested = sheet.wants_label & (suggested != UNLABELLED)  # a trained model knows more than a theme
    final = np.where(is_suggested, suggested, sheet.labels)
    givers = np.where(sheet.is_known, sheet.cells["by"], np.where(final == UNLABELLED, -1, GIVERS.index(Giver.MODEL)))
    added = [
        coded(FINAL_LABEL, "", final, classes),
        coded(GIVEN_BY, "", givers, GIVERS),
        coded(
            "chosen",
            "",
            np.where(sheet.is_known | (sheet.is_draft & ~is_suggested), sheet.cells["chosen"], -1),
            CHOICES,
        ),
        coded(CAN_SCORE, "", (sheet.is_known & ~picked(sheet)).astype(np.int8), (NO, "yes")),
        coded(MODEL_LABEL, "", suggested, classes),
        Column("score", "", said.confidence.round(SAVED_DECIMALS) if said else suggested * np.nan, "g"),
        Column(NOTE, "", lambda row: notes.get(row, "")),
    ]
    if (sheet.second != UNLABELLED).any():
        compared = np.where(sheet.second == UNLABELLED, UNLABELLED, sheet.first)
        added.append(coded("first_label", "", compared, sheet.classes))
        added.append(coded("second_label", "", sheet.second, sheet.classes))
    if sheet.is_draft.any():
        added.append(coded("draft", "", np.where(sheet.is_draft, sheet.labels, UNLABELLED), sheet.classes))
    fields = corpus.documents.fields
    if corpus.documents.table_columns and not added_column(fields, DOCUMENT):
        added.append(Column(DOCUMENT, "", corpus.documents.ids))
    earlier = {column.key: added_column(fields, column.key) for column in added}  # if the corpus is itself an export
    added = [
        _filled(each, fields[earlier[each.key]]) if earlier[each.key] and each.key in KEPT else each for each in added
    ]
    own = [column for column in _own_columns(corpus) if column.key not in earlier.values()]
    return Table([*own, *named_apart(added, own)], np.arange(len(sheet)))


def unmatched_table(sheet: LabelSheet, unmatched: Mapping[Key, Mark]) -> Table:
    marks = list(unmatched.values())
    columns = [
        Column(DOCUMENT, "Was", [key.id for key in unmatched]),
        Column("label", "Label", [mark.label and sheet.name_of(mark.label) for mark in marks]),
        Column("note", "Note", [mark.note for mark in marks]),
        Column("begins", "Began", [mark.opening for mark in marks]),
    ]
    return Table(columns, np.arange(len(marks)))
