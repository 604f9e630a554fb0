"""What a table's labels would be, before it is opened."""

from collections import Counter
from dataclasses import dataclass

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.values import key_of
from ..base.wording import counted, listed
from ..corpus.settings import ShapeSettings
from ..corpus.shaping.naming import read_labels
from ..corpus.shaping.proposing import known_order, off_scale, recognised
from ..corpus.tables.grid import Grid, cell_at
from ..corpus.tables.layout import TableLayout
from ..corpus.tables.ticks import LabelColumns
from ..tasks.names import RATING, SEVERAL, codes_in, in_class_order
from ..tasks.ratings import number_in
from ..tasks.task import Task
from .load import checked_sizes

MOST_NAMED = 8


@dataclass(frozen=True)
class LabelsPreview:
    shape: ShapeSettings  # with the task, its scale, and what an empty label means
    summary: str = ""
    warning: str = ""
    problem: str = ""  # why the table cannot be opened so
    has_empty: bool = False


def _cells(grid: Grid, layout: TableLayout, rows: list[int], progress: Progress) -> list[str]:
    columns = LabelColumns(layout, layout.labels)
    header = None if layout.header is None else grid.rows[layout.header]
    return [
        columns.label({column: cell_at(grid.rows[row], column) for column in layout.labels}, f"Row {row + 1}")
        for row in progress.each(rows)
        if grid.rows[row] != header
    ]


def _with_steps(cells: list[str], shape: ShapeSettings) -> tuple[ShapeSettings, str]:
    """With a scale if it needs one, and a warning if that had to be made up."""
    sizes = checked_sizes(shape.as_task, read_labels(cells, shape)[0])
    steps = shape.scale or known_order(sizes)
    if sizes and not steps:
        return shape.replace(scale=in_class_order(sizes)), "The steps are in alphabetical order. Put the lowest first."
    if sizes and set(map(key_of, steps)).isdisjoint(map(key_of, sizes)):
        raise LogLogError(f"No label is among the steps. The labels are {listed(in_class_order(sizes), MOST_NAMED)}.")
    return shape if all(map(number_in, steps)) else shape.replace(scale=steps), ""


def _summary(sizes: Counter[str], task: Task) -> str:
    names = task.in_order(sizes) if task.is_ordinal else [name for name, _ in sizes.most_common()]
    named = [f"{name[:30]} ({sizes[name]:,})" for name in names[:MOST_NAMED]] + ["…"] * (len(names) > MOST_NAMED)
    return f"{counted(len(sizes), task.words.one, task.words.many)}: {', '.join(named)}" if sizes else ""


def preview_labels(
    grid: Grid, layout: TableLayout, rows: list[int], chosen: ShapeSettings | None, progress: Progress
) -> LabelsPreview:
    """With nothing `chosen`, the task is proposed. So is a worded rating's scale, if it has none."""
    shape = chosen or ShapeSettings()
    warning = ""
    try:
        cells = _cells(grid, layout, rows, progress)
        shape = recognised(cells, ", ".join(layout.label_names), shape)
        if shape.task == RATING:
            shape, warning = _with_steps(cells, shape)
        labels, _ = read_labels(cells, shape.replace(task=SEVERAL) if layout.code_names else shape)
        if layout.code_names and shape.task != SEVERAL and len(both := max(map(codes_in, set(labels)), key=len)) > 1:
            raise LogLogError(f"A row has {listed(both)} at once, so there are several labels each.")
        strays = set(off_scale(labels, shape))  # which are asked about once it is open
        sizes = checked_sizes(shape.as_task, (label for label in labels if label not in strays))
        summary = _summary(sizes, shape.as_task)
    except LogLogError as error:
        return LabelsPreview(shape, problem=str(error))
    return LabelsPreview(shape, summary, warning, has_empty=bool(sizes) and not all(map(str.strip, cells)))
