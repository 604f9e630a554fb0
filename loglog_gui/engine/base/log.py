"""The file in which faults of LogLog's own, and failures of its libraries, keep their tracebacks."""

import logging
import os
import platform
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from .release import RELEASE

log = logging.getLogger("loglog_gui")  # every module's logger lies below it


def usual_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("LOGLOG_LOG_FOLDER") or platformdirs.user_data_dir("LogLog", appauthor=False))


class FaultLog(RotatingFileHandler):
    """Neither the folder nor the file is made before the first fault. Where they cannot be, standard error gets it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "loglog.log", maxBytes=1 << 20, backupCount=1, encoding="utf-8", delay=True)
        self.errors = "backslashreplace"
        self.setLevel(logging.WARNING)
        self.setFormatter(logging.Formatter(f"%(asctime)s LogLog {RELEASE} on {platform.system()}: %(message)s"))
        self.faults = 0
        self.written = True

    def emit(self, record: logging.LogRecord) -> None:
        self.faults += record.levelno >= logging.ERROR  # the user has been told of a lesser one already
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        self.written = False
        logging.StreamHandler().emit(record)
