"""The exceptions whose messages are written for the user."""

import errno

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class LogLogError(Exception):
    """Something is wrong with the input. The message says what, in plain words."""


class Unreadable(Exception):
    """One file gives no text. The import goes on without it."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.remedy = remedy


def reason_for(error: OSError) -> str:
    """The system's own words, without the error number and the path."""
    return (error.strerror or str(error)).lower()


def plain_message(error: BaseException) -> str:
    """For bad input, or a computer that is out of room. Empty for anything else, which is a fault in LogLog."""
    if isinstance(error, LogLogError):
        return str(error)
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return "The computer ran out of memory. Try shorter phrases, fewer words or fewer documents."
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return f"The output could not be written: {reason_for(error)}."
    return ""
