"""The user's cache folder: its parts and their limits, its privacy, its checksums and its eviction.

It holds the user's text, so it is theirs alone. A cache that fails is merely slower.

Checksums guard against damage, not forgery. XXH3 is ten times as fast as CRC-32, which would take longer than all the
rest of reopening a corpus.
"""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import xxhash

from ..base.folders import make_private, open_private
from ..base.progress import Progress

CHECKSUM = "checksum"  # the file that holds a folder's
CHECKSUM_BYTES = 16
BLOCK_BYTES = 1 << 23  # the interpreter is free while one is read and hashed


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("LOGLOG_CACHE") or platformdirs.user_cache_dir("LogLog", appauthor=False))


@dataclass
class Section:
    """A folder in the cache. Each file or folder in it is an entry, whose time is that of its last use."""

    name: str
    max_bytes: int = 0
    legacy_entry: str = ""  # one that an earlier release put beside the folder

    @property
    def folder(self) -> Path:
        return cache_folder() / self.name

    def prepare(self) -> Path:
        """Makes the folder, or closes it to other users if it is open."""
        folder = self.folder
        if not folder.is_dir():
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
        if folder.parent.stat().st_mode & 0o077 and not _has_other_uses(folder.parent):
            make_private(folder.parent)
        make_private(folder)
        return folder

    def entries(self, pattern: str = "*") -> list[Path]:
        with suppress(OSError):
            return [*self.folder.glob(pattern), *(cache_folder().glob(self.legacy_entry) if self.legacy_entry else ())]
        return []

    def read(self, key: bytes) -> bytes | None:
        """An entry that is one file. A damaged one is None, and so replaced by the next `write`."""
        with suppress(OSError):
            path = self.folder / key.hex()
            os.utime(path)
            return verified(key, path.read_bytes())
        return None

    def write(self, key: bytes, data: bytes) -> None:
        with suppress(OSError):
            draft = self.prepare() / secrets.token_hex(8)
            with open_private(draft) as file:
                file.write(with_checksum(key, data))
            draft.replace(draft.with_name(key.hex()))

    def evict(self, reserved: int = 0) -> int:
        """Removes the least recently used entries, until `reserved` more bytes would fit. Returns the bytes freed."""
        found = []
        for path in self.entries():
            with suppress(OSError):  # another process's draft may just have been renamed
                status = path.stat()
                files = map(Path.stat, path.iterdir()) if stat.S_ISDIR(status.st_mode) else [status]
                found.append((status.st_mtime_ns, sum(file.st_size for file in files), path))
        if found:
            with suppress(OSError):
                self.prepare()  # for one that has only been read
        room = self.max_bytes - reserved
        freed = 0
        for _, size, path in sorted(found, reverse=True):
            room -= size
            if room < 0 and remove(path):
                freed += size
        return freed


TEXTS = Section("texts", 1 << 30)
CORPORA = Section("corpora", 8 << 30)
VECTORS = Section("vectors", 2 << 30, "vectors.sqlite")
ENCODERS = Section("encoders")  # downloads, which are never evicted


def _has_other_uses(root: Path) -> bool:
    """LOGLOG_CACHE may name a folder such as /tmp, which others must not be locked out of."""
    if not os.environ.get("LOGLOG_CACHE"):
        return False
    own = TEXTS.name, CORPORA.name, VECTORS.name, ENCODERS.name
    return bool(root.stat().st_mode & stat.S_ISVTX) or any(not each.name.startswith(own) for each in root.iterdir())


def remove(entry: Path) -> bool:
    """Whether it could be: Windows keeps what is open or mapped."""
    with suppress(OSError):
        (shutil.rmtree if entry.is_dir() else os.unlink)(entry)
        return True
    return False


def clear() -> int:
    """The bytes of extracted text, of large corpora and of vectors that were freed. Downloaded encoders stay."""
    return sum(section.evict(section.max_bytes) for section in (TEXTS, CORPORA, VECTORS))


def with_checksum(key: bytes, data: bytes) -> bytes:
    """It covers the key, so that one entry cannot pass for another."""
    return xxhash.xxh3_128_digest(key + data) + data


def verified(key: bytes, stored: bytes) -> bytes | None:
    """The data that `with_checksum` was given, or None if it has changed."""
    data = stored[CHECKSUM_BYTES:]
    return data if stored[:CHECKSUM_BYTES] == xxhash.xxh3_128_digest(key + data) else None


def _folder_checksum(folder: Path, names: Iterable[str], progress: Progress, key: bytes) -> bytes:
    """Of the files' names and contents. They are read, since mapping them would swell resident memory."""
    whole = xxhash.xxh3_128(key)
    block = memoryview(bytearray(BLOCK_BYTES))
    for name in sorted(set(names) - {CHECKSUM}):
        contents = xxhash.xxh3_128()
        with (folder / name).open("rb", buffering=0) as file:
            while size := file.readinto(block):
                progress.check()
                contents.update(block[:size])
        whole.update(os.fsencode(name) + b"\0" + contents.digest())
    return whole.digest()


def record_checksum(folder: Path, names: Iterable[str], progress: Progress, key: bytes = b"") -> None:
    checksum = _folder_checksum(folder, names, progress, key)
    with open_private(folder / CHECKSUM) as file:
        file.write(checksum)


def is_intact(folder: Path, names: Iterable[str], progress: Progress, key: bytes = b"") -> bool:
    with suppress(OSError):
        return (folder / CHECKSUM).read_bytes() == _folder_checksum(folder, names, progress, key)
    return False
