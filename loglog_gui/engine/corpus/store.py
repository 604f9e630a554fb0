"""Where a corpus's text waits until it is read.

Going back to the user's files would mean parsing a PDF again for every concordance line, and
would misread a file edited since the import. The text is spooled to one unnamed file instead.
"""

import tempfile
import threading
import weakref
from contextlib import suppress
from typing import IO

from ..base.errors import LogLogError, reason_for

Locator = tuple[int, int]  # first byte and number of bytes


def no_room(error: OSError) -> LogLogError:
    if tempfile.tempdir:
        problem = f"The temporary folder “{tempfile.gettempdir()}” cannot take the text: {reason_for(error)}."
    else:
        problem = "No temporary folder can take the text: all are full or read-only."
    return LogLogError(f"{problem} Free some space, or name another folder in the environment variable TMPDIR.")


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # closing tries again to write what did not fit
        file.close()


class TextStore:
    """Written from start to end by one thread, then read by any."""

    def __init__(self) -> None:
        try:
            self._file = tempfile.TemporaryFile(buffering=1 << 16)  # noqa: SIM115 - lives as long as the store
        except OSError as error:
            raise no_room(error) from None
        self._size = 0
        self._lock = threading.Lock()
        weakref.finalize(self, _discard, self._file)

    def add(self, text: str) -> Locator:
        start = self._size
        try:
            self._size += self._file.write(text.encode("utf-8", "replace"))
        except OSError as error:
            raise no_room(error) from None
        return start, self._size - start

    def finish(self) -> None:
        try:
            self._file.flush()
        except OSError as error:
            raise no_room(error) from None

    def read(self, start: int, size: int) -> str:
        with self._lock:
            self._file.seek(start)
            data = self._file.read(size)
        result: str = data.decode("utf-8", "ignore")  # a preview may stop inside a character
        return result
