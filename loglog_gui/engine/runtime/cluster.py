"""A Dask cluster as an executor. Dask does the scheduling, and runs again whatever a lost worker had."""

from __future__ import annotations

import logging
import re
import threading
import time
import uuid
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, ParamSpec, TypeVar

from ..base.errors import LogLogError
from ..base.progress import Cancelled, Progress
from ..base.release import RELEASE
from ..base.wording import counted
from . import broadcast
from .executors import Deferred, cores

P = ParamSpec("P")
T = TypeVar("T")

LOCAL = "local"
USUAL_PORT = 8786
CONNECTING_SECONDS = 6
SECONDS_WITHOUT_WORKERS = 120  # for lost ones to come back
QUEUED_PER_THREAD = 3
# What must be the same everywhere: for the messages to be understood, and for the results to be equal.
PACKAGES = {"python": "Python", "distributed": "Dask", "loglog_gui": "LogLog", "numpy": "numpy", "scipy": "scipy"}
CONFIGURATION = {
    "distributed.admin.large-graph-warning-threshold": "1 PB",  # see `broadcast.hold`
    # Dask would also have local workers hand back memory at every step, which makes a search half as slow again.
    "distributed.nanny.pre-spawn-environ": {"OPENBLAS_NUM_THREADS": 1},
}
NOT_INSTALLED = 'A cluster needs Dask, which this LogLog lacks. In a clone of its source, run: pip install ".[cluster]"'
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?/?", re.IGNORECASE | re.ASCII)


def tidy_address(address: str) -> str:
    """As people type or paste it."""
    if (address := address.strip()).lower() == LOCAL:
        return LOCAL
    if not (match := _ADDRESS.fullmatch(address)) or int(match[3] or 0) >= 2**16:
        raise LogLogError(f"“{address}” is not a scheduler's address. Give one such as tcp://server:8786, or local.")
    return f"{match[1] or 'tcp'}://{match[2]}:{match[3] or USUAL_PORT}".lower()


def _require_answer(address: str) -> None:
    """Dask's client would wait for ever on another kind of server, such as the scheduler's own web page."""
    import asyncio

    from distributed import Security
    from distributed.comm import connect

    async def greet() -> None:
        connecting = connect(address, CONNECTING_SECONDS, **Security().get_connection_args("client"))
        await (await asyncio.wait_for(connecting, CONNECTING_SECONDS)).close()

    with ThreadPoolExecutor(1) as apart:  # a notebook's thread has an event loop already
        error = apart.submit(asyncio.run, greet()).exception()
    if error:
        also = ", and Dask's settings for TLS" if address.startswith("tls") else ""
        raise LogLogError(f"No Dask scheduler answers at {address}. Check that it is running, and the address{also}.")


def _require_same(versions: Mapping[str, Any]) -> None:
    def version(of: Mapping[str, Any], package: str) -> str:
        found = str(of["packages"].get(package) or "")
        return ".".join(found.split(".")[:2]) if package == "python" else found

    places = {f"worker {address}": each for address, each in versions["workers"].items()}
    for place, theirs in ({"scheduler": versions["scheduler"]} | places).items():
        for package, title in PACKAGES.items():
            if (there := version(theirs, package)) != (here := version(versions["client"], package)):
                has = f"{title} {there}" if there else f"no {title}"
                raise LogLogError(
                    f"The cluster's {place} has {has}, and this computer has {here}. Install the same there."
                )


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """What matters is raised too. A level would not do: Dask gives some loggers their own, and connections overlap."""

    def never(record: logging.LogRecord) -> bool:
        return False

    with ExitStack() as filters:
        for name in list(logging.root.manager.loggerDict):
            if name.partition(".")[0] in ("distributed", "tornado"):
                logging.getLogger(name).addFilter(never)
                filters.callback(logging.getLogger(name).removeFilter, never)
        yield


