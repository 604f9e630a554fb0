"""A user who clicks anywhere. The seed alone decides each action, and when each job runs and ends.

`LOGLOG_WALKS=7` replays seed 7, and `LOGLOG_WALKS=0-19` tries twenty. A failure prints the steps that led to it.
"""

import os
import random
from contextlib import nullcontext
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)

from loglog_gui.app import cluster
from loglog_gui.engine.encoders import encoding
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.runtime.cluster import Cluster, tidy_address
from loglog_gui.engine.runtime.executors import SERIAL
from loglog_gui.ui.menus import PAGES
from loglog_gui.ui.plots.plot import Plot
from loglog_gui.ui.plots.threshold import ThresholdPlot
from loglog_gui.ui.widgets.basics import Choice
from loglog_gui.ui.widgets.shown import tabs_of
from tests.encoder_support import write_encoder
from tests.support import topic_files, write_folder
from tests.ui.clockwork import Clockwork
from tests.ui.user import LEFT, controls

pytestmark = pytest.mark.slow

FIRST, _, LAST = os.environ.get("LOGLOG_WALKS", "0").partition("-")
COMMANDS = [
    "train",
    "train",
    "train",
    "cancel",
    "save",
    "export",
    "report",
    "back",
    "forward",
    "reload",
    "undo",
    "redo",
    "cluster",
]
LABEL_KEYS = ["1", "1", "2", "2", "3", "0", "\r", "\r", "ship\r", "zzz\r", "/7 up\r", "s", [Qt.Key.Key_Right]]


def name_of(control):
    return control.accessibleName() or getattr(control, "text", str)() or type(control).__name__


