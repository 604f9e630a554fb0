"""A table's rows as documents."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...base.errors import Unreadable
from ...base.progress import Progress
from ...base.values import key_of
from ...base.wording import counted, opening
from ..builder import BETWEEN_CELLS, Collection, Identity
from ..columns import Columns
from ..documents import digest
from ..settings import NONE, ImportSettings
from .delimited import SEPARATORS
from .exported import is_export, unguarded
from .following import Precedent, read_following
from .grid import Grid, cell_at, is_filled
from .json_rows import as_prose
from .layout import TableLayout, lay_out
from .names import listed_columns, reference_columns
from .ragged import QUOTE_IT
from .reading import FILE_COLUMN, TableFiles
from .references import identity_of, own_words
from .ris import Entry, RowTagger, as_text, source_mark
from .roles import holds_spans
from .ticks import LabelColumns

# The columns by which to know an export of Label Studio, doccano or Taguette.
TOOLS = (("id", "annotation_id", "annotator"), ("id", "label", "comments"), ("id", "document", "tag", "content"))

_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum(?:me|a)?:?|gesamt:?|totale:?|合计|合計", re.IGNORECASE)


def extra_rows_sentence(grid: Grid, layout: TableLayout) -> str:
    example = opening(", ".join(filter(str.strip, grid.rows[layout.extra[0]])), 40)
    rows = counted(len(layout.extra), "row that is", "rows that are")
    filled = (at for at in range(layout.first, len(grid.rows)) if is_filled(grid.rows[at]))
    return f"The data starts at row {next(filled, layout.first) + 1}, after {rows} not read, starting with “{example}”."


def _report_layout(collection: Collection, name: str, grid: Grid, layout: TableLayout) -> None:
    collection.remarks += grid.remarks
    if grid.encoding:
        collection.encodings[grid.encoding] += 1
    if layout.guessed:
        remedy = "If that is wrong, choose the header row and columns."
        collection.remark(name, " ".join(layout.guessed), remedy, notable=True)
    if spans := [name for column, name in enumerate(layout.names) if holds_spans(layout, column)]:
        collection.remark(name, f"“{spans[0]}” marks stretches of the text (spans), which are no labels.", quiet=True)
    for tie in layout.ties.values():
        collection.remark(name, tie, notable=True)
    for index in layout.titles:
        title = opening(" ".join(grid.rows[index]).strip(), 60)
        collection.remark(f"row {index + 1}", f"“{title}” is taken as a title, not a document.")
    if layout.extra:
        remedy = "If that is wrong, set “First row of data” (--first-row)."
        collection.remark(name, extra_rows_sentence(grid, layout), remedy, quiet=True)


def _is_no_record(cells: Sequence[str], layout: TableLayout) -> bool:
    if not layout.text or any(cells[column].strip() for column in layout.text):
        return False
    filled = [cell.strip() for cell in cells if cell.strip()]
    return bool(_TOTAL.fullmatch(filled[0])) or not any(map(str.isalnum, "".join(filled)))


def data_rows(
    collection: Collection, name: str, grid: Grid, layout: TableLayout, progress: Progress, among_others: str = ""
) -> Iterator[tuple[str, list[str]]]:
    """Each row's id and its cells, one for each column; and into the report, all that was unusual."""
    n_remarks = len(collection.remarks)
    _report_layout(collection, name, grid, layout)
    width = len(layout.names)
    is_guarded = is_export(layout.names)
    spilled = []
    for index in progress.each(range(layout.first, len(grid.rows)), "Reading documents"):
        row = grid.rows[index]
        row_id = f"row {index + 1}"
        if not is_filled(row):
            continue
        if layout.header is not None and row == grid.rows[layout.header]:
            collection.skip(row_id, "It repeats the header.")
            continue
        cells = row[:width] + [""] * (width - len(row))
        if layout.tidies and len(row) <= width and _is_no_record(cells, layout):
            collection.remark(row_id, "It has no text, and is taken as a total or a rule, not a document.")
            continue
        if extra := [cell for cell in row[width:] if cell.strip()]:
            if width - 1 in layout.text:
                cells[-1] = SEPARATORS.get(grid.separator, " ").join([cells[-1], *extra])
                spilled.append(row_id)
            elif grid.separator:
                collection.skip(row_id, "It has more cells than the header, so its columns may have shifted.", QUOTE_IT)
                continue
            else:
                collection.remark(row_id, f"A cell in an unnamed column was not read: “{opening(extra[0], 60)}”.")
        yield row_id, list(map(unguarded, cells)) if is_guarded else cells
    if spilled:
        number = counted(len(spilled), "row spills", "rows spill")
        reason = f"{number} into unnamed columns, starting with {spilled[0]}."
        collection.remark(name, f"{reason} Those cells were joined to the text.", QUOTE_IT, notable=True)
    if among_others:
        collection.remarks[n_remarks:] = [
            replace(remark, path=f"{among_others} {remark.path}") if remark.path.startswith("row ") else remark
            for remark in collection.remarks[n_remarks:]
        ]


def _columns(grid: Grid, layout: TableLayout) -> Columns:
    label = ", ".join(layout.label_names)
    keys = frozenset(() if layout.label is None else map(key_of, layout.cells(layout.label)))
    columns = Columns(layout.text_names, label, grid.sheet, tuple(layout.names), layout.has_names, keys)
    return replace(columns, codes=layout.code_names, likely=tuple(layout.names[column] for column in layout.likely))


def _field_names(collection: Collection, layout: TableLayout) -> list[str]:
    """For a test table: each column's name as the first table spells it, so that the two make one field."""
    spellings = {key_of(name): name for name in collection.fields}
    names = [spellings.get(key_of(name), name) for name in layout.names]
    first = collection.columns.names
    for role, column in reference_columns(first).items() if layout.references else ():
        if role in layout.references and first[column] not in names:
            names[layout.references[role]] = first[column]
    if layout.label is not None and collection.label_field and collection.label_field not in names:
        names[layout.label] = collection.label_field
    return names


