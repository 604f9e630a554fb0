"""The text of files that are slow to read, kept in the user's cache folder under a hash of their bytes.

A changed file has another hash, and so is read again. A cache that cannot be used is merely slower.
"""

import hashlib
import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from ...base.folders import cache_folder
from ...base.release import RELEASE
from .plain import Extracted, Note

REVISION = 10  # part of an entry's name: raise it when an entry's layout or a reader's result changes
MAX_BYTES = 1 << 30
MIN_READ_SECONDS = 0.003  # a quicker reading is not worth an entry


def folder() -> Path:
    return cache_folder() / "texts"


def cached(data: bytes, reader_key: str, read: Callable[[], Extracted]) -> Extracted:
    key = hashlib.sha256(data)
    key.update(f"{RELEASE} {REVISION} {reader_key}".encode())
    path = folder() / key.hexdigest()
    with suppress(OSError, ValueError, TypeError):
        text, encoding, warnings, fields = json.loads(path.read_bytes())
        extracted = Extracted(text, encoding, [Note(*each) for each in warnings], fields)
        path.touch()
        return extracted
    start = time.perf_counter()
    extracted = read()
    if time.perf_counter() - start >= MIN_READ_SECONDS:
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            temporary = path.with_suffix(f".{secrets.token_hex(4)}")
            temporary.write_bytes(json.dumps(astuple(extracted), ensure_ascii=False).encode("utf-8", "replace"))
            temporary.replace(path)
    return extracted


def trim(max_bytes: int | None = None) -> int:
    """Remove the least recently used entries that do not fit. Returns the bytes freed."""
    room = MAX_BYTES if max_bytes is None else max_bytes
    freed = 0
    with suppress(OSError):
        entries = [(path.stat(), path) for path in folder().iterdir()]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
            room -= status.st_size
            if room < 0:
                path.unlink()
                freed += status.st_size
    return freed
