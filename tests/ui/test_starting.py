import subprocess
import sys

import pytest

ASKED_BY_THE_FINDER = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from loglog_gui.ui import app

class Window(app.Window):
    def ask(self):
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[1]))

    def show(self):
        super().show()
        if sys.argv[3] == "while it starts":
            QTimer.singleShot(0, self.ask)

    def furnish(self):
        super().furnish()
        self.session.opened.connect(lambda: (print(len(self.session.dataset.corpus), flush=True), os._exit(0)))

    def build_pages(self, then, done=0):
        super().build_pages((lambda: (then(), self.ask())) if sys.argv[3] == "later" and not done else then, done)

app.Window, preferences = Window, app.Preferences
app.Preferences = lambda folder: preferences(app.Path(sys.argv[2]))
app.main([])
"""
CLOSED_AT_ONCE = """
import sys
from PySide6.QtCore import QTimer
from loglog_gui.ui import app

class Window(app.Window):
    def show(self):
        super().show()
        print(sorted({"numpy", "qtawesome", "pyqtgraph"} & set(sys.modules)))
        QTimer.singleShot(0, self.close)

app.Window, preferences = Window, app.Preferences
app.Preferences = lambda folder: preferences(app.Path(sys.argv[1]))
sys.exit(app.main([]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("when", ["while it starts", "later"])
def test_a_file_that_macos_names_in_an_event_is_opened(topics, tmp_path, when):
    command = [sys.executable, "-c", ASKED_BY_THE_FINDER, topics, tmp_path, when]
    assert subprocess.check_output(command, timeout=60).split() == [b"90"]


@pytest.mark.slow
def test_the_window_shows_before_the_libraries_load_and_can_be_closed_then(tmp_path):
    done = subprocess.run([sys.executable, "-c", CLOSED_AT_ONCE, tmp_path], capture_output=True, check=True, timeout=60)
    assert (done.stdout.strip(), b"Traceback" in done.stderr) == (b"[]", False)
