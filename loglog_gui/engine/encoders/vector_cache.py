"""Vectors already worked out, kept under a hash of the encoder and the text. A cache that fails is merely slower."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from ..base.arrays import Floats
from ..base.checksums import CHECKSUM_BYTES, verified, with_checksum
from ..base.folders import cache_folder, make_cache_private, make_private
from .settings import Identity

REVISION = 1  # part of each key: raise it when a text would get another vector
MOST_BYTES = 2 << 30  # of vectors; the oldest give way
KEYS_AT_ONCE = 500
# SQLITE_ERROR is what a garbled table definition gives.
RUINED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _path() -> Path:
    return cache_folder() / "vectors.sqlite"


def key_of_text(identity: Identity, text: str) -> bytes:
    return hashlib.sha256(f"{REVISION} {identity.key}\0{text}".encode("utf-8", "replace")).digest()[:16]


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    make_cache_private()  # a vector tells much of its text
    _path().touch(mode=0o600)
    make_private(_path())
    try:
        with closing(sqlite3.connect(_path())) as database, database:
            database.text_factory = bytes  # damage can turn a blob into text
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in RUINED:  # the high bits give the detail
            clear()
        raise
    except UnicodeDecodeError as error:  # SQLite's message quotes the garbled bytes
        clear()
        raise sqlite3.DatabaseError from error


def read(keys: Sequence[bytes]) -> dict[bytes, Floats]:
    """SQLite does not check what a row holds. A damaged one is left out, and so replaced by the next `write`."""
    found: dict[bytes, Floats] = {}
    with suppress(OSError, sqlite3.Error), _opened() as database:
        for first in range(0, len(keys), KEYS_AT_ONCE):
            some = keys[first : first + KEYS_AT_ONCE]
            query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(some))})"
            for key, stored in database.execute(query, some):
                if isinstance(key, bytes) and isinstance(stored, bytes) and (data := verified(key, stored)):
                    found[key] = np.frombuffer(data, "<f2")
    return found


def write(vectors: Mapping[bytes, Floats]) -> None:
    if not (rows := [(key, with_checksum(key, vector.astype("<f2").tobytes())) for key, vector in vectors.items()]):
        return
    with suppress(OSError, sqlite3.Error), _opened() as database:
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        room = MOST_BYTES // (len(rows[0][1]) - CHECKSUM_BYTES)
        database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [room])


def clear() -> int:
    """The bytes that were freed."""
    with suppress(OSError):
        size = _path().stat().st_size
        _path().unlink()
        return size
    return 0
