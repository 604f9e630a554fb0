"""A table's rows as documents."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from ...base.progress import Progress
from ...base.wording import counted
from ..builder import Collection
from ..columns import Columns, as_setting
from ..fields import key_of
from ..settings import ImportSettings
from .delimited import SEPARATORS
from .exported import is_export, unguarded
from .following import Precedent, read_following
from .grid import Grid
from .layout import Layout, lay_out
from .ticks import LabelColumns, tick_columns

QUOTE_IT = "Put the text in quotation marks, or save the table again from a spreadsheet."


def _report_layout(collection: Collection, name: str, grid: Grid, layout: Layout) -> None:
    collection.remarks += grid.remarks
    if grid.encoding:
        collection.encodings[grid.encoding] += 1
    if layout.guessed:
        remedy = "If that is wrong, choose the header row and columns."
        collection.remark(name, " ".join(layout.guessed), remedy, notable=True)
    if layout.label_guess and layout.label_guess.rivals:
        ticks = tick_columns(layout, range(len(layout.names)))
        if len(ticks) > 1 and layout.label in ticks:
            columns = shlex.quote(as_setting([layout.names[column] for column in ticks], layout.names))
            reason = f"If each yes-or-no column is a code, give --task several --label-column {columns}."
            collection.remark(name, reason, notable=True)
    for tie in layout.ties.values():
        collection.remark(name, tie, notable=True)
    for index in layout.titles:
        title = " ".join(grid.rows[index]).strip()[:60]
        collection.remark(f"row {index + 1}", f"“{title}” is taken as a title, not a document.")


def data_rows(
    collection: Collection, name: str, grid: Grid, layout: Layout, progress: Progress
) -> Iterator[tuple[str, list[str]]]:
    """Each row's id and its cells, one for each column; and into the report, all that was unusual."""
    _report_layout(collection, name, grid, layout)
    width = len(layout.names)
    is_guarded = is_export(layout.names)
    spilled = []
    for index in progress.each(range(layout.first, len(grid.rows)), "Reading documents"):
        row = grid.rows[index]
        row_id = f"row {index + 1}"
        if not any(map(str.strip, row)):
            continue
        if layout.header is not None and row == grid.rows[layout.header]:
            collection.skip(row_id, "It repeats the header.")
            continue
        cells = row[:width] + [""] * (width - len(row))
        if extra := [cell for cell in row[width:] if cell.strip()]:
            if width - 1 in layout.text:
                cells[-1] = SEPARATORS.get(grid.separator, " ").join([cells[-1], *extra])
                spilled.append(row_id)
            elif grid.separator:
                collection.skip(row_id, "It has more cells than the header, so its columns may have shifted.", QUOTE_IT)
                continue
            else:
                collection.remark(row_id, f"A cell in an unnamed column was not read: “{extra[0][:60]}”.")
        yield row_id, list(map(unguarded, cells)) if is_guarded else cells
    if spilled:
        number = counted(len(spilled), "row spills", "rows spill")
        reason = f"{number} into unnamed columns, starting with {spilled[0]}."
        collection.remark(name, f"{reason} Those cells were joined to the text.", QUOTE_IT, notable=True)


def _columns(grid: Grid, layout: Layout) -> Columns:
    label = ", ".join(layout.label_names)
    keys = frozenset(() if layout.label is None else map(key_of, layout.cells(layout.label)))
    return Columns(
        layout.text_names, label, grid.sheet, tuple(layout.names), layout.has_names, keys, codes=layout.code_names
    )


def _field_names(collection: Collection, layout: Layout) -> list[str]:
    """For a test table: each column's name as the first table spells it, so that the two make one field."""
    spellings = {key_of(name): name for name in collection.fields}
    names = [spellings.get(key_of(name), name) for name in layout.names]
    if layout.label is not None and collection.label_field and collection.label_field not in names:
        names[layout.label] = collection.label_field
    return names


def add_table(
    collection: Collection,
    path: Path,
    settings: ImportSettings,
    is_test: bool,
    progress: Progress,
    precedent: Precedent | None = None,
) -> None:
    grid, settings, remarks = read_following(precedent, path, settings, progress.part(0, 0.4))
    layout = lay_out(grid, settings)
    collection.remarks += remarks
    if is_test:
        names = _field_names(collection, layout)
        collection.absent_from_test = sorted(set(collection.fields) - set(names))
    else:
        names = layout.names
        collection.columns = _columns(grid, layout)
        collection.table_columns = [(name, column in layout.text) for column, name in enumerate(names)]
        collection.label_field = collection.columns.label
    labels = LabelColumns(layout, layout.labels, [names[column] for column in layout.labels])
    for row_id, cells in data_rows(collection, path.name, grid, layout, progress.part(0.4, 1)):
        fields = dict(zip(names, cells, strict=True))
        text_cells = [fields.pop(names[column]) for column in layout.text]
        label = labels.label(cells, f"In “{path.name}”, {row_id}")
        collection.add_joined(f"test {row_id}" if is_test else row_id, text_cells, label, is_test, fields)
