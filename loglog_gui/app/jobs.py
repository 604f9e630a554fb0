"""The one way that work leaves the main thread and results come back to it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ..engine.base.errors import LogLogError, plain_message
from ..engine.base.progress import Cancelled, Progress
from ..engine.runtime import memory
from .host import Host, Worker
from .saves import Saves
from .signals import Signal

T = TypeVar("T")
LONG_SECONDS = 3  # handing memory back would noticeably slow a shorter job


class Job(Progress):
    """The progress object that a piece of work is handed."""

    def __init__(self, runner: JobRunner, key: str, title: str) -> None:
        super().__init__(self._listen)
        self.key = key
        self.title = title  # empty for work too brief to show in the status bar
        self.message = title
        self.fraction = 0.0
        self._runner = runner
        self._is_reporting = False  # a report is on its way, and will read the latest figures

    def _listen(self, fraction: float, message: str) -> None:
        if self.title and (abs(fraction - self.fraction) >= 0.005 or message not in ("", self.message)):
            self.fraction, self.message = fraction, message or self.message
            if not self._is_reporting:
                self._is_reporting = True
                self.send(self._report)

    def _report(self) -> None:
        self._is_reporting = False
        self._runner.changed.emit()

    def send(self, call: Callable[[], object]) -> None:
        """Have `call` made on the main thread, unless the job has been cancelled or replaced by then."""
        self._runner.host.post(lambda: self.cancelled or call())


class JobRunner:
    """Runs each job on a worker of its own. A job replaces any earlier one with its key."""

    def __init__(self, host: Host) -> None:
        self.changed = Signal[[]]()  # a titled job began, moved on or ended
        self.problem = Signal[[str]]()  # bad input, in plain words
        self.crashed = Signal[[BaseException]]()  # any other exception
        self.notice = Signal[[str]]()  # a short word that something was done
        self.host = host
        self._current: dict[str, Job] = {}
        self._workers: dict[Job, Worker] = {}  # cancelled ones too, until they have stopped
        self._closed = False
        self.saves = Saves(self)

    def run(
        self,
        key: str,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        title: str = "",
        refused: Callable[[str], object] | None = None,
    ) -> None:
        """`refused` takes the message of a LogLogError, which otherwise goes out as `problem`."""

        def failed(error: BaseException) -> None:
            if isinstance(error, LogLogError) and refused:
                refused(str(error))
            elif message := plain_message(error):
                self.problem.emit(message)
            else:
                self.crashed.emit(error)

        self.start(key, work, done, failed, title)

    def start(
        self,
        key: str,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        failed: Callable[[BaseException], object],
        title: str,
    ) -> None:
        if self._closed:
            return
        if key in self._current:
            self._current[key].cancel()
        job = self._current[key] = Job(self, key, title)

        def body() -> None:
            began = time.monotonic()
            outcome: tuple[Callable[[Any], object], Any]
            try:
                outcome = done, work(job)
            except Cancelled:
                outcome = (lambda _: None), None
            except BaseException as error:
                outcome = failed, error
            if time.monotonic() - began > LONG_SECONDS:
                memory.release()
            self.host.post(lambda: self._finish(job, *outcome))

        self._workers[job] = self.host.spawn(key, body)
        if title:
            self.changed.emit()

    def _finish(self, job: Job, deliver: Callable[[Any], object], value: object) -> None:
        if worker := self._workers.pop(job, None):
            worker.join()
        if self._current.get(job.key) is job:
            del self._current[job.key]
            try:
                deliver(value)
            finally:
                if job.title:
                    self.changed.emit()

    def cancel(self, *prefixes: str) -> None:
        """Cancel the jobs whose keys start so. Nothing more is heard from them."""
        stopped = [self._current.pop(key) for key in list(self._current) if key.startswith(prefixes)]
        for job in stopped:
            job.cancel()
        if any(job.title for job in stopped):
            self.changed.emit()

    @property
    def keys(self) -> list[str]:
        return list(self._current)

    def job(self, key: str) -> Job | None:
        return self._current.get(key)

    def running(self, *prefixes: str) -> bool:
        return any(key.startswith(prefixes) for key in self._current)

    @property
    def shown(self) -> Job | None:
        """The latest job that has a title."""
        return next((job for job in reversed(self._current.values()) if job.title), None)

    @property
    def idle(self) -> bool:
        return not self._workers

    def close(self) -> None:
        self._closed = True
        self.cancel("")
        while self._workers:
            self._workers.popitem()[1].join()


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
    """Lets the main thread answer a key without taking turns with the workers for the interpreter."""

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
