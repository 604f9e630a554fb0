"""Files and folders that hold the user's text, and so are theirs alone."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


def make_private(path: Path) -> None:
    """Closes a file or folder to other users."""
    with suppress(PermissionError):  # some disks have no modes, and only its owner can change one
        if path.stat().st_mode & 0o077:
            path.chmod(0o700 if path.is_dir() else 0o600)


def open_private(path: Path) -> IO[bytes]:
    """For writing. The file is closed to other users, even if it is there already."""
    path.touch(mode=0o600)
    make_private(path)
    return path.open("wb")


@contextmanager
def draft_folder(parent: Path, private: bool = True) -> Iterator[Path]:
    """It is removed afterwards, unless it has been renamed.

    On Windows, `tempfile` tries a denied folder 2³¹ times, and what is made in its folders stays private when moved.
    """
    draft = parent / f".loglog-{secrets.token_hex(8)}"
    draft.mkdir(0o700 if private else 0o777)
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
