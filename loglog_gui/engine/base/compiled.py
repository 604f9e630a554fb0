"""Loops that are sequential by nature, compiled by numba on first use.

Decorating with `numba.njit` directly would import numba with the module, and so on the GUI
thread at start-up. These decorators put that off until a worker first calls the function.
"""

import functools
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

from . import lanes, stopwatch

P = ParamSpec("P")
R = TypeVar("R")

# Reordering sums lets loops vectorise; infinities and NaN keep their meaning.
_OPTIONS = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
_compiling: list[object] = []
_lock = threading.Lock()
_unregistered_helpers: list[Callable[..., Any]] = []


@functools.cache
def _numba() -> Any:
    import numba.core.event
    import numba.extending

    lanes.register(numba)

    class Watcher(numba.core.event.Listener):  # type: ignore[misc]
        def on_start(self, event: Any) -> None:
            _compiling.append(event)

        def on_end(self, event: Any) -> None:
            _compiling.pop()

    class Pauser(numba.core.event.Listener):  # type: ignore[misc]
        def on_start(self, event: Any) -> None:
            stopwatch.pause()

        def on_end(self, event: Any) -> None:
            stopwatch.resume()

    numba.core.event.register("numba:compile", Watcher())
    numba.core.event.register("numba:compiler_lock", Pauser())  # held for loading from the cache too
    return numba


@functools.cache
def _lean_cache() -> Any:
    """numba's own imports its whole compiler before it loads a kernel, which was a third of a small job's time."""
    from numba.core.caching import FunctionCache
    from numba.core.runtime import rtsys

    class LeanCache(FunctionCache):  # type: ignore[misc]
        def load_overload(self, signature: Any, context: Any) -> Any:
            rtsys.initialize(context)
            with self._guard_against_spurious_io_errors():
                return self._load_overload(signature, context)

    return LeanCache


def is_compiling() -> bool:
    """True only while a kernel is compiled afresh, not when it is loaded from the cache."""
    return bool(_compiling)


def kernel_helper(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call."""
    _unregistered_helpers.append(function)
    return function


@functools.cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    stopwatch.pause()
    try:
        numba = _numba()
        while _unregistered_helpers:
            numba.extending.register_jitable(forceinline=True, **_OPTIONS)(_unregistered_helpers.pop())
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
        with suppress(RuntimeError):  # no folder is writable, so each start compiles afresh
            dispatcher._cache = _lean_cache()(function)
        return dispatcher
    finally:
        stopwatch.resume()


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        with _lock:
            compiled: Callable[P, R] = _dispatcher(function)
        try:
            return compiled(*args, **kwargs)
        except OSError:  # the cache's disk is full; the kernel has not run yet, but is compiled by now
            return compiled(*args, **kwargs)

    return call
