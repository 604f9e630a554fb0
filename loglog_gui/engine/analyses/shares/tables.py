"""The shares as tables and records, and the documents behind one."""

from dataclasses import replace
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from ...base.arrays import Ints
from ...base.table import Column, Table, coded
from ...tasks.rules import named
from ..summary import opening_column
from .sentences import COUNTS_ARE_BIASED, column_name, is_mean
from .shares import WHOLE, Figures, Shares

EVERYTHING = "All documents"
MOST_PAIRED = 30  # groups; with more, each is set only against the next


def row_names(shares: Shares) -> tuple[str, ...]:
    return EVERYTHING, *shares.group_names


def _estimates(key: str, title: str, figures: Figures, cells: tuple[Ints, Ints], format: str, help: str) -> Column:
    value, low, high = (each[cells] for each in figures)
    return Column(key, title, value, format, help, intervals=np.column_stack([low, high]))


def _shown(shares: Shares, column: Column) -> Column:
    return column if shares.cross_fit else replace(column, intervals=None)


def _cells(rows: int, columns: list[int]) -> tuple[Ints, Ints]:
    return np.repeat(np.arange(rows), len(columns)), np.tile(columns, rows)


def _share_columns(shares: Shares, cells: tuple[Ints, Ints]) -> list[Column]:
    rows, columns = cells
    of_mean = is_mean(shares, int(columns[0]))
    key, format = ("mean", ".2f") if of_mean else ("share", ".1%")
    moments = shares.moments
    return [
        coded("group", shares.breakdown.field if shares.breakdown else "Group", rows, row_names(shares)),
        *([] if of_mean else [coded("class", "Class", columns, shares.scheme.outputs)]),
        _estimates(key, key.title(), shares.figures, cells, format, "Corrected by the random labels; 95% interval."),
        Column("counted", "Uncorrected", shares.counted[cells], format, COUNTS_ARE_BIASED),
        Column("documents", "Documents", moments.documents[rows, 0].astype(int), ",", "All, of whatever class."),
        Column("labels", "Labels", moments.labels[cells].astype(int), ",", "Those drawn at random."),
    ]


def share_table(shares: Shares, column: int | None = None) -> Table:
    """Of one class or the mean, or by default of every class. Rows run through the classes, group by group."""
    cells = _cells(len(row_names(shares)), list(range(len(shares.scheme.outputs))) if column is None else [column])
    is_of_classes = not shares.breakdown and not is_mean(shares, int(cells[1][0]))
    left_out = ["group", "documents", "labels"] if is_of_classes else []
    left_out += ["counted", "labels"] if shares.cross_fit is None else []
    columns = [_shown(shares, each) for each in _share_columns(shares, cells) if each.key not in left_out]
    if shares.breakdown and shares.breakdown.parts:  # in a column each, so that the table can be pivoted
        places = np.array([(-1, -1), *shares.breakdown.cells])[cells[0]] + 1
        columns[:1] = (
            coded(key, part.field, own, (EVERYTHING, *part.names))
            for key, part, own in zip(("group", "period"), shares.breakdown.parts, places.T, strict=True)
        )
    return Table(columns, np.arange(len(cells[0])))


def _pairs(shares: Shares) -> tuple[Ints, Ints]:
    rows = np.flatnonzero(~np.isnan(shares.figures.value).all(axis=1))[1:].tolist()
    first, second = (
        np.array([*(combinations(rows, 2) if len(rows) <= MOST_PAIRED else pairwise(rows))], int).reshape(-1, 2).T
    )
    return first, second


def _difference_columns(shares: Shares, columns: list[int], first: Ints, second: Ints) -> list[Column]:
    pairs, of = cells = _cells(len(first), columns)
    at_once = shares.differences(first, second, len(first))
    is_clear = (at_once.low[cells] > 0) | (at_once.high[cells] < 0)
    names = row_names(shares)
    clear = f"Whether it is beyond the margin of error, allowing for all {len(first):,} comparisons (Bonferroni)."
    help = "The first group's figure less the second's, with its 95% interval."
    format = "z.2f" if is_mean(shares, columns[0]) else "z.1%"
    return [
        coded("group", "Higher", first[pairs], names),
        coded("other", "Lower", second[pairs], names),
        coded("class", "Class", of, [column_name(shares, each) for each in range(max(columns) + 1)]),
        _estimates("difference", "Difference", shares.differences(first, second), cells, format, help),
        coded("clear", "Clear", is_clear.astype(int), ("no", "yes"), clear),
    ]


