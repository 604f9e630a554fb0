"""The files below a folder, those inside an archive, or one on its own, as one kind of list."""

import heapq
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from operator import attrgetter
from pathlib import Path
from unicodedata import is_normalized

from ..base.arrays import batched
from ..base.errors import LogLogError, Unreadable, reason_for
from ..base.progress import Progress
from ..base.unicode import normalise
from . import limits
from .archives import TAR_SUFFIXES, open_tar, open_zip
from .file import File, is_junk, refused, suffix_of, too_deep
from .report import Remark

PACK_MANIFEST = "loglog-pack.json"
SMALL_FILE = 1 << 16
SORTED_AT_ONCE = 20_000
_parts_of = attrgetter("parts")
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def lone_file(path: Path) -> File:
    return File((path.name,), partial(read_file, str(path)))


@contextmanager
def find_files(source: Path, progress: Progress, encoding: str, remarks: list[Remark]) -> Iterator[Iterator[File]]:
    """One by one, for a caller that may stop early. The files can be read until the block ends."""
    if source.is_dir():
        yield _walk(str(source), (), frozenset(), progress)
    elif not source.is_file():
        source.stat()
        raise LogLogError(f"“{source}” is neither a folder nor a file.")
    elif suffix_of(source.name) in TAR_SUFFIXES:
        with open_tar(source, encoding, remarks, progress) as members:
            yield members
    elif source.name.lower().endswith(".zip"):
        with open_zip(source, encoding, remarks) as members:
            yield members
    else:
        yield iter([lone_file(source)])


@contextmanager
def list_files(
    source: Path, progress: Progress, encoding: str = "", remarks: list[Remark] | None = None
) -> Iterator[list[File]]:
    """In order of their paths. Any doubt about an archive's names is added to `remarks`."""
    with find_files(source, progress, encoding, [] if remarks is None else remarks) as found:
        files = list(found)
        if not source.is_dir():
            # Packing a folder usually wraps everything in that folder.
            if len({file.parts[0] for file in files}) == 1 and all(len(file.parts) > 1 for file in files):
                files = [file._replace(parts=file.parts[1:]) for file in files]
            files = _in_order(files)
        yield files


def _in_order(files: list[File]) -> list[File]:
    """In runs, because one long sort would hold the interpreter and freeze the window."""
    runs = (sorted(run, key=_parts_of) for run in batched(files, SORTED_AT_ONCE))
    return list(heapq.merge(*runs, key=_parts_of))


def compose_names(files: list[File]) -> None:
    """A Mac may store é as e and an accent. The same files must have the same names and order on every system."""
    if not all(is_normalized("NFC", part) for file in files for part in file.parts):
        composed = [file._replace(parts=tuple(normalise("NFC", part) for part in file.parts)) for file in files]
        if len(set(map(_parts_of, composed))) == len(set(map(_parts_of, files))):  # Linux can hold both spellings
            files[:] = _in_order(composed)


def _walk(folder: str, parts: tuple[str, ...], ancestors: frozenset[str], progress: Progress) -> Iterator[File]:
    progress.check()
    real_path = os.path.realpath(folder)
    if real_path in ancestors:
        yield File(parts, refused("It is a link back to a folder that holds it."))
        return
    if len(parts) > limits.FOLDER_DEPTH:
        yield File(parts, too_deep())
        return
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError as error:
        if not parts:
            raise
        yield File(parts, refused(f"The folder could not be opened: {reason_for(error)}."))
        return
    for entry in entries:
        if is_junk(entry.name):
            continue
        # A name that is not valid Unicode could be neither shown nor saved.
        entry_parts = (*parts, entry.name.encode("utf-8", "backslashreplace").decode())
        try:
            is_folder = entry.is_dir()
            is_file = entry.is_file()
        except OSError:
            is_folder = is_file = False
        if is_folder:
            yield from _walk(entry.path, entry_parts, ancestors | {real_path}, progress)
        elif is_file:
            yield File(entry_parts, partial(read_file, entry.path))
        else:
            yield File(entry_parts, refused("It is a broken link or a special file, not a document."))


def read_file(path: str, as_table: bool = False) -> bytes:
    try:
        descriptor = os.open(path, _READING)  # a file object costs more than reading a small file
        try:
            data = os.read(descriptor, SMALL_FILE)
            if len(data) == SMALL_FILE:  # asking a small file its size would double the time spent on it
                limits.check_size(os.fstat(descriptor).st_size, *limits.of_file(as_table))
                with open(descriptor, "rb", buffering=0, closefd=False) as file:
                    return data + file.read()
            while more := os.read(descriptor, SMALL_FILE):
                data += more
            return data
        finally:
            os.close(descriptor)
    except OSError as error:
        remedy = "Check its permissions." if isinstance(error, PermissionError) else ""
        raise Unreadable(f"The system says: {reason_for(error)}.", remedy) from None