class TablePart(NamedTuple):
    table: TableFiles
    is_test: bool
    folder: str = ""  # it gives the class, if no column does
    name: str = ""  # empty unless its rows must be told from those of other tables on its side


def _text_cells(grid: Grid, layout: TableLayout, cells: Sequence[str]) -> list[str]:
    texts = [as_prose(cells[column]) if grid.is_json else cells[column] for column in layout.text]
    abstract = layout.references.get("abstract")
    return [own_words(text) if column == abstract else text for column, text in zip(layout.text, texts, strict=True)]


def _identifier(layout: TableLayout) -> Callable[[Sequence[str]], Identity | None]:
    """For references, and for the exports of labelling tools, which have a row for each coder or code."""
    keys = {key_of(name): column for column, name in enumerate(layout.names)}
    tool = next((columns for columns in TOOLS if keys.keys() >= set(columns)), ()) if layout.tidies else ()

    def identity(cells: Sequence[str]) -> Identity | None:
        if layout.references:
            return identity_of({role: cells[column] for role, column in layout.references.items()})
        key = " ".join([cells[keys["id"]], *(digest(cells[column]).hex() for column in layout.text)]) if tool else ""
        return Identity(key, adds_codes="tag" in tool) if tool else None

    return identity


def _enterer(grid: Grid, layout: TableLayout) -> Callable[[int, Sequence[str]], Entry]:
    """From a row's index and cells to its RIS, which is empty unless it is a reference."""
    tagger = RowTagger(layout.names) if layout.references else None
    return lambda index, cells: grid.entries[index] if grid.entries else tagger.entry(cells) if tagger else []


def keep_entry(collection: Collection, entry: Entry, source: str) -> None:
    if entry:
        collection.keep_entry(as_text([*entry, source_mark(source)]))


def _field_columns(grid: Grid, layout: TableLayout) -> list[int]:
    unused = grid.roles.alternatives if grid.roles else ()
    return [column for column, name in enumerate(layout.names) if column not in layout.text and name not in unused]


def add_table(
    collection: Collection,
    part: TablePart,
    is_first: bool,
    settings: ImportSettings,
    progress: Progress,
    precedent: Precedent | None,
) -> None:
    grid, settings, remarks = read_following(precedent, part.table, settings, progress.part(0, 0.4))
    layout = lay_out(grid, settings)
    collection.remarks += remarks
    field_columns = _field_columns(grid, layout)
    if is_first:
        names = layout.names
        collection.columns = _columns(grid, layout)
        kept = sorted((*layout.text, *field_columns))
        collection.table_columns = [(names[column], column in layout.text) for column in kept]
        collection.label_field = collection.columns.label
    else:
        names = _field_names(collection, layout)
    origin = {FILE_COLUMN: part.name} if part.name and FILE_COLUMN not in map(key_of, names) else {}
    if is_first and origin:
        collection.table_columns.append((FILE_COLUMN, False))
    if part.is_test:
        collection.absent_from_test = sorted(set(collection.fields) - {*names, *origin})
    prefix = f"{part.name} " if part.name else "test " * part.is_test
    labels = LabelColumns(layout, layout.labels, [names[column] for column in layout.labels])
    identity, entry = _identifier(layout), _enterer(grid, layout)
    source, before = part.table.name, len(collection.ids)
    for row_id, cells in data_rows(collection, part.table.name, grid, layout, progress.part(0.4, 1), part.name):
        fields = {names[column]: cells[column] for column in field_columns} | origin
        label = labels.label(cells, f"In “{part.table.name}”, {row_id}") if layout.labels else part.folder
        if known_as := identity(cells):
            collection.identities[len(collection.ids)] = known_as._replace(source=source)
        if layout.references or grid.entries:
            keep_entry(collection, entry(int(row_id.removeprefix("row ")) - 1, cells), source)
        collection.add(prefix + row_id, _text_cells(grid, layout, cells), label, part.is_test, fields)
    collection.sources[source] += len(collection.ids) - before


class Record(NamedTuple):
    text: str
    label: str
    fields: Mapping[str, str]
    identity: Identity | None = None
    entry: Entry | None = None


def records_of(grid: Grid, settings: ImportSettings) -> list[Record]:
    """For a file of records among a folder's documents. The text column is the user's if the file has it."""
    if not any(map(is_filled, grid.rows)):
        raise Unreadable("It holds no records.")
    names = grid.names or []
    has_column = set(map(key_of, listed_columns(settings.text_column, names))) <= set(map(key_of, names))
    chosen = ImportSettings(text_column=settings.text_column if has_column else "", reader=settings.reader)
    layout = lay_out(grid, chosen)
    if not (grid.roles or layout.references):
        layout = lay_out(grid, chosen.replace(label_column=NONE))
    names = list(layout.names)
    for role, column in layout.references.items() if not grid.roles else ():  # as RIS files beside it have them
        names[column] = role
    identity, entry = _identifier(layout), _enterer(grid, layout)
    field_columns = [column for column in _field_columns(grid, layout) if column not in layout.labels]
    rows = (
        (index, [cell_at(row, column) for column in range(len(layout.names))])
        for index, row in enumerate(grid.rows)
        if index >= layout.first and any(row)
    )
    return [
        Record(
            BETWEEN_CELLS.join(filter(str.strip, _text_cells(grid, layout, cells))),
            "" if layout.label is None else cells[layout.label],
            {names[column]: cells[column] for column in field_columns if cells[column]},
            identity(cells),
            entry(index, cells),
        )
        for index, cells in rows
    ]
