"""The object through which a long call reports its progress and learns of Cancel."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[float, str], None]

_enclosing: ContextVar[Progress] = ContextVar("progress")


class Cancelled(Exception):
    """Raised inside a long call once its progress object is cancelled."""


class Progress:
    def __init__(self, listener: Listener | None = None, stop: threading.Event | None = None) -> None:
        self._listener = listener
        self._stop = stop or threading.Event()

    def __reduce__(self) -> tuple[type[Progress], tuple[()]]:
        """In another process it reports to nobody. A cluster's worker puts one of its own in its place."""
        return Progress, ()

    def cancel(self) -> None:
        self._stop.set()

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def report(self, fraction: float, message: str = "") -> None:
        """Say how much is done. An empty message leaves the last one standing."""
        self.check()
        if self._listener:
            self._listener(min(max(fraction, 0.0), 1.0), message)

    def around(self, work: Callable[[], T]) -> T:
        """For work that cannot be handed this object, such as a table's cells. It can ask for `enclosing`."""
        context = copy_context()
        context.run(_enclosing.set, self)
        return context.run(work)

    @staticmethod
    def enclosing() -> Progress:
        return _enclosing.get(None) or Progress()

    @contextmanager
    def holding(self, lock: threading.Lock, message: str) -> Iterator[None]:
        """Waits for the lock, but not past Cancel."""
        while not lock.acquire(timeout=0.05):
            self.report(0, message)
        try:
            yield
        finally:
            lock.release()

    def part(self, start: float, end: float) -> Progress:
        """For a step that fills the stretch from `start` to `end`."""
        return Progress(lambda done, message: self.report(start + done * (end - start), message), self._stop)

    def wordless(self) -> Progress:
        """For inner steps whose own messages would only confuse."""
        return Progress(lambda done, message: self.report(done), self._stop)

    def steps(self, number: int) -> list[Progress]:
        """For equal steps that may run side by side."""
        done = [0.0] * number

        def step(index: int) -> Progress:
            def listen(fraction: float, message: str) -> None:
                done[index] = max(done[index], fraction)
                self.report(sum(done) / number, message)

            return Progress(listen, self._stop)

        return [step(index) for index in range(number)]

    def each(self, items: Sequence[T], message: str = "") -> Iterator[T]:
        stride = len(items) // 200 + 1
        for index, item in enumerate(items):
            if index % stride:
                self.check()
            else:
                self.report(index / len(items), message)
            yield item
