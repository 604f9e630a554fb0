"""Many documents labelled by a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import Progress
from ..base.table import Column, Table, coded
from ..base.wording import counted
from ..classifiers.predictors import scores_in_pieces
from ..corpus.documents import Texts
from ..io.archive import Damaged, Folder, checked_strings
from ..targets.shaped import ShapedCorpus
from ..views.summary import opening_column
from .model import Model

BATCH = 20_000  # documents
SAVED_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class Predictions:
    """The arrays have an entry for every document of the corpus; only `rows` are filled in."""

    model: Model
    corpus: ShapedCorpus | None  # a project keeps the labels even if the documents are gone
    ids: Sequence[str]
    fingerprint: str  # of the corpus
    rows: Ints
    labels: Ints
    scores: Floats  # as shown
    known: Ints  # how many of each document's tokens the model knows
    tokens: Ints

    def with_documents(self, corpus: ShapedCorpus) -> Predictions:
        """Unchanged, unless these are the very documents that were labelled."""
        same = corpus.fingerprint == self.fingerprint and list(corpus.documents.ids) == list(self.ids)
        return replace(self, corpus=corpus) if same else self

    @property
    def warning(self) -> str:
        if not self.model.terms:
            return ""
        unknown = unknown_words_warning(int(self.known.sum()), int(self.tokens.sum()))
        if not unknown and (blind := int(np.count_nonzero(self.known[self.rows] == 0))):
            documents = counted(blind, "document has", "documents have")
            unknown = f"{documents} no word that the model knows, and got its default label."
        return f"{unknown} {self.model.stemmer_warning}".strip()

    def table(self, whole: bool = False) -> Table:
        """`whole` is for saving: it adds a table's own columns, its text too, and every class's score."""
        corpus = self.corpus
        name = Column("document", "Document", self.ids)
        if not whole:
            return Table([name, *self._verdicts(), *([opening_column(corpus)] if corpus else [])], self.rows)
        own = _own_columns(corpus) if corpus else []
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
            strength = Column("confidence", "Confidence", top[:, -1], ".1%", "The model's probability for the label.")
        else:
            help = "How far the label's score is ahead of the next. It is not a probability."
            strength = Column("margin", "Margin", top[:, -1] - top[:, 0], ".2f", help)
        known = Column(
            "known_words",
            "Words known",
            self.known / np.where(self.tokens, self.tokens, np.nan),
            ".0%",
            "How many of its words the model met in training. It does not say that the label is right.",
            shown=lambda row: f"{self.known[row]:,} of {self.tokens[row]:,}",
        )
        return [coded("predicted", "Predicted", self.labels, self.model.classes), strength, known]

    def write(self, folder: Folder) -> None:
        """All but the model and the corpus."""
        folder.put_json("documents", {"fingerprint": self.fingerprint, "ids": list(self.ids)})
        for name in ("rows", "labels", "scores", "known", "tokens"):
            folder.put_array(name, getattr(self, name))

    @classmethod
    def read(cls, folder: Folder, model: Model) -> Predictions:
        documents = folder.json("documents")
        ids, rows = checked_strings(documents["ids"]), folder.array("rows", "i", (None,))
        labels, known, tokens = (folder.array(name, "i", (len(ids),)) for name in ("labels", "known", "tokens"))
        scores = folder.array("scores", "f", (len(ids), len(model.classes)), finite=False)
        if not (((rows >= 0) & (rows < len(ids))).all() and ((labels >= 0) & (labels < len(model.classes))).all()):
            raise Damaged("the predictions do not agree with their documents")
        return cls(model, None, ids, str(documents["fingerprint"]), rows, labels, scores, known, tokens)


def _own_columns(corpus: ShapedCorpus) -> list[Column]:
    return [
        Column(title, title, corpus.documents.text if is_text else corpus.documents.fields[title])
        for title, is_text in corpus.documents.table_columns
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


def classify(model: Model, corpus: ShapedCorpus, rows: Ints, progress: Progress) -> Predictions:
    raw, (known, tokens) = np.zeros((len(corpus), len(model.classes))), np.zeros((2, len(corpus)), np.int64)
    batches = [rows[first : first + BATCH] for first in range(0, len(rows), BATCH)]
    for batch, share in zip(batches, progress.shares(len(batches)), strict=True):
        counts = model.count(Texts(corpus.documents, batch), share.part(0, 0.8))
        share.report(0.8, "Classifying")
        raw[batch] = scores_in_pieces(model.predictor, model.own_counts(counts), share)
        known[batch], tokens[batch] = model.known_tokens(counts), np.diff(counts.stream.counted()[1])
    labels = raw.argmax(axis=1)
    return Predictions(
        model, corpus, corpus.documents.ids, corpus.fingerprint, rows, labels, model.shown(raw), known, tokens
    )
