"""The members of a zip or a tar. None is ever written under its own name."""

import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import MethodType
from typing import IO

from ..base.damage import parsing
from ..base.errors import LogLogError, Unreadable
from ..base.progress import Progress
from ..base.zips import read_member
from ..runtime.mapped import no_room
from ..runtime.memory import drain
from . import limits
from .file import CHUNK_BYTES, File, Read, is_junk, refused, too_deep
from .formats.plain import detect_text
from .report import Remark

TAR_SUFFIXES = ("tar", "tgz", "tbz2", "txz")
_TAR_HEADERS = (b"L", b"K", b"x", b"X", b"g")  # the types of GNU's long names and links, and of pax
# Flags of a zip's member.
ENCRYPTED = 0x1
UTF8_NAME = 0x800


def _past_the_limit(source: Path, kind: str) -> LogLogError:
    limit = limits.size_text(limits.UNPACKED_ZIP_BYTES)
    return LogLogError(f"“{source.name}” is past the limit of {limit} for a {kind} when unpacked.")


def _file(name: str, read: Read) -> Iterator[File]:
    name = name.replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
    parts = (*map(sys.intern, parts[:-1]), *parts[-1:])  # a million files lie in a few folders
    if parts and not name.endswith("/") and not any(map(is_junk, parts)):
        yield File(parts, too_deep() if len(parts) > limits.FOLDER_DEPTH + 1 else read)


def _encoding_of_names(source: Path, names: Sequence[bytes], encoding: str, remarks: list[Remark]) -> str:
    """Macs and most Linux tools write UTF-8 without saying so. Windows writes the code page of its language."""
    _, used = detect_text(b"//".join(names), encoding or "cp437")  # which the zip format prescribes
    if used != "utf-8":
        shown = names[0].decode(used, "replace")
        reason = f"It does not state the encoding of its names, which were read as {used}, as in “{shown}”."
        remedy = "If that looks wrong, set the encoding, such as gbk or cp866."
        remarks.append(Remark(source.name, reason, remedy, notable=not encoding))
    return used


def _read_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, as_table: bool) -> bytes:
    limits.check_size(member.file_size, *limits.of_file(as_table))
    if member.flag_bits & ENCRYPTED:
        raise Unreadable("It is protected by the zip's password.", "Unpack the zip and open the folder.")
    return read_member(archive, member, Unreadable("It is damaged inside the zip.", "Make the zip again."))


def _zip_names(source: Path, members: Sequence[zipfile.ZipInfo], encoding: str, remarks: list[Remark]) -> list[str]:
    # On Windows `filename` has "/" for the byte of a backslash, which is also half of many a Japanese letter.
    unstated = {
        member: member.orig_filename.partition("\0")[0].encode("cp437", "replace")
        for member in members
        if not (member.flag_bits & UTF8_NAME or member.filename.isascii())
    }
    used = _encoding_of_names(source, list(unstated.values()), encoding, remarks)
    return [unstated[each].decode(used, "replace") if each in unstated else each.filename for each in members]


@contextmanager
def open_zip(source: Path, encoding: str, remarks: list[Remark]) -> Iterator[Iterator[File]]:
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise LogLogError(f"“{source.name}” is damaged, or is not a zip.") from None
    with archive:
        if limits.unpacked_size(archive) > limits.UNPACKED_ZIP_BYTES:
            raise _past_the_limit(source, "zip")
        members = archive.infolist()
        named = zip(_zip_names(source, members, encoding, remarks), members, strict=True)
        # A million members take a gigabyte. So each loses what is never read, and is bound by a third of a `partial`.
        archive.NameToInfo.clear()
        for member in members:
            member.date_time = (1980, 1, 1, 0, 0, 0)
        read = partial(_read_zipped, archive)
        yield (file for name, member in named for file in _file(name, MethodType(read, member)))
    drain(members)


def _read_spooled(spool: IO[bytes], start: int, size: int, as_table: bool) -> bytes:
    limits.check_size(size, *limits.of_file(as_table))
    spool.seek(start)
    return spool.read(size)


class _TarMember(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """The library's hook for subclasses. It would read a long name or an extended header whole, at any size."""
        if self.type in _TAR_HEADERS and self.size > limits.TAR_HEADER_BYTES:
            raise tarfile.ReadError("header too long")
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


def _tar_members(
    source: Path, archive: tarfile.TarFile, spool: IO[bytes], progress: Progress
) -> Iterator[tuple[str, Read]]:
    """A compressed tar can be read quickly only from start to end, so its members wait in `spool`."""
    n_bytes = 0
    while True:
        progress.check()
        with parsing(_damaged_tar(source), tarfile.ReadError, RecursionError):
            member = archive.next()
            content = archive.extractfile(member) if member and member.isfile() else None
        if member is None:
            return
        if (n_bytes := n_bytes + max(member.size, tarfile.BLOCKSIZE)) > limits.UNPACKED_ZIP_BYTES:
            raise _past_the_limit(source, "tar")
        if content is None:
            if not member.isdir():
                yield member.name, refused("It is a link or a special file, not a document.")
            continue
        start = spool.seek(0, 2)
        while member.size <= limits.TABLE_BYTES:  # a larger one will be refused unread
            progress.check()
            with parsing(_damaged_tar(source)):
                chunk = content.read(CHUNK_BYTES)
            if not chunk:
                break
            try:
                spool.write(chunk)
            except OSError as error:
                raise no_room(error) from None
        yield member.name, partial(_read_spooled, spool, start, member.size)


def _damaged_tar(source: Path) -> LogLogError:
    return LogLogError(f"“{source.name}” is damaged, or is not a tar.")


@contextmanager
def open_tar(source: Path, encoding: str, remarks: list[Remark], progress: Progress) -> Iterator[Iterator[File]]:
    def files(members: Iterator[tuple[str, Read]]) -> Iterator[File]:
        doubts: list[Remark] = []
        for name, read in members:
            raw = name.encode("utf-8", "surrogateescape")
            yield from _file(raw.decode(_encoding_of_names(source, [raw], encoding, doubts), "replace"), read)
        remarks.extend(doubts[:1])
        # The library takes a damaged header for the end. The true end is zeros, and then the checksum is tested.
        with parsing(_damaged_tar(source)):
            archive.fileobj.seek(archive.offset)
            rest = archive.fileobj.read(CHUNK_BYTES)
        if not rest or rest[: tarfile.BLOCKSIZE].strip(b"\0"):
            raise _damaged_tar(source)

    with source.open("rb") as stored, tempfile.TemporaryFile() as spool:
        with parsing(_damaged_tar(source), tarfile.ReadError, RecursionError):
            archive = tarfile.open(fileobj=stored, encoding="utf-8", tarinfo=_TarMember)  # noqa: SIM115 - closed below
        with archive:
            yield files(_tar_members(source, archive, spool, progress))
