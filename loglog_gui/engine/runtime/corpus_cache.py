"""What was slow to work out for a large corpus, as entries of the cache.

An entry is a folder of JSON and bare arrays. It gets its name only when all of it is on the disk, and is read only if
its checksum is right: a wrong index in a sparse matrix would end the process.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from ..base.arrays import Array, batched
from ..base.folders import draft_folder, open_private
from ..base.progress import Progress
from ..base.release import RELEASE
from ..base.system import when_unlocked
from .cache import CORPORA, is_intact, record_checksum, remove
from .mapped import map_file, release_pages

T = TypeVar("T")

LAYOUT = 2  # of an entry
LEAST_TEXT_BYTES = 50 << 20  # a smaller corpus is read again in a few seconds
LEFT_FREE_BYTES = 2 << 30  # on the disk
BYTES_AT_ONCE = 1 << 26
STRINGS_AT_ONCE = 20_000  # the window waits while they are parsed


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
            for some in batched(strings, STRINGS_AT_ONCE):
                file.write(json.dumps(some).encode() + b"\n")

    def strings(self, name: str) -> list[str]:
        strings = []
        with (self.path / name).open("rb") as file:
            for line in file:
                self.progress.check()
                strings += json.loads(line)
        return strings

    def put_arrays(self, **arrays: Array) -> None:
        for name, array in arrays.items():
            self.put_json(f"{name}.type", [array.dtype.str, array.shape])
            with self.writing(name) as file:
                for piece in batched(array.ravel(), BYTES_AT_ONCE // array.itemsize):
                    self.progress.check()
                    file.write(piece.data)
                    release_pages()

    def array(self, name: str) -> Array:
        """Mapped, and read-only."""
        dtype, shape = self.json(f"{name}.type")
        with (self.path / name).open("rb") as file:
            return map_file(file, dtype).reshape(shape)

    def put_fields(self, name: str, values: Mapping[str, object]) -> None:
        """Arrays, and what JSON can hold."""
        arrays = {key: value for key, value in values.items() if isinstance(value, np.ndarray)}
        self.put_arrays(**{f"{name} {key}": value for key, value in arrays.items()})
        self.put_json(name, [list(arrays), {key: value for key, value in values.items() if key not in arrays}])

    def fields(self, name: str) -> dict[str, Any]:
        arrays, plain = self.json(name)
        return {key: self.array(f"{name} {key}") for key in arrays} | dict(plain)


def _digest(key: object) -> bytes:
    return hashlib.sha256(ascii((RELEASE, LAYOUT, sys.version_info[:2], key)).encode()).digest()


def fetch(key: object, read: Callable[[Entry], T], progress: Progress) -> T | None:
    """`key` is known by its `repr`. A damaged entry is removed."""
    path = CORPORA.folder / _digest(key).hex()
    with suppress(OSError, ValueError):
        if is_intact(path, (file.name for file in path.iterdir()), progress, _digest(key)):
            CORPORA.prepare()
            os.utime(path)
            return read(Entry(path, progress))
    remove(path)
    return None


def put(key: object, size: int, write: Callable[[Entry], object], progress: Progress) -> None:
    """`size` is about how many bytes `write` will put."""
    if size > CORPORA.max_bytes // 2:  # or one corpus's entries would keep driving each other out
        return
    with suppress(OSError):
        path = CORPORA.prepare() / _digest(key).hex()
        remove(path)
        CORPORA.evict(size)
        if shutil.disk_usage(path.parent).free - size < LEFT_FREE_BYTES:
            return
        progress.report(1, "Keeping a copy, to open sooner next time")
        with draft_folder(path.parent) as draft:
            write(Entry(draft, progress))
            record_checksum(draft, (file.name for file in draft.iterdir()), progress, _digest(key))
            when_unlocked(lambda: draft.rename(path))


def is_large(text_bytes: int) -> bool:
    return text_bytes >= LEAST_TEXT_BYTES


def digest_of(*arrays: Array) -> bytes:
    """For a key."""
    return b"".join(hashlib.sha256(np.ascontiguousarray(array).data).digest() for array in arrays)


def cached(
    key: object,
    make: Callable[[], T],
    read: Callable[[Entry], T],
    write: Callable[[Entry, T], object],
    size: Callable[[T], int],
    progress: Progress,
) -> T:
    """From the cache if it is there, and otherwise into it."""
    if (found := fetch(key, read, progress)) is not None:
        return found
    made = make()
    put(key, size(made), lambda entry: write(entry, made), progress)
    return made
