"""Takes the timing out of the window: jobs run, results arrive and timers ring only when a test says so."""

import re
import threading
from collections import deque
from concurrent.futures import Executor, Future
from types import SimpleNamespace

import shiboken6
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from loglog_gui.engine.runtime import executors as pool
from loglog_gui.ui import host


class AtOnce(Executor):
    def submit(self, task, *arguments):
        future = Future()
        try:
            future.set_result(task(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future


class Clockwork:
    def __init__(self, monkeypatch):
        self.threads, self.calls, self.timers = [], deque(), []
        monkeypatch.setattr(host, "threading", SimpleNamespace(Thread=self._thread))
        monkeypatch.setattr(host.QtHost, "_call", lambda runner, call: self.calls.append(call))
        monkeypatch.setattr(pool, "ThreadPoolExecutor", lambda *_: AtOnce())  # or trials would end in any order
        self._hold_timers(monkeypatch)

    def _thread(self, **arguments):
        thread = threading.Thread(**arguments)

        def run():
            if held in self.threads:
                self.threads.remove(held)
                thread.start()
                thread.join()

        held = SimpleNamespace(start=lambda: self.threads.append(held), join=run, thread=thread)
        return held

    def _hold_timers(self, monkeypatch):
        def stop(timer):
            self.timers = [each for each in self.timers if each is not timer]

        def start(timer, *interval):
            stop(timer)
            self.timers.append(timer)

        def patch(name, held):
            real = getattr(QTimer, name)

            def either(timer, *arguments):
                is_ours = type(timer.parent()).__module__.startswith("loglog_gui")
                return (held if is_ours else real)(timer, *arguments)

            monkeypatch.setattr(QTimer, name, either)

        patch("start", start)
        patch("stop", stop)
        patch("isActive", lambda timer: timer in self.timers)

    def settle(self):
        for _ in range(3):
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def tick(self, rng):
        """Lets one thing happen, and says what."""
        self.timers = [timer for timer in self.timers if shiboken6.isValid(timer)]
        roll = rng.random()
        if self.timers and roll < 0.15:
            timer = rng.choice(self.timers)
            if timer.isSingleShot():
                timer.stop()
            timer.timeout.emit()
            return f"timer of {type(timer.parent()).__name__}"
        if self.calls and (roll < 0.6 or not self.threads):
            number = min(len(self.calls), rng.choice([1, 5, 1000]))
            for _ in range(number):
                self.calls.popleft()()
                self.settle()
            return f"{number} results"
        if self.threads:
            held = rng.choice(self.threads)
            held.join()
            return re.sub(r" \d{6,}", "", held.thread.name)  # without an object's address
        return "nothing"