def _in_points(column: Column) -> Column:
    """A difference written as 20% might be read as a fifth more."""
    intervals = None if column.intervals is None else 100 * column.intervals
    values = 100 * np.asarray(column.values)
    return replace(column, key="points", title="Points", values=values, format="z.1f", intervals=intervals)


def difference_table(shares: Shares, column: int) -> Table:
    """The widest gap first."""
    first, second = _pairs(shares)
    value = shares.figures.value[:, column]
    higher, lower = np.where(value[first] >= value[second], (first, second), (second, first))
    columns = [_shown(shares, each) for each in _difference_columns(shares, [column], higher, lower)]
    if not is_mean(shares, column):
        columns[3] = _in_points(columns[3])
    return Table(columns if shares.cross_fit else columns[:-1], np.argsort(value[lower] - value[higher], kind="stable"))


def _records(columns: list[Column], key: str) -> list[dict[str, Any]]:
    table = Table(columns, np.arange(len(np.asarray(next(each for each in columns if each.key == key).values))))
    return [{name.removeprefix(f"{key}_"): cell for name, cell in each.items()} for each in table.flat().records()]


def share_records(shares: Shares) -> dict[str, list[dict[str, Any]]]:
    """For JSON and the API. The whole corpus's group is None, and so is the class of a difference in mean rating."""
    rows = len(row_names(shares))
    outputs = list(range(len(shares.scheme.outputs)))
    mean = shares.mean_column
    records = _records(_share_columns(shares, _cells(rows, outputs)), "share")
    means = [] if mean is None else _records(_share_columns(shares, _cells(rows, [mean])), "mean")
    for record in (*records[: len(outputs)], *means[:1]):
        record["group"] = None
    differences = _records(_difference_columns(shares, outputs, *_pairs(shares)), "difference")
    if mean is not None:
        of_means = _records(_difference_columns(shares, [mean], *_pairs(shares)), "difference")
        differences += [each | {"class": None} for each in of_means]
    differences = [each | {"clear": each["clear"] == "yes"} for each in differences]
    return {"shares": records, "means": means, "differences": differences}


def documents_behind(shares: Shares, row: int, column: int) -> Table:
    """A group's documents of a class, by a person's word or else the model's. Rows are places in `shares.rows`."""
    targets = shares.corpus.targets
    scheme = shares.scheme
    rows = shares.rows
    is_known = shares.is_known
    has = scheme.members[targets.labels[rows]]
    probabilities = np.full(len(rows), np.nan)
    if cross_fit := shares.cross_fit:
        has = np.where(is_known[:, None], has, cross_fit.chosen)
        own = cross_fit.probabilities @ scheme.values if is_mean(shares, column) else cross_fit.probabilities[:, column]
        probabilities = np.where(is_known, np.nan, own)
    ids = shares.corpus.documents.ids
    opening = opening_column(shares.corpus)
    title, format = ("Expected", ".2f") if is_mean(shares, column) else ("Chance", ".0%")
    columns = [
        Column("document", "Document", lambda place: ids[rows[place]], ranks=rows),
        coded("class", "Label", *named(scheme.task.from_flags(has), scheme.outputs)),
        coded("by", "By", (~is_known).astype(int), ("person", "model")),
        *(
            [Column("chance", title, probabilities, format, "By the model's calibrated probabilities.")]
            if cross_fit
            else []
        ),
        replace(opening, values=lambda place: opening.text(int(rows[place]))),
    ]
    is_listed = (row == WHOLE) | (shares.groups == row - 1)
    places = np.flatnonzero(is_listed if is_mean(shares, column) else is_listed & has[:, column])
    return Table(columns, places[np.argsort(-np.nan_to_num(probabilities[places], nan=np.inf), kind="stable")])


def documents_caption(shares: Shares, row: int, column: int, table: Table) -> str:
    """How many the model names is an uncorrected count, so it is not given."""
    where = "" if row == WHOLE else f" in “{shares.group_names[row - 1]}”"
    what = f"Documents{where}" if is_mean(shares, column) else f"“{shares.scheme.outputs[column]}”{where}"
    labelled = f"{what}: {np.count_nonzero(shares.is_known[table.rows]):,} labelled"
    return f"{labelled}, then the model's guesses, which may be wrong" if shares.cross_fit else labelled
