"""Timing work without the one-off cost of compiling its kernels."""

import threading
from time import perf_counter, thread_time


class _Pauses:
    """The time, by some clock, during which at least one pause was open."""

    def __init__(self) -> None:
        self._open = 0
        self._began = 0.0
        self._total = 0.0

    def begin(self, now: float) -> None:
        if not self._open:
            self._began = now
        self._open += 1

    def end(self, now: float) -> None:
        self._open -= 1
        if not self._open:
            self._total += now - self._began

    def unpaused(self, now: float) -> float:
        return (self._began if self._open else now) - self._total


class _ThreadPauses(_Pauses, threading.local):
    """Each thread sees its own."""


_lock = threading.Lock()
_of_all_threads = _Pauses()
_of_this_thread = _ThreadPauses()


def pause() -> None:
    """Stop every stopwatch until the matching `resume`."""
    with _lock:
        _of_all_threads.begin(perf_counter())
        _of_this_thread.begin(thread_time())


def resume() -> None:
    with _lock:
        _of_all_threads.end(perf_counter())
        _of_this_thread.end(thread_time())


def _clocks() -> tuple[float, float]:
    with _lock:
        return _of_all_threads.unpaused(perf_counter()), _of_this_thread.unpaused(thread_time())


class Stopwatch:
    """Started and read on one thread.

    A compiling thread holds up the others, so its pause stops their clocks too. Any work that
    they get done meanwhile still shows in their own processor time.
    """

    def __init__(self) -> None:
        self._began = _clocks()

    def seconds(self) -> float:
        return max(now - began for now, began in zip(_clocks(), self._began, strict=True))
