"""The half of the smoke test that is inside the bundle: `loglog-gui --smoke-test SCENE FOLDER` works the window."""

import logging
import os
import sys
import traceback
from collections.abc import Callable, Collection, Generator
from pathlib import Path
from statistics import fmean
from typing import NoReturn

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QGraphicsView, QLineEdit, QMessageBox

import loglog_gui
from loglog_gui.engine.base.log import log
from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.ui import app
from loglog_gui.ui.chrome import StatusBar
from loglog_gui.ui.plots.export import FORMATS, capture
from loglog_gui.ui.window import Window

# Each step yields what to wait for. The next starts once that holds and no job is running.
Steps = Generator[Callable[[], object]]
OWN_LABELS = 40
MOST_IDLE_TURNS = 200  # of a tenth of a second


def draw_a_word(window: Window, folder: Path, typed: str) -> Steps:
    window.commands["words"].trigger()
    word = window.words.distribution
    yield word.title.text
    window.words.list.search.setFocus()
    window.words.list.search.insert(typed)
    yield lambda: word.title.text().lower() == typed
    assert {"loglog", "unigram"} <= set(word.plot.profile.curves)
    for suffix in FORMATS:
        (folder / f"word.{suffix}").write_bytes(capture(word.plot.findChild(QGraphicsView), suffix)())


def train(window: Window, names: Collection[str]) -> Steps:
    window.commands["models"].trigger()
    for entry in window.models.setup.entries:
        if entry.tick.isChecked() != (entry.form.value.name in names):
            entry.tick.click()
    window.models.setup.train_button.click()
    yield lambda: window.workspace.models.run
    assert set(accuracies(window)) >= set(names), accuracies(window)
    window.workspace.models.pick(list(accuracies(window)).index("svm"))  # the best may have no ONNX form


def accuracies(window: Window) -> dict[str, float]:
    return {r.classifier.name: r.metrics.accuracy.value for r in window.workspace.models.run.comparison.results}


def save_as(window: Window, path: Path) -> Steps:
    [dialog] = [dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible()]
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    yield path.exists


def export(window: Window, path: Path) -> Steps:
    window.models.verdict.exporter.export(path.suffix[1:])
    yield from save_as(window, path)


def predict(window: Window, path: Path) -> Steps:
    texts = list(window.session.dataset.corpus.documents.texts)[::150]
    model = loglog_gui.load_model(path)
    assert model.predict(texts) == [name for name in model.classes for _ in range(2)]
    window.commands["results"].trigger()
    window.results.open_tab("typed")
    typed = window.results.typed
    typed.editor.setPlainText(texts[-1])
    yield lambda: typed.explanation
    assert typed.label.text() == model.classes[-1]


def label(window: Window, number: int) -> Steps:
    labelling = window.workspace.labelling
    labelling.choose_queue(Strategy.RANDOM)
    for _ in range(number):
        yield lambda: labelling.current
        box = window.label.classes.box
        box.setText("old" if is_old(window)[labelling.current.row] else "modern")
        QTest.keyClick(box, Qt.Key.Key_Return)


def is_old(window: Window) -> list[bool]:
    return [int(name.rpartition("/")[2][:4]) < 1900 for name in window.session.dataset.corpus.documents.ids]


def label_and_estimate_shares(window: Window) -> Steps:
    labelling = window.workspace.labelling
    window.commands["label"].trigger()
    labelling.practice.start()
    yield lambda: labelling.practice.is_on
    yield from label(window, 60)
    yield lambda: labelling.cv_score.snapshot is labelling.snapshot
    assert len(labelling.snapshot.known_rows) == 60
    window.commands["results"].trigger()
    window.results.tabs.setCurrentIndex(0)
    yield lambda: window.workspace.shares.estimate.is_current
    [old] = [each for each in window.workspace.shares.outcome.to_json()["shares"] if each["class"] == "old"]
    assert old["low"] < fmean(is_old(window)) < old["high"] < old["low"] + 0.25, old


def sample(window: Window, folder: Path) -> Steps:
    window.files.open("sample")
    yield lambda: window.session.dataset
    assert len(window.session.dataset.corpus) == 1500
    yield from draw_a_word(window, folder, "canal")
    yield from train(window, CLASSIFIERS)
    accuracy = accuracies(window)
    assert accuracy.pop("majority") < 0.25 < 0.6 < min(accuracy.values()), accuracy
    yield from export(window, folder / "model.loglog")
    yield from export(window, folder / "model.onnx")
    yield from predict(window, folder / "model.loglog")
    yield from label_and_estimate_shares(window)


def own_folder(window: Window, folder: Path) -> Steps:
    window.files.open(folder / "speeches")
    yield lambda: window.session.dataset
    yield from draw_a_word(window, folder, "congress")
    window.commands["label"].trigger()
    yield from label(window, OWN_LABELS)
    yield from train(window, ["svm"])
    yield from export(window, folder / "own.loglog")
    window.files.save_as()
    yield from save_as(window, folder / "own.llproj")


def project(window: Window, folder: Path) -> Steps:
    """`main` has named it as an argument, as a double click does."""
    yield lambda: window.session.dataset and window.workspace.models.run
    assert not window.workspace.project.amiss
    assert len(window.workspace.labelling.snapshot.known_rows) == OWN_LABELS
    assert accuracies(window)["svm"] > 0.6, accuracies(window)
    yield from draw_a_word(window, folder, "congress")


def fault(window: Window, folder: Path) -> Steps:
    """Nothing here fails. Only the window does, in which `main` has planted a fault."""
    window.repaint()
    yield lambda: True


SCENES = {scene.__name__: scene for scene in (sample, own_folder, project, fault)}


def steps(window: Window, scene: str, folder: Path) -> Steps:
    yield window.windowHandle().isExposed
    yield from SCENES[scene](window, folder)
    (folder / "finished").write_text(str(window.preferences.folder), encoding="utf-8")
    if not window.close():
        [box] = [box for box in window.findChildren(QMessageBox) if box.isVisible()]
        next(button for button in box.buttons() if button.text() == "Don't save").click()


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr, flush=True)
    os._exit(1)  # an exception would only open the crash dialog


class FailOnCrash(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fail(self.format(record))


class DrivenWindow(Window):
    def furnish(self) -> None:
        super().furnish()
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        self.jobs.problem.connect(fail)
        self._steps, self._ready = steps(self, sys.argv[2], Path(sys.argv[3])), lambda: True
        self._idle_turns = 0
        QTimer(self, interval=100, timeout=self._advance).start()

    def _advance(self) -> None:
        try:
            self._idle_turns = self._idle_turns + 1 if self.jobs.idle else 0
            if self.jobs.idle and self._ready():
                self._ready, self._idle_turns = next(self._steps, lambda: False), 0
            elif self._idle_turns > MOST_IDLE_TURNS:
                self._steps.throw(TimeoutError("No job is running, and this never came true."))
        except Exception:
            fail(traceback.format_exc())


def main() -> int:
    scene, folder = sys.argv[2:]
    log.addHandler(FailOnCrash())
    app.Window = DrivenWindow
    if scene == "fault":
        StatusBar.paintEvent = lambda *_: 1 / 0
    return app.main([str(Path(folder, "own.llproj"))] if scene == "project" else [])
