"""Vectors in the cache, under a hash of the encoder and the text.

A file for each would be too slow, so an entry is an SQLite file of many. New vectors go to the newest until it is full.
"""

import hashlib
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from ..base.arrays import Floats, batched
from ..base.folders import make_private
from ..runtime.cache import VECTORS, remove, verified, with_checksum
from .settings import Identity

REVISION = 1  # part of each key: raise it when a text would get another vector
SEGMENTS = 8  # files in a full cache
KEYS_AT_ONCE = 500
# SQLITE_ERROR is what a garbled table definition gives.
RUINED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def key_of_text(identity: Identity, text: str) -> bytes:
    return hashlib.sha256(f"{REVISION} {identity.key}\0{text}".encode("utf-8", "replace")).digest()[:16]


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    make_private(path)  # a vector tells much of its text
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.text_factory = bytes  # damage can turn a blob into text
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
            yield database
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's message may quote garbled bytes
        if isinstance(error, UnicodeDecodeError) or error.sqlite_errorcode & 0xFF in RUINED:  # high bits are detail
            remove(path)
        raise sqlite3.Error from error


def read(keys: Sequence[bytes]) -> dict[bytes, Floats]:
    """SQLite does not check what a row holds. A damaged one is left out, and so made again."""
    found: dict[bytes, Floats] = {}
    for path in VECTORS.entries("*.sqlite"):
        with suppress(OSError, sqlite3.Error), _opened(path) as database:
            missing = [key for key in keys if key not in found]
            for some in batched(missing, KEYS_AT_ONCE):
                query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                for key, stored in database.execute(query, some):
                    if isinstance(key, bytes) and isinstance(stored, bytes) and (data := verified(key, stored)):
                        found[key] = np.frombuffer(data, "<f2")
            if any(key in found for key in missing):
                path.touch(mode=0o600)
    return found


def write(vectors: Mapping[bytes, Floats]) -> None:
    if not (rows := [(key, with_checksum(key, vector.astype("<f2").tobytes())) for key, vector in vectors.items()]):
        return
    with suppress(OSError, sqlite3.Error):
        path = max(VECTORS.prepare().glob("*.sqlite"), default=None)
        if path is None or path.stat().st_size >= VECTORS.max_bytes / SEGMENTS:
            path = VECTORS.folder / f"{time.time_ns()}.sqlite"
            path.touch(mode=0o600)
        with _opened(path) as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
    VECTORS.evict()
