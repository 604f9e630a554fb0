"""Trends as tables."""

import numpy as np

from ...base.table import Column, Table, coded
from ..words.lexicon import Lexicon
from ..words.tables import PER_MILLION_HELP
from .trends import RateChange, Trends

FDR_HELP = (
    "False-discovery rate, of a test that allows for bursts. "
    "A large rise with a high FDR may come from a few documents. Sort by this for the changes that are surest."
)


def trend_table(trends: Trends) -> Table:
    """A row for each word in each group."""
    series = trends.series
    words, groups = np.divmod(np.arange(len(trends.lines) * len(series.names)), len(series.names))
    rates = np.array([line.per_million for line in trends.lines]).reshape(-1, 3)
    chance = "An end of the 95% interval, which allows for bursts."
    columns = [
        coded("word", "Word", words, [line.word for line in trends.lines]),
        coded("value", (series.period or series.field).capitalize(), groups, series.names),
        Column("per_million", "Per million", rates[:, 0], ",.1f", PER_MILLION_HELP),
        Column("low", "From", rates[:, 1], ",.1f", chance),
        Column("high", "To", rates[:, 2], ",.1f", chance),
        Column("count", "Count", np.array([line.counts for line in trends.lines], np.int64).ravel(), ","),
        Column("running_words", "Running words", trends.running_words[groups], ","),
    ]
    return Table(columns, np.arange(len(words)))


def change_table(lexicon: Lexicon, change: RateChange) -> Table:
    """The risers first. Rows are the lexicon's words."""
    names = lexicon.vocabulary.names
    keyness = change.keyness
    columns = [
        Column("word", "Word", names, ranks=np.arange(len(names))),
        Column(
            "rise",
            "Rise (G²)",
            keyness.g2,
            "+,.1f",
            "G² of the later half against the earlier. Sort again for the fallers.",
        ),
        Column("earlier", "Earlier, per million", change.earlier, ",.1f", PER_MILLION_HELP),
        Column("later", "Later, per million", change.later, ",.1f", PER_MILLION_HELP),
        Column("q", "FDR", keyness.q, ".2g", FDR_HELP, least_first=True),
    ]
    return Table(columns, np.flatnonzero(change.earlier + change.later)).sorted_by("rise", descending=True)


def halves_sentence(first_later: str) -> str:
    return f"From “{first_later}” on, against all before it"
