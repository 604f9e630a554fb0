"""What was slow to work out for a large corpus, kept in the user's cache folder. A cache that fails is merely slower.

An entry is a folder of JSON and bare arrays. It gets its name only when all of it is on the disk, and is read only if
its checksum is right: a wrong index in a sparse matrix would end the process.
"""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

from .arrays import Array
from .checksums import checksum_of_files
from .folders import cache_folder, make_cache_private, open_private
from .mapped import map_file, release_pages
from .progress import Progress
from .release import RELEASE

T = TypeVar("T")

LEAST_TEXT_BYTES = 50 << 20  # a smaller corpus is read again in a few seconds
MOST_BYTES = 8 << 30
LEFT_FREE_BYTES = 2 << 30  # on the disk
BYTES_AT_ONCE = 1 << 26
STRINGS_AT_ONCE = 20_000  # the window waits while they are parsed
CHECKSUM = "checksum"


def folder() -> Path:
    return cache_folder() / "corpora"


@dataclass(frozen=True)
class Entry:
    path: Path
    progress: Progress

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        with open_private(self.path / name) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    def put_json(self, name: str, value: object) -> None:
        with self.writing(name) as file:
            file.write(json.dumps(value).encode())

    def json(self, name: str) -> Any:
        return json.loads((self.path / name).read_bytes())

    def put_strings(self, name: str, strings: Sequence[str]) -> None:
        with self.writing(name) as file:
            for first in range(0, len(strings), STRINGS_AT_ONCE):
                file.write(json.dumps(strings[first : first + STRINGS_AT_ONCE]).encode() + b"\n")

    def strings(self, name: str) -> list[str]:
        strings = []
        with (self.path / name).open("rb") as file:
            for line in file:
                self.progress.check()
                strings += json.loads(line)
        return strings

    def put_array(self, name: str, array: Array) -> None:
        self.put_json(f"{name}.type", array.dtype.str)
        stride = BYTES_AT_ONCE // array.itemsize
        with self.writing(name) as file:
            for first in range(0, len(array), stride):
                self.progress.check()
                file.write(array[first : first + stride].data)
                release_pages()

    def array(self, name: str) -> Array:
        """Mapped, and read-only."""
        with (self.path / name).open("rb") as file:
            return map_file(file, self.json(f"{name}.type"))

    def checksum(self, key: object) -> str:
        names = [path.name for path in self.path.iterdir() if path.name != CHECKSUM]
        return checksum_of_files(self.path, names, self.progress, _path(key).name.encode()).hex()


def _path(key: object) -> Path:
    return folder() / hashlib.sha256(ascii((RELEASE, sys.version_info[:2], key)).encode()).hexdigest()


def fetch(key: object, read: Callable[[Entry], T], progress: Progress) -> T | None:
    """`key` is known by its `repr`. A damaged entry is removed."""
    entry = Entry(_path(key), progress)
    with suppress(OSError, ValueError):
        if entry.json(CHECKSUM) == entry.checksum(key):
            make_cache_private(folder())
            os.utime(entry.path)
            return read(entry)
    shutil.rmtree(entry.path, ignore_errors=True)
    return None


def keep(key: object, size: int, write: Callable[[Entry], object], progress: Progress) -> None:
    """`size` is about how many bytes `write` will put."""
    if size > MOST_BYTES // 2:  # or one corpus's entries would keep driving each other out
        return
    with suppress(OSError):
        make_cache_private(folder())
        shutil.rmtree(_path(key), ignore_errors=True)
        trim(MOST_BYTES - size)
        if shutil.disk_usage(folder()).free - size < LEFT_FREE_BYTES:
            return
        progress.report(1, "Keeping a copy, to open sooner next time")
        draft = Entry(Path(tempfile.mkdtemp(dir=folder())), progress)
        try:
            write(draft)
            draft.put_json(CHECKSUM, draft.checksum(key))
            draft.path.rename(_path(key))
        finally:
            shutil.rmtree(draft.path, ignore_errors=True)


def trim(room: int) -> int:
    """Remove the least recently used entries that do not fit. Returns the bytes freed."""
    entries = []
    for path in folder().glob("*"):
        with suppress(OSError):  # a stray file, or another process's draft that has just been renamed
            entries.append((path.stat().st_mtime_ns, sum(each.stat().st_size for each in path.iterdir()), path))
    freed = 0
    for _, size, path in sorted(entries, reverse=True):
        room -= size
        if room < 0:
            shutil.rmtree(path, ignore_errors=True)  # Windows keeps what is mapped
            freed += 0 if path.exists() else size
    return freed
