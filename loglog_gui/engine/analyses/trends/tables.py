"""Trends as tables."""

import numpy as np

from ...base.table import Column, Table, coded
from ..words.lexicon import Lexicon
from ..words.tables import keyness_columns, per_million_column, word_column
from .trends import RateChange, Trends


def trend_table(trends: Trends) -> Table:
    """A row for each word in each group."""
    series = trends.series
    words, groups = np.divmod(np.arange(len(trends.lines) * len(series.names)), len(series.names))
    rates = np.array([line.per_million for line in trends.lines]).reshape(-1, 3)
    chance = "An end of the 95% interval, which allows for bursts."
    columns = [
        coded("word", "Word", words, [line.word for line in trends.lines]),
        coded("value", (series.period or series.field).capitalize(), groups, series.names),
        per_million_column(rates[:, 0]),
        Column("low", "From", rates[:, 1], ",.1f", chance),
        Column("high", "To", rates[:, 2], ",.1f", chance),
        Column("count", "Count", np.array([line.counts for line in trends.lines], np.int64).ravel(), ","),
        Column("running_words", "Running words", trends.running_words[groups], ","),
    ]
    return Table(columns, np.arange(len(words)))


def change_table(lexicon: Lexicon, change: RateChange, every: bool) -> Table:
    """The risers first, and unless `every` only the significant. Rows are the lexicon's words."""
    keyness = change.keyness
    _, log_ratio, q, _ = keyness_columns(keyness)
    columns = [
        word_column(lexicon),
        Column(
            "rise",
            "Rise (G²)",
            keyness.g2,
            "+,.1f",
            "G² of the later half against the earlier. Sort again for the fallers.",
        ),
        per_million_column(change.earlier, "earlier", "Earlier, per million"),
        per_million_column(change.later, "later", "Later, per million"),
        log_ratio,
        q,
    ]
    kept = change.earlier + change.later > 0 if every else keyness.is_significant
    return Table(columns, np.flatnonzero(kept)).sorted_by("rise", descending=True)


def halves_sentence(first_later: str) -> str:
    return f"From “{first_later}” on, against all before it"
