"""One word, phrase or set of words: its histogram under every fitted curve."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy

from ...base.arrays import Ints, Sparse
from ...base.lazy import lazy
from ...base.progress import Progress
from ...base.uncertainty import Estimate
from ...base.wording import counted
from ...distributions.cells import Lengths
from ...distributions.family import Fit
from ...distributions.intervals import CorrectedExponent, own_interval, shared_uncertainty
from ...distributions.loglog import LogLog
from ...distributions.own_exponent import FEWEST_DOCUMENTS, OwnExponent
from ...distributions.registry import RIVALS
from .histogram import Histogram, choose_edges, expected, has_hump, observed, share_at_least
from .hits import Hits
from .lexicon import Lexicon, passages_of
from .patterns import Matcher
from .query import Query

CURVES = {name: family.title for name, family in RIVALS.items()}


@dataclass(frozen=True, eq=False)
class Subject:
    """What is being looked at, and how often each of the lexicon's documents has it."""

    lexicon: Lexicon
    name: str
    word: int | None  # None for a phrase or pattern that is not in the vocabulary
    find: Callable[[Ints], Hits]  # in these documents
    x: Ints
    is_pattern: bool = False
    is_countable: bool = True

    @classmethod
    def of_word(cls, lexicon: Lexicon, word: int) -> Subject:
        """A phrase of the vocabulary is counted as the classifiers count it, across sentences too."""
        vocabulary = lexicon.vocabulary
        counts = lexicon.vocabulary.dataset.counts
        places = [counts.stream.word_of_form == part for part in counts.words_of(int(vocabulary.terms[word]))]
        find = partial(Hits.find, vocabulary.dataset, places)
        return cls(lexicon, vocabulary.names[word], word, find, lexicon.counts_of(word))

    @classmethod
    def of_query(cls, lexicon: Lexicon, query: Query, progress: Progress) -> Subject:
        dataset, is_countable = lexicon.vocabulary.dataset, True
        if query.patterns:
            hits = Matcher(dataset, query.patterns, progress).hits(query.patterns)
        else:
            places, word = query.forms(dataset, progress), query.word_in(lexicon.vocabulary)
            if word is not None and len(places) == 1 + lexicon.vocabulary.keys[word].count(" "):
                return cls.of_word(lexicon, word)
            hits = Hits.find(dataset, places, np.arange(len(dataset.corpus))).within_sentences()
            is_countable = query.is_pattern or bool(places)
        x = hits.per_document(lexicon.rows)
        return cls(lexicon, query.text.strip(), None, hits.within, x, query.is_pattern, is_countable)

    @lazy
    def hits(self) -> Hits:
        return self.find(self.lexicon.rows)

    def counts_in(self, rows: Ints) -> tuple[Ints, Ints]:
        """Of any documents, or of their passages if the lexicon has those. With the row that each count is of."""
        dataset = self.lexicon.vocabulary.dataset
        hits = self.find(rows)
        if self.lexicon.passages is None:
            return hits.per_document(rows), rows
        owners, starts = passages_of(dataset)
        x = np.bincount(np.searchsorted(starts, hits.first, "right") - 1, minlength=len(owners))
        return x[np.isin(owners, rows)], owners[np.isin(owners, rows)]

    @property
    def measured(self) -> Subject:
        if self.lexicon.passages is None:
            return self
        word = None if self.word is None or " " in self.lexicon.vocabulary.keys[self.word] else self.word
        return replace(self, lexicon=self.lexicon.measured, word=word, x=self.counts_in(self.lexicon.rows)[0])


@dataclass(frozen=True, eq=False)
class WordFit:
    fit: Fit  # of this word alone
    expected: Histogram
    own: Estimate | None  # under the corrected exponent, if there is one; None if too few to judge
    a: CorrectedExponent
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class ClassFit:
    label: int
    documents: int
    observed: Histogram
    expected: Histogram | None  # log-log under the lexicon's corrected exponent; None if the class lacks the word
    b: float | None


@dataclass(frozen=True)
class Burst:
    """A high count, how many documents reach it, and the share of documents that each model expects to."""

    count: int
    documents: int
    loglog_share: float
    unigram_share: float


@dataclass(frozen=True)
class Elsewhere:
    """Uses outside the lexicon's documents."""

    other_classes: int  # in training documents: “the rest” of keyness
    unlabelled: int  # in training documents
    test: int


@dataclass(frozen=True, eq=False)
class Profile:
    whole: Subject
    subject: Subject  # the same, or in passages
    observed: Histogram
    curves: dict[str, WordFit]  # empty if it never occurs
    classes: list[ClassFit]
    burst: Burst | None  # None if it never occurs
    elsewhere: Elsewhere | None  # only if it never occurs here
    warnings: list[str]


def _column(x: Ints) -> Sparse:
    rows = np.flatnonzero(x)
    return scipy.sparse.csc_array((x[rows], rows, np.array([0, len(rows)])), (len(x), 1)).tocsr()


def ready_curves(lexicon: Lexicon) -> list[str]:
    """Those that need no further fit of the whole vocabulary."""
    return [*lexicon.fits, OwnExponent.name]


