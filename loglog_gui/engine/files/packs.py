"""A pack: an ordinary zip of one folder, which holds a project and its data. See docs/reference/file-formats.md."""

import json
import os
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from ..base.damage import parsing
from ..base.errors import LogLogError, reason_for
from ..base.folders import draft_folder
from ..base.progress import Progress
from ..base.release import RELEASE
from ..base.system import is_forbidden_name, portable_name, when_unlocked
from ..base.zips import member_chunks
from ..corpus import limits
from ..corpus.file import is_junk
from ..corpus.files import PACK_MANIFEST
from .atomic import atomic_write
from .guard import free_name
from .records import PACK_VERSION, Damaged, NewerFile, PackRecord, as_json, checked, version_of

FORMAT = "loglog-pack"
SUFFIX = "zip"
CHUNK_BYTES = 1 << 20
MANIFEST_BYTES = 1 << 16


def portable_stem(path: Path) -> str:
    return portable_name(path.stem) or "project"


@dataclass(frozen=True)
class PackWriter:
    archive: zipfile.ZipFile
    folder: str

    def _member(self, name: str) -> zipfile.ZipInfo:
        member = zipfile.ZipInfo(f"{self.folder}/{name}", time.localtime()[:6])
        member.compress_type = zipfile.ZIP_DEFLATED
        member.external_attr = 0o100644 << 16  # an ordinary file, even if the original is read-only
        return member

    def put(self, name: str, data: bytes) -> None:
        self.archive.writestr(self._member(name), data)

    def copy(self, name: str, path: Path, progress: Progress) -> None:
        member = self._member(name)
        member.file_size = size = path.stat().st_size  # by which the library knows to allow for more than 2 GB
        with path.open("rb") as source, self.archive.open(member, "w") as target:
            while chunk := source.read(CHUNK_BYTES):
                target.write(chunk)
                progress.report(source.tell() / max(size, 1))


@contextmanager
def writing_pack(path: Path, project_name: str) -> Iterator[PackWriter]:
    manifest = as_json(PackRecord(FORMAT, PACK_VERSION, project_name, RELEASE))
    with atomic_write(path, [SUFFIX]) as file, zipfile.ZipFile(file, "w") as archive:
        writer = PackWriter(archive, portable_stem(path))
        writer.put(PACK_MANIFEST, json.dumps(manifest, indent=2).encode())
        yield writer


def _damaged(path: Path) -> LogLogError:
    return LogLogError(f"“{path.name}” is damaged, or is not a LogLog pack. Ask for it again.")


def _project_name(manifest: IO[bytes], pack: Path) -> str:
    with parsing(_damaged(pack)):
        saved = json.loads(manifest.read(MANIFEST_BYTES))
    try:
        version_of(saved, FORMAT, PACK_VERSION)
        name = checked(saved, PackRecord).project
    except NewerFile:
        raise LogLogError(f"“{pack.name}” was packed by a newer LogLog. Update LogLog to open it.") from None
    except Damaged:
        raise _damaged(pack) from None
    if name != PureWindowsPath(name).name:  # either slash
        raise _damaged(pack)
    return name


def unpacked_project(folder: Path) -> Path | None:
    """The project of a pack that was unzipped as this folder."""
    with suppress(OSError), (folder / PACK_MANIFEST).open("rb") as manifest:
        return folder / _project_name(manifest, folder)
    return None


def _prefix(archive: zipfile.ZipFile) -> str | None:
    """What the pack's own names begin with. Someone may have zipped its contents again without the folder."""
    found = (name for name in archive.namelist() if name.count("/") <= 1 and PurePosixPath(name).name == PACK_MANIFEST)
    return next((name.removesuffix(PACK_MANIFEST) for name in found), None)


def is_pack(path: Path) -> bool:
    with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return _prefix(archive) is not None
    return False


def _targets(archive: zipfile.ZipFile, prefix: str, root: Path, pack: Path) -> list[tuple[zipfile.ZipInfo, Path]]:
    targets = []
    for member in archive.infolist():
        top = member.filename.partition("/")[0]
        if member.is_dir() or (not member.filename.startswith(prefix) and top != ".." and is_junk(top)):
            continue
        target = Path(os.path.normpath(root / member.filename.removeprefix(prefix)))
        if root not in target.parents:
            raise LogLogError(f"“{pack.name}” was not unpacked: “{member.filename}” would lie outside its folder.")
        if is_forbidden_name(target.relative_to(root).as_posix()):
            raise LogLogError(f"“{pack.name}” was not unpacked: Windows does not allow the name “{member.filename}”.")
        targets.append((member, target))
    return targets


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path, pack: Path) -> Iterator[int]:
    """Yields the size of each part as it is written. A link becomes an ordinary file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as file:  # two names may be one to this computer
        yield from map(file.write, member_chunks(archive, member, _damaged(pack)))


def unpack(pack: Path, parent: Path, progress: Progress) -> Path:
    """Into a new folder inside `parent`, which appears only once it is whole. Returns the project's path."""
    try:
        with pack.open("rb") as file, draft_folder(parent, private=False) as draft:
            with parsing(_damaged(pack)):
                archive = zipfile.ZipFile(file)
            if (prefix := _prefix(archive)) is None:
                raise _damaged(pack)
            if (size := limits.unpacked_size(archive)) > limits.UNPACKED_ZIP_BYTES:
                limit = limits.size_text(limits.UNPACKED_ZIP_BYTES)
                raise LogLogError(f"“{pack.name}” is past the limit of {limit} when unpacked. Unzip it yourself.")
            root = Path(os.path.realpath(draft), "pack")
            done = 0
            for member, target in _targets(archive, prefix, root, pack):
                for written in _extract(archive, member, target, pack):
                    done += written
                    progress.report(done / max(size, 1), f"Unpacking {pack.name}")
            with (root / PACK_MANIFEST).open("rb") as manifest:
                name = _project_name(manifest, pack)
            if not (root / name).is_file():
                raise _damaged(pack)
            return when_unlocked(lambda: root.rename(free_name(parent / portable_stem(pack)))) / name
    except OSError as error:
        raise LogLogError(f"“{pack.name}” could not be unpacked into “{parent}”: {reason_for(error)}.") from None
