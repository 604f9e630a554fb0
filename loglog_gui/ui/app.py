"""The entry point of `loglog-gui`."""

import argparse
import gc
import importlib
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QMetaObject, QStandardPaths, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from ..engine.base.log import FaultLog, log, usual_folder
from ..engine.base.release import RELEASE
from . import theme
from .host import THREAD
from .preferences import Preferences
from .window import Window

FIRST_PAINT = 50  # milliseconds
FULL_COLLECTION_AFTER = 100  # of the others


class Application(QApplication):
    """macOS names a file that was double-clicked, or dropped on the Dock, in an event and not in the arguments."""

    file_asked = Signal(str)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_asked.emit(event.file())
            return True
        return super().event(event)


def collect_garbage_here(app: QApplication) -> None:
    """A Qt object that Python's collector frees on a worker thread crashes, so only this thread collects."""
    gc.disable()

    def collect() -> None:
        allocated, _, collections = gc.get_count()
        # A full collection stops the workers too, and can be long. The younger generations are quick.
        working = any(thread.name.startswith(THREAD) for thread in threading.enumerate())
        if collections > FULL_COLLECTION_AFTER and not working:
            gc.collect()
        elif allocated > gc.get_threshold()[0]:
            gc.collect(1)  # both, or the middle one would gather seconds of a job's objects

    timer = QTimer(app, interval=250)
    timer.timeout.connect(collect)
    timer.start()


def prepare(app: QApplication, appearance: str) -> None:
    app.setApplicationVersion(RELEASE)
    app.setDesktopFileName("loglog")
    app.setStyle("Fusion")
    app.setWindowIcon(theme.app_icon())
    theme.follow(appearance)
    collect_garbage_here(app)
    # Each call between Qt and Python waits for a busy worker to give up the interpreter: 5 ms by default.
    sys.setswitchinterval(0.0002)


def open_window(window: Window) -> bool:
    """Shows an empty one, and furnishes it once a thread has loaded the engine. False if the user closed it first."""
    window.show()
    waiting = QEventLoop()
    with ThreadPoolExecutor(1) as beside:
        loading = beside.submit(importlib.import_module, "loglog_gui.app.workspace")  # which has no Qt in it
        loading.add_done_callback(
            lambda _: QMetaObject.invokeMethod(waiting, "quit", Qt.ConnectionType.QueuedConnection)
        )
        waiting.exec()
    loading.result()
    if window.isVisible():
        window.furnish()
    return window.isVisible()


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("loglog-gui", description="Explore and classify text.")
    parser.add_argument(
        "source", nargs="?", metavar="SOURCE", help="a folder, table, zip, project or model, or `sample`"
    )
    parser.add_argument("--version", action="version", version=RELEASE)
    source = parser.parse_args(arguments).source

    app = Application(["LogLog"])
    app.setApplicationName("LogLog")
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    preferences = Preferences(folder)
    prepare(app, preferences.appearance)
    theme.scale_text(preferences.text_scale)
    app.styleHints().colorSchemeChanged.connect(lambda: theme.follow(preferences.appearance))
    log.addHandler(FaultLog(usual_folder()))
    window = Window(preferences, empty=True)
    asked = [source] if source else []
    app.file_asked.connect(lambda name: asked.append(name))
    if not open_window(window):
        return 0
    from .crash import show_crash

    sys.excepthook = lambda kind, error, trace: show_crash(window, error)
    signal.signal(signal.SIGINT, lambda *_: window.close())

    def begin() -> None:
        gc.freeze()  # the libraries and the pages stay for good, and walking them was most of a full collection
        app.file_asked.disconnect()
        app.file_asked.connect(window.files.open)
        if asked:
            window.files.open(asked[-1])

    QTimer.singleShot(FIRST_PAINT, lambda: window.build_pages(begin))
    return app.exec()
