"""Executors for trials. Whoever starts the work supplies one, and no trial starts another."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import ParamSpec, TypeVar

from ..base.progress import Cancelled, Progress

P = ParamSpec("P")
T = TypeVar("T")


@contextmanager
def thread_pool(workers: int, progress: Progress) -> Iterator[Executor]:
    """Leaving an executor waits for all its work, so Ctrl+C has to cancel that work first."""
    executor = ThreadPoolExecutor(workers, "trial")
    try:
        yield executor
    except (Cancelled, KeyboardInterrupt):
        progress.cancel()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


class Deferred(Future[T]):
    """Done only once its result is asked for."""

    def __init__(self, task: Callable[[], T]) -> None:
        super().__init__()
        self._task: Callable[[], T] | None = task

    def result(self, timeout: float | None = None) -> T:
        if self._task:
            self.set_result(self._task())
            self._task = None  # and with it, its arguments
        return super().result(0)


class Serial(Executor):
    """Runs each task on the thread that asks for its result, and not before, so results still come one by one."""

    def submit(self, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return Deferred(partial(task, *args, **kwargs))


SERIAL = Serial()


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
