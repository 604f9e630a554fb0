"""The Label page, with the corpus's labels hidden and given back key by key."""

import time
from itertools import cycle
from statistics import median

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtTest import QTest

from loglog_gui.engine.analyses.active_learning.sentences import KEYS

PAUSES = (0.05, 0.15, 0.3, 0.5, 0.8, 1.0)  # seconds of reading: keys fall during ranking, scoring and neither
TIMED = 48  # labels, at each stage
STAGES = (0, 400)  # labels given beforehand


class Paints(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


class Labeller:
    def __init__(self, probe, truth):
        self.probe = probe
        self.y_true = truth
        self.labelling = probe.window.workspace.labelling
        self.page = probe.window.label
        self.paints = Paints()
        self.page.document.reader.text.viewport().installEventFilter(self.paints)
        self.unranked = {}  # how many labels there were after a key → when it was pressed
        self.to_rank = []
        self.labelling.progress_changed.connect(self._ranked)

    def _ranked(self):
        taught = len(self.labelling.ranking.snapshot.known_rows) if self.labelling.ranking.snapshot else 0
        for labels in [labels for labels in self.unranked if labels <= taught]:
            self.to_rank.append(1000 * (time.perf_counter() - self.unranked.pop(labels)))

    def label(self):
        """Milliseconds from the key to the end of the paint that shows the next document; and of those, at work."""
        name = self.y_true.label(self.labelling.current.row)
        keys = dict(zip(self.labelling.snapshot.classes, KEYS, strict=False))
        if name not in keys:
            self.page.classes.box.setFocus()
            self.page.classes.box.setText(name)
            self.probe.app.processEvents()
        before = self.paints.count
        began = self.unranked[len(self.labelling.snapshot.known_rows) + 1] = time.perf_counter()
        worked = time.thread_time()
        QTest.keyClick(self.probe.window.focusWidget(), keys.get(name, Qt.Key.Key_Return))
        while self.paints.count == before:
            self.probe.app.processEvents()
        return 1000 * (time.perf_counter() - began), 1000 * (time.thread_time() - worked)

    def read(self, seconds):
        """The event loop's longest stall meanwhile, which a key would have had to wait for."""
        end = time.perf_counter() + seconds
        return self.probe.until(lambda: time.perf_counter() > end)[1]


def spread(times):
    return f"median {median(times):.0f} ms, worst {max(times):.0f} ms"


def measure(probe, source):
    labelling = probe.window.workspace.labelling
    probe.open(source)
    truth = labelling.snapshot.corpus.targets
    probe.do(labelling.practice.start)
    QTimer.singleShot(0, probe.window.commands["label"].trigger)
    seconds, stall = probe.until(lambda: labelling.ranking.snapshot)
    found = {"features made, behind the first document": f"{seconds:.1f} s, longest stall {stall:.0f} ms"}
    user = Labeller(probe, truth)
    for stage in STAGES:
        while len(labelling.snapshot.known_rows) < stage:
            labelling.give(truth.label(labelling.current.row))
            user.read(0.01)
        probe.until(lambda: probe.window.jobs.idle)
        user.to_rank = []
        pauses = cycle(PAUSES)
        painted, worked, stalls = zip(*((*user.label(), user.read(next(pauses))) for _ in range(TIMED)), strict=True)
        probe.until(lambda: not user.unranked)
        span = f"labels {stage + 1} to {stage + TIMED}"
        found[f"{span}: key to next document"] = spread(painted)
        found[f"{span}: of which the window's own work"] = spread(worked)
        found[f"{span}: key to fresh ranking"] = spread(user.to_rank)
        found[f"{span}: longest stall between keys"] = spread(stalls)
    return found
