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
    def show(self):
        self.session.opened.connect(lambda: (print(len(self.session.dataset.corpus), flush=True), os._exit(0)))
        QTimer.singleShot(0, lambda: QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[1])))

app.Window, preferences = Window, app.Preferences
app.Preferences = lambda folder: preferences(app.Path(sys.argv[2]))
app.main([])
"""


@pytest.mark.slow
def test_a_file_that_macos_names_in_an_event_is_opened(topics, tmp_path):
    command = [sys.executable, "-c", ASKED_BY_THE_FINDER, topics, tmp_path]
    assert subprocess.check_output(command, timeout=60).split() == [b"90"]
