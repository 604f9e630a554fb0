"""How words behave in a corpus or one of its classes, alone and against other documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools
from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.settings import Settings, setting
from ...base.table import Table
from ...base.wording import counted
from ...distributions.intervals import CorrectedExponent
from ...distributions.paper import PaperLogLog
from ...distributions.registry import FAMILIES
from ...features.dataset import Dataset
from ...runtime.sparse import document_frequencies
from .distribution_model import DistributionModel, FitOutcome
from .exponents import corrected_exponent
from .keyness import Keyness, keyness, other_classes, other_corpus
from .lexicon import Lexicon, Vocabulary, find_class
from .model_comparison import judge
from .overview import opening_word
from .profile import Profile, Subject, profile
from .quasi_poisson import Subcorpus
from .query import Query
from .tables import word_table

REST = -1
Reference = int | Dataset | None  # for keyness: a class, the REST, a second corpus, or nothing


def fit_distribution(dataset: Dataset, name: str, progress: Progress, solver: str = "exact") -> FitOutcome:
    """Fitted to the training documents and scored on any test documents."""
    check_distribution(name, solver)
    return DistributionModel.fitted(dataset, PaperLogLog() if solver == "paper" else FAMILIES[name], progress)


def check_distribution(name: str, solver: str) -> None:
    if name not in FAMILIES:
        raise LogLogError(f"There is no distribution “{name}”. Choose from: {', '.join(FAMILIES)}.")
    if solver == "paper" and name != "loglog":
        raise LogLogError("The paper's solver fits only the loglog model.")


def class_named(dataset: Dataset, name: str) -> int | None:
    return find_class(dataset.corpus, name) if name else None


def fit_lexicon(dataset: Dataset, label: int | None, progress: Progress, earlier: Lexicon | None = None) -> Lexicon:
    """Of all training documents, or one class of them. `earlier`, of the same dataset, lends its vocabulary."""
    return Lexicon.of(earlier.vocabulary if earlier else Vocabulary.of(dataset), label, progress)


def default_reference(lexicon: Lexicon) -> Reference:
    """A class is set against the rest, if there is a rest."""
    members = lexicon.corpus.targets.scheme.members
    return None if lexicon.label is None or members[:, lexicon.label].all() else REST


@dataclass(frozen=True, eq=False)
class Contrast:
    """A lexicon's documents set against others."""

    keyness: Keyness
    others: Subcorpus
    warnings: list[str]

    def other_exponent(self, progress: Progress) -> CorrectedExponent:
        return corrected_exponent(self.others, progress)


def _overlap(lexicon: Lexicon, reference: Reference) -> str:
    """A word on the documents that have both codes."""
    targets = lexicon.corpus.targets
    if not isinstance(reference, int) or reference in (REST, lexicon.label) or lexicon.label is None:
        return ""
    both = int(targets.has(lexicon.rows, reference).sum())
    own = targets.scheme.outputs[lexicon.label]
    return f"{counted(both, 'document has', 'documents have')} both codes, counted only for “{own}”." if both else ""


def contrast_with(lexicon: Lexicon, reference: Reference) -> Contrast | None:
    if reference is None:
        return None
    if isinstance(reference, Dataset):
        others = other_corpus(lexicon, reference)
    else:
        others = other_classes(lexicon, None if reference == REST else reference)
    found = keyness(lexicon, others)
    return Contrast(found, others, list(filter(None, [found.warning, _overlap(lexicon, reference)])))


@dataclass(frozen=True)
class KeywordSettings(Settings):
    direction: str = setting(
        "both",
        "Direction",
        "With keyness: list only the words that are commoner here, or only those that are rarer.",
        choices={"both": "Commoner or rarer", "more": "Commoner here", "less": "Rarer here"},
    )
    max_fdr: float = setting(
        1.0, "Highest FDR", "With keyness: list only the words with at most this FDR.", bounds=(0, 1)
    )
    min_documents: int = setting(
        0,
        "Least documents",
        "With keyness: list only the words in so many documents, on the side that uses them more.",
        bounds=(0, 10**6),
    )


def keywords_among(lexicon: Lexicon, contrast: Contrast, settings: KeywordSettings) -> Bools:
    g2 = contrast.keyness.g2
    kept = {"both": np.ones(len(g2), bool), "more": g2 > 0, "less": g2 < 0}[settings.direction]
    if settings.max_fdr < 1:
        kept &= contrast.keyness.q <= settings.max_fdr
    if settings.min_documents:
        here = np.append(lexicon.statistics.documents, np.zeros(len(contrast.keyness.further), int))
        documents = np.where(g2 < 0, document_frequencies(contrast.others.matrix), here)
        kept &= documents >= settings.min_documents
    return kept


@dataclass(frozen=True, eq=False)
class WordReport:
    """All that the window works out step by step about a lexicon."""

    table: Table
    contrast: Contrast | None
    a: float | None
    a_corrected: CorrectedExponent
    other_a_corrected: CorrectedExponent | None  # None without a contrast
    warnings: list[str]


def report_words(
    lexicon: Lexicon, reference: Reference, progress: Progress, keywords: KeywordSettings | None = None
) -> WordReport:
    if keywords and keywords.changes() and reference is None:
        raise LogLogError(
            "Keywords can be filtered only when there is something to compare with: name a class, or a second corpus."
        )
    contrast, fit = contrast_with(lexicon, reference), lexicon.fits["loglog"]
    other_a = contrast.other_exponent(progress.part(0, 0)) if contrast else None
    table = word_table(lexicon, judge(lexicon, progress), contrast.keyness if contrast else None)
    if contrast and keywords:
        table = Table(table.columns, table.rows[keywords_among(lexicon, contrast, keywords)[table.rows]])
    warnings = [*(contrast.warnings if contrast else []), *fit.warnings]
    return WordReport(table, contrast, fit.a, lexicon.uncertainty["loglog"].a, other_a, warnings)


def subject_of(lexicon: Lexicon, sought: str | Query | None, progress: Progress) -> Subject:
    """A word as the vocabulary keys it, or something typed. By default, one that is worth a look."""
    if isinstance(sought, Query):
        return Subject.of_query(lexicon, sought, progress)
    if sought is None:
        return Subject.of_word(lexicon, opening_word(lexicon.measured))
    if (word := lexicon.vocabulary.find_key(sought)) is None:
        return Subject.of_query(lexicon, Query(sought), progress)
    return Subject.of_word(lexicon, word)


def fits_its_class(lexicon: Lexicon) -> bool:
    """False once a label edit has given the class other documents."""
    targets = lexicon.corpus.targets
    rows = targets.train_rows
    return np.array_equal(lexicon.rows, rows if lexicon.label is None else rows[targets.has(rows, lexicon.label)])


def word_figures(
    dataset: Dataset,
    words: Sequence[str | Query | None],
    progress: Progress,
    known: Lexicon | None = None,
    curves: Sequence[str] = (),
    labels: Sequence[int] = (),
) -> list[Profile]:
    """Of the documents that `known` describes, or else of all."""
    lexicon = (
        known
        if known and fits_its_class(known)
        else fit_lexicon(dataset, known.label if known else None, progress, known)
    )
    after = progress.part(1, 1)
    return [profile(subject_of(lexicon, each, after), curves, labels, after) for each in words]
