"""Tables of a lexicon's words, and of the words that go together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.table import Column, Table, coded
from ...base.wording import p_text
from ...distributions.own_exponent import FEWEST_DOCUMENTS
from ...distributions.registry import RIVALS
from .collocates import Collocates
from .goodness import LEVEL
from .keyness import Keyness
from .lexicon import Lexicon
from .model_comparison import ModelComparison
from .ngrams import Ngrams

OF_SHAPE = "variance_over_mean", "repeat_rate", "b", "burstiness", "loglog_p"
SPELLING = "In its commonest spelling."


def word_column(lexicon: Lexicon, help: str = "", further: Sequence[str] = ()) -> Column:
    names = [*lexicon.vocabulary.names, *further] if further else lexicon.vocabulary.names
    return Column("word", "Word", names, help=help, ranks=None if further else np.arange(len(names)))


def per_million_column(rates: Floats, key: str = "per_million", title: str = "Per million") -> Column:
    return Column(
        key, title, rates, ",.1f", "Per million running words, those that the text settings leave out included."
    )


def _best_model_column(best: Ints, held_out: str) -> Column:
    """Files get a model's name, and the screen its title."""
    titles = [*(family.title for family in RIVALS.values()), ""]
    column = coded(
        "best_model", "Best model", best, list(RIVALS), f"The model that predicts its counts best. {held_out}"
    )
    return replace(column, shown=lambda row: titles[best[row]])


def by_significance(keyness: Keyness) -> Floats:
    """G², but between the significant words of either sign stand all the others, by their count."""
    return np.where(keyness.is_significant, keyness.g2, 1e-3 * keyness.count / max(keyness.count.sum(), 1))


def keyness_columns(keyness: Keyness) -> list[Column]:
    return [
        Column(
            "g2",
            "Keyness",
            keyness.g2,
            ",.1f",
            "G². How surprising the difference in counts is; negative where the word is rarer here. "
            "It overstates bursty words, so those whose FDR is above 0.05 are sorted as if it were nearly 0.",
            ranks=by_significance(keyness),
        ),
        Column(
            "log_ratio",
            "Log ratio",
            keyness.log_ratio,
            "+.2f",
            "Each +1 doubles the word's rate here against the others. If either count is 0, only the sign is sure.",
        ),
        Column(
            "q",
            "FDR",
            keyness.q,
            ".2g",
            "False-discovery rate, q, of a test that compares documents rather than tokens. "
            "Among words below 0.05, one in twenty at most is expected to be a fluke.",
            shown=lambda word: p_text(float(keyness.q[word])),
            least_first=True,
        ),
        Column("reference_count", "Other count", keyness.reference_count, ",", "Count in the documents compared with."),
    ]


def _fits(p: float) -> str:
    return "" if np.isnan(p) else f"yes ({p:.2f})" if p >= LEVEL else "no"


def _lengthened(column: Column, more: int) -> Column:
    """For words that these documents lack: none of whatever is counted, and otherwise blanks."""
    values, shown = column.values, column.shown
    if not more:
        return column
    known = len(values if isinstance(values, np.ndarray) else np.asarray(column.ranks))
    if isinstance(values, np.ndarray):
        is_count = values.dtype.kind != "f" or column.key == "per_million"
        column = replace(column, values=np.append(values, np.full(more, 0 if is_count else np.nan)))
    else:
        ranks, own = np.append(np.asarray(column.ranks), np.full(more, np.nan)), column
        column = replace(column, values=lambda row: str(own.cell(row)) if row < known else "", ranks=ranks)
    return replace(column, shown=shown and (lambda row: shown(row) if row < known else ""))


