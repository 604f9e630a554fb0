"""The vocabulary of the training documents, or of one class of them, with its fitted models."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...base.arrays import Floats, Ints, Sparse, SparseColumns, equal_parts, run_sums
from ...base.errors import LogLogError
from ...base.lazy import lazy
from ...base.progress import Progress
from ...base.uncertainty import Estimate
from ...base.wording import listed
from ...corpus.shaping.folds import unit_ids_of
from ...corpus.shaping.targets import ShapedCorpus
from ...distributions.cells import Lengths
from ...distributions.family import Fit
from ...distributions.intervals import SharedUncertainty, Withheld, shared_uncertainty
from ...distributions.registry import FAMILIES
from ...distributions.solver import Solution
from ...features.dataset import Dataset
from ...runtime import corpus_cache
from ...runtime.corpus_cache import Entry
from ...runtime.mapped import release_pages, streamed
from ...runtime.sparse import by_columns, of_arrays, take_rows, word_totals
from ...text.cache import key_of
from ...text.counts import count
from .goodness import goodness_of_words

BURST = 4
LONG, PASSAGE = 5000, 1000  # running words
FIRST_FITS = "loglog", "unigram"
FEW = 200  # documents; fewer long ones are measured in passages


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The terms that the training documents support. A *word* in this package is an index into them."""

    dataset: Dataset
    terms: Ints
    matrix: Sparse  # training documents × words
    names: list[str]  # in their commonest spelling
    keys: list[str]  # as searched

    @classmethod
    def of(cls, dataset: Dataset) -> Vocabulary:
        terms, matrix = dataset.select(dataset.corpus.targets.train_rows)
        names = dataset.counts.names(terms, dataset.counts.stream.spellings)
        return cls(dataset, terms, matrix, names, dataset.counts.names(terms))

    def word_of(self, term: int | None) -> int | None:
        at = len(self.terms) if term is None else int(np.searchsorted(self.terms, term))
        return at if at < len(self.terms) and self.terms[at] == term else None

    def find_key(self, key: str) -> int | None:
        return self.word_of(self.dataset.counts.find(key.split(" ")))

    def find(self, typed: str) -> int | None:
        return self.word_of(self.dataset.find(typed))


@dataclass(frozen=True, eq=False)
class Statistics:
    """An entry per word; NaN where it does not occur."""

    count: Ints
    documents: Ints
    dispersion: Floats
    variance_ratio: Floats
    burstiness: Floats  # the same, with each count taken from what its document's length predicts
    repeat_rate: Floats
    bursts: Floats  # documents with BURST or more


def describe_words(columns: SparseColumns, lengths: Lengths) -> Statistics:
    count = word_totals(columns)
    documents = np.diff(columns.indptr)
    seen = np.where(count > 0, count, np.nan)
    n = len(lengths.each)
    sums = np.zeros((5, len(count)))
    for words, cells, starts in streamed(columns.indptr):
        x = columns.data[cells].astype(float)
        length = lengths.each[columns.indices[cells]]
        # Gries's DP is half of Σ|observed − expected share|; both sum to 1, so it is the sum of the excesses.
        over = x / np.repeat(seen[words], documents[words]) - length / max(lengths.total, 1)
        sums[:, words] = [
            run_sums(each, starts) for each in (np.maximum(over, 0), x * x, x * length, x > 1, x >= BURST)
        ]
    excess, squares, by_length, repeats, bursts = sums
    rate = seen / max(lengths.total, 1)
    # Σ(x − rate·length)², multiplied out.
    residuals = squares - 2 * rate * by_length + rate**2 * np.square(lengths.each, dtype=float).sum()
    return Statistics(
        count=count,
        documents=documents,
        dispersion=np.where(count > 0, excess, np.nan),
        variance_ratio=(squares / seen - seen / n) * n / max(n - 1, 1),
        burstiness=np.maximum(residuals, 0) / seen * n / max(n - 1, 1),
        repeat_rate=repeats / np.where(count > 0, documents, np.nan),
        bursts=bursts,
    )


def find_class(corpus: ShapedCorpus, name: str) -> int:
    names = corpus.targets.scheme.outputs
    for spelled in (str, str.casefold):
        for label, known in enumerate(names):
            if spelled(known) == spelled(name.strip()):
                return label
    raise LogLogError(f"There is no class “{name}”. The classes are: {listed(names, 20) or 'none'}.")


def passages_of(dataset: Dataset) -> tuple[Ints, Ints]:
    """Every document in equal parts of about PASSAGE words: each part's row, and where the parts start and end."""
    return equal_parts(dataset.counts.stream.tokens.starts, PASSAGE)


