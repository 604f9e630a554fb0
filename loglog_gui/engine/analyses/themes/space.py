"""Every document as a short vector, in which those on one subject lie close together. No label plays a part."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Floats, Ints, Sparse
from ...base.errors import LogLogError
from ...base.lazy import lazy
from ...base.progress import Progress
from ...features.dataset import Dataset
from ...features.lsa import DIMENSIONS, MOST_DOCUMENTS, leading_singular
from ...features.weighting import Weighting
from ...runtime.memory import require
from ...runtime.sparse import document_frequencies, keep_terms, word_totals
from ...text.counts import FEWER_DOCUMENTS, Counts
from .stop_words import addresses, function_words, handles, on_stop_list

FIRST_METHOD, METHOD = "1", "2"
LEAST_DOCUMENTS = 8
COMMONEST = 0.5  # a word in more of the documents than this sets none apart
MOST_TERMS = 50_000
ENCODERS_SAY = 0.75  # in which documents are alike
SHORTEST_WORDS = 1.5  # letters, on average; under this, the text is in a script that has a token for each sign


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)


def sample_of(rows: Ints, most: int) -> Ints:
    """The same ones every time."""
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def _counts(dataset: Dataset, progress: Progress) -> Counts:
    """With pairs, if single tokens are single signs."""
    words = dataset.counts.stream.words
    uses = word_totals(dataset.counts.matrix)[: len(words)]
    is_by_sign = uses @ np.array([len(word) for word in words], int) < SHORTEST_WORDS * uses.sum()
    return dataset.counts_for(max(dataset.settings.ngrams, 2 if is_by_sign else 1), progress)


def _unwanted_terms(dataset: Dataset, counts: Counts, method: str, progress: Progress) -> Bools:
    is_stop = on_stop_list(counts)
    if method == FIRST_METHOD:
        return np.append(is_stop, np.zeros(len(counts.endings), bool))
    rows = sample_of(np.arange(len(dataset.corpus)), MOST_DOCUMENTS)
    if not is_stop.any() and dataset.settings.stop_list == "none":
        is_stop = function_words(counts, rows, progress)
    is_name = handles(dataset, rows, progress) | addresses(counts.stream.words)
    # A phrase goes if any of its words is a handle or an address, or if all are function words.
    has_name, all_stop = (np.append(each, np.zeros(len(counts.endings), bool)) for each in (is_name, is_stop))
    for _ in range(max(dataset.settings.ngrams - 1, 1)):
        has_name[len(is_name) :] = has_name[counts.prefixes] | is_name[counts.endings]
        all_stop[len(is_stop) :] = all_stop[counts.prefixes] & is_stop[counts.endings]
    return has_name | all_stop


def _informative_terms(counts: Counts, is_unwanted: Bools) -> Ints:
    documents = document_frequencies(counts.matrix)
    is_telling = (documents > 1) & ~is_unwanted
    if (is_rare := is_telling & (documents <= COMMONEST * counts.matrix.shape[0])).any():
        is_telling = is_rare
    terms = np.flatnonzero(is_telling)
    return np.sort(terms[np.argsort(-documents[terms], kind="stable")[:MOST_TERMS]])


def why_no_themes(dataset: Dataset) -> str:
    """Empty if there may be some."""
    if len(dataset.corpus) >= LEAST_DOCUMENTS:
        return ""
    return f"Themes need at least {LEAST_DOCUMENTS} documents. Long ones can be split into passages (passage-words)."


@dataclass(frozen=True, eq=False)
class Space:
    counts: Counts
    terms: Ints  # of the counts
    X: Sparse  # documents × terms, log TF-IDF at unit length
    vectors: Floats  # documents × dimensions, at unit length; zero for a document with nothing to go by
    embeddings: Floats  # the encoder's, with no dimensions if there is none

    @classmethod
    def of(cls, dataset: Dataset, progress: Progress, method: str = METHOD) -> Space:
        if reason := why_no_themes(dataset):
            raise LogLogError(reason)
        progress.report(0, "Finding what the documents have in common")
        size = 12 * DIMENSIONS * len(dataset.corpus) + 3 * dataset.vectors.nbytes + 12 * dataset.counts.matrix.nnz
        require(size, "Finding themes", FEWER_DOCUMENTS)
        counts = _counts(dataset, progress.part(0, 0.1).wordless())
        terms = _informative_terms(counts, _unwanted_terms(dataset, counts, method, progress.part(0.1, 0.1).wordless()))
        kept = keep_terms(counts.matrix, terms)
        if not (kept.nnz or dataset.encoded):
            raise LogLogError("No two documents have a word in common, so they have no themes.")
        X = Weighting.fit("tfidf", kept, progress).transform(kept)
        sample = X[sample_of(np.flatnonzero(np.diff(X.indptr)), MOST_DOCUMENTS)]
        _, basis = leading_singular(sample, np.random.default_rng(0), progress.part(0.1, 0.95))
        vectors = unit_rows(X @ basis.astype(np.float32))
        if dataset.encoded:
            embeddings = unit_rows(dataset.vectors - dataset.vectors.mean(axis=0))
            embeddings[counts.running_words == 0] = 0
            vectors = unit_rows(np.hstack([vectors, embeddings]))
        return cls(counts, terms, X, vectors, dataset.vectors)

    @lazy
    def is_placed(self) -> Bools:
        result: Bools = np.einsum("ij,ij->i", self.vectors, self.vectors) > 0
        return result

    def similarities(self, row: int) -> Floats:
        """Of every document to one, from −1 to 1. The words themselves count too, since the vectors blur rare ones."""
        by_words = self.X @ self.X[[row]].toarray()[0]
        dense, weight = (self.embeddings, ENCODERS_SAY) if self.embeddings.size else (self.vectors, 0.5)
        mean: Floats = weight * (dense @ dense[row]) + (1 - weight) * by_words
        return mean
