"""Writing a file so that a failure at any moment leaves the old one whole."""

import os
import re
import secrets
import socket
import stat
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..base.errors import LogLogError, reason_for
from ..base.system import sync, when_unlocked
from .guard import check_name, check_target


def _draft_prefix() -> str:
    """It tells computers apart, since in a shared folder another's process number says nothing here."""
    return f".loglog-{zlib.crc32(os.fsencode(socket.gethostname())):08x}-"


def _remove_abandoned_drafts(folder: Path) -> None:
    """A killed process cannot remove its own, so each draft is named after the process that writes it."""
    import psutil

    prefix = _draft_prefix()
    for draft in folder.glob(f"{prefix}*.part"):
        owner = re.match(r"([0-9]{1,9})-", draft.name.removeprefix(prefix))
        if owner and not psutil.pid_exists(int(owner[1])):
            with suppress(OSError):
                draft.unlink()


def sync_folder(folder: Path) -> None:
    """A new name may be lost in a power cut until its folder is on the disk too."""
    with suppress(OSError):  # Windows cannot open a folder, and needs no such step
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def atomic_write(
    path: Path, suffixes: Sequence[str] = (), check: Callable[[Path], None] = lambda draft: None, private: bool = False
) -> Iterator[BinaryIO]:
    """`suffixes` are for `check_target`. `check` is shown the finished draft, and can stop the save by raising.

    A `private` file is for this user alone to read.
    """
    check_name(path)
    target = Path(os.path.realpath(path))
    draft = target.parent / f"{_draft_prefix()}{os.getpid()}-{secrets.token_hex(4)}.part"
    try:
        if target.exists() and not target.is_file():  # renaming would replace a device or a pipe
            raise OSError("it is not an ordinary file")
        check_target(path, suffixes)
        _remove_abandoned_drafts(target.parent)
        with draft.open("xb") as file:
            with suppress(OSError):  # no old file, or a disk without permissions
                draft.chmod(0o600 if private else stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            sync(file.fileno())
        check(draft)
        when_unlocked(lambda: draft.replace(target))
        sync_folder(target.parent)
    except OSError as error:
        locked = isinstance(error, PermissionError) and error.filename2  # Windows will not replace an open file
        advice = " If it is open in another program, close it there." if locked else ""
        raise LogLogError(f"“{path}” could not be saved: {reason_for(error)}.{advice}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, data: bytes, suffixes: Sequence[str] = ()) -> None:
    with atomic_write(path, suffixes) as file:
        file.write(data)
