"""Loops that are sequential by nature, compiled by numba on first use.

Decorating with `numba.njit` directly would import numba with the module, and so on the GUI
thread at start-up. These decorators put that off until a worker first calls the function.
"""

import functools
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

from . import stopwatch
from .arrays import Array

P = ParamSpec("P")
R = TypeVar("R")

LANES = 8
# Reordering sums lets loops vectorise; infinities and NaN keep their meaning.
_OPTIONS = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
_compiling: list[object] = []
_lock = threading.Lock()
_unregistered_helpers: list[Callable[..., Any]] = []


def add_lanes(target: Array, at: int, source: Array, start: int, factor: float) -> None:
    """For contiguous float32 arrays, by flat position. In a kernel this is one vector instruction.

    LLVM vectorises a loop over classes only in runs of 32 or so, and most corpora have fewer.
    """
    target.ravel()[at : at + LANES] += factor * source.ravel()[start : start + LANES]


def prefetch(array: Array, at: int) -> None:
    """In a kernel, start loading the cache line at this flat position."""


@functools.cache
def _numba() -> Any:
    import numba.core.event
    import numba.extending
    from llvmlite import ir

    @numba.extending.type_callable(add_lanes)  # type: ignore[untyped-decorator]
    def typer(context: Any) -> Any:
        return lambda target, at, source, start, factor: numba.none

    @numba.extending.lower_builtin(add_lanes, *[numba.types.Any] * 5)  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.FloatType(), LANES)
        index = ir.IntType(32)

        def address(place: int) -> Any:
            array = context.make_array(signature.args[place])(context, builder, arguments[place])
            return builder.bitcast(builder.gep(array.data, [arguments[place + 1]]), vector.as_pointer())

        factor = context.cast(builder, arguments[4], signature.args[4], numba.float32)
        first = builder.insert_element(vector(None), factor, index(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))
        product = builder.fmul(factors, builder.load(address(2), align=4))
        builder.store(builder.fadd(builder.load(address(0), align=4), product), address(0), align=4)
        return context.get_dummy_value()

    numba.extending.type_callable(prefetch)(lambda context: lambda array, at: numba.none)

    @numba.extending.lower_builtin(prefetch, numba.types.Any, numba.types.Any)  # type: ignore[untyped-decorator]
    def lower_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        index = ir.IntType(32)
        address = builder.bitcast(builder.gep(array.data, [arguments[1]]), ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, index, index, index])
        function = numba.core.cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, index(0), index(3), index(1)])  # for reading, to keep, data
        return context.get_dummy_value()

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
            dispatcher.enable_caching()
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
