"""The report's section on the shares. Its charts are tables with a bar in each row, so they need no picture."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..analyses.shares.checking import Check
from ..analyses.shares.sentences import (
    CLEAR,
    column_name,
    counted_sentence,
    footing,
    groups_sentence,
    is_mean,
    more_labels_sentence,
    usual_column,
)
from ..analyses.shares.shares import WHOLE, Shares
from ..analyses.shares.tables import difference_table, share_table
from ..base.table import Table
from ..classifiers.registry import parse_classifier
from ..evaluation.tables import class_scores

MOST_CHARTS = 8  # classes that are shown by group; the commonest
MOST_DIFFERENCES = 15
COLOURS = 8  # that the style sheet has


class Bar(NamedTuple):
    """Its places are percentages of the bar's full length."""

    value: float
    low: float
    high: float
    colour: int


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    sentence: str
    table: Table
    marks: list[Bar | None]  # for each row of the table
    differences: Table | None = None


def _mark(shares: Shares, row: int, column: int) -> Bar | None:
    ends = np.array(shares.figures.at(row, column))
    if is_mean(shares, column):
        ends = (ends - shares.scheme.values[0]) / (np.ptp(shares.scheme.values) or 1)
    value, low, high = (100 * ends).round(2).tolist()
    return None if np.isnan(value) else Bar(value, low, high, 0 if is_mean(shares, column) else column % COLOURS)


def _without(table: Table, *keys: str) -> Table:
    return Table([column for column in table.columns if column.key not in keys], table.rows)


def _of_whole(shares: Shares) -> Chart:
    outputs = len(shares.scheme.outputs)
    rows = np.arange(outputs)
    order = np.array(shares.order)
    table = Table(_without(share_table(shares), "group", "documents", "labels").columns, order)
    return Chart("", "", table, [_mark(shares, WHOLE, column) for column in rows.tolist()])


def _by_group(shares: Shares, column: int) -> Chart:
    assert shares.breakdown
    table = _without(share_table(shares, column), "class")
    differences = _without(difference_table(shares, column), "class")
    what = "Mean rating" if is_mean(shares, column) else f"“{column_name(shares, column)}”"
    return Chart(
        f"{what} by {shares.breakdown.field}",
        groups_sentence(shares, column),
        table,
        [_mark(shares, row, column) for row in table.rows.tolist()],
        Table(differences.columns, differences.rows[:MOST_DIFFERENCES]) if len(differences.rows) else None,
    )


def shares_section(shares: Shares) -> dict[str, Any]:
    whole = _of_whole(shares)
    columns = whole.table.rows[:MOST_CHARTS].tolist() if shares.mean_column is None else [shares.mean_column]
    if shares.is_mirrored:
        columns = [usual_column(shares)]
    marks = whole.marks
    checks = [
        Chart(f"“{each.field}”, checked", each.sentence(shares), each.table(shares), marks)
        for each in filter(None, [Check.of(shares)])
    ]
    model = parse_classifier(shares.settings.model).caption if shares.settings.model else "the Label page's SVM"
    by_group = [shares] if shares.breakdown else []
    if shares.breakdown and shares.breakdown.parts:
        by_group.insert(0, replace(shares, breakdown=shares.breakdown.parts[0]))
    return {
        "model": model,
        "footing": footing(shares),
        "clear": CLEAR if shares.cross_fit else "",
        "notes": list(filter(None, [counted_sentence(shares), more_labels_sentence(shares)])),
        "charts": [whole, *(_by_group(each, column) for each in by_group for column in columns), *checks],
        "classes": class_scores(shares.scheme, shares.metrics) if shares.metrics else None,
    }
