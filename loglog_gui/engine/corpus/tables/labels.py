"""A table of file names that gives a folder's documents their labels and other columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.values import key_of, mostly
from ...base.wording import counted
from ..builder import Collection
from ..files import lone_file
from ..settings import ImportSettings
from .grid import Grid, cell_at
from .header import SAMPLE_ROWS, Frame, frame_of
from .layout import lay_out, tie_sentence
from .names import FILE_NAMES, position_of
from .reading import TableFiles, read_grid
from .roles import Guess, named
from .rows import data_rows
from .ticks import LabelColumns


def _tails(path: str) -> list[str]:
    """a/b/c, then b/c, then c."""
    parts = key_of(path).replace("\\", "/").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


class _FileNames:
    """A table may give a file's path from any folder on, with or without the extension."""

    def __init__(self, ids: Sequence[str]) -> None:
        self._ids = ids
        self._by_path: dict[str, list[int]] = {}
        self._by_tail: dict[str, list[int]] = {}
        for document, document_id in enumerate(ids):
            tails = _tails(document_id)
            for tail in tails:
                index = self._by_path if tail == tails[0] else self._by_tail
                index.setdefault(tail, []).append(document)
                if "." in tails[-1]:
                    index.setdefault(tail.rpartition(".")[0], []).append(document)

    def documents(self, cell: str) -> list[int]:
        """Those that the cell may mean. A whole path comes first; pos/1.txt never means neg/1.txt."""
        whole, *shorter = _tails(cell)
        found = self._by_path.get(whole) or self._by_tail.get(whole)
        return found or next((self._by_path[tail] for tail in shorter if tail in self._by_path), [])

    def is_in_full(self, cell: str) -> bool:
        """With its extension, which a row number or an id never has by chance."""
        found = self.documents(cell)
        return bool(found) and "." in cell and _tails(self._ids[found[0]])[-1] == _tails(cell)[-1]


def _counts_up(cells: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) == len(cells) > 1 and all(b == a + 1 for a, b in pairwise(numbers))


def _guess_file_column(grid: Grid, frame: Frame, file_names: _FileNames) -> Guess | None:
    """With files called 1.txt, 2.txt and so on, any column of numbers names some; so the most matches do not decide."""
    rows = grid.rows[frame.first : frame.first + SAMPLE_ROWS]
    cells = [[cell_at(row, column).strip() for row in rows] for column in range(len(frame.names))]
    matching = [[cell for cell in set(column) if cell and file_names.documents(cell)] for column in cells]
    most_matches = max(map(len, matching))
    by_name = named(frame, FILE_NAMES, range(len(cells)))

    def claim(column: int) -> tuple[bool, bool, bool, int]:
        in_full = mostly(map(file_names.is_in_full, matching[column]))
        return in_full, column in by_name, not _counts_up(list(filter(None, cells[column]))), len(matching[column])

    candidates = [
        column
        for column, found in enumerate(matching)
        if found and (2 * len(found) >= most_matches or column in by_name)
    ]
    if not candidates:
        return None
    best = max(candidates, key=claim)
    documents_of = {column: [file_names.documents(cell) for cell in cells[column]] for column in candidates}
    return Guess(best, [column for column in candidates if documents_of[column] != documents_of[best]])


def _file_column(collection: Collection, name: str, grid: Grid, settings: ImportSettings, files: _FileNames) -> int:
    frame = frame_of(grid, settings)
    if settings.file_column:
        column = position_of(settings.file_column, frame.names, "column")
        if not any(files.documents(cell_at(row, column)) for row in grid.rows):
            raise LogLogError(f"The column “{frame.names[column]}” of “{name}” names none of this folder's files.")
        return column
    if (guess := _guess_file_column(grid, frame, files)) is None:
        raise LogLogError(f"No column of “{name}” holds the names of this folder's files.")
    if guess.rivals:
        collection.remark(name, tie_sentence(frame, guess, "The file names are", "file_column"), notable=True)
    return guess.column


def apply_labels(collection: Collection, path: Path, settings: ImportSettings, progress: Progress) -> None:
    # The encoding setting is the documents'.
    grid = read_grid(TableFiles([lone_file(path)]), settings.replace(encoding=""), progress)
    file_names = _FileNames(collection.ids)
    name_column = _file_column(collection, path.name, grid, settings, file_names)
    layout = lay_out(grid, settings, file_column=name_column)
    if not layout.labels and not settings.label_column:
        raise LogLogError(f"No column of “{path.name}” looks like labels. Name the label column.")
    columns = [[""] * len(collection.ids) for _ in layout.names]
    for row_id, cells in data_rows(collection, path.name, grid, layout, progress):
        where = f"{path.name}, {row_id}"
        name = cells[name_column]
        found = file_names.documents(name)
        if len(found) != 1:
            reason = f"“{name}” is the name of {counted(len(found), 'document')}."
            collection.skip(where, reason, "Give its path within the folder.")
        elif columns[name_column][found[0]]:
            collection.skip(where, f"“{name}” is already listed; its first row is used.", "Remove one of the rows.")
        else:
            for values, cell in zip(columns, cells, strict=True):
                values[found[0]] = cell
    collection.fields |= {
        layout.names[column]: values for column, values in enumerate(columns) if column != name_column
    }
    if layout.labels:
        labels = LabelColumns(layout, layout.labels)
        collection.labels = [
            labels.label(row, f"In “{path.name}”, “{row[name_column]}”") for row in zip(*columns, strict=True)
        ]
        collection.label_field = ", ".join(layout.label_names)
        if not any(map(str.strip, collection.labels)):
            reason = f"Its column “{collection.label_field}” gives no document a label."
            collection.remark(path.name, reason, "Fill it in, or name another label column.", notable=True)
    collection.columns = replace(
        collection.columns,
        label=collection.label_field,
        codes=layout.code_names,
        file=layout.names[name_column],
        labels_table_names=tuple(layout.names),
    )
