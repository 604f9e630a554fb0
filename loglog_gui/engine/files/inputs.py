"""The files that a piece of work reads: which they are, whether they have changed, and that they are in use."""

import hashlib
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..base.progress import Progress
from ..corpus.file import File, suffix_of
from ..corpus.files import list_files
from ..corpus.folders import tables_of_references
from ..corpus.settings import ImportSettings, Source
from ..corpus.tables.detection import OWN_SUFFIXES, tables_among
from ..corpus.tables.grid import TABLE_SUFFIXES
from ..corpus.tables.multiple import read_tables


def corpus_files(files: list[File]) -> list[File]:
    """Those of a folder that its corpus may be read from. People do save their results beside their texts."""
    never_documents = {*TABLE_SUFFIXES, *OWN_SUFFIXES}
    tables = read_tables(tables_among(files, ImportSettings()))
    beside = [] if tables else tables_of_references(files, ImportSettings(), Progress())
    return tables or [file for file in files if suffix_of(file.parts[-1]) not in never_documents or file in beside]


def _files(paths: Iterable[Path], progress: Progress) -> Iterator[tuple[str, os.stat_result]]:
    """Each file that is named or lies in a named folder, with its status; not those that are gone."""
    for path in paths:
        names = [str(path)]
        with suppress(OSError):
            if path.is_dir():
                with list_files(path, progress) as files:
                    names = [f"{path}/{file.path}" for file in corpus_files(files)]
        for name in progress.each(names):
            with suppress(OSError):
                yield name, os.stat(name)  # noqa: PTH116 - a Path per file costs more than the call


def stamp(source: Source, progress: Progress) -> bytes:
    """It differs once a file of the source has been added, removed or edited. No file is read."""
    digest = hashlib.sha256()
    for name, status in _files(source.paths, progress):
        digest.update(os.fsencode(f"{name} {status.st_size} {status.st_mtime_ns}\0"))
    return digest.digest()


class InUse:
    """Keeps every save in this process off some files and folders, until it is released or no longer referred to.

    Handing the inputs to each writer would not do: a model, which is what saves itself, outlives its corpus.
    """

    def __init__(self, paths: Callable[[], Iterable[Path]]) -> None:
        self.paths = paths
        with _lock:
            _claims.add(self)

    @classmethod
    def of(cls, paths: Iterable[Path]) -> "InUse":
        absolute = [path.absolute() for path in paths]  # the working folder may change
        return cls(lambda: absolute)

    def release(self) -> None:
        with _lock:
            _claims.discard(self)


_lock = threading.Lock()
_claims: weakref.WeakSet[InUse] = weakref.WeakSet()


def is_in_use(path: Path, status: os.stat_result) -> bool:
    """By the file itself, so that a link or another spelling of its name is no way round."""

    def is_same(name: str, other: os.stat_result) -> bool:
        if status.st_ino and other.st_ino:
            return os.path.samestat(status, other)
        # Some network drives give every file the number 0.
        return other.st_size == status.st_size and Path(name).resolve() == path.resolve()

    with _lock:
        claims = list(_claims)
    paths = {each for claim in claims for each in claim.paths()}
    return any(is_same(name, other) for name, other in _files(paths, Progress()))
