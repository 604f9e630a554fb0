"""Many documents labelled by a model."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..classifiers.predictors import scores_in_pieces
from ..corpus.corpus import Corpus, Texts
from ..progress import Progress
from ..table import Column, Table, coded
from ..text.summary import opening_column
from ..wording import counted
from .model import Model

BATCH = 20_000  # documents
SAVED_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class Predictions:
    """The arrays have an entry for every document of the corpus; only `rows` are filled in."""

    model: Model
    corpus: Corpus
    rows: Ints
    labels: Ints
    scores: Floats  # as shown
    known_share: Floats  # of each document's tokens
    warning: str

    def table(self, whole: bool = False) -> Table:
        """`whole` is for saving: it adds a table's own columns, its text too, and every class's score."""
        corpus = self.corpus
        name = Column("document", "Document", corpus.ids)
        if not whole:
            return Table([name, *self._verdicts(), opening_column(corpus)], self.rows)
        own = [
            Column(title, title, corpus.text if is_text else corpus.fields[title])
            for title, is_text in corpus.table_columns
        ]
        scores = [
            Column(f"score: {each}", each, self.scores[:, label], "g") for label, each in enumerate(self.model.classes)
        ]
        taken = {column.key for column in own}
        added = [
            replace(column, key=f"loglog {column.key}") if column.key in taken else column
            for column in map(_rounded, [*self._verdicts(), *scores])
        ]
        return Table([*(own or [name]), *added], self.rows)

    def _verdicts(self) -> list[Column]:
        top = np.sort(self.scores, axis=1)[:, -2:]
        if self.model.predictor.probabilistic:
            confidence = Column("confidence", "Confidence", top[:, -1], ".1%", "The model's probability for the label.")
        else:
            lead = top[:, -1] - top[:, 0]
            confidence = Column("confidence", "Lead", lead, ".2f", "How far the label is ahead of the next.")
        return [
            coded("predicted", "Predicted", self.labels, self.model.classes),
            confidence,
            Column("known_words", "Known", self.known_share, ".0%", "The share of its words that the model knows."),
        ]


def _rounded(column: Column) -> Column:
    if not isinstance(column.values, np.ndarray):
        return column
    return replace(column, values=column.values.round(SAVED_DECIMALS) + 0.0)  # adding zero turns −0 into 0


def unknown_words_warning(known: int, tokens: int) -> str:
    if not tokens:
        return "There are no words here, so the label is only the model's default."
    if known * 2 >= tokens:
        return ""
    share = f"only {known / tokens:.0%}" if known else "none"
    return f"The model knows {share} of these words, so its labels may mean little."


def classify(model: Model, corpus: Corpus, rows: Ints, progress: Progress) -> Predictions:
    raw, (known, tokens) = np.zeros((len(corpus), len(model.classes))), np.zeros((2, len(corpus)), np.int64)
    batches = [rows[first : first + BATCH] for first in range(0, len(rows), BATCH)]
    for batch, share in zip(batches, progress.shares(len(batches)), strict=True):
        counts = model.count(Texts(corpus, batch), share.part(0, 0.8))
        share.report(0.8, "Classifying")
        raw[batch] = scores_in_pieces(model.predictor, model.own_counts(counts), share)
        known[batch], tokens[batch] = model.known_tokens(counts), np.diff(counts.stream.counted()[1])
    warning = unknown_words_warning(int(known.sum()), int(tokens.sum())) if model.terms else ""
    if model.terms and not warning and (blind := int(np.count_nonzero(known[rows] == 0))):
        warning = (
            f"{counted(blind, 'document has', 'documents have')} no word that the model knows, "
            "and got its default label."
        )
    return Predictions(
        model, corpus, rows, raw.argmax(axis=1), model.shown(raw), known / np.where(tokens, tokens, np.nan), warning
    )
