"""Where a corpus's text waits until it is read.

Going back to the user's files would mean parsing a PDF again for every concordance line, and
would misread a file edited since the import. The text is spooled to one unnamed file instead.
"""

import os
import tempfile
import threading
from typing import IO

from ..base.progress import Progress
from ..base.temporary import discard_with, no_room

Locator = tuple[int, int]  # first byte and number of bytes
COPIED_AT_ONCE = 1 << 22


class TextStore:
    """Written from start to end by one thread, then read by any."""

    def __init__(self, finished: IO[bytes] | None = None) -> None:
        try:
            self._file = finished or tempfile.TemporaryFile(buffering=1 << 16)  # noqa: SIM115 - lives as long as the store
        except OSError as error:
            raise no_room(error) from None
        self.size = self._file.seek(0, os.SEEK_END)
        self._lock = threading.Lock()
        discard_with(self, self._file)

    def add(self, text: str) -> Locator:
        start = self.size
        try:
            self.size += self._file.write(text.encode("utf-8", "replace"))
        except OSError as error:
            raise no_room(error) from None
        return start, self.size - start

    def finish(self) -> None:
        try:
            self._file.flush()
        except OSError as error:
            raise no_room(error) from None

    def _bytes(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def read(self, start: int, size: int) -> str:
        return self._bytes(start, size).decode("utf-8", "ignore")  # a preview may stop inside a character

    def copy_to(self, file: IO[bytes], progress: Progress) -> None:
        for start in range(0, self.size, COPIED_AT_ONCE):
            progress.check()
            file.write(self._bytes(start, COPIED_AT_ONCE))
