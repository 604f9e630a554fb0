"""The second process: one serves many tasks, and a bundle can start it."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.runtime.worker import Crashed, WatchedProcess

LAUNCHER = Path(__file__).parents[3] / "packaging" / "launcher.py"


def test_a_process_outlives_an_error_and_is_replaced_after_a_crash():
    with closing(WatchedProcess()) as worker:
        first = worker.run(os.getpid, progress=Progress())
        with pytest.raises(RuntimeError, match="ValueError: invalid literal"):
            worker.run(int, "x", progress=Progress())
        worker.run(os.write, 1, b"a library's chatter", progress=Progress())
        assert worker.run(os.getpid, progress=Progress()) == first != os.getpid()
        with pytest.raises(Crashed):
            worker.run(os._exit, 1, progress=Progress())
        assert worker.run(os.getpid, progress=Progress()) != first


def test_a_bundle_starts_it_through_its_launcher(monkeypatch):
    python, popen = sys.executable, subprocess.Popen

    def as_bundle(command, **options):
        assert Path(command[0]) == Path("app/loglog.exe")
        return popen([python, LAUNCHER, *command[1:]], **options)

    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "app/loglog-gui.exe")
    monkeypatch.setattr(subprocess, "Popen", as_bundle)
    with closing(WatchedProcess()) as worker:
        assert worker.run(int, "7", progress=Progress()) == 7
