"""Where numba keeps the bundle's compiled kernels.

Left alone, it would compile them again in each working folder, because a frozen module's file name is relative.
It would also stamp them with the running executable, so the window and the command line would discard each other's.
"""

import sys
from collections.abc import Callable
from pathlib import Path

from numba.core.caching import UserWideCacheLocator


class Locator(UserWideCacheLocator):
    def __init__(self, function: Callable[..., object], file: str) -> None:
        super().__init__(function, str(Path(sys.executable).resolve().parent / file))

    def get_source_stamp(self) -> tuple[float, int]:
        status = Path(sys.executable).resolve().with_stem("loglog").stat()
        return status.st_mtime, status.st_size
