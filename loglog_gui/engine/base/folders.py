"""Where LogLog keeps what it could fetch or work out again. That holds the user's text, so it is theirs alone."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO

PARTS = ("texts", "corpora", "encoders", "vectors.sqlite")


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("LOGLOG_CACHE") or platformdirs.user_cache_dir("LogLog", appauthor=False))


def _has_other_uses(folder: Path) -> bool:
    """LOGLOG_CACHE may name a folder such as /tmp, which others must not be locked out of."""
    if not os.environ.get("LOGLOG_CACHE"):
        return False
    return bool(folder.stat().st_mode & stat.S_ISVTX) or any(
        not each.name.startswith(PARTS) for each in folder.iterdir()
    )


def make_private(path: Path) -> None:
    """Closes a file or folder to other users."""
    with suppress(PermissionError):  # some disks have no modes, and only its owner can change one
        path.chmod(0o700 if path.is_dir() else 0o600)


def make_cache_private(part: Path | None = None) -> None:
    """Makes the cache folder, and the folder `part` in it, or closes them to other users if they are there."""
    root = cache_folder()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    if root.stat().st_mode & 0o077 and not _has_other_uses(root):
        make_private(root)
    if part:
        part.mkdir(mode=0o700, exist_ok=True)
        make_private(part)


def open_private(path: Path) -> IO[bytes]:
    """For writing. The file is closed to other users, even if it is there already."""
    path.touch(mode=0o600)
    make_private(path)
    return path.open("wb")
