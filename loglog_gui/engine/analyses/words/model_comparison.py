"""Every term-frequency model scored on the same held-out word × document cells."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats, Ints, Sparse
from ...base.progress import Progress
from ...base.table import Column, Table, estimated
from ...base.uncertainty import Estimate
from ...base.wording import counted, joined
from ...corpus.shaping.folds import k_folds, unit_ids_of
from ...distributions.cells import Lengths
from ...distributions.family import Fit
from ...distributions.own_exponent import FEWEST_DOCUMENTS
from ...distributions.registry import RIVALS
from ...distributions.sandwich import FEWEST_UNITS, effective_units, interval
from ...distributions.scoring import losses
from ...runtime.sparse import word_totals
from .lexicon import Lexicon

BAND_STARTS = (1, 10, 100, 1000)
BANDS = ("All words", "Count 1–9", "Count 10–99", "Count 100–999", "Count 1,000+")


@dataclass(frozen=True)
class HeldOutLoss:
    nats_per_token: Estimate
    against_loglog: Estimate  # paired; below zero, the rival is better

    @property
    def has_intervals(self) -> bool:
        """Their ends are NaN if the documents are too few to judge."""
        return not np.isnan(self.nats_per_token.low)


@dataclass(frozen=True, eq=False)
class ModelComparison:
    description: str
    scores: dict[str, dict[str, HeldOutLoss]]  # band → model → score; bands with no tokens are left out
    best: Ints  # each word's best model, as an index into RIVALS; −1 where nothing can be said
    gain: Floats  # nats per occurrence that it saves over unigram


@dataclass(frozen=True, eq=False)
class _Fold:
    words: Ints
    fits: Iterator[Fit]
    training_rows: Ints
    rows: Ints
    held_out: Sparse


def _folds(lexicon: Lexicon, progress: Progress) -> tuple[str, list[_Fold]]:
    corpus = lexicon.corpus
    vocabulary = lexicon.vocabulary

    def fit_all(matrix: Sparse, rows: Ints, progress: Progress, known: Mapping[str, Fit]) -> Iterator[Fit]:
        lengths = Lengths(vocabulary.dataset.counts.running_words[rows])
        for name, step in zip(RIVALS, progress.steps(len(RIVALS)), strict=True):
            yield known.get(name) or RIVALS[name].fit(matrix, lengths, step)

    test = corpus.targets.test_rows
    if lexicon.label is not None:
        test = test[corpus.targets.has(test, lexicon.label)]
    if len(test):
        held_out = vocabulary.dataset.counts.matrix[test][:, vocabulary.terms[lexicon.present]]
        fits = fit_all(lexicon.present_counts(), lexicon.rows, progress, lexicon.fits)
        only = _Fold(lexicon.present, fits, lexicon.rows, test, held_out)
        return f"Scored on {counted(len(test), 'test document')}", [only]

    rounds = []
    matrix = lexicon.columns.tocsr()
    for (kept, rows), step in zip(k_folds(corpus.targets, lexicon.rows, 2, seed=0), progress.steps(2), strict=False):
        training, held_out = (matrix[np.searchsorted(lexicon.rows, part)] for part in (kept, rows))
        if len(words := np.flatnonzero(word_totals(training))):
            rounds.append(_Fold(words, fit_all(training[:, words], kept, step, {}), kept, rows, held_out[:, words]))
    return "Fitted on each half of the documents and scored on the other", rounds


def per_token(loss: Floats, tokens: Floats, unit_ids: Ints) -> Estimate:
    """From each document's loss and tokens."""
    ratio = float(loss.sum() / tokens.sum())
    if effective_units(tokens > 0, unit_ids) < FEWEST_UNITS:
        return Estimate(ratio, np.nan, np.nan)
    # What leaving a unit out would change. A long one pulls the ratio towards itself, and so looks too typical.
    tokens_elsewhere = tokens.sum() - np.bincount(unit_ids, tokens)[unit_ids]
    return interval(ratio, (loss - ratio * tokens) / tokens_elsewhere, unit_ids)


