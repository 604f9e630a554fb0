"""What the state needs of the program around it. The window supplies Qt's; a test runs each step by hand.

The state is read and changed on one thread only, the host's main one.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol


class Worker(Protocol):
    def join(self) -> None: ...


class Timer(Protocol):
    """It rings once after each start. Starting it again puts the ring off."""

    @property
    def running(self) -> bool: ...

    def start(self, milliseconds: int, /) -> None: ...

    def stop(self) -> None: ...


class FileLock(Protocol):
    """Held between processes, and given up by one that dies."""

    def acquire(self) -> bool:
        """False if another holds it. This never waits."""

    def release(self) -> None: ...


class Host(Protocol):
    def spawn(self, name: str, work: Callable[[], None]) -> Worker:
        """Start `work` off the main thread."""

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: have `call` made on the main one, later, and after the calls posted before it."""

    def timer(self, ring: Callable[[], object]) -> Timer: ...

    def file_lock(self, path: Path) -> FileLock: ...
