"""Refusing beforehand a job that cannot fit in memory, and not keeping what is no longer used."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from ..base.errors import LogLogError
from .mapped import release_pages

UNCHECKED_BYTES = 100 << 20
FREED_AT_ONCE = 10_000
FEWER_WORDS = (
    "Raise “Minimum documents” (min-df), set “Vocabulary size” (max-words), or lower “Longest phrase” (ngrams)."
)
OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")
# By controller (version 2 names none): the files of the limit and the use, and the line for cache that can be dropped.
CGROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def _room_in_cgroups() -> Iterator[int]:
    """What a container or a cluster's scheduler leaves. A limit may be set on any group above this process's."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else ():
        _, controller, own = line.split(":", 2)
        if controller not in CGROUP_FILES:
            continue
        limit, used, cache = CGROUP_FILES[controller]
        for group in (PurePosixPath(own), *PurePosixPath(own).parents):
            folder = CGROUP_ROOT / controller / group.relative_to("/")
            with suppress(OSError, ValueError, KeyError):  # not mounted here, or "max"
                stat = dict(entry.split() for entry in (folder / "memory.stat").read_text().splitlines())
                yield int((folder / limit).read_text()) - int((folder / used).read_text()) + int(stat[cache])


def _room_under_ulimit() -> Iterator[int]:
    import psutil

    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                yield limit - taken


def available() -> int:
    import psutil

    return max(0, min([int(psutil.virtual_memory().available), *_room_in_cgroups(), *_room_under_ulimit()]))


def require(size: float, job: str, remedy: str) -> None:
    if size > UNCHECKED_BYTES and size > (free := available()):
        raise LogLogError(
            f"{job} needs about {size / 2**30:,.1f} GB of memory, and {free / 2**30:,.1f} GB is free. {remedy}"
        )


def drain(items: list[Any]) -> None:
    """Empty a list little by little. Freeing a million objects in one step would freeze the window."""
    while items:
        del items[-FREED_AT_ONCE:]


def release() -> None:
    """Hand freed memory back. glibc keeps it in each thread's arena, where the next corpus may not find it."""
    release_pages()
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)
