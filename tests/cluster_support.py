"""A Dask scheduler and workers on this computer, started as the manual starts them; and some tasks for those."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from loglog_gui.engine.base.progress import Cancelled

ROOT = Path(__file__).parent.parent
ONLY_HERE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Farm:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")
        written = wait_for(lambda: [path for path in folder.glob("scheduler.json") if path.read_text().endswith("}")])
        self.address = json.loads(written[0].read_text())["address"]

    def _start(self, role, *flags):
        environment = os.environ | {"PYTHONPATH": str(ROOT), "LOGLOG_CACHE": str(self.folder / "their cache")}
        with (self.folder / f"{role} {len(self.workers)}.log").open("w") as log:
            command = [sys.executable, "-m", "dask", role, *flags, *ONLY_HERE]
            return subprocess.Popen(command, env=environment, cwd=self.folder, stdout=log, stderr=log)

    def have_workers(self, number):
        logs = []
        while sum(worker.poll() is None for worker in self.workers) < number:
            logs.append(self.folder / f"worker {len(self.workers)}.log")
            self.workers.append(self._start("worker", self.address, "--no-nanny", "--nthreads", "1"))
        wait_for(lambda: all("Registered to" in log.read_text() for log in logs))

    def kill(self, *processes):
        for process in processes:
            process.kill()
            process.wait()

    def kill_a_worker(self):
        self.kill(next(worker for worker in self.workers if worker.poll() is None))


@contextmanager
def farm_in(folder, workers):
    farm = Farm(folder)
    try:
        farm.have_workers(workers)
        yield farm
    finally:
        farm.kill(farm.scheduler, *farm.workers)


def until_cancelled(sign, progress):
    try:
        while True:
            progress.report(0.5)
            time.sleep(0.01)
    except Cancelled:
        Path(sign).touch()


def total_where_it_runs(array):
    return os.getpid(), int(array.sum())