def word_table(
    lexicon: Lexicon, model_comparison: ModelComparison | None = None, keyness: Keyness | None = None
) -> Table:
    words = np.arange(len(lexicon.vocabulary.terms))
    statistics = lexicon.statistics
    held_out = f"Judged on held-out documents; blank below {FEWEST_DOCUMENTS} documents."
    columns = [
        word_column(lexicon, SPELLING),
        Column("count", "Count", statistics.count, ",", "Occurrences in these documents."),
        Column("documents", "Docs", statistics.documents, ",", "Documents in which it occurs."),
        Column(
            "variance_over_mean",
            "Variance/mean",
            statistics.variance_ratio,
            ",.2f",
            "Variance over mean of its count per document. Near 1 for a rare word scattered at random. "
            "Very common words score high just because documents differ in length.",
        ),
        Column(
            "repeat_rate",
            "Repeats",
            statistics.repeat_rate,
            ".0%",
            "P(x≥2 | x≥1). Of the documents that use it, the share that use it again.",
        ),
        Column(
            "dispersion",
            "Unevenness",
            statistics.dispersion,
            ".3f",
            "Gries's DP. 0 if it is spread evenly through the corpus, near 1 if it keeps to a few documents.",
        ),
        per_million_column(statistics.count * 1e6 / lexicon.lengths.total),
        Column(
            "b",
            "b",
            lexicon.by_word(np.exp(lexicon.fits["loglog"].own)),
            "#.3g",
            "The word's own number in the log-log model. Larger means commoner.",
        ),
        _best_model_column(model_comparison.best if model_comparison else np.full(len(words), -1), held_out),
        Column(
            "gain_over_unigram",
            "Gain",
            model_comparison.gain if model_comparison else np.full(len(words), np.nan),
            ".2f",
            f"Nats per occurrence that the best model saves over unigram. {held_out}",
        ),
        Column(
            "burstiness",
            "Burstiness",
            statistics.burstiness,
            ",.2f",
            "Variance over mean, allowing for the documents' lengths. Near 1 for a word scattered at random.",
        ),
        Column(
            "loglog_p",
            "Log-log fits (p)",
            lexicon.loglog_p,
            ".2g",
            "Whether chance explains the gaps between the word's counts and its curve. Blank if too few to judge.",
            shown=lambda word: _fits(float(lexicon.loglog_p[word])),
            least_first=True,
        ),
    ]
    if keyness is None:
        return Table(columns, lexicon.present).sorted_by("count", descending=True)
    columns = [_lengthened(each, len(keyness.further)) for each in columns[1:]]
    columns = [word_column(lexicon, SPELLING, keyness.further), columns[0], *keyness_columns(keyness), *columns[1:]]
    return Table(columns, np.argsort(-keyness.g2, kind="stable"))


def keyword_table(lexicon: Lexicon, keyness: Keyness, kept: Bools) -> Table:
    count = Column("count", "Count", keyness.count, ",", "Occurrences in these documents.")
    g2, log_ratio, q, other = keyness_columns(keyness)
    columns = [word_column(lexicon, SPELLING, keyness.further), replace(g2, ranks=None), log_ratio, q, count, other]
    return Table(columns, np.flatnonzero(kept & (keyness.g2 != 0))).sorted_by("g2", descending=True)


def words_used(table: Table) -> int:
    """Keyness also lists the words that only other documents use, and those are no part of this vocabulary."""
    return int(np.count_nonzero(np.asarray(table.column("count").values)[table.rows]))


def for_screen(lexicon: Lexicon, model_comparison: ModelComparison | None, keyness: Keyness | None) -> Table:
    """With burstiness and fit in view and as the histogram has them, and keyness never without its FDR."""
    table = word_table(lexicon, model_comparison, keyness)
    if lexicon.passages:
        own = {each.key: each for each in word_table(lexicon.measured, None, keyness).columns if each.key in OF_SHAPE}
        table = Table([own.get(each.key, each) for each in table.columns], table.rows)
    if keyness:
        table = table.sorted_by("g2", descending=True)
    *others, burstiness, fit = table.columns
    place = others.index(table.column("documents")) + 1
    columns = [*others[:place], burstiness, fit, *others[place:]]
    columns.sort(key=lambda column: column.key not in ("word", "g2", "q"))
    return Table(columns, table.rows)


FEWEST_TOGETHER = 2


def collocate_table(collocates: Collocates) -> Table:
    lexicon = collocates.lexicon
    columns = [
        word_column(lexicon),
        Column(
            "log_dice",
            "Log-Dice",
            collocates.log_dice,
            ".2f",
            "14 if the two always go together; each point less halves that.",
        ),
        Column("together", "Together", collocates.together, ",", "Its occurrences within the span."),
        Column("count", "Count", lexicon.statistics.count, ",", "Its occurrences anywhere."),
        Column(
            "mi",
            "MI",
            collocates.mutual_information,
            ".2f",
            "Mutual information: log₂ of observed over expected. It favours rare words.",
        ),
        Column(
            "t",
            "t",
            collocates.t,
            ".2f",
            "The t-score: observed less expected, over the root of observed. It favours common words.",
        ),
        Column("g2", "G²", collocates.g2, ",.1f", "The log-likelihood ratio; negative for a word that keeps away."),
    ]
    return Table(columns, np.flatnonzero(collocates.together >= FEWEST_TOGETHER)).sorted_by("log_dice", descending=True)


def ngram_table(ngrams: Ngrams) -> Table:
    columns = [
        Column("cluster", "N-gram", ngrams.text, ranks=np.arange(len(ngrams.count))),
        Column("count", "Count", ngrams.count, ","),
        Column("documents", "Docs", ngrams.documents, ",", "Documents in which it occurs."),
        per_million_column(ngrams.count * 1e6 / ngrams.lexicon.lengths.total),
    ]
    return Table(columns, np.arange(len(ngrams.count))).sorted_by("count", descending=True)
