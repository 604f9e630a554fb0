"""Documents for the report to quote: some of each class, and a model's most confident errors."""

from textwrap import shorten
from typing import NamedTuple

import numpy as np

from ..analyses.shares.shares import Shares
from ..evaluation.comparison import Comparison, Result
from ..evaluation.tables import error_table
from ..features.dataset import Dataset

EACH = 3
MOST_ERRORS = 5
MOST_CLASSES = 20
CHARACTERS = 320


class Example(NamedTuple):
    text: str
    note: str


def _quoted(dataset: Dataset, row: int, note: str) -> Example:
    documents = dataset.corpus.documents
    text = " ".join(documents.text(row, 8 * CHARACTERS).split())
    cut = shorten(text, CHARACTERS, placeholder=" …")
    return Example(cut if len(cut) > CHARACTERS // 2 else text[:CHARACTERS], f"{documents.ids[row]} · {note}")


def _of_classes(dataset: Dataset, shares: Shares | None) -> list[tuple[str, list[Example]]]:
    """Taken at even steps, and not the clearest, which would flatter the class."""
    targets = dataset.corpus.targets
    rows = shares.sample.rows if shares else targets.labelled(np.arange(len(targets)))
    groups = []
    for output, name in enumerate(targets.scheme.outputs[:MOST_CLASSES]):
        own = rows[targets.has(rows, output)]
        chosen = [int(part[len(part) // 2]) for part in np.array_split(own, EACH) if len(part)]
        groups.append((f"“{name}”", [_quoted(dataset, row, f"labelled {targets.label(row)}") for row in chosen]))
    return groups


def _errors(dataset: Dataset, comparison: Comparison, result: Result) -> tuple[str, list[Example]]:
    table = error_table(comparison, result)
    label, predicted = table.column("class").text, table.column("predicted").text
    return f"The worst errors of {result.classifier.caption}", [
        _quoted(dataset, int(comparison.plan.rows[place]), f"labelled {label(place)} · predicted {predicted(place)}")
        for place in table.rows[:MOST_ERRORS].tolist()
    ]


def examples_of(
    dataset: Dataset, shares: Shares | None, scored: tuple[Comparison, Result] | None
) -> list[tuple[str, list[Example]]]:
    groups = _of_classes(dataset, shares)
    if scored and scored[0].fingerprint == dataset.fingerprint:
        groups.append(_errors(dataset, *scored))
    return [group for group in groups if group[1]]
