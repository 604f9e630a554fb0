"""The files below a folder, those inside a zip, or one on its own, as one kind of list."""

import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..base.damage import parsing
from ..base.errors import LogLogError, reason_for
from ..base.progress import Progress
from . import limits
from .report import Unreadable

JUNK_NAMES = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}
PACK_MANIFEST = "loglog-pack.json"
SMALL_FILE = 1 << 16
# Flags of a zip's member.
ENCRYPTED = 0x1
UTF8_NAME = 0x800


class File(NamedTuple):
    parts: tuple[str, ...]  # the path below the source
    read: Callable[[], bytes]  # raises Unreadable


def is_junk(name: str) -> bool:
    """Hidden files, Word's lock files, and what file managers leave behind."""
    return name.startswith((".", "~$")) or name.lower() in JUNK_NAMES


@contextmanager
def list_files(source: Path, progress: Progress) -> Iterator[list[File]]:
    """The files can be read until the block ends."""
    if source.is_dir():
        yield list(_walk(str(source), (), frozenset(), progress))
        return
    if not source.is_file():
        source.stat()
        raise LogLogError(f"“{source}” is neither a folder nor a file.")
    if source.suffix.lower() != ".zip":
        yield [File((source.name,), partial(read_file, str(source)))]
        return
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise LogLogError(f"“{source.name}” is damaged, or is not a zip.") from None
    with archive:
        if limits.unpacked_size(archive) > limits.UNPACKED_ZIP_BYTES:
            limit = limits.size_text(limits.UNPACKED_ZIP_BYTES)
            raise LogLogError(f"“{source.name}” is past the limit of {limit} for a zip when unpacked.")
        yield _members(archive)


def _refused(reason: str, remedy: str = "") -> Callable[[], bytes]:
    def read() -> bytes:
        raise Unreadable(reason, remedy)

    return read


def _too_deep() -> Callable[[], bytes]:
    return _refused(f"It is past the limit of {limits.FOLDER_DEPTH} levels of folders.", "Move it further up.")


def _walk(folder: str, parts: tuple[str, ...], ancestors: frozenset[str], progress: Progress) -> Iterator[File]:
    progress.check()
    real_path = os.path.realpath(folder)
    if real_path in ancestors:
        yield File(parts, _refused("It is a link back to a folder that holds it."))
        return
    if len(parts) > limits.FOLDER_DEPTH:
        yield File(parts, _too_deep())
        return
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError as error:
        if not parts:
            raise
        yield File(parts, _refused(f"The folder could not be opened: {reason_for(error)}."))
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
            yield File(entry_parts, _refused("It is a broken link or a special file, not a document."))


def read_file(path: str, limit: int | None = None, what: str = "a document") -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path per file costs more than the read
            data = file.read(SMALL_FILE)
            if len(data) == SMALL_FILE:  # asking a small file its size would double the time spent on it
                limits.check_size(os.fstat(file.fileno()).st_size, limit or limits.DOCUMENT_BYTES, what)
                return data + file.read()
            while more := file.read(SMALL_FILE):
                data += more
            return data
    except OSError as error:
        remedy = "Check its permissions." if isinstance(error, PermissionError) else ""
        raise Unreadable(f"The system says: {reason_for(error)}.", remedy) from None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    limits.check_size(member.file_size, limits.DOCUMENT_BYTES, "a document")
    if member.flag_bits & ENCRYPTED:
        raise Unreadable("It is protected by the zip's password.", "Unpack the zip and open the folder.")
    with parsing(Unreadable("It is damaged inside the zip.", "Make the zip again.")):
        return archive.read(member)


def _member_name(member: zipfile.ZipInfo) -> str:
    """Macs and many Linux tools write UTF-8 names without saying so."""
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode("utf-8")
    return member.filename


def _members(archive: zipfile.ZipFile) -> list[File]:
    files = []
    for member in archive.infolist():
        name = _member_name(member).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        if parts and not name.endswith("/") and not any(map(is_junk, parts)):
            too_deep = len(parts) > limits.FOLDER_DEPTH + 1
            files.append(File(parts, _too_deep() if too_deep else partial(_read_member, archive, member)))
    # Zipping a folder usually wraps everything in that folder.
    if len({file.parts[0] for file in files}) == 1 and all(len(file.parts) > 1 for file in files):
        files = [File(file.parts[1:], file.read) for file in files]
    return sorted(files, key=lambda file: file.parts)
