"""The tables of a folder or an archive as one corpus. The first sets the columns, and the others follow it."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.wording import counted, joined, listed
from ..builder import Collection
from ..file import File, suffix_of
from ..files import list_files, lone_file
from ..report import Remark
from ..settings import ImportSettings
from ..splits import TRAIN, role_of_file, split_of_files, split_of_folders
from .detection import are_exported, tables_among
from .following import Precedent
from .grid import TABLE_SUFFIXES, Grid
from .reading import FILE_COLUMN, TableFiles, read_grid
from .rows import TablePart, add_table


def _parts(tables: Sequence[File]) -> tuple[list[TablePart], list[Remark]]:
    """The training tables come first."""
    if are_exported(tables) and all(suffix_of(file.path) != "txt" for file in tables):  # whose folders are no classes
        return [TablePart(TableFiles(tables, [""] * len(tables) * (len(tables) > 1)), False)], []
    folders = split_of_folders(tables)
    by_name = split_of_files(file.path for file in tables)
    are_split = bool(folders.is_test or by_name.is_test)
    parts = []
    for file in tables:
        if file.parts[0] in folders.is_test:
            parts.append(TablePart(TableFiles([file]), folders.is_test[file.parts[0]], "".join(file.parts[1:-1][:1])))
        elif file.path in by_name.is_test:
            parts.append(TablePart(TableFiles([file]), by_name.is_test[file.path]))
        elif not are_split:
            parts.append(TablePart(TableFiles([file]), False, "".join(file.parts[:-1][:1])))
    parts.sort(key=lambda part: (part.is_test, are_split and role_of_file(part.table.name) != TRAIN))
    is_a_file_each = not by_name.is_test or (bool(folders.is_test) and len(parts) > len(folders.is_test))
    if len(parts) > 1 and is_a_file_each and all(suffix_of(file.path) == "json" for file in tables):
        sides = (list(side) for _, side in groupby(parts, lambda part: part.is_test))
        parts = [
            TablePart(
                TableFiles([each.table.files[0] for each in side], [each.folder for each in side]), side[0].is_test
            )
            for side in sides
        ]
    return parts, folders.remarks if folders.is_test else by_name.remarks


def read_tables(tables: Sequence[File]) -> list[File]:
    """Beside tables for training and testing, no others are read."""
    return [file for part in _parts(tables)[0] for file in part.table.files]


def first_grid(path: Path, settings: ImportSettings, progress: Progress) -> tuple[Grid, str]:
    """The table that sets the columns of this source, and a sentence on any others."""
    if suffix_of(path.name) in TABLE_SUFFIXES and not path.is_dir():
        return read_grid(TableFiles([lone_file(path)]), settings, progress), ""
    with list_files(path, progress, settings.encoding) as files:
        if not (tables := tables_among(files, settings) or files[:1]):
            raise LogLogError(f"“{path.name}” holds no documents.")
        (first, *others), _ = _parts(tables)
        grid = read_grid(first.table, settings, progress)
    names = [f"“{part.table.name}”" + (" (to test on)" if part.is_test else "") for part in others[:4]]
    rest = joined([*names, "more"] if others[4:] else names)
    return grid, f"This is “{first.table.name}”. By the same columns, {rest} will be read too." if others else ""


def add_tables(
    collection: Collection,
    tables: Sequence[File],
    files: Sequence[File],
    settings: ImportSettings,
    is_test: bool,
    progress: Progress,
    precedent: Precedent | None,
) -> None:
    parts, remarks = _parts(tables)
    collection.remarks += remarks
    read = {file.parts for part in parts for file in part.table.files}
    unread = [file.path for file in files if file.parts not in read]
    if unread and are_exported(tables):
        reason = f"Only its messages and posts are read, and not its {counted(len(unread), 'other file')}."
        collection.remark(collection.name, reason, quiet=True)
    else:
        for path in unread:
            collection.skip(path, "It is not one of the corpus's tables.", "Open it on its own.")
    training = [part.table.name for part in parts if not part.is_test]
    if len(training) > 1 and not remarks:
        reason = f"Its {counted(len(training), 'table')} are read as one: {listed(training, 3)}."
        collection.remark(collection.name, reason, f"The column “{FILE_COLUMN}” tells them apart.", quiet=True)
    needs_names = len(training) > 1 or len(parts) > 2
    for number, (part, step) in enumerate(zip(parts, progress.steps(len(parts)), strict=True)):
        placed = part._replace(is_test=is_test or part.is_test, name=part.table.name if needs_names else "")
        follows = precedent
        if number and (precedent is None or not precedent.same_settings):
            follows = Precedent(collection.columns, same_settings=True)
        n_documents = len(collection.ids)
        try:
            add_table(collection, placed, not (is_test or collection.ids), settings, step, follows)
        except LogLogError as error:
            # Without its test table a corpus would be scored in another way, unasked.
            is_only_test = part.is_test and len(training) + 1 == len(parts)
            if not number or is_only_test or len(collection.ids) > n_documents:
                raise
            collection.skip(part.table.name, str(error))
