"""Notices when the corpus's files change on disk."""

import time

from ..engine.files.inputs import stamp
from .jobs import Job
from .session import ON_DATASET, Change, Session
from .signals import Signal

LEAST_PAUSE = 3000  # milliseconds
PAUSE_PER_LOOK = 50  # so that looking takes a fiftieth of the time at most, however many files there are


class Watch:
    """It polls: the system's own notices need a handle for every file, and miss changes on a network drive."""

    def __init__(self, session: Session) -> None:
        self.changed = Signal[[]]()
        self._session, self._jobs = session, session.jobs
        self._latest: tuple[bytes, bytes] | None = None  # the stamp when the files were read, and at the last look
        self._timer = self._jobs.host.timer(self._poll)
        self._pause = LEAST_PAUSE
        session.on(Change.ANY, self._restart)

    @property
    def stale(self) -> bool:
        loaded, latest = self._session.loaded, self._latest
        return loaded is not None and latest is not None and latest[0] == loaded.stamp != latest[1]

    def _restart(self) -> None:
        self._look_every(LEAST_PAUSE)
        self.changed.emit()

    def _look_every(self, pause: int) -> None:
        self._pause = pause
        self._timer.start(pause)

    def _poll(self) -> None:
        self._timer.start(self._pause)
        self.look()

    def close(self) -> None:
        self._timer.stop()

    def look(self) -> None:
        if (loaded := self._session.loaded) is None or self._jobs.shown or self._jobs.running(ON_DATASET + "watch"):
            return

        def work(job: Job) -> tuple[bytes, float]:
            start = time.monotonic()
            return stamp(loaded.source, job), time.monotonic() - start

        def done(found: tuple[bytes, float]) -> None:
            self._latest = loaded.stamp, found[0]
            self._look_every(max(LEAST_PAUSE, round(1000 * PAUSE_PER_LOOK * found[1])))
            self.changed.emit()

        self._jobs.run(ON_DATASET + "watch", work, done, refused=lambda message: done((b"", 1)))
