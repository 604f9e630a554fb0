"""One file of a source, wherever it lies, and whether or not it is compressed."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable
from functools import lru_cache
from types import ModuleType
from typing import NamedTuple

from ..base.damage import parsing
from ..base.errors import Unreadable
from . import limits

JUNK_NAMES = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}
# By suffix: how such a file starts, and the library that unpacks it.
COMPRESSIONS = {"gz": (b"\x1f\x8b", gzip), "bz2": (b"BZh", bz2), "xz": (b"\xfd7zXZ", lzma)}
CHUNK_BYTES = 1 << 22

Read = Callable[[bool], bytes]  # under the limit for a table, or for a document; raises Unreadable


class File(NamedTuple):
    parts: tuple[str, ...]  # the path below the source
    read_stored: Read

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self, as_table: bool = False) -> bytes:
        data = self.read_stored(as_table)
        compression = COMPRESSIONS.get(self.parts[-1].rpartition(".")[2].lower())
        # A browser may unpack a download and leave its name.
        return _unpacked(data, compression[1], as_table) if compression and data.startswith(compression[0]) else data


@lru_cache(8)  # each step of reading a file asks again
def suffix_of(name: str) -> str:
    """That of what is inside, if the file is compressed."""
    stem, _, suffix = name.lower().rpartition(".")
    return suffix_of(stem) if suffix in COMPRESSIONS else suffix if stem else ""


def is_junk(name: str) -> bool:
    """Hidden files, Word's lock files, and what file managers leave behind."""
    return name.startswith((".", "~$")) or name.lower() in JUNK_NAMES


def refused(reason: str, remedy: str = "") -> Read:
    def read(as_table: bool) -> bytes:
        raise Unreadable(reason, remedy)

    return read


def too_deep() -> Read:
    return refused(f"It is past the limit of {limits.FOLDER_DEPTH} levels of folders.", "Move it further up.")


def _unpacked(data: bytes, library: ModuleType, as_table: bool) -> bytes:
    limit, what = limits.of_file(as_table)
    whole = io.BytesIO()
    unpacking = library.open(io.BytesIO(data))
    with unpacking, parsing(Unreadable("It is damaged, and cannot be unpacked.", "Download or compress it again.")):
        while whole.tell() <= limit and (chunk := unpacking.read(CHUNK_BYTES)):
            whole.write(chunk)
    if whole.tell() > limit:
        raise Unreadable(f"Unpacked, it is past the limit of {limits.size_text(limit)} for {what}.", "Split it up.")
    return whole.getvalue()
