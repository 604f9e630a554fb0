"""Where LogLog keeps what it could fetch or work out again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("LOGLOG_CACHE") or platformdirs.user_cache_dir("LogLog", appauthor=False))
