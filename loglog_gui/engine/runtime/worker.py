"""A process for compiled libraries that the input can send out of bounds.

A call into such a library cannot be interrupted, and only Linux can cap its memory. So it runs in another process,
which is watched, and ended if it grows too large or the user cancels. `multiprocessing` would import the main module
there, and so run a user's script again. Only plain values pass between the two.
"""

import importlib
import marshal
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from ..base.progress import Progress

T = TypeVar("T")

FLAG = "--worker"  # on which the bundle's launcher calls `serve`
POLL_SECONDS = 0.01
MOST_IDLE_BYTES = 100 << 20
_NO_MEMORY = "no memory"
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Crashed(Exception):
    """The process ended without an answer."""


def _send(value: Any, pipe: IO[bytes]) -> None:
    marshal.dump(marshal.dumps(value), pipe)  # as one piece, or it would be read value by value
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    return marshal.loads(marshal.load(pipe))


def serve() -> None:
    """The other process's side. It ends when its input does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with os.fdopen(0, "rb") as requests, os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # whatever a library prints is no answer
        _send(os.getpid(), answers)
        while requests.peek(1):
            _send(_outcome(*_receive(requests)), answers)


def _outcome(module: str, name: str, arguments: tuple[object, ...]) -> tuple[object, str]:
    """The result, and what went wrong."""
    try:
        return getattr(importlib.import_module(module), name)(*arguments), ""
    except MemoryError:
        return None, _NO_MEMORY
    except Exception:
        return None, traceback.format_exc()


def _command() -> list[str]:
    if getattr(sys, "frozen", False):  # a bundle has no interpreter to call
        return [str(Path(sys.executable).with_stem("loglog")), FLAG]
    return [sys.executable, "-I", "-c", _START, *map(str, sys.path)]


class WatchedProcess:
    """Its process starts with the first task and serves the later ones, one at a time, until `close`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: Any = None
        self._pid = 0

    def run(self, function: Callable[..., T], *arguments: object, progress: Progress, most_bytes: float = inf) -> T:
        """Calls a module's function. Raises MemoryError once the process is past `most_bytes`."""
        task = function.__module__, function.__name__, arguments
        with progress.holding(self._lock, ""):
            try:
                if self._child is None or self._child.poll() is not None:  # as it also seems after a fork
                    self._start()
                result, error = self._watched(task, progress, most_bytes)
            except BaseException:
                self.close()
                raise
            if self._resident_bytes() > MOST_IDLE_BYTES:
                self.close()
        if error:
            raise MemoryError if error == _NO_MEMORY else RuntimeError(f"In the worker process: {error}")
        return cast(T, result)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:  # which closes the pipes and waits
                child.kill()

    def _start(self) -> None:
        self.close()
        pipe = subprocess.PIPE
        no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        self._child = subprocess.Popen(
            _command(), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, creationflags=no_console
        )
        try:
            self._pid = _receive(self._child.stdout)  # on Windows, the child may only be a launcher
        except EOFError:
            raise RuntimeError(f"The worker process did not start: exit code {self._child.wait()}") from None

    def _resident_bytes(self) -> int:
        import psutil

        with suppress(psutil.NoSuchProcess):
            return int(psutil.Process(self._pid).memory_info().rss)
        return 0

    def _watched(self, task: object, progress: Progress, most_bytes: float) -> tuple[object, str]:
        child = self._child
        outcomes: list[tuple[object, str]] = []

        def exchange() -> None:
            with suppress(OSError, EOFError):
                _send(task, child.stdin)
                outcomes.append(_receive(child.stdout))

        thread = threading.Thread(target=exchange, name="worker")
        thread.start()
        try:
            thread.join(POLL_SECONDS)
            while thread.is_alive():
                progress.check()
                if self._resident_bytes() > most_bytes:
                    raise MemoryError
                thread.join(POLL_SECONDS)
        except BaseException:
            child.kill()
            thread.join()
            raise
        if not outcomes:
            raise Crashed
        return outcomes[0]