@dataclass(frozen=True, eq=False)
class Lexicon:
    vocabulary: Vocabulary
    label: int | None  # the class or code, or None for all training documents
    rows: Ints
    unit_ids: Ints
    columns: SparseColumns  # these documents × words
    lengths: Lengths  # in running words
    statistics: Statistics
    fits: Mapping[str, Fit]  # over the words that are `present`
    uncertainty: Mapping[str, SharedUncertainty]
    passages: Lexicon | None = None  # the same text, if its documents are few and long; there a row comes many times
    is_cut: bool = False

    @classmethod
    def of(cls, vocabulary: Vocabulary, label: int | None, progress: Progress) -> Lexicon:
        """With the log-log and unigram models fitted."""
        progress.report(0, "Describing the words")
        corpus = vocabulary.dataset.corpus
        rows = corpus.targets.train_rows
        matrix = vocabulary.matrix
        if label is not None:
            inside = corpus.targets.has(rows, label)
            rows = rows[inside]
            matrix = take_rows(matrix, np.flatnonzero(inside))
        lengths, units = Lengths(vocabulary.dataset.counts.running_words[rows]), unit_ids_of(corpus.targets, rows)
        is_cut = len(rows) < FEW and np.median(lengths.each) > LONG

        def make() -> Lexicon:
            columns = by_columns(matrix)
            release_pages()
            lexicon = cls(vocabulary, label, rows, units, columns, lengths, describe_words(columns, lengths), {}, {})
            if is_cut:
                lexicon = replace(lexicon, passages=lexicon._cut(progress.part(0.2, 0.2)))
            return lexicon.with_fits(FIRST_FITS, progress.part(0.2, 1))

        def read(entry: Entry) -> Lexicon:
            columns = of_arrays(entry.array("data"), entry.array("indices"), entry.array("indptr"), len(rows)).T
            fits = {name: Fit(FAMILIES[name], Solution(**entry.fields(name))) for name in FIRST_FITS}
            uncertainty = {name: _uncertainty(**entry.fields(f"{name} uncertainty")) for name in FIRST_FITS}
            statistics = Statistics(**entry.fields("statistics"))
            lexicon = cls(vocabulary, label, rows, units, columns, lengths, statistics, fits, uncertainty)
            vars(lexicon)["loglog_p"] = entry.array("p")
            return lexicon

        if is_cut or label is not None or not corpus_cache.is_large(corpus.documents.text_bytes):
            return make()
        key = "lexicon", key_of(corpus.documents, vocabulary.dataset.settings), corpus_cache.digest_of(rows, units)
        return corpus_cache.cached(key, make, read, _write, lambda made: 8 * made.columns.nnz, progress.part(1, 1))

    def _cut(self, progress: Progress) -> Lexicon:
        """Of single words alone. A document's passages are one unit."""
        counts, terms = self.vocabulary.dataset.counts, self.vocabulary.terms
        rows, starts = passages_of(self.vocabulary.dataset)
        stream = replace(counts.stream, tokens=replace(counts.stream.tokens, starts=starts))
        own = np.flatnonzero(np.isin(rows, self.rows))
        matrix = take_rows(count(stream, 1, progress).matrix, own)
        matrix = of_arrays(matrix.data, matrix.indices, matrix.indptr, counts.matrix.shape[1])
        columns, lengths = by_columns(matrix[:, terms]), Lengths(np.diff(starts)[own])
        units = self.unit_ids[np.searchsorted(self.rows, rows[own])]
        statistics = describe_words(columns, lengths)
        return Lexicon(self.vocabulary, self.label, rows[own], units, columns, lengths, statistics, {}, {}, is_cut=True)

    @property
    def noun(self) -> str:
        return "passage" if self.is_cut else "document"

    @property
    def measured(self) -> Lexicon:
        """That which histograms are of."""
        return replace(self.passages, vocabulary=self.vocabulary, label=self.label) if self.passages else self

    @property
    def corpus(self) -> ShapedCorpus:
        return self.vocabulary.dataset.corpus

    @lazy
    def present(self) -> Ints:
        return np.flatnonzero(self.statistics.count)

    def present_counts(self) -> Sparse:
        is_whole = self.label is None and not self.is_cut
        return self.vocabulary.matrix if is_whole else self.columns[:, self.present].tocsr()

    def with_fits(self, names: Iterable[str], progress: Progress) -> Lexicon:
        fits = dict(self.fits)
        uncertainty = dict(self.uncertainty)
        matrix = self.present_counts()
        missing = [name for name in names if name not in fits]
        for name, step in zip(missing, progress.steps(len(missing)), strict=True):
            fits[name] = FAMILIES[name].fit(matrix, self.lengths, step.part(0, 0.4))
            uncertainty[name] = shared_uncertainty(fits[name], matrix, self.lengths, self.unit_ids, step.part(0.4, 1))
        release_pages()
        passages = self.passages and self.passages.with_fits(fits, progress.part(1, 1))
        return replace(self, fits=fits, uncertainty=uncertainty, passages=passages)

    def by_word(self, of_present: Floats) -> Floats:
        values = np.full(len(self.vocabulary.terms), np.nan)
        values[self.present] = of_present
        return values

    def counts_of(self, word: int) -> Ints:
        cells = slice(*self.columns.indptr[word : word + 2])
        x = np.zeros(len(self.rows), np.int64)
        x[self.columns.indices[cells]] = self.columns.data[cells]
        return x

    @lazy
    def loglog_p(self) -> Floats:
        """For each word, of the test that log-log fits it. NaN where the documents are too few to judge."""
        return goodness_of_words(self.columns, self.fits["loglog"], self.present)


def _write(entry: Entry, lexicon: Lexicon) -> None:
    columns = lexicon.columns
    entry.put_arrays(data=columns.data, indices=columns.indices, indptr=columns.indptr, p=lexicon.loglog_p)
    entry.put_fields("statistics", vars(lexicon.statistics))
    for name, known in lexicon.uncertainty.items():
        entry.put_fields(name, vars(lexicon.fits[name].solution))
        a = known.a.name if isinstance(known.a, Withheld) else known.a
        entry.put_fields(f"{name} uncertainty", vars(known) | {"a": a})


def _uncertainty(a: str | list[float], **others: Any) -> SharedUncertainty:
    return SharedUncertainty(a=Withheld[a] if isinstance(a, str) else Estimate(*a), **others)
