"""Where Windows and macOS need more than the usual call."""

import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

IS_WINDOWS = sys.platform == "win32"
_SIGNS = r'[<>:"\\|?*\x00-\x1f]'
NOT_ON_WINDOWS = re.compile(rf"{_SIGNS}|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)", re.IGNORECASE)
PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds
_TICKS_TO_1970 = 116_444_736 * 10**9  # Windows counts in 100 ns from 1601


def is_forbidden_name(name: str) -> bool:
    return IS_WINDOWS and bool(NOT_ON_WINDOWS.search(name))


def portable_name(name: str) -> str:
    """One that every system allows; or none."""
    name = re.sub(_SIGNS, "-", name).strip(". ")
    return f"_{name}" if NOT_ON_WINDOWS.search(name) else name


def when_unlocked(step: Callable[[], T]) -> T:
    """On Windows a virus scanner or an indexer holds each new file for a moment, and nothing can replace it then."""
    for pause in PAUSES if IS_WINDOWS else ():
        with suppress(PermissionError):
            return step()
        time.sleep(pause)
    return step()


def keep_blas_to_one_thread() -> None:
    """On Windows, OpenBLAS's own threads all but stop when two of ours call it at once, as trials do."""
    if IS_WINDOWS:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for NumPy's and SciPy's copies, if they are yet to be loaded
        if "numpy" in sys.modules:
            from threadpoolctl import threadpool_limits

            threadpool_limits(1, "blas")


def sync(descriptor: int) -> None:
    """Returns once it is on the disk. On macOS, `fsync` leaves it in the drive's own cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # a network drive may not know it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


if sys.platform == "win32":
    import _winapi
    import ctypes

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateFileW.restype = ctypes.c_ssize_t

    def change_time(path: str, status: os.stat_result) -> int:
        """In nanoseconds. Here `st_ctime` is the time of creation, though NTFS does keep that of the last change."""
        read_attributes, share_all, folders_too, basic_info = 0x80, 0x7, 0x2000000, 0
        about = (ctypes.c_int64 * 5)()  # FILE_BASIC_INFO: created, read, written, changed, attributes
        opened = _kernel.CreateFileW(path, read_attributes, share_all, None, _winapi.OPEN_EXISTING, folders_too, None)
        if opened == -1:
            raise ctypes.WinError(ctypes.get_last_error())
        _kernel.GetFileInformationByHandleEx(ctypes.c_void_p(opened), basic_info, about, ctypes.sizeof(about))
        _winapi.CloseHandle(opened)
        return int(about[3] - _TICKS_TO_1970) * 100 if about[3] else status.st_ctime_ns  # FAT keeps none

else:

    def change_time(path: str, status: os.stat_result) -> int:
        return status.st_ctime_ns
