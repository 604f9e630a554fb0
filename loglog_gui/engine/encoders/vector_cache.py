"""Vectors already worked out, kept under a hash of the encoder and the text. A cache that fails is merely slower."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from ..base.arrays import Floats
from ..base.folders import cache_folder
from .settings import Identity

REVISION = 1  # part of each key: raise it when a text would get another vector
MOST_BYTES = 2 << 30  # of vectors; the oldest give way
KEYS_AT_ONCE = 500


def _path() -> Path:
    return cache_folder() / "vectors.sqlite"


def key_of_text(identity: Identity, text: str) -> bytes:
    return hashlib.sha256(f"{REVISION} {identity.key}\0{text}".encode("utf-8", "replace")).digest()[:16]


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    _path().parent.mkdir(parents=True, exist_ok=True)
    _path().touch(mode=0o600)  # a vector tells much of its text
    try:
        with closing(sqlite3.connect(_path())) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            clear()
        raise


def read(keys: Sequence[bytes], dimensions: int) -> dict[bytes, Floats]:
    found: dict[bytes, Floats] = {}
    with suppress(OSError, sqlite3.Error), _opened() as database:
        for first in range(0, len(keys), KEYS_AT_ONCE):
            some = keys[first : first + KEYS_AT_ONCE]
            rows = database.execute(f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(some))})", some)
            found |= {key: np.frombuffer(data, "<f2") for key, data in rows if len(data) == 2 * dimensions}
    return found


def write(vectors: Mapping[bytes, Floats]) -> None:
    if not (rows := [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]):
        return
    with suppress(OSError, sqlite3.Error), _opened() as database:
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        room = MOST_BYTES // len(rows[0][1])
        database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [room])


def clear() -> int:
    """The bytes that were freed."""
    with suppress(OSError):
        size = _path().stat().st_size
        _path().unlink()
        return size
    return 0