def judge(lexicon: Lexicon, progress: Progress) -> ModelComparison | None:
    """None if no documents can be held out."""
    description, rounds = _folds(lexicon, progress)
    rounds = [part for part in rounds if part.held_out.nnz]
    if not rounds:
        return None
    band_of = np.searchsorted(BAND_STARTS, lexicon.statistics.count, side="right")
    of_words = np.zeros((len(RIVALS), len(band_of)))
    occurrences = np.zeros(len(band_of))
    of_documents = []
    tokens = []
    for part in rounds:
        lengths = Lengths(lexicon.vocabulary.dataset.counts.held_out_lengths(part.training_rows, part.rows))
        bands = band_of[part.words]
        found = np.zeros((len(RIVALS), len(part.rows), len(BANDS)))
        for model, fit in enumerate(part.fits):
            by_word, by_band = losses(
                fit.family, fit.shared, fit.own, part.held_out, lengths, progress.part(0, 0), bands
            )
            of_words[model, part.words] += by_word
            found[model, :, : by_band.shape[1]] = by_band
        occurrences[part.words] += word_totals(part.held_out)
        of_documents.append(found)
        tokens.append(part.held_out @ np.eye(len(BANDS))[bands])
    loss = np.concatenate(of_documents, axis=1)
    size = np.concatenate(tokens)
    loss[..., 0] = loss.sum(axis=-1)
    size[:, 0] = size.sum(axis=-1)
    unit_ids = unit_ids_of(lexicon.corpus.targets, np.concatenate([part.rows for part in rounds]))
    loglog, unigram = (list(RIVALS).index(name) for name in ("loglog", "unigram"))
    scores = {
        title: {
            name: HeldOutLoss(
                per_token(loss[model, :, band], size[:, band], unit_ids),
                per_token(loss[model, :, band] - loss[loglog, :, band], size[:, band], unit_ids),
            )
            for model, name in enumerate(RIVALS)
        }
        for band, title in enumerate(BANDS)
        if size[:, band].any()
    }
    judged = (lexicon.statistics.documents >= FEWEST_DOCUMENTS) & (occurrences > 0)
    gain = (of_words[unigram] - of_words.min(axis=0)) / np.where(judged, occurrences, np.nan)
    return ModelComparison(description, scores, np.where(judged, of_words.argmin(axis=0), -1), gain)


UNSEEN_LENGTHS = "The interval does not allow for documents far longer than any held out."
NEGLIGIBLE = 0.0005  # nats per token; it shows as 0.000


def in_a_sentence(name: str) -> str:
    title = RIVALS[name].title
    return title if name in ("poisson", "waring") else title.lower().replace(", own", " with its own")


def model_comparison_table(model_comparison: ModelComparison) -> Table:
    """Rows are indices into RIVALS."""
    told = ["yes" if family.uses_length else "no" for family in RIVALS.values()]
    columns = [
        Column("model", "Model", [family.title for family in RIVALS.values()]),
        Column("told_length", "Knows length", told, help="Whether the model is told each document's length."),
    ]
    for band, scores in model_comparison.scores.items():
        estimates = [score.nats_per_token for score in scores.values()]
        key = "all" if band == BANDS[0] else band
        help = "Negative log-likelihood per token of these words."
        column = estimated(key, band, estimates, ".3f", f"{help} {UNSEEN_LENGTHS}")
        if not scores["loglog"].has_intervals:
            column = replace(column, intervals=None, help=f"{help} The documents are too few to judge its error.")
        columns.append(column)
    return Table(columns, np.arange(len(RIVALS))).sorted_by("all", descending=False)


def verdict(scores: dict[str, HeldOutLoss]) -> str:
    if not scores["loglog"].has_intervals:
        return "The held-out documents are too few to judge which model is better."

    def titles(chosen: Callable[[Estimate], bool]) -> str:
        rivals = (name for name, score in scores.items() if name != "loglog" and chosen(score.against_loglog))
        return joined([in_a_sentence(name) for name in rivals])

    def clear(difference: Estimate) -> bool:
        return difference.low * difference.high > 0 and abs(difference.value) >= NEGLIGIBLE

    clauses = {
        "is beaten by {}": titles(lambda difference: clear(difference) and difference.value < 0),
        "beats {}": titles(lambda difference: clear(difference) and difference.value > 0),
        "cannot be told from {}": titles(lambda difference: not clear(difference)),
    }
    return f"Log-log {'; it '.join(clause.format(names) for clause, names in clauses.items() if names)}."