class Cluster:
    """A connection. Making one waits for the scheduler; with LOCAL it starts a worker process for each core."""

    def __init__(self, address: str) -> None:
        self.address = tidy_address(address)
        self.is_open = True
        self._topic = f"loglog-{uuid.uuid4().hex}"
        self._listeners: dict[str, list[Progress]] = {}  # by the key of their task
        self._sent: dict[int, Any] = {}  # a Dask future by the id of its data, for as long as that lives here
        self._sending = threading.Lock()
        with ExitStack() as opened:
            self._client = self._connect(opened)
            self._closing = opened.pop_all()

    def _connect(self, opened: ExitStack) -> Any:
        try:
            import dask
            import distributed
        except ImportError:
            raise LogLogError(NOT_INSTALLED) from None
        opened.enter_context(dask.config.set(CONFIGURATION))
        opened.enter_context(_dask_silenced())
        opened.callback(self._sent.clear)
        warnings.filterwarnings("ignore", "Mismatched versions")  # `_require_same` names those that matter
        if self.address != LOCAL:
            _require_answer(self.address)
        try:
            target = opened.enter_context(self._local()) if self.address == LOCAL else self.address
            client = distributed.Client(target, timeout=CONNECTING_SECONDS, set_as_default=False)
            opened.callback(client.close)
            _require_same(client.get_versions(packages=["loglog_gui", "scipy"]))
            threads = client.nthreads()
            client.subscribe_topic(self._topic, self._hear)
        except distributed.comm.CommClosedError:
            raise self._lost() from None
        except (OSError, RuntimeError) as error:
            raise LogLogError(f"The cluster ({self.address}) cannot be used. Dask says: {error}") from None
        if not threads:
            raise LogLogError(
                f"The cluster at {self.address} has no workers. Start some with: dask worker {self.address}"
            )
        self.workers = len(threads)
        self.threads = sum(threads.values())
        return client

    @staticmethod
    def _local() -> Any:
        from distributed import LocalCluster

        return LocalCluster(
            n_workers=cores(),
            threads_per_worker=1,
            memory_limit=0,  # each trial checks for itself that it fits
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )

    @property
    def description(self) -> str:
        where = "on this computer" if self.address == LOCAL else f"at {self.address}"
        return f"{counted(self.workers, 'worker')} {where}"

    def close(self) -> None:
        self.is_open = False
        self._closing.close()

    def _hear(self, event: tuple[float, tuple[str, float, str]]) -> None:
        key, fraction, message = event[1]
        for progress in self._listeners.get(key, ()):
            with suppress(Cancelled):
                progress.report(fraction, message)

    def _future_of(self, bulk: object) -> Any:
        with self._sending:
            if id(bulk) not in self._sent:
                key = f"data-{uuid.uuid4().hex}"
                self._sent[id(bulk)] = self._client.submit(broadcast.hold, broadcast.Opaque(bulk), key=key)
                weakref.finalize(bulk, self._sent.pop, id(bulk), None).atexit = False
            return self._sent[id(bulk)]

    def _start(self, task: Callable[..., object], arguments: tuple[object, ...]) -> Any:
        self._require_contact()
        call, bulk = broadcast.extract_shared((task, *arguments))
        key = f"{getattr(task, 'func', task).__name__}-{uuid.uuid4().hex}"
        self._listeners[key] = [each for each in arguments if isinstance(each, Progress)]
        with self._in_contact():
            held = map(self._future_of, bulk)
            return self._client.submit(broadcast.run, RELEASE, self._topic, key, call, *held, key=key)

    def _lost(self) -> LogLogError:
        return LogLogError(
            f"The connection to the cluster ({self.address}) has been lost. Connect again, or do without."
        )

    def _require_contact(self) -> None:
        if not self.is_open or self._client.status != "running":
            raise self._lost()

    @contextmanager
    def _in_contact(self, *signs: type[Exception]) -> Iterator[None]:
        """A client that has just lost its scheduler fails in any way at all. `signs` also mean that it has."""
        from distributed.comm import CommClosedError

        try:
            yield
        except Exception as error:
            if isinstance(error, (CancelledError, CommClosedError, ConnectionError, *signs)):
                raise self._lost() from None
            if not isinstance(error, Cancelled):
                self._require_contact()
            raise

    def _wait(self, future: Any, progress: Progress) -> None:
        ended = threading.Event()
        future.add_done_callback(lambda future: ended.set())
        looked = worked = time.monotonic()
        while not (future.done() or ended.wait(0.05)):
            progress.check()
            self._require_contact()
            if time.monotonic() > looked + 1:
                looked = time.monotonic()
                with self._in_contact(OSError):  # that of a connection that timed out
                    worked = looked if self._client.nthreads() else worked
                if looked > worked + SECONDS_WITHOUT_WORKERS:
                    raise LogLogError(f"The cluster at {self.address} has lost all its workers.")

    def _finish(self, future: Any, progress: Progress) -> Any:
        from distributed import KilledWorker

        try:
            with self._in_contact():
                self._wait(future, progress)
                result = future.result().value
        except KilledWorker:
            raise LogLogError("One worker after another died on this task. They may have too little memory.") from None
        for listener in self._listeners.pop(future.key):
            listener.report(1)
        return result

    @contextmanager
    def executor(self, progress: Progress) -> Iterator[Executor]:
        """Leaving it withdraws the tasks that are left. Those that are running stop as they would on Cancel."""
        remote = _Remote(self, progress)
        try:
            yield remote
        finally:
            for key, future in remote.pending.items():
                self._listeners.pop(key, None)
                future.release()

    def map(self, task: partial[T], calls: Iterable[tuple[Any, ...]], progress: Progress) -> Iterator[T]:
        """In order, with only a few calls under way at once."""
        with self.executor(progress) as executor:
            started = (executor.submit(task, *call) for call in calls)
            queue = deque(islice(started, QUEUED_PER_THREAD * self.threads))
            while queue:
                yield queue.popleft().result()
                queue.extend(islice(started, 1))


class _Remote(Executor):
    def __init__(self, cluster: Cluster, progress: Progress) -> None:
        self._cluster = cluster
        self._progress = progress
        self.pending: dict[str, Any] = {}  # Dask's futures

    def submit(self, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future = self._cluster._start(partial(task, **kwargs) if kwargs else task, args)
        self.pending[future.key] = future
        return Deferred(partial(self._fetch, future.key))  # the result waits on its worker until then

    def _fetch(self, key: str) -> Any:
        result = self._cluster._finish(self.pending[key], self._progress)
        del self.pending[key]
        return result
