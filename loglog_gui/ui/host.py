"""Qt's event loop, timers and file locks, as the open project's host."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, QTimer, Signal

from ..engine.base.folders import make_private

THREAD = "job "  # how their names start


class Pause(QTimer):
    """It rings once, so long after it was last started."""

    def __init__(self, owner: QObject, ring: Callable[[], object], milliseconds: int = 0) -> None:
        super().__init__(owner, singleShot=True, interval=milliseconds)
        self.timeout.connect(ring)

    @property
    def running(self) -> bool:
        return self.isActive()


class _FileLock:
    def __init__(self, path: Path) -> None:
        self._file = QLockFile(str(path))
        self._file.setStaleLockTime(0)  # stale only when its process has gone

    def acquire(self) -> bool:
        if self._file.isLocked() or self._file.tryLock(0):
            with suppress(OSError):
                make_private(Path(self._file.fileName()))
            return True
        return self._file.error() != QLockFile.LockError.LockFailedError

    def release(self) -> None:
        self._file.unlock()


class QtHost(QObject):
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, call: Callable[[], object]) -> None:
        call()

    def spawn(self, name: str, work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=work, name=f"{THREAD}{name}")
        thread.start()
        return thread

    def post(self, call: Callable[[], object]) -> None:
        self._posted.emit(call)

    def timer(self, ring: Callable[[], object]) -> Pause:
        return Pause(self, ring)

    def file_lock(self, path: Path) -> _FileLock:
        return _FileLock(path)


def queued(owner: QObject, listener: Callable[[], object]) -> Callable[[], object]:
    """A listener that waits for the next turn of the event loop, when all the others have heard."""
    return partial(QTimer.singleShot, 0, owner, listener)