class Walk:
    def __init__(self, start, clockwork, folder, seed):
        self.start, self.clockwork, self.folder, self.rng = start, clockwork, folder, random.Random(seed)
        self.user, self.log, self.steps_with_results = start(folder / "home", PAGES), [], 0
        self.labels_given = 0
        self.goals, self.places = set(), set()
        self.encoder, self.seen = write_encoder(folder / "encoder"), set()
        rows = enumerate(topic_files(6).items())
        table = "text,label,year\n" + "".join(f"{text},{name[:3]},{2000 + row % 6}\n" for row, (name, text) in rows)
        split = {
            f"{part}/{name}": text
            for number, part in enumerate(("train", "test"))
            for name, text in topic_files(4, number).items()
        }
        self.sources = [
            write_folder(folder / "three", topic_files(8) | {"loose": "ship"}),
            write_folder(folder / "split", split),
            write_folder(folder / "tiny", {"a/1": "x", "a/2": "", "b/3": "y y"}),
            write_folder(folder / "empty", {}),
            write_folder(folder, {"table.csv": table}) / "table.csv",
            write_folder(folder / "pile", {name.replace("/", "-"): text for name, text in topic_files(8).items()}),
        ]

    def note(self, *words):
        self.log.append(" ".join(map(str, words)).replace(str(self.folder), ""))

    def answer(self, dialog):
        rng = self.rng
        if not isinstance(dialog, QFileDialog):
            self.use(rng.choice([c for c in controls(dialog) if isinstance(c, QAbstractButton)]))
            return
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / f"{rng.getrandbits(40)}{rng.choice(['', '', '', '.ods'])}"
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = rng.choice(self.sources[:4])
        else:
            path = rng.choice(sorted(self.folder.glob("[!.]*.*")))
        self.note(dialog.windowTitle(), path)
        self.user.name_file(path, wait=False)

    def use(self, control):
        rng, (across, down) = self.rng, (self.rng.random(), self.rng.random())
        self.note("use", name_of(control))
        if isinstance(control, Choice):
            QTest.keyClick(control, rng.choice([Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up]))
        elif isinstance(control, QAbstractSpinBox | QAbstractSlider):
            QTest.keyClick(control, rng.choice([Qt.Key.Key_Down, Qt.Key.Key_Up]))
        elif isinstance(control, QLineEdit | QPlainTextEdit) and not control.isReadOnly():
            control.selectAll()
            QTest.keyClicks(control, rng.choice(["ship", "s*", "(", "the of", "1", " ", "zzz"]))
            QTest.keyClick(control, Qt.Key.Key_Return)
        elif isinstance(control, QAbstractButton):
            if not getattr(control, "menu", lambda: None)():  # a menu would block until it is closed
                QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        elif isinstance(control, QTabBar):
            QTest.mouseClick(control, LEFT, pos=control.tabRect(int(across * control.count())).center())
        elif isinstance(control, ThresholdPlot) and control.trade_off:
            self.move_threshold(control, (across, down))
        else:
            surface = control.view.viewport() if isinstance(control, Plot) else control.viewport()
            point = QPoint(int(across * surface.width()), int(down * surface.height()))
            QTest.mouseClick(surface, LEFT, pos=point)
            if rng.random() < 0.2:
                QTest.mouseDClick(surface, LEFT, pos=point)

    def move_threshold(self, plot, end):
        if self.rng.random() < 0.5:
            QTest.keyClick(plot, self.rng.choice([Qt.Key.Key_Left, Qt.Key.Key_PageUp, Qt.Key.Key_Home]))
        else:
            QTest.mousePress(plot.view.viewport(), LEFT, pos=plot.pixel_of(*plot.handle))
            QTest.mouseRelease(plot.view.viewport(), LEFT, pos=plot.pixel_of(*end))

    def aim(self):
        """The goal's controls, the threshold and a change of task are too seldom met by chance."""
        page = self.user.window.models
        if self.rng.random() < 0.3 and page.tabs.isVisible():
            self.note("threshold")
            page.open_tab("threshold")
            page.verdict.unfold.setChecked(True)
        elif self.rng.random() < 0.05 and (source := self.user.window.session.source):
            task = self.rng.choice(["classes", "several", "rating"])
            self.note("task", task)
            scale = self.user.window.workspace.models.findable if task == "rating" else ()
            self.user.window.session.rework(replace(source, shape=source.shape.replace(task=task, scale=scale)))
        elif usable := [c for part in (page.setup.goal, page.threshold, page.verdict.picker) for c in controls(part)]:
            self.use(self.rng.choice(usable))

    def command(self, name):
        self.note("command", name)
        self.user.window.commands[name].trigger()

    def label(self):
        page, rng = self.user.window.label, self.rng
        labelling = self.user.window.workspace.labelling
        roll = rng.random()
        if roll < 0.1:
            page.outputs.menu.aboutToShow.emit()
            action = rng.choice([action for action in page.outputs.menu.actions() if action.text()])
            self.note("more", action.text())
            action.trigger()
        elif roll < 0.2:
            self.command(rng.choice(["undo", "undo", "redo"]))
        elif roll < 0.3:
            self.use(page.queues.queue)
        elif labelling.current is None and labelling.snapshot.corpus.targets.classes and roll < 0.5:
            self.note("practise")
            labelling.practice.start()
        else:
            before = len(labelling.session.log.edits)
            page.take_focus()
            for keys in rng.choices(LABEL_KEYS, k=rng.choice([1, 4])):
                self.note("keys", repr(keys))
                for key in keys:
                    QTest.keyClick(page.window().focusWidget(), key)
            self.labels_given += len(labelling.session.log.edits) - before

    def take_encoder(self):
        """The dialog's own steps are too many to be met by chance."""
        state = self.user.window.workspace.encoder
        self.note("encoder")
        if state.prepared:
            state.encode()
        else:
            state.propose(EncoderSettings(str(self.encoder), self.rng.choice(["mean", "max"])))

    def explore(self):
        """Towards a tab that has not been seen. Some lie within others, and chance alone misses those."""
        window = self.user.window
        if "Other computers" not in self.places:
            self.command("cluster")
            return
        name, tab = self.rng.choice(sorted(self.every_tab() - self.places))
        self.command(name)
        self.note("tab", tab)
        window.page(name).open_tab(tab)

    def open(self, path):
        self.note("open", path)
        self.user.window.files.open(str(path))

    def act(self):
        window, rng = self.user.window, self.rng
        dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        roll = rng.random()
        if not window.isVisible():
            self.note("start again")
            self.user = self.start(self.folder / "home", PAGES)
        elif dialogs:
            self.answer(dialogs[-1])
        elif roll < 0.003:
            self.command("quit")
        elif roll < 0.006:
            self.note("add a document")
            write_folder(self.sources[0], {f"sea/{len(self.log)}": "ship tide"})
        elif roll < 0.02 or (window.session.source is None and roll < 0.5):
            self.open(
                rng.choice([*self.sources, *self.sources[:2], self.sources[-1], *sorted(self.folder.glob("*.llproj"))])
            )
        elif (
            window.workspace.models.result is None and roll > 0.85
        ):  # so that much of the walk has results to stumble over
            self.command("train") if rng.random() < 0.8 else self.open(self.sources[0])
        elif roll < 0.035:
            self.take_encoder()
        elif roll < 0.08:
            self.command(rng.choice(COMMANDS))
        elif roll < 0.16:
            self.command(rng.choice(list(PAGES)))
        elif roll < 0.24 and self.every_tab() - self.places:
            self.explore()
        elif window.page_name == "label" and window.session.loaded and roll < 0.55:
            self.label()
        elif window.page_name == "models" and roll > 0.8:
            self.aim()
        else:
            page = window.page(window.page_name)
            tabs = [bar for bar in page.findChildren(QTabBar) if bar.isVisible()]
            usable = [
                c for part in (page, window.failed_save, window.files.banner, window.label_news) for c in controls(part)
            ]
            usable = [control for control in usable if name_of(control) != "Try the sample"]
            self.use(rng.choice(tabs if tabs and roll < 0.33 else usable)) if usable else self.command("corpus")

    def on_show(self):
        window = self.user.window
        page = window.page(window.page_name) if window.page_name in PAGES else None
        built = (name for name in (tabs_of(page) if page else ()) if name in vars(page))
        tabs = ((window.page_name, name) for name in built if getattr(page, name).isVisible())
        dialogs = (dialog.windowTitle() for dialog in window.findChildren(QDialog) if dialog.isVisible())
        return {*dialogs, *tabs, window.page_name}

    def every_tab(self):
        return {(name, tab) for name in PAGES for tab in tabs_of(self.user.window.page(name))}

    def go(self, steps):
        for _ in range(steps):
            with self.user.qtbot.captureExceptions() as raised:
                self.act()
                self.clockwork.settle()
                for _ in range(self.rng.choice([0, 1, 3, 8])):  # often too few for a job to end
                    self.note("  ", self.clockwork.tick(self.rng))
                    self.clockwork.settle()
            for error in [*self.user.crashes, *(error for _, error, _ in raised)]:
                raise error
            self.places |= self.on_show()
            self.steps_with_results += self.user.window.workspace.models.result is not None
            self.goals.add(self.user.window.workspace.models.goal)
            work = self.user.window.workspace
            self.seen |= {name for name, part in (("vectors", work.encoder.encoded), ("map", work.themes.map)) if part}
        self.unvisited = {*PAGES, *self.every_tab(), "Other computers"} - self.places
        for dialog in self.user.window.findChildren(QDialog):
            dialog.reject()
        self.user.quit()
        self.clockwork.settle()
        self.clockwork.calls.clear()
        self.clockwork.timers.clear()


