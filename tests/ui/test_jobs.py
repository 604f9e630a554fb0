"""Cancelling, opening another corpus and closing, each in the middle of every kind of job."""

import gc
import threading
import weakref

import pytest

from loglog_gui.app.jobs import Job
from loglog_gui.ui.crash import CrashDialog
from tests.support import write_folder

MESSAGES = {
    "open": "Reading documents",
    "fit": "Fitting the log-log model",
    "rivals": "Fitting the scaled log-log model",
    "train": "Training Majority baseline",
    "export": "on all training documents",
}


pytestmark = pytest.mark.rivals


@pytest.fixture(params=list(MESSAGES))
def busy(request, user, topics, tmp_path, monkeypatch):
    """The window with one job held at its first report, until it is cancelled."""
    reached, listen = threading.Event(), Job._listen

    def hold(job, fraction, message):
        listen(job, fraction, message)
        if MESSAGES[request.param] in message and not reached.is_set():
            reached.set()
            assert job._stop.wait(60)

    monkeypatch.setattr(Job, "_listen", hold)
    user.drop(topics, wait=request.param != "open")
    if request.param in ("fit", "rivals"):
        user.click("Words", wait=False)
    elif request.param in ("train", "export"):
        models = user.page("models")
        user.click("Train", wait=False)
        if request.param == "export":
            user.until(reached.is_set)
            user.click(models.verdict.exporter.button, wait=False)
            user.name_file(tmp_path / "m.loglog", wait=False)
    user.until(lambda: reached.is_set() and user.window.status.cancel.isVisible())
    user.job = request.param
    return user


@pytest.mark.slow
def test_cancel(busy, tmp_path):
    window = busy.window
    if busy.job == "export":  # and then the training that it waits for
        busy.click("Cancel", wait=False)
    busy.click("Cancel")
    assert window.status.message.text() == "Cancelled"
    made = {
        "open": window.session.dataset,
        "fit": window.workspace.words.lexicon,
        "rivals": window.workspace.words.model_comparison,
        "train": window.workspace.models.run,
        "export": list(tmp_path.glob("*.loglog")),
    }
    assert not made[busy.job]
    if busy.job == "fit":
        busy.page("words")
        busy.click("Fit the model")
        assert window.words.distribution.plot.profile


@pytest.mark.slow
def test_opening_another_corpus(busy, tmp_path):
    busy.drop(write_folder(tmp_path / "other", {"x/1": "apple apple", "y/2": "pear"}))
    window = busy.window
    assert window.session.dataset.corpus.targets.classes == ("x", "y")
    assert busy.cells(busy.page("words").list.view, "word") == ["apple", "pear"]
    assert window.words.distribution.title.text() == "apple"
    assert not window.workspace.models.runs
    assert bool(list(tmp_path.glob("*.loglog"))) == (busy.job == "export")  # which carries on


@pytest.mark.slow
def test_closing(busy):
    busy.quit()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith(("job", "trial"))]


def test_a_finished_result_that_has_been_replaced_is_dropped(user):
    jobs, heard, finished = user.window.jobs, [], threading.Event()
    jobs.run("key", lambda job: finished.set() or "stale", heard.append)
    finished.wait()
    jobs.run("key", lambda job: threading.current_thread() is threading.main_thread(), heard.append)
    user.wait()
    assert heard == [False]


def test_an_unexpected_error_gives_a_dialog_and_the_work_stays(opened, app):
    opened.window.jobs.run("key", lambda job: 1 / 0, print)
    opened.wait()
    opened.click("Copy details", within=opened.window.findChild(CrashDialog))
    assert "ZeroDivisionError" in app.clipboard().text()
    assert isinstance(opened.crashes.pop(), ZeroDivisionError)
    assert opened.window.session.dataset


def test_garbage_is_collected_while_other_threads_live(user):
    class Ring:
        pass

    stop = threading.Event()
    thread = threading.Thread(target=stop.wait)
    thread.start()
    user.window.jobs.run("long", lambda job: stop.wait(), lambda _: None)
    try:
        ring = Ring()
        ring.next, gone = ring, weakref.ref(ring)
        del ring
        _young = [[] for _ in range(2 * gc.get_threshold()[0])]  # so that a collection is due
        user.qtbot.waitUntil(lambda: gone() is None, timeout=30_000)
    finally:
        stop.set()
        thread.join()
