"""Many documents labelled by a model."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.errors import LogLogError
from ...base.lazy import lazy
from ...base.progress import Progress
from ...base.wording import counted, listed
from ...classifiers.delta import UNLIKE
from ...classifiers.predictors import scores_in_pieces
from ...corpus.documents import Texts
from ...corpus.shaping.targets import ShapedCorpus
from ...features.inputs import Inputs
from ...runtime.cluster import Cluster
from ...tasks.rules import expected_ratings
from ...tasks.task import Scheme
from ...text.tokens import SizedTexts
from ...training.model import Model, knows_too_few

BATCH = 20_000  # documents
LEAST_TOKENS = 500  # by which to judge a batch as a whole
SHIFT = 0.05  # of the words. Later documents of the same kind have up to twice the unknown ones, and new names.


@dataclass(frozen=True, eq=False)
class Predictions:
    """The arrays have an entry for every document of the corpus; only `rows` are filled in."""

    model: Model
    corpus: ShapedCorpus | None  # a project keeps the labels even if the documents are gone
    ids: Sequence[str]
    fingerprint: str  # of the corpus
    rows: Ints
    labels: Ints  # index into `names`
    scores: Floats  # as shown
    known: Ints  # how many of each document's tokens the model knows
    tokens: Ints
    names: tuple[str, ...]  # the model's classes, or the sets of its codes that were given
    confidence: Floats  # a probability if the model has them, else a margin
    least_confidence: float = 0.0  # a document with less is left to a person
    misfit: str = ""  # that the model's encoder fits these texts badly
    unlike: frozenset[int] = frozenset()  # the rows that it cannot judge, and so gives no label

    @lazy
    def is_unsure(self) -> Bools:
        """Or beyond judging."""
        is_unsure = self.confidence < self.least_confidence
        is_unsure[list(self.unlike)] = True
        return is_unsure

    def why_unlabelled(self, row: int) -> str:
        return why_no_label(self.model, int(self.known[row]), int(self.tokens[row])) if row in self.unlike else ""

    @lazy
    def sure_rows(self) -> Ints:
        return self.rows[~self.is_unsure[self.rows]]

    def label(self, row: int) -> str:
        """Empty if it is left to a person."""
        return "" if self.is_unsure[row] else self.names[int(self.labels[row])]

    def leaving_unsure(self, least_confidence: float) -> Predictions:
        if not 0 <= least_confidence <= (1 if self.model.confidence_is_probability else sys.float_info.max):
            wanted = "a probability, from 0 to 1" if self.model.confidence_is_probability else "a margin of 0 or more"
            raise LogLogError(f"This model's confidence is {wanted}, not “{least_confidence:g}”.")
        return replace(self, least_confidence=least_confidence)

    @lazy
    def members(self) -> Bools:
        """`names` × the model's classes."""
        return Scheme(self.model.task, self.names, self.model.classes).members

    @property
    def sizes(self) -> Ints:
        """How many were given each of the model's classes. A model's errors do not cancel, so these are biased."""
        return np.bincount(self.labels[self.sure_rows], minlength=len(self.names)) @ self.members

    @property
    def expected(self) -> Floats | None:
        """Of a rating."""
        return expected_ratings(self.model.rule, self.scores)

    def with_documents(self, corpus: ShapedCorpus) -> Predictions:
        """Unchanged, unless these are the very documents that were labelled."""
        same = corpus.fingerprint == self.fingerprint and list(corpus.documents.ids) == list(self.ids)
        return replace(self, corpus=corpus) if same else self

    @property
    def shift(self) -> str:
        """Empty unless the documents as a whole have far more unknown words than the training ones would."""
        usual, tokens = self.model.words_known, int(self.tokens[self.rows].sum())
        if not usual or tokens < LEAST_TOKENS:
            return ""
        known = int(self.known[self.rows].sum()) / tokens
        if 1 - known <= 2 * (1 - usual) + SHIFT:
            return ""
        return (
            f"These are unlike the training documents: the model knows {known:.0%} of their words, not {usual:.0%}. "
            "Its accuracy does not hold here, so no confidence is given."
        )

    @property
    def stated_confidence(self) -> Floats:
        """NaN where it would be a probability that was calibrated on documents of another kind."""
        is_withheld = self.shift and self.model.confidence_is_probability
        return np.full_like(self.confidence, np.nan) if is_withheld else self.confidence

    @property
    def warning(self) -> str:
        coverage = coverage_warning(self.model, self.known[self.rows], self.tokens[self.rows])
        coverage = f"{self.shift} {self.model.stemmer_warning}".strip() if self.shift else coverage
        names = listed([self.ids[row] for row in sorted(self.unlike)], 3)
        number = counted(len(self.unlike), "document gets", "documents get")
        unlike = f"{number} no label, being too unlike what the model has seen: {names}." if names else ""
        return " ".join(filter(None, [coverage, self.misfit, unlike]))


