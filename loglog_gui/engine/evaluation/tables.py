"""The tables behind a result: its classes, its confusions, and the documents it got wrong."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.table import Column, Table, coded, estimated
from ..labels.snapshot import LabelSnapshot
from ..stats.influence import is_right
from ..stats.metrics import Metrics
from ..tasks.rules import named
from ..tasks.task import Scheme
from .comparison import Comparison, Result
from .curves import margins

PRESENT = "now"


def class_table(comparison: Comparison, result: Result) -> Table:
    return class_scores(comparison.aim.scheme, result.metrics)


def class_scores(scheme: Scheme, metrics: Metrics) -> Table:
    each = metrics.by_class
    noun = scheme.task.words.heading.lower()
    columns = [
        Column("class", noun.capitalize(), scheme.outputs),
        Column(
            "documents",
            "Documents",
            np.array([c.documents for c in each]),
            ",",
            f"Held-out documents with this {noun}.",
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
    title = comparison.task.words.label_heading
    return Table([name, coded("class", title, comparison.y_true, comparison.classes), *more], rows)


def with_present_labels(columns: Sequence[Column], comparison: Comparison, snapshot: LabelSnapshot) -> list[Column]:
    """The columns of held-out documents, with the label that each has now beside the one that was scored."""
    name, scored, *others = (column for column in columns if column.key != PRESENT)
    help = "The label as it now stands. The run was scored on the one to its left."
    return [name, scored, coded(PRESENT, "Now", snapshot.labels[comparison.plan.rows], snapshot.classes, help), *others]


def _answer_column(key: str, title: str, comparison: Comparison, result: Result) -> Column:
    return coded(key, title, *named(result.predicted, comparison.outputs))


def _in_cell(comparison: Comparison, result: Result, cell: tuple[int, int]) -> Ints:
    documents, true, predicted = comparison.task.confusions(comparison.answers, result.predicted)
    return np.unique(documents[(true == cell[0]) & (predicted == cell[1])])


def cell_words(comparison: Comparison, cell: tuple[int, int]) -> str:
    """What the documents in a cell of the confusion matrix have in common, to follow their number."""
    return comparison.task.cell_words(*(comparison.cell_names[label] for label in cell))


def error_table(comparison: Comparison, result: Result, cell: tuple[int, int] | None = None) -> Table:
    """The errors, most confident first; or the documents in one cell of the confusion matrix."""
    title, format, help = comparison.task.words.error
    each = margins(result, comparison.answers)
    errors = comparison.task.errors(comparison.aim.scheme, comparison.answers, result.predicted, each)
    lead = Column("lead", title, errors, format, help, ranks=errors + 1e-6 * np.abs(each))
    chosen = np.flatnonzero(~comparison.is_right(result)) if cell is None else _in_cell(comparison, result, cell)
    columns = [_answer_column("predicted", "Predicted", comparison, result), lead]
    return _documents(comparison, columns, chosen).sorted_by("lead", descending=True)


def winners(comparison: Comparison, first: Result, second: Result) -> Ints:
    """For each document, 0 or 1 for the result that is right, and 2 for neither.

    Of ratings it is the closer, and of sets of codes that with fewer mistakes.
    """
    one, other = (
        comparison.task.distances(comparison.aim.scheme, comparison.answers, each.predicted) for each in (first, second)
    )
    return np.select([one < other, other < one], [0, 1], 2)


def disagreement_table(comparison: Comparison, first: Result, second: Result) -> Table:
    winner = winners(comparison, first, second)
    title = comparison.task.words.better
    columns = [
        _answer_column("first", first.caption, comparison, first),
        _answer_column("second", second.caption, comparison, second),
        coded("right", title, winner, (first.caption, second.caption, "Neither")),
    ]
    return _documents(comparison, columns, np.flatnonzero(~is_right(first.predicted, second.predicted)))


def mix_up_table(counts: Ints, classes: Sequence[str], noun: str = "class") -> Table:
    """The cells off the diagonal, fullest first. A row is a cell's place in the flattened matrix."""
    true, predicted = np.indices(counts.shape).reshape(2, -1)
    columns = [
        coded("class", noun.capitalize(), true, classes),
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
