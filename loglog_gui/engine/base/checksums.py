"""Checksums by which a cache knows that it reads what it wrote. They guard against damage, not against forgery.

XXH3 is ten times as fast as CRC-32, which would take longer than all the rest of reopening a corpus.
"""

import os
from collections.abc import Iterable
from pathlib import Path

import xxhash

from .progress import Progress

CHECKSUM_BYTES = 16
BLOCK_BYTES = 1 << 23  # the interpreter is free while one is read and hashed


def checksum_of_files(folder: Path, names: Iterable[str], progress: Progress, key: bytes = b"") -> bytes:
    """Of their names and contents. They are read, since mapping them would swell resident memory."""
    whole = xxhash.xxh3_128(key)
    block = memoryview(bytearray(BLOCK_BYTES))
    for name in sorted(names):
        contents = xxhash.xxh3_128()
        with (folder / name).open("rb", buffering=0) as file:
            while size := file.readinto(block):
                progress.check()
                contents.update(block[:size])
        whole.update(os.fsencode(name) + b"\0" + contents.digest())
    return whole.digest()


def _checksum(key: bytes, data: bytes) -> bytes:
    checksum = xxhash.xxh3_128(key)
    checksum.update(data)
    return checksum.digest()


def with_checksum(key: bytes, data: bytes) -> bytes:
    """It covers the key, so that one entry cannot pass for another."""
    return _checksum(key, data) + data


def verified(key: bytes, stored: bytes) -> bytes | None:
    """The data that `with_checksum` was given, or None if it has changed."""
    data = stored[CHECKSUM_BYTES:]
    return data if stored[:CHECKSUM_BYTES] == _checksum(key, data) else None
