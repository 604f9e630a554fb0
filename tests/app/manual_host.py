"""A host with no threads and no clock: work runs, and time passes, only when a test says so."""

from collections import deque


class Worker:
    def __init__(self, host, name, work):
        self.host, self.name, self.work = host, name, work

    def join(self):
        if self in self.host.workers:
            self.host.workers.remove(self)
            self.work()


class Timer:
    def __init__(self, host, ring):
        self.host, self.ring, self.due = host, ring, None

    @property
    def running(self):
        return self.due is not None

    def start(self, milliseconds):
        self.due = self.host.now + milliseconds

    def stop(self):
        self.due = None


class FileLock:
    def __init__(self, host, path):
        self.host, self.holders, self.path = host, host.lock_holders, path

    def acquire(self):
        return self.holders.setdefault(self.path, self) is self

    def release(self):
        if self.holders.get(self.path) is self:
            del self.holders[self.path]


class ManualHost:
    def __init__(self):
        self.workers, self.calls, self.timers = [], deque(), []
        self.lock_holders = {}  # cleared, it is as if their processes had died
        self.now = 0

    def spawn(self, name, work):
        self.workers.append(Worker(self, name, work))
        return self.workers[-1]

    def post(self, call):
        self.calls.append(call)

    def timer(self, ring):
        self.timers.append(Timer(self, ring))
        return self.timers[-1]

    def file_lock(self, path):
        return FileLock(self, path)

    def run_workers(self):
        """To their ends, though nothing is heard from them yet."""
        while self.workers:
            self.workers[0].join()

    def settle(self, holding=()):
        """Until nothing is left to do, but for the jobs whose keys start as in `holding`."""
        while True:
            while self.calls:
                self.calls.popleft()()
            ready = [worker for worker in self.workers if not worker.name.startswith(holding)]
            if not ready:
                return
            ready[0].join()

    def advance(self, milliseconds):
        self.now += milliseconds
        for timer in self.timers:
            if timer.running and timer.due <= self.now:
                timer.stop()
                timer.ring()
        self.settle()
