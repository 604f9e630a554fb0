"""Runs the real window, and prints what it measured as JSON."""

import gc
import json
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from loglog_gui.ui.app import open_window, prepare
from loglog_gui.ui.preferences import Preferences
from loglog_gui.ui.window import Window


class Paints(QObject):
    def __init__(self, window):
        super().__init__(window)
        self.times = []
        window.installEventFilter(self)

    def eventFilter(self, window, event):
        if event.type() == QEvent.Type.Paint and not self.times:
            QTimer.singleShot(0, lambda: self.times.append(time.time()))  # once it has reached the screen
        return False


class Probe:
    def __init__(self, home):
        self.app = QApplication([])
        prepare(self.app, "light")
        self.window = Window(Preferences(home), empty=True)
        self.window.resize(1280, 720)
        paints = Paints(self.window)
        open_window(self.window)
        self.app.processEvents()
        self.window.repaint()
        self.usable_at, self.shown_at = time.time(), paints.times[0]
        self.window.removeEventFilter(paints)
        self.messages, built = set(), []
        self.window.build_pages(lambda: built.append(time.time()))
        self.until(lambda: built)
        self.built_at = built[0]
        gc.freeze()  # as the program does at this point
        self.window.jobs.crashed.connect(lambda error: sys.exit(repr(error)))

    def until(self, condition):
        """Seconds until it holds, and the event loop's longest stall on the way in milliseconds."""
        labelling, timer, ticks = (
            QEventLoop(),
            QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer),
            [time.perf_counter()],
        )

        def tick():
            ticks.append(time.perf_counter())
            self.messages.add(self.window.status.message.text())
            if condition():
                labelling.quit()

        timer.timeout.connect(tick)
        timer.start()
        labelling.exec()
        return ticks[-1] - ticks[0], 1000 * max(later - earlier for earlier, later in pairwise(ticks))

    def do(self, action):
        QTimer.singleShot(0, action)
        return self.until(lambda: self.window.jobs.idle)

    def open(self, source):
        from loglog_gui.engine.corpus.settings import Source

        return self.do(lambda: self.window.session.open(Source(source)))

    def page(self, name):
        return self.do(self.window.commands[name].trigger)

    def start(self):
        return self.shown_at, self.usable_at, self.built_at

    def job(self, source):
        steps = {"import and log-log fit": self.open(source), "Words page, any other fits": self.page("words")}
        steps["another word"] = self.do(lambda: self.window.words.list.view.selectRow(300))
        self.page("models")
        steps["training"] = self.do(self.window.commands["train"].trigger)
        found = {name: f"{seconds:.1f} s, longest stall {stall:.0f} ms" for name, (seconds, stall) in steps.items()}
        best = self.window.workspace.models.result.metrics.accuracy.value
        return found | {
            "best accuracy": f"{best:.1%}",
            "says that it is compiling": any("first run" in each for each in self.messages),
        }

    def _timed(self, steps):
        import psutil

        found = {}
        for name, step in steps.items():
            seconds, stall = step()
            resident = psutil.Process().memory_info().rss / 2**20
            found[name] = f"{seconds:.1f} s, longest stall {stall:.0f} ms, then {resident:,.0f} MB"
            print(name, found[name], file=sys.stderr)
        return found

    def _opened(self, source):
        from loglog_gui.engine.corpus.settings import Source

        QTimer.singleShot(0, lambda: self.window.session.open(Source(source)))
        return self.until(lambda: self.window.session.loaded)

    def _pause(self, seconds):
        end = time.perf_counter() + seconds
        return self.until(lambda: time.perf_counter() > end)

    def opening(self, source):
        return self._timed({"opening": lambda: self._opened(source), "then the first curve": self._first_curve})

    def _first_curve(self):
        QTimer.singleShot(0, self.window.commands["words"].trigger)
        return self.until(lambda: self.window.workspace.words.profile)

    def whole(self, source):
        """Open, fit, browse, train an SVM, and label."""
        window, labelling = self.window, self.window.workspace.labelling

        def label():
            truth = labelling.snapshot.corpus.targets
            yield self.do(labelling.practice.start)
            yield self.page("label")
            for _ in range(30):
                yield self.do(lambda: labelling.give(truth.label(labelling.current.row)))
            yield self._pause(1)
            yield self.do(lambda: None)

        def in_all(steps):
            seconds, stalls = zip(*steps, strict=True)
            return sum(seconds), max(stalls)

        def train():
            for entry in window.models.setup.entries:
                if entry.tick.isChecked() != (entry.form.value.name == "svm"):
                    entry.tick.click()
            return self.do(window.commands["train"].trigger)

        steps = {
            "opening": lambda: self._opened(source),
            "then the first curve": self._first_curve,
            "the rest of the Words page": lambda: self.do(lambda: None),
            "another word": lambda: self.do(lambda: window.words.list.view.selectRow(300)),
            "Models page": lambda: self.page("models"),
            "training": train,
            "30 labels, with the file's hidden": lambda: in_all(label()),
        }
        return self._timed(steps) | {"accuracy": f"{window.workspace.models.result.metrics.accuracy.value:.1%}"}

    def responses(self, source):
        window, found = self.window, {}
        self.open(source)
        self.page("words")
        table, header = window.words.list.view, window.words.list.view.horizontalHeader()

        def redraw(action, signal, widget):
            heard = []

            def hear():
                heard.append(True)

            signal.connect(hear)
            began = time.perf_counter()
            action()
            self.until(lambda: heard)
            widget.repaint()
            taken = time.perf_counter() - began
            signal.disconnect(hear)
            self.until(lambda: window.jobs.idle)
            return 1000 * taken

        chosen = [
            redraw(
                lambda r=row: table.selectRow(r), window.workspace.words.profile_changed, window.words.distribution.plot
            )
            for row in range(0, 3000, 150)
        ]
        sorts = [
            redraw(lambda s=section: header.sectionClicked.emit(s), table.model().modelReset, table)
            for section in range(8)
        ]
        for name, times in (("selecting a word", chosen), ("sorting the table", sorts)):
            found[name] = f"median {median(times):.0f} ms, worst {max(times):.0f} ms"
        self.page("models")

        def fit():
            window.workspace.words.judged = False
            window.workspace.words.fit_rivals()

        def cancel_after(action, delay):
            action()
            began = time.perf_counter()
            self.until(lambda: time.perf_counter() - began > delay)
            window.jobs.cancel("")
            return 1000 * self.until(lambda: window.jobs.idle)[0]

        actions = {
            "import": lambda: window.session.open(window.session.source),
            "fitting": fit,
            "training": window.workspace.models.train,
        }
        for name, action in actions.items():
            found[f"Cancel stops the workers in {name} within"] = (
                f"{max(cancel_after(action, delay) for delay in (0.1, 0.4, 0.7, 1.0, 1.3)):.0f} ms"
            )
        return found

    def labelling(self, source):
        from tests.benchmarks.label_page import measure

        return measure(self, source)

    def encoding(self, source):
        """Needs the English encoder on this computer. A prefix of its own keeps the cache out of it."""
        from loglog_gui.engine.encoders.settings import EncoderSettings

        self.open(source)
        state, settings = self.window.workspace.encoder, EncoderSettings("english", encoder_prefix=str(time.time()))

        def encode():
            state.encode()
            return self._pause(20)

        return self._timed(
            {"loading the encoder": lambda: self.do(lambda: state.propose(settings)), "encoding": encode}
        )

    def memory(self, source):
        import psutil

        sizes = []
        for _ in range(10):
            self.open(source)
            self.page("words")
            self.open("sample")
            gc.collect()
            sizes.append(round(psutil.Process().memory_info().rss / 2**20))
        return {"MB after each is closed": sizes}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        probe = Probe(Path(home))
        print(json.dumps(getattr(probe, sys.argv[1])(*sys.argv[2:])))
        probe.window.hide()  # while its pages can still hear of it
        probe.window.jobs.close()
