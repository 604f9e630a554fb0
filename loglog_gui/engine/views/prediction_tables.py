"""A batch of predictions as a table: a short one to look at, and a full one to save."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..base.table import Column, Table, coded
from ..models.predictions import Predictions
from ..targets.shaped import ShapedCorpus
from .summary import opening_column

SAVED_DECIMALS = 6


def _label_columns(predictions: Predictions) -> list[Column]:
    """The label, how sure the model is of it, and how many words it had to go on."""
    model = predictions.model
    top_two = np.sort(predictions.scores, axis=1)[:, -2:]
    if model.predictor.probabilistic:
        strength = Column("confidence", "Confidence", top_two[:, -1], ".1%", "The model's probability for the label.")
    else:
        help = "How far the label's score is ahead of the next. It is not a probability."
        strength = Column("margin", "Margin", top_two[:, -1] - top_two[:, 0], ".2f", help)
    known = predictions.known
    tokens = predictions.tokens
    known_words = Column(
        "known_words",
        "Words known",
        known / np.where(tokens, tokens, np.nan),
        ".0%",
        "How many of its words the model met in training. It does not say that the label is right.",
        shown=lambda row: f"{known[row]:,} of {tokens[row]:,}",
    )
    return [coded("predicted", "Predicted", predictions.labels, model.classes), strength, known_words]


def prediction_table(predictions: Predictions) -> Table:
    columns = [Column("document", "Document", predictions.ids), *_label_columns(predictions)]
    if predictions.corpus:
        columns.append(opening_column(predictions.corpus))
    return Table(columns, predictions.rows)


def source_columns(corpus: ShapedCorpus) -> list[Column]:
    documents = corpus.documents
    return [
        Column(title, title, partial(documents.text_in, title) if is_text else documents.fields[title])
        for title, is_text in documents.table_columns
    ]


def _rounded(column: Column) -> Column:
    if not isinstance(column.values, np.ndarray):
        return column
    return replace(column, values=column.values.round(SAVED_DECIMALS) + 0.0)  # adding zero turns −0 into 0


def named_apart(added: list[Column], source: list[Column]) -> list[Column]:
    taken = {column.key for column in source}
    return [replace(column, key=f"loglog {column.key}") if column.key in taken else column for column in added]


def full_prediction_table(predictions: Predictions) -> Table:
    """With the columns of the table that was labelled, its text too, and every class's score."""
    source = source_columns(predictions.corpus) if predictions.corpus else []
    scores = [
        Column(f"score: {name}", name, predictions.scores[:, label], "g")
        for label, name in enumerate(predictions.model.classes)
    ]
    document = Column("document", "Document", predictions.ids)
    added = [_rounded(column) for column in (*_label_columns(predictions), *scores)]
    if not source:
        return Table([document, *added], predictions.rows)
    # A table's ids are its row numbers. They go last, so that its own columns stay where they were.
    return Table([*source, *named_apart([*added, document], source)], predictions.rows)
