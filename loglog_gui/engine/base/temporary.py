"""The unnamed files that hold a corpus's text and its large arrays: when there is no room, and when they go."""

import _thread
import os
import tempfile
import weakref
from contextlib import suppress
from typing import IO

from .errors import LogLogError, reason_for

SLOW_TO_DELETE = 1 << 26  # bytes


def no_room(error: OSError) -> LogLogError:
    if tempfile.tempdir:
        problem = f"The temporary folder “{tempfile.gettempdir()}” cannot take the text: {reason_for(error)}."
    else:
        problem = "No temporary folder can take the text: all are full or read-only."
    return LogLogError(f"{problem} Free some space, or name another folder in the environment variable TMPDIR.")


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # closing tries again to write what did not fit
        file.close()


def discard_with(owner: object, file: IO[bytes]) -> None:
    """Deleting a large file takes the system up to a second, and it is often the window that lets the owner go."""

    def discard() -> None:
        if os.fstat(file.fileno()).st_size < SLOW_TO_DELETE:
            _close(file)
        else:
            _thread.start_new_thread(_close, (file,))  # `threading` takes locks, which a finaliser must not

    weakref.finalize(owner, discard).atexit = False
