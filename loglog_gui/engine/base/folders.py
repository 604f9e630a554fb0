"""Where LogLog keeps what it could fetch or work out again."""

import os
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("LOGLOG_CACHE") or platformdirs.user_cache_dir("LogLog", appauthor=False))


def make_private(path: Path) -> None:
    """Closes a file or folder to other users."""
    with suppress(PermissionError):  # some disks have no modes, and only its owner can change one
        path.chmod(0o700 if path.is_dir() else 0o600)
