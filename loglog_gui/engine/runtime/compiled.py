"""Loops that are sequential by nature, compiled by numba on first use.

Decorating with `numba.njit` directly would import numba with the module, and so on the GUI
thread at start-up. These decorators put that off until a worker first calls the function.
"""

import functools
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

from . import simd, stopwatch

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

NEWEST_TRIED = (0, 68)  # of numba's releases, with `_skip_compiler_import`
# Reordering sums lets loops vectorise; infinities and NaN keep their meaning.
_OPTIONS = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
_compiling: list[object] = []
_lock = threading.Lock()
_unregistered_helpers: list[Callable[..., Any]] = []


@functools.cache
def _numba() -> Any:
    import numba.core.event
    import numba.extending

    simd.register(numba)
    # numba tries the package's own folder for its cache. If Windows denies that, `tempfile` would try 2³¹ more names.
    tempfile.TMP_MAX = min(tempfile.TMP_MAX, 100)  # type: ignore[misc]

    def listen(kind: str, start: Callable[[], object], end: Callable[[], object]) -> None:
        methods = {"on_start": lambda self, event: start(), "on_end": lambda self, event: end()}
        numba.core.event.register(kind, type("Listener", (numba.core.event.Listener,), methods)())

    listen("numba:compile", lambda: _compiling.append(None), _compiling.pop)
    listen("numba:compiler_lock", stopwatch.pause, stopwatch.resume)  # held for loading from the cache too
    return numba


def _skip_compiler_import(dispatcher: Any) -> None:
    """numba imports its whole compiler before it loads a kernel, which is a third of a small job's time.

    Only private names avoid that. If they have gone, or the release is untried, the usual way stays.
    """
    with suppress(ImportError, AttributeError):
        from numba.core.runtime import rtsys

        cache = dispatcher._cache
        initialise, guard, load = rtsys.initialize, cache._guard_against_spurious_io_errors, cache._load_overload

        def load_overload(signature: Any, context: Any) -> Any:
            initialise(context)
            with guard():
                return load(signature, context)

        if _numba().version_info.short <= NEWEST_TRIED:
            cache.load_overload = load_overload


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
        try:
            dispatcher = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
        except RuntimeError:  # no folder is writable, so each start compiles afresh
            return numba.njit(nogil=True, **_OPTIONS)(function)
        _skip_compiler_import(dispatcher)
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


def overlapped(function: Callable[[T], R], items: Iterable[T], threads: int = 1) -> Iterator[R]:
    """`map`, for a function that is mostly kernels. They leave the interpreter free to make the next item."""
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 2:
                yield running.popleft().result()
        yield from (each.result() for each in running)
