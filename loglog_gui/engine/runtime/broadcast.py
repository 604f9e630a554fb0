"""A task as it travels to a cluster: without its bulky parts, which are sent once and serve many tasks."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import scipy

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.release import RELEASE

BULKY_BYTES = 1 << 12
SECONDS_BETWEEN_REPORTS = 0.3


@dataclass(frozen=True)
class Opaque:
    """Dask looks inside tuples and lists for tasks of its own. It leaves this alone."""

    value: Any


@dataclass(frozen=True)
class _Placeholder:
    number: int


def _is_bulky(value: object) -> bool:
    """A `partial` is how a caller says that some arguments, such as a model, are the same for many tasks."""
    is_long = isinstance(value, np.ndarray) and value.nbytes >= BULKY_BYTES
    return is_long or isinstance(value, partial) or scipy.sparse.issparse(value)


def _substitute(value: Any, exchange: Callable[[Any], Any]) -> Any:
    """With each part of its tuples and dataclasses put through `exchange`. The same object if none is exchanged."""
    if (other := exchange(value)) is not value:
        return other
    if type(value) is tuple:
        parts = tuple(_substitute(part, exchange) for part in value)
        return value if all(new is old for new, old in zip(parts, value, strict=True)) else parts
    if is_dataclass(value) and not isinstance(value, type):
        before = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
        changes = {name: new for name, old in before.items() if (new := _substitute(old, exchange)) is not old}
        return replace(value, **changes) if changes else value
    return value


def extract_shared(call: tuple[Any, ...]) -> tuple[Opaque, list[Any]]:
    """A function and its arguments, with gaps; and what belongs in those."""
    bulk: list[Any] = []

    def take(value: object) -> object:
        if not _is_bulky(value):
            return value
        bulk.append(value)
        return _Placeholder(len(bulk) - 1)

    return Opaque(_substitute(call, take)), bulk


def hold(bulk: Opaque) -> Opaque:
    """As a task's result, data can be made again when its worker is lost. Scattered data could not."""
    return bulk


class _CancelFlag(threading.Event):
    """Set once nobody waits for the running task, whether through Cancel or because LogLog has quit.

    Only the worker's private state shows that. Without it, the task runs to its end and Dask drops the result.
    """

    def __init__(self, worker: Any, key: str) -> None:
        super().__init__()
        self._task = None
        with suppress(AttributeError, LookupError, TypeError):
            self._task = worker.state.tasks[key]

    def is_set(self) -> bool:
        return super().is_set() or getattr(self._task, "state", "") == "cancelled"


def run(release: str, topic: str, key: str, call: Opaque, *bulk: Opaque) -> Opaque:
    """On a worker. Any `Progress` among the arguments reports to `topic`."""
    from distributed import get_worker

    if release != RELEASE:  # it has joined since the versions were checked
        raise LogLogError(
            f"A worker of the cluster has LogLog {RELEASE}, and this is {release}. Install the same there."
        )
    worker = get_worker()
    last_report = time.monotonic()

    def report(fraction: float, message: str) -> None:
        nonlocal last_report
        if message or time.monotonic() > last_report + SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            worker.log_event(topic, (key, float(fraction), message))

    def fill(value: object) -> object:
        if isinstance(value, Progress):
            return Progress(report, _CancelFlag(worker, key))
        return bulk[value.number].value if isinstance(value, _Placeholder) else value

    task, *arguments = _substitute(call.value, fill)
    return Opaque(task(*arguments))
