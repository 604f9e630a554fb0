"""The text of files that are slow to read, kept in the user's cache folder under a hash of their bytes.

A changed file has another hash, and so is read again. A cache that cannot be used is merely slower.
"""

import hashlib
import json
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from ...base.release import RELEASE
from .plain import Extracted

REVISION = 5  # part of an entry's name: raise it when an entry's layout or a reader's result changes
MOST_BYTES = 1 << 30
WORTH_KEEPING = 0.003  # seconds of reading


def folder() -> Path:
    import platformdirs

    return Path(os.environ.get("LOGLOG_CACHE") or platformdirs.user_cache_dir("LogLog", appauthor=False)) / "texts"


def remembered(data: bytes, how: str, read: Callable[[], Extracted]) -> Extracted:
    key = hashlib.sha256(data)
    key.update(f"{RELEASE} {REVISION} {how}".encode())
    path = folder() / key.hexdigest()
    with suppress(OSError, ValueError, TypeError):
        text, encoding, warnings, fields = json.loads(path.read_bytes())
        found = Extracted(text, encoding, [(reason, remedy) for reason, remedy in warnings], fields)
        path.touch()
        return found
    began = time.perf_counter()
    found = read()
    if time.perf_counter() - began >= WORTH_KEEPING:
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = path.with_suffix(f".{secrets.token_hex(4)}")
            draft.write_bytes(json.dumps(astuple(found), ensure_ascii=False).encode("utf-8", "replace"))
            draft.replace(path)
    return found


def trim(most_bytes: int | None = None) -> int:
    """Remove the least recently used entries that do not fit. Returns the bytes freed."""
    room, freed = MOST_BYTES if most_bytes is None else most_bytes, 0
    with suppress(OSError):
        entries = [(path.stat(), path) for path in folder().iterdir()]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
            room -= status.st_size
            if room < 0:
                path.unlink()
                freed += status.st_size
    return freed
