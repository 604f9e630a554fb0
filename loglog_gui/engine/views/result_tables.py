"""The tables behind a result: its classes, its confusions, and the documents it got wrong."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.table import Column, Table, coded, estimated
from ..classifiers.rules import named
from ..evaluation.comparison import Comparison, Result
from ..evaluation.credit import is_right
from ..evaluation.curves import margins
from ..evaluation.task_metrics import mix_ups
from ..targets.sheet import LabelSheet

PRESENT = "now"


def class_table(comparison: Comparison, result: Result) -> Table:
    each = result.metrics.by_class
    columns = [
        Column("class", "Class", comparison.outputs),
        Column(
            "documents", "Documents", np.array([c.documents for c in each]), ",", "Held-out documents of the class."
        ),
        estimated(
            "precision",
            "Precision",
            [c.precision for c in each],
            ".1%",
            "Of those given this label, the share that deserved it.",
        ),
        estimated(
            "recall",
            "Recall",
            [c.recall for c in each],
            ".1%",
            "Of those that deserved this label, the share given it.",
        ),
        estimated("f1", "F1", [c.f1 for c in each], ".1%", "Precision and recall in one figure: their harmonic mean."),
    ]
    return Table(columns, np.arange(len(each)))


def _documents(comparison: Comparison, more: list[Column], rows: Ints) -> Table:
    """Rows are places among the held-out documents."""
    name = Column("document", "Document", comparison.ids, shown=lambda row: comparison.ids[row].rpartition("/")[2])
    return Table([name, coded("class", "Class", comparison.y_true, comparison.classes), *more], rows)


def with_present_labels(columns: Sequence[Column], comparison: Comparison, sheet: LabelSheet) -> list[Column]:
    """The columns of held-out documents, with the label that each has now beside the one that was scored."""
    name, scored, *others = (column for column in columns if column.key != PRESENT)
    help = "The label as it now stands. The run was scored on the one to its left."
    return [name, scored, coded(PRESENT, "Now", sheet.labels[comparison.plan.rows], sheet.classes, help), *others]


def _answer_column(key: str, title: str, comparison: Comparison, result: Result) -> Column:
    return coded(key, title, *named(result.predicted, comparison.outputs))


def _in_cell(comparison: Comparison, result: Result, cell: tuple[int, int]) -> Ints:
    if not comparison.aim.scheme.is_several:
        return np.flatnonzero((comparison.y_true == cell[0]) & (result.predicted == cell[1]))
    documents, true, predicted = mix_ups(comparison.answers, result.predicted)
    return np.unique(documents[(true == cell[0]) & (predicted == cell[1])])


def error_table(comparison: Comparison, result: Result, cell: tuple[int, int] | None = None) -> Table:
    """The errors, most confident first; or the documents in one cell of the confusion matrix."""
    help = "How far the predicted class leads. The most confident errors are the likeliest to be mislabelled."
    lead = Column("lead", "Lead", np.abs(margins(result, comparison.answers)), ".2f", help)
    if len(values := comparison.aim.scheme.values):
        distances = np.abs(values[result.predicted] - values[comparison.y_true])
        help = "How far the predicted rating is from the label. The farthest are the likeliest to be mislabelled."
        lead = Column("lead", "Off by", distances, "g", help, ranks=distances + 1e-6 * result.confidence)
    chosen = np.flatnonzero(~comparison.is_right(result)) if cell is None else _in_cell(comparison, result, cell)
    columns = [_answer_column("predicted", "Predicted", comparison, result), lead]
    return _documents(comparison, columns, chosen).sorted_by("lead", descending=True)


def disagreement_table(comparison: Comparison, first: Result, second: Result) -> Table:
    winner = np.where(comparison.is_right(first), 0, np.where(comparison.is_right(second), 1, 2))
    columns = [
        _answer_column("first", first.classifier.caption, comparison, first),
        _answer_column("second", second.classifier.caption, comparison, second),
        coded("right", "Right", winner, (first.classifier.title, second.classifier.title, "Neither")),
    ]
    return _documents(comparison, columns, np.flatnonzero(~is_right(first.predicted, second.predicted)))


def mix_up_table(counts: Ints, classes: Sequence[str]) -> Table:
    """The cells off the diagonal, fullest first. A row is a cell's place in the flattened matrix."""
    true, predicted = np.indices(counts.shape).reshape(2, -1)
    columns = [
        coded("class", "Class", true, classes),
        coded("predicted", "Taken for", predicted, classes),
        Column("documents", "Docs", counts.ravel(), ",", "How many documents were mislabelled so."),
    ]
    return Table(columns, np.flatnonzero((true != predicted) & (counts.ravel() > 0))).sorted_by("documents", True)


def shading(counts: Ints) -> tuple[Floats, Bools]:
    """Each confusion cell's opacity, and whether it is too dark for ordinary lettering.

    The square root of the share of the true class keeps a few errors visible beside a strong diagonal.
    """
    opacity = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    return opacity, opacity > 0.72
