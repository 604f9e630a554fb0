"""Telling a damaged file from a bug in the code that reads it."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

_OWN_PACKAGE = __name__.partition(".")[0]


def _raised_in_own_code(error: BaseException) -> bool:
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return str(frame.f_globals.get("__name__")).partition(".")[0] == _OWN_PACKAGE


@contextmanager
def parsing(refusal: Exception, *complaints: type[Exception]) -> Iterator[None]:
    """Raises `refusal` if a library fails on the file's bytes. Keep the block to the library's calls.

    Libraries in Python fail on damage with any exception, even AttributeError, so what counts is where it was raised.
    A compiled library has no frames of its own: name its exceptions as `complaints`.
    """
    try:
        yield
    except MemoryError:
        raise
    except BaseException as error:
        is_panic = type(error).__name__ == "PanicException"  # of a Rust library; it cannot be imported
        in_library = isinstance(error, Exception) and not _raised_in_own_code(error)
        if not (is_panic or in_library or isinstance(error, complaints)):
            raise
        logging.getLogger(__name__).info("A library could not read a file", exc_info=True)
        raise refusal from error
