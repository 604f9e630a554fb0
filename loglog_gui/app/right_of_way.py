"""Lets the main thread answer a key without taking turns with the workers for the interpreter."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..engine.base.progress import Progress


class _WaitingStop(threading.Event):
    """Long work asks often whether it should stop, so that is where it can be made to wait."""

    def __init__(self, job: Progress, is_clear: threading.Event) -> None:
        super().__init__()
        self._job = job
        self._is_clear = is_clear

    def is_set(self) -> bool:
        self._is_clear.wait()
        return self._job.cancelled


class RightOfWay:
    def __init__(self) -> None:
        self._is_clear = threading.Event()
        self._is_clear.set()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """For the main thread, which must not wait for a worker meanwhile."""
        self._is_clear.clear()
        try:
            yield
        finally:
            self._is_clear.set()

    def yielding(self, job: Progress) -> Progress:
        return Progress(job.report, _WaitingStop(job, self._is_clear))
