"""What a table's labels would be, before it is opened."""

from collections import Counter
from dataclasses import dataclass

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.values import key_of
from ..base.wording import counted, listed
from ..corpus.columns import as_setting
from ..corpus.settings import ShapeSettings
from ..corpus.shaping.naming import missing_remarks, read_labels
from ..corpus.shaping.proposing import known_order, propose_task
from ..corpus.tables.grid import Grid, cell_at
from ..corpus.tables.layout import TableLayout
from ..corpus.tables.names import CODE_WORDS, RATING_WORDS, hints_at_labels, names_a_models_labels, words_of
from ..corpus.tables.ticks import LabelColumns, tick_columns
from ..tasks.multiclass import Multiclass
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


def likelier_labels(layout: TableLayout) -> str:
    """A label column setting to propose in place of a guess that knows only of classes. Empty if there is none."""
    if (layout.labels and not layout.label_guess) or any(map(names_a_models_labels, layout.names)):
        return ""
    others = [column for column in range(len(layout.names)) if column not in layout.text]
    for column in others:
        name = layout.names[column]
        if words_of(name) & (CODE_WORDS | RATING_WORDS) and propose_task(layout.cells(column), name) != Multiclass():
            return "" if column == layout.label else name
    ticks = tick_columns(layout, others)
    # Two columns such as label_included and label_abstract are more often two decisions than two codes.
    fewest = 3 if layout.label is not None and hints_at_labels(layout.names[layout.label]) else 2
    is_one_of_them = len(ticks) >= fewest and (layout.label is None or layout.label in ticks)
    return as_setting([layout.names[column] for column in ticks], layout.names) if is_one_of_them else ""


def _cells(grid: Grid, layout: TableLayout, rows: list[int], progress: Progress) -> list[str]:
    columns = LabelColumns(layout, layout.labels)
    header = None if layout.header is None else grid.rows[layout.header]
    return [
        columns.label({column: cell_at(grid.rows[row], column) for column in layout.labels}, f"Row {row + 1}")
        for row in progress.each(rows)
        if grid.rows[row] != header
    ]


def _with_steps(cells: list[str], shape: ShapeSettings) -> tuple[ShapeSettings, str]:
    """With a scale if it needs one, and without what is not on the scale; and a warning of either."""
    sizes = checked_sizes(shape.as_task, read_labels(cells, shape)[0])
    steps = shape.scale or known_order(sizes)
    if sizes and not steps:
        return shape.replace(scale=in_class_order(sizes)), "The steps are in alphabetical order. Put the lowest first."
    if not all(map(number_in, steps)):
        shape = shape.replace(scale=steps)
    keys = set(map(key_of, steps))
    if not (strays := in_class_order(name for name in sizes if key_of(name) not in keys)):
        return shape, ""
    if len(strays) == len(sizes):
        raise LogLogError(f"No label is among the steps. The labels are {listed(strays, MOST_NAMED)}.")
    rows = counted(sum(sizes[name] for name in strays), "row is", "rows are")
    return shape.replace(exclude=strays), f"{rows} left out, since the steps do not include {listed(strays)}."


def _summary(sizes: Counter[str], task: Task) -> str:
    names = task.in_order(sizes) if task.is_ordinal else [name for name, _ in sizes.most_common()]
    named = [f"{name[:30]} ({sizes[name]:,})" for name in names[:MOST_NAMED]] + ["…"] * (len(names) > MOST_NAMED)
    return f"{counted(len(sizes), task.words.one, task.words.many)}: {', '.join(named)}" if sizes else ""


def preview_labels(
    grid: Grid, layout: TableLayout, rows: list[int], chosen: ShapeSettings | None, progress: Progress
) -> LabelsPreview:
    """With nothing `chosen`, the task is proposed. So is a worded rating's scale, if it has none."""
    shape = chosen.replace(exclude=()) if chosen else ShapeSettings()
    warning = ""
    try:
        cells = _cells(grid, layout, rows, progress)
        if chosen is None:
            proposed = propose_task(cells, " ".join(layout.label_names))
            shape = ShapeSettings(task=proposed.kind, scale=proposed.scale)
        if shape.task == RATING:
            shape, warning = _with_steps(cells, shape)
        labels, _ = read_labels(cells, shape.replace(task=SEVERAL) if layout.code_names else shape)
        if layout.code_names and shape.task != SEVERAL and len(both := max(map(codes_in, set(labels)), key=len)) > 1:
            raise LogLogError(f"A row has {listed(both)} at once, so there are several labels each.")
        sizes = checked_sizes(shape.as_task, (label for label in labels if label not in shape.exclude))
        summary = _summary(sizes, shape.as_task)
        warning = warning or " ".join(each.reason for each in missing_remarks("", cells, shape) if each.notable)
    except LogLogError as error:
        return LabelsPreview(shape, problem=str(error))
    return LabelsPreview(shape, summary, warning, has_empty=bool(sizes) and not all(map(str.strip, cells)))
