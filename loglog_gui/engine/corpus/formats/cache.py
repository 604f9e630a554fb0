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

from ...base.checksums import verified, with_checksum
from ...base.folders import cache_folder, make_cache_private, open_private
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
    with suppress(OSError):
        if entry := verified(key.digest(), path.read_bytes()):
            text, encoding, warnings, fields = json.loads(entry)
            make_cache_private(folder())
            path.touch(mode=0o600)
            return Extracted(text, encoding, [Note(*each) for each in warnings], fields)
        path.unlink()
    start = time.perf_counter()
    extracted = read()
    if time.perf_counter() - start >= MIN_READ_SECONDS:
        with suppress(OSError):
            make_cache_private(folder())
            temporary = path.with_suffix(f".{secrets.token_hex(4)}")
            entry = json.dumps(astuple(extracted), ensure_ascii=False).encode("utf-8", "replace")
            with open_private(temporary) as file:
                file.write(with_checksum(key.digest(), entry))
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
