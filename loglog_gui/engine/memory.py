"""Refusing beforehand a job that cannot fit in memory, and not keeping what is no longer used."""

import ctypes
import sys

from .errors import LogLogError

UNCHECKED_BYTES = 100 << 20
FEWER_WORDS = (
    "Raise “Minimum documents” (min-df), set “Vocabulary size” (max-words), or lower “Longest phrase” (ngrams)."
)


def available() -> int:
    import psutil

    return int(psutil.virtual_memory().available)


def require(size: float, job: str, remedy: str) -> None:
    if size > UNCHECKED_BYTES and size > (free := available()):
        raise LogLogError(
            f"{job} needs about {size / 2**30:,.1f} GB of memory, and {free / 2**30:,.1f} GB is free. {remedy}"
        )


def release() -> None:
    """Hand freed memory back. glibc keeps it in each thread's arena, where the next corpus may not find it."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)
