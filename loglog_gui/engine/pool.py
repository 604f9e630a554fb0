"""Running independent trials side by side."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from .progress import Cancelled, Progress


@contextmanager
def trial_pool(workers: int, progress: Progress) -> Iterator[Executor]:
    """Leaving an executor waits for all its work, so Ctrl+C has to cancel that work first."""
    with ThreadPoolExecutor(workers, "trial") as executor:
        try:
            yield executor
        except (Cancelled, KeyboardInterrupt):
            progress.cancel()
            raise
