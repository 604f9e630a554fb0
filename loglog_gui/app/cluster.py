"""Connecting to a cluster, which lasts until the user disconnects or quits. No file can make LogLog connect."""

from ..engine.base.progress import Progress
from ..engine.runtime.cluster import Cluster
from .session import Session
from .signals import Signal

CONNECT = "cluster/connect"


class ClusterState:
    def __init__(self, session: Session) -> None:
        self.changed = Signal[[]]()
        self.jobs = session.jobs
        self.refusal = ""
        self._session = session
        self._made: list[Cluster] = []  # even by a job that was cancelled too late

    @property
    def cluster(self) -> Cluster | None:
        return self._session.cluster

    @property
    def is_connecting(self) -> bool:
        return self.jobs.running(CONNECT)

    def connect(self, address: str) -> None:
        def work(progress: Progress) -> Cluster:
            self._made.append(cluster := Cluster(address))
            if progress.cancelled:
                cluster.close()
            return cluster

        def done(cluster: Cluster | None, refusal: str = "") -> None:
            self._session.cluster, self.refusal = cluster, refusal
            self.changed.emit()

        self.disconnect()
        self.jobs.run(CONNECT, work, done, "Connecting to the cluster", lambda refusal: done(None, refusal))
        self.changed.emit()

    def disconnect(self) -> None:
        """Work that is on the cluster fails, with a message."""
        self.jobs.cancel(CONNECT)
        for cluster in filter(lambda each: each.is_open, self._made):
            cluster.is_open = False
            self.jobs.run(f"cluster/close {id(cluster)}", lambda job, each=cluster: each.close(), lambda _: None)  # type: ignore[misc]
        self._session.cluster, self.refusal = None, ""
        self.changed.emit()

    def close(self) -> None:
        """Once the jobs have stopped."""
        while self._made:
            self._made.pop().close()
