"""Running independent trials side by side, on no more threads than were allowed."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from .progress import Cancelled, Progress

T = TypeVar("T")

_this_thread = threading.local()  # on a pool's thread, `executor` is that pool


@contextmanager
def trial_pool(workers: int, progress: Progress) -> Iterator[Executor]:
    """Leaving an executor waits for all its work, so Ctrl+C has to cancel that work first."""

    def remember_pool() -> None:
        _this_thread.executor = executor

    executor = ThreadPoolExecutor(workers, "trial", remember_pool)
    try:
        yield executor
    except (Cancelled, KeyboardInterrupt):
        progress.cancel()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def run_all(tasks: Sequence[Callable[[], T]], workers: int, progress: Progress) -> list[T]:
    """The tasks' results, in order. Called from within a trial, this shares that trial's pool."""
    shared: Executor | None = getattr(_this_thread, "executor", None)
    if shared is None:
        with trial_pool(workers, progress) as executor:
            return [future.result() for future in [executor.submit(task) for task in tasks]]
    futures = [shared.submit(task) for task in tasks]
    try:
        # Merely waiting would deadlock a pool whose threads all wait, so take back whatever has not begun.
        done_here = {future: task() for future, task in zip(futures, tasks, strict=True) if future.cancel()}
        return [done_here[future] if future in done_here else future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
