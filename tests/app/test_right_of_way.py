import threading

import pytest

from loglog_gui.app.jobs import RightOfWay
from loglog_gui.engine.base.progress import Cancelled, Progress


def test_a_worker_waits_at_its_next_check_and_still_hears_cancel(monkeypatch):
    way, job, order = RightOfWay(), Progress(), []
    waiting = threading.Event()
    wait = way._is_clear.wait
    monkeypatch.setattr(way._is_clear, "wait", lambda: (waiting.set(), wait()))
    step = way.yielding(job).part(0, 0.5)
    worker = threading.Thread(target=lambda: (step.check(), order.append("worker")))
    with way.taken():
        worker.start()
        assert waiting.wait(60)
        order.append("main")
    worker.join()
    assert order == ["main", "worker"]
    job.cancel()
    with pytest.raises(Cancelled):
        step.check()