def fit_alone(subject: Subject, name: str, progress: Progress) -> Fit:
    """Under the lexicon's shared parameters, unless the curve has its own exponent."""
    lexicon = subject.lexicon
    if name == OwnExponent.name:
        return LogLog().fit(_column(subject.x), lexicon.lengths, progress)
    whole = lexicon.fits[name]
    return whole.family.fit(_column(subject.x), lexicon.lengths, progress, whole.shared)


def _word_fit(subject: Subject, name: str, edges: Ints, progress: Progress) -> WordFit:
    lexicon = subject.lexicon
    lengths = subject.lexicon.lengths
    column = _column(subject.x)
    fit = fit_alone(subject, name, progress)
    if name == OwnExponent.name:
        whole = fit
        uncertainty = shared_uncertainty(fit, column, lengths, lexicon.unit_ids, progress)
        place = 0
    else:
        whole = lexicon.fits[name]
        uncertainty = lexicon.uncertainty[name]
        # A phrase leans on the shared parameters as the word most like it does.
        place = int(np.abs(np.log(fit.family.natural(whole.own) / fit.family.natural(fit.own))).argmin())
        if subject.word is not None:
            place = int(np.searchsorted(lexicon.present, subject.word))
    own = None
    if uncertainty.corrected is not None:
        corrected = fit if fit.a is None else fit.family.fit(column, lengths, progress, uncertainty.corrected)
        drift = np.zeros(len(fit.shared)) if whole.solution.drift is None else whole.solution.drift[:, place]
        own = own_interval(corrected, subject.x, lengths, lexicon.unit_ids, uncertainty, drift)
    histogram = expected(fit.family, fit.shared, fit.own[0], edges, lengths)
    return WordFit(fit, histogram, own, uncertainty.a, whole.warnings)


def _class_fits(
    subject: Subject, x: Ints, rows: Ints, labels: Iterable[int], edges: Ints, progress: Progress
) -> Iterator[ClassFit]:
    """`x` and its `rows` cover all training documents, whichever class the lexicon is of."""
    corpus = subject.lexicon.corpus
    whole = subject.lexicon.fits["loglog"]
    corrected = subject.lexicon.uncertainty["loglog"].corrected
    shared = whole.shared if corrected is None else corrected
    for label in labels:
        own_x = x[corpus.targets.has(rows, label)]
        if own_x.any():
            lengths = Lengths(own_x)  # the log-log model looks only at how many there are
            beta = whole.family.fit(_column(own_x), lengths, progress, shared).own[0]
            curve = expected(whole.family, shared, beta, edges, lengths)
            yield ClassFit(label, len(own_x), observed(own_x, edges), curve, float(np.exp(beta)))
        elif len(own_x):
            yield ClassFit(label, len(own_x), observed(own_x, edges), None, None)


def _burst(subject: Subject, curves: dict[str, WordFit]) -> Burst:
    # The second largest count, so that the claim does not rest on a single odd document.
    top = np.sort(subject.x[subject.x > 0])[-2:]
    count = int(top[0] if top[0] > 1 else top[-1])

    def expected_share(fit: Fit) -> float:
        return float(share_at_least(fit.family, fit.shared, fit.own[0], np.array([count]), subject.lexicon.lengths)[0])

    documents = int(np.count_nonzero(subject.x >= count))
    return Burst(count, documents, expected_share(curves["loglog"].fit), expected_share(curves["unigram"].fit))


def _elsewhere(subject: Subject) -> Elsewhere:
    """For a subject that the lexicon's own documents lack."""
    dataset = subject.lexicon.vocabulary.dataset
    targets = dataset.corpus.targets
    rows = subject.find(np.arange(len(targets))).rows
    training = rows[~targets.is_test[rows]]
    labelled = targets.labelled(training)
    return Elsewhere(len(labelled), len(training) - len(labelled), len(rows) - len(training))


def profile(whole: Subject, models: Iterable[str], labels: Sequence[int], progress: Progress) -> Profile:
    """Log-log and unigram are always there; models that the lexicon has not fitted yet are left out."""
    subject = whole.measured
    everywhere, rows = subject.x, subject.lexicon.rows
    if labels and subject.lexicon.label is not None:
        everywhere, rows = whole.counts_in(subject.lexicon.corpus.targets.train_rows)
    edges = choose_edges(everywhere)
    histogram = observed(subject.x, edges)
    documents = int(np.count_nonzero(subject.x))
    wanted = dict.fromkeys(["loglog", "unigram", *models]) if documents else {}
    ready = [name for name in wanted if name in ready_curves(subject.lexicon)]
    curves = {name: _word_fit(subject, name, edges, progress) for name in ready}
    warnings = [
        f"{CURVES[name]}: {warning[0].lower()}{warning[1:]}"
        for name, curve in curves.items()
        for warning in curve.warnings
    ]
    if 0 < documents < FEWEST_DOCUMENTS:
        warnings.append(f"It occurs in only {counted(documents, subject.lexicon.noun)}: too few to judge a fit by.")
    if has_hump(subject.x, edges, subject.lexicon.unit_ids):
        warnings.append("This word has a hump that log-log cannot follow: a log-log curve only ever falls.")
    classes = list(_class_fits(subject, everywhere, rows, labels, edges, progress))
    burst = _burst(subject, curves) if documents else None
    elsewhere = None if documents else _elsewhere(subject)
    return Profile(whole, subject, histogram, curves, classes, burst, elsewhere, warnings)
