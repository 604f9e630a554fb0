"""Large arrays and text in unnamed files. The system keeps in memory what is in use, and can drop the rest."""

import _thread
import math
import mmap
import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import numpy as np
from numpy.typing import DTypeLike

from ..base.arrays import BLOCK_VALUES, Array, Ints, blocks
from ..base.errors import LogLogError, reason_for
from ..base.progress import Progress

Block = tuple[slice, slice, Ints]

LARGE_BYTES = 1 << 26
RELEASED_AT_ONCE = 1 << 25  # bytes; the window waits meanwhile

_lock = threading.Lock()
_mappings: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
SLOW_TO_DELETE = 1 << 26  # bytes


def release_pages() -> None:
    """Between stages, so that the system drops what the last one read before it takes from other programs."""
    with _lock:
        mappings = list(_mappings)
    for mapping in mappings if hasattr(mmap, "MADV_DONTNEED") else ():
        for start in range(0, len(mapping), RELEASED_AT_ONCE):
            mapping.madvise(mmap.MADV_DONTNEED, start, RELEASED_AT_ONCE)


def streamed(starts: Ints, size: int = BLOCK_VALUES, progress: Progress | None = None) -> Iterator[Block]:
    """`blocks`, for one pass over large arrays. What has been passed is released on the way, and at the end."""
    released, pieces = 0, list(blocks(starts, size))
    for block in progress.each(pieces) if progress else pieces:
        yield block
        if block[1].stop - released >= LARGE_BYTES // 4 or (released and block[1].stop == starts[-1]):
            release_pages()
            released = block[1].stop


def map_file(file: IO[bytes], dtype: DTypeLike) -> Array:
    """The whole file, writable if that is. The array outlasts its closing."""
    if not os.fstat(file.fileno()).st_size:
        return np.empty(0, dtype)
    mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_WRITE if file.writable() else mmap.ACCESS_READ)
    with _lock:
        _mappings.add(mapping)
    discard_with(mapping, os.fdopen(os.dup(file.fileno()), "rb", 0))
    return np.frombuffer(mapping, dtype)


def scratch(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """`np.empty`, but in an unnamed file if it is large and the disk has room."""
    if (size := math.prod(shape) * np.dtype(dtype).itemsize) >= LARGE_BYTES:
        release_pages()
        with suppress(OSError), tempfile.TemporaryFile() as file:
            # Writing to a mapping that the disk has no room for would kill the process.
            if shutil.disk_usage(tempfile.gettempdir()).free > 2 * size:
                file.truncate(size)
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(file.fileno(), 0, size)
                return map_file(file, dtype).reshape(shape)
    return np.empty(shape, dtype)


class Spool:
    """An array of unknown length, made piece by piece. It moves to an unnamed file once it is large."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._pieces = [np.empty(0, dtype)]
        self._waiting_bytes = 0
        self._file: IO[bytes] | None = None

    def append(self, piece: Array) -> None:
        self._pieces.append(np.ascontiguousarray(piece, self._dtype))
        self._waiting_bytes += self._pieces[-1].nbytes
        if self._waiting_bytes >= LARGE_BYTES:
            self._write()

    def _write(self) -> None:
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the spool
                discard_with(self, self._file)
            self._file.writelines(piece.data for piece in self._pieces)
            self._file.flush()
        except OSError as error:
            raise no_room(error) from None
        self._pieces = []
        self._waiting_bytes = 0
        release_pages()

    def array(self) -> Array:
        if self._file is None:
            return np.concatenate(self._pieces)
        self._write()
        return map_file(self._file, self._dtype)


def no_room(error: OSError) -> LogLogError:
    if tempfile.tempdir:
        problem = f"The temporary folder “{tempfile.gettempdir()}” cannot take the text: {reason_for(error)}."
    else:
        problem = "No temporary folder can take the text: all are full or read-only."
    return LogLogError(f"{problem} Free some space, or name another folder in the environment variable TMPDIR.")


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # closing tries again to write what did not fit
        file.close()


def discard_with(owner: object, file: IO[bytes]) -> None:
    """Deleting a large file takes the system up to a second, and it is often the window that lets the owner go."""

    def discard() -> None:
        if os.fstat(file.fileno()).st_size < SLOW_TO_DELETE:
            _close(file)
        else:
            _thread.start_new_thread(_close, (file,))  # `threading` takes locks, which a finaliser must not

    weakref.finalize(owner, discard).atexit = False
