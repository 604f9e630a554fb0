"""Tables of the words that go together: collocates and clusters."""

import numpy as np

from ..base.table import Column, Table
from ..lexicon.clusters import Clusters
from ..lexicon.collocates import Collocates
from .word_table import PER_MILLION_HELP

FEWEST_TOGETHER = 2


def collocate_table(collocates: Collocates) -> Table:
    lexicon = collocates.lexicon
    columns = [
        Column("word", "Word", lexicon.vocabulary.names, ranks=np.arange(len(lexicon.vocabulary.names))),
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


def cluster_table(clusters: Clusters) -> Table:
    columns = [
        Column("cluster", "Cluster", clusters.text, ranks=np.arange(len(clusters.count))),
        Column("count", "Count", clusters.count, ","),
        Column("documents", "Docs", clusters.documents, ",", "Documents in which it occurs."),
        Column(
            "per_million",
            "Per million",
            clusters.count * 1e6 / clusters.lexicon.lengths.total,
            ",.1f",
            PER_MILLION_HELP,
        ),
    ]
    return Table(columns, np.arange(len(clusters.count))).sorted_by("count", descending=True)
