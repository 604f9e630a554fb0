import gc
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from loglog_gui.app.jobs import Job
from loglog_gui.ui import theme
from loglog_gui.ui.app import prepare
from loglog_gui.ui.preferences import Preferences
from loglog_gui.ui.window import Window
from tests.ui.user import User


@pytest.fixture(scope="session")
def app(qapp):
    prepare(qapp, "light")
    return qapp


@pytest.fixture(autouse=True)
def rivals_wait(request, monkeypatch):
    """As they do for a large corpus. To fit them at every visit to the Words page would double its tests' time."""
    if not request.node.get_closest_marker("rivals"):
        monkeypatch.setattr("loglog_gui.app.words.RIVALS_UNASKED", 0)


@pytest.fixture
def start(app, qtbot, tmp_path):
    """Starts the program; again for a second start with the same home. Nothing may outlive the test."""
    threads, users = set(threading.enumerate()), []

    def start(home=tmp_path / "home", pages=()):
        window = Window(Preferences(home))
        for name in pages:  # the others are built when they are first wanted
            window.page(name)
        users.append(User(qtbot, window))
        return users[-1]

    yield start
    for user in users:
        user.quit()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.freeze()  # what is left are libraries and caches, which the next collection need not walk
    if theme.current() is not theme.LIGHT:  # it belongs to the application, which outlives the test
        theme.follow("light")
    assert [error for user in users for error in user.crashes] == []
    assert set(threading.enumerate()) <= threads
    assert not [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def opened(user, topics):
    user.drop(topics)
    return user


@pytest.fixture
def hold(monkeypatch):
    """`hold(words)` stops each job that reports those words, until it is cancelled or `release` is called."""
    listen, gates = Job._listen, []

    class Gate:
        def __init__(self, words):
            self.words, self.reached, self._open = words, threading.Event(), threading.Event()
            self.release = self._open.set
            gates.append(self)

    def held(job, fraction, message):
        listen(job, fraction, message)
        for gate in gates:
            if gate.words in message:
                gate.reached.set()
                while not (job.cancelled or gate._open.wait(0.005)):
                    pass

    monkeypatch.setattr(Job, "_listen", held)
    return Gate
