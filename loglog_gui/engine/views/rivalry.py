"""How the term-frequency models did against each other, as a table and as a sentence."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..base.table import Column, Table, estimated
from ..base.uncertainty import Estimate
from ..base.wording import joined
from ..distributions.registry import RIVALS
from ..lexicon.rivalry import BANDS, HeldOutLoss, Rivalry

UNSEEN_LENGTHS = "The interval does not allow for documents far longer than any held out."
NEGLIGIBLE = 0.0005  # nats per token; it shows as 0.000


def in_a_sentence(name: str) -> str:
    title = RIVALS[name].title
    return title if name in ("poisson", "waring") else title.lower().replace(", own", " with its own")


def rivalry_table(rivalry: Rivalry) -> Table:
    """Rows are indices into RIVALS."""
    told = ["yes" if family.uses_length else "no" for family in RIVALS.values()]
    columns = [
        Column("model", "Model", [family.title for family in RIVALS.values()]),
        Column("told_length", "Knows length", told, help="Whether the model is told each document's length."),
    ]
    for band, scores in rivalry.scores.items():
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