def why_no_label(model: Model, known: int, tokens: int) -> str:
    if not tokens:
        return "There are no words here to go by."
    is_foreign = knows_too_few(np.array(known), np.array(tokens), len(model.terms), model.words_known)
    return (
        f"The model knows {f'only {known / tokens:.0%}' if known else 'none'} of these words." if is_foreign else UNLIKE
    )


def unknown_words_warning(known: int, tokens: int) -> str:
    if known * 2 >= tokens:
        return ""
    how_many = f"only {known / tokens:.0%}" if known else "none"
    return f"The model knows {how_many} of these words, so its labels may mean little."


def coverage_warning(model: Model, known: Ints, tokens: Ints) -> str:
    """`known` says how many of each document's `tokens` are in the model's vocabulary."""
    if not model.terms or (model.encoder and tokens.any()):  # an encoder knows words that training never saw
        return model.stemmer_warning
    unknown = unknown_words_warning(int(known.sum()), int(tokens.sum()))
    return f"{unknown} {model.stemmer_warning}".strip()


def _score(model: Model, texts: SizedTexts, vectors: Floats, progress: Progress) -> tuple[Floats, Ints, Ints]:
    """The raw scores; and of each text's tokens, how many are known and how many count."""
    counts = model.count(texts, progress.part(0, 0.9))
    progress.report(0.9, "Classifying")
    scores = scores_in_pieces(model.predictor, Inputs(counts.arranged(model.columns), vectors), progress)
    return scores, model.known_tokens(counts), counts.words_in()


def _scored_batches(
    model: Model, batches: Sequence[Texts], progress: Progress, cluster: Cluster | None
) -> Iterator[tuple[Floats, Ints, Ints]]:
    encoding = 0.95 if model.encoder else 0.0  # of the work
    steps = progress.steps(len(batches))
    vectors = (
        model.vectors(texts, step.part(0, encoding), cluster) for texts, step in zip(batches, steps, strict=True)
    )
    calls = zip(
        map(list, batches) if cluster else batches, vectors, (step.part(encoding, 1) for step in steps), strict=True
    )
    return cluster.map(partial(_score, model), calls, progress) if cluster else starmap(partial(_score, model), calls)


def classify(
    model: Model, corpus: ShapedCorpus, rows: Ints, progress: Progress, cluster: Cluster | None = None
) -> Predictions:
    raw = np.zeros((len(corpus), len(model.classes)))
    known, tokens = np.zeros((2, len(corpus)), np.int64)
    batches = [Texts(corpus.documents, rows[first : first + BATCH]) for first in range(0, len(rows), BATCH)]
    for batch, scored in zip(batches, _scored_batches(model, batches, progress, cluster), strict=True):
        raw[batch.rows], known[batch.rows], tokens[batch.rows] = scored
    labels, names = model.labels(raw)
    texts = Texts(corpus.documents, rows)
    return Predictions(
        model,
        corpus,
        corpus.documents.ids,
        corpus.fingerprint,
        rows,
        labels,
        model.shown(raw),
        known,
        tokens,
        names,
        model.confidence(raw),
        misfit=model.misfit(texts),
        unlike=frozenset(rows[model.cannot_say(texts, raw[rows], known[rows], tokens[rows])].tolist()),
    )
