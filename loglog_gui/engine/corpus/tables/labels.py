"""A table of file names that gives a folder's documents their labels and other columns."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import LogLogError
from ...progress import Progress
from ...wording import counted
from ..builder import Collection
from ..fields import key_of
from ..settings import ImportSettings
from .grid import Grid, read_grid
from .layout import SAMPLE_ROWS, cell_at, lay_out
from .rows import data_rows


def _tails(path: str) -> list[str]:
    """a/b/c, then b/c, then c."""
    parts = key_of(path).replace("\\", "/").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


class _FileNames:
    """A table may give a file's path from any folder on, with or without the extension."""

    def __init__(self, ids: Sequence[str]) -> None:
        self._by_path: dict[str, list[int]] = {}
        self._by_tail: dict[str, list[int]] = {}
        for document, id in enumerate(ids):
            tails = _tails(id)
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

    def column_in(self, grid: Grid) -> int | None:
        """The column that names the most documents."""
        rows, columns = grid.rows[:SAMPLE_ROWS], range(max(map(len, grid.rows)))
        matches = [sum(bool(self.documents(cell_at(row, column))) for row in rows) for column in columns]
        return matches.index(max(matches)) if any(matches) else None


def apply_labels(collection: Collection, path: Path, settings: ImportSettings, progress: Progress) -> None:
    grid = read_grid(path, settings.replace(encoding=""), progress)  # the encoding setting is the documents'
    file_names = _FileNames(collection.ids)
    if (name_column := file_names.column_in(grid)) is None:
        raise LogLogError(f"No column of “{path.name}” holds the names of this folder's files.")
    layout = lay_out(grid, settings, text=name_column)
    if layout.label is None and not settings.label_column:
        raise LogLogError(f"No column of “{path.name}” looks like labels. Name the label column.")
    columns = [[""] * len(collection.ids) for _ in layout.names]
    for id, cells in data_rows(collection, path.name, grid, layout, progress):
        where, name = f"{path.name}, {id}", cells[name_column]
        found = file_names.documents(name)
        if len(found) != 1:
            reason = f"“{name}” is the name of {counted(len(found), 'document')}."
            collection.skip(where, reason, "Give its path within the folder.")
        elif columns[name_column][found[0]]:
            collection.skip(where, f"“{name}” is already listed; its first row is used.", "Remove one of the rows.")
        else:
            for values, cell in zip(columns, cells, strict=True):
                values[found[0]] = cell
    collection.fields |= {layout.names[at]: values for at, values in enumerate(columns) if at != name_column}
    if layout.label is not None:
        collection.labels, collection.label_field = columns[layout.label], layout.names[layout.label]
