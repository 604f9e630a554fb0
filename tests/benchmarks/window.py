"""The window: how soon it shows, and how alive it stays. Each measurement is a process of its own."""

import os
import tempfile
import time
from statistics import median

from tests.benchmarks.measure import as_process

BARE = """
import time, pyqtgraph
from PySide6.QtWidgets import QApplication
app = QApplication([]); plot = pyqtgraph.PlotWidget(); plot.resize(1280, 720); plot.show(); plot.repaint()
app.processEvents(); print([time.time()])
"""
PROBE = ("-m", "tests.benchmarks.window_probe")
os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")


def show(figures):
    for name, value in figures.items():
        print(f"  {name:58} {value}", flush=True)


def seconds_to_show(*arguments):
    began = time.time()
    return [moment - began for moment in as_process(*arguments)[0]]


def starting(repeats):
    runs = [(*seconds_to_show(*PROBE, "start"), *seconds_to_show("-c", BARE)) for _ in range(2 * repeats + 1)]
    ours, usable, built, bare = map(median, zip(*runs, strict=True))
    print(f"shows in {ours:.2f} s, {ours / bare:.2f}× a bare window's {bare:.2f} s")
    print(f"the start page takes clicks at {usable:.2f} s, {usable / bare:.2f}×; all pages are built by {built:.2f} s")


def main(corpus, repeats):
    starting(repeats)
    with tempfile.TemporaryDirectory() as empty:
        print("first run on the sample, nothing compiled:")
        show(as_process(*PROBE, "job", "sample", env=os.environ | {"NUMBA_CACHE_DIR": empty})[0])
    tasks = {
        "job": "the corpus",
        "responses": "Cancel and redrawing",
        "labelling": "labelling",
        "encoding": "encoding",
        "memory": "ten in a row",
    }
    for task, title in tasks.items():
        print(f"{title}:")
        show(as_process(*PROBE, task, corpus)[0])