class Neighbour(Cluster):
    workers = threads = 1

    def __init__(self, address):
        self.address, self.is_open = tidy_address(address), True

    def close(self):
        self.is_open = False

    def executor(self, progress):
        return nullcontext(SERIAL)


@pytest.fixture
def walk(monkeypatch, start, tmp_path):
    clockwork, walks = Clockwork(monkeypatch), []

    monkeypatch.setattr(encoding, "TRIAL_SECONDS", 0)  # or the clock would decide how much is left to encode

    # No seed decides the timing of Dask's processes.
    monkeypatch.setattr(cluster, "Cluster", Neighbour)

    def walk(seed, steps):
        monkeypatch.setenv("LOGLOG_CACHE", str(tmp_path / f"cache {len(walks)}"))
        walks.append(Walk(start, clockwork, tmp_path / str(len(walks)), seed))
        try:
            walks[-1].go(steps)
        finally:
            print(f"Seed {seed}:", *(line for line in walks[-1].log if "nothing" not in line), sep="\n")
        return walks[-1]

    return walk


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_a_thousand_random_actions(walk, seed):
    """The fixtures also fail the test on a hang, and on a thread left running."""
    walked = walk(seed, 1000)
    assert walked.steps_with_results > 100
    assert walked.labels_given
    assert len(walked.goals) > 1
    assert walked.seen == {"vectors", "map"}
    assert sorted(walked.unvisited) == []


def test_a_seed_gives_the_same_walk_again(walk):
    first, second = walk(100, 200), walk(100, 200)
    assert first.log == second.log
    assert first.steps_with_results
