"""Telling a damaged file from a fault in the library that reads it, and both from a bug of our own."""

import errno
import logging
import platform
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from .errors import LogLogError, Unreadable

_OWN_PACKAGE = __name__.partition(".")[0]
# Python's own readers of containers and of their syntax. Their checks raise anything from KeyError to struct.error.
_CONTAINERS = {"zipfile", "tarfile", "gzip", "bz2", "lzma", "_compression", "compression", "json", "tokenize"}
_REMEDY = "Update LogLog, or save the file in another format. The details are in LogLog's log."


def _packages(error: BaseException) -> list[str]:
    """That of each frame, from the block down to where it was raised."""
    frames = traceback.walk_tb(error.__traceback__)
    return [str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in frames]


def _is_failed_check(error: BaseException) -> bool:
    """Of a container. A wrong call, a feature that Python lacks and a failing disk say nothing of the file's bytes."""
    if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # which is a seek before the start
        return False
    return _packages(error)[-1] in _CONTAINERS and not isinstance(
        error, AttributeError | TypeError | NotImplementedError
    )


def _library_at_fault(error: BaseException, compiled: str) -> str:
    """The one that we called. Empty for a failure in our own code."""
    if not isinstance(error, Exception) and type(error).__name__ != "PanicException":  # Rust's; it cannot be imported
        return ""
    packages = _packages(error)
    if packages[-1] == _OWN_PACKAGE:
        return compiled
    return compiled or next(package for package in packages if package != _OWN_PACKAGE)


@cache
def _with_version(package: str) -> str:
    from importlib import metadata

    if package in sys.stdlib_module_names:
        return f"{package} of Python {platform.python_version()}"
    names = metadata.packages_distributions().get(package)  # a bundle may not have them
    return f"{names[0]} {metadata.version(names[0])}" if names else package


@contextmanager
def parsing(refusal: Exception, *complaints: type[Exception], compiled: str = "") -> Iterator[None]:
    """Raises `refusal` if the file's bytes are at fault. Keep the block to the library's calls.

    They are at fault if a container's check fails, or the library raises one of `complaints`, which are what it
    declares for bad input. A step after the file has parsed has none. Any other failure of a library might be either's
    fault, and the user is told so. A compiled library has no frames to know it by: name its package as `compiled`.
    """
    try:
        yield
    except (MemoryError, LogLogError, Unreadable):
        raise
    except BaseException as error:
        if isinstance(error, complaints) or _is_failed_check(error):
            raise refusal from error
        if not (package := _library_at_fault(error, compiled)) or not isinstance(refusal, Unreadable | LogLogError):
            raise  # a refusal of another kind is its caller's own signal for damage
        library = _with_version(package)
        logging.getLogger(__name__).warning("%s failed on a file.", library, exc_info=True)
        reason = (
            f"LogLog could not read the file, because the library {library} failed on it. "
            "This may be a fault in that library rather than in the file."
        )
        if isinstance(refusal, Unreadable):
            raise Unreadable(reason, _REMEDY) from error
        raise LogLogError(f"{reason} {_REMEDY}") from error
