"""The half of the smoke test that is inside the bundle: `loglog-gui --smoke-test FOLDER` works the window."""

import logging
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QGraphicsView, QLineEdit, QMessageBox

import loglog_gui
from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.ui import app
from loglog_gui.ui.plots.export import FORMATS, capture
from loglog_gui.ui.window import Window

# Each step yields what to wait for. The next starts once that holds and no job is running.
Steps = Iterator[Callable[[], object]]


def draw_a_word(window: Window, folder: Path) -> Steps:
    window.files.open("sample")
    yield lambda: window.session.dataset
    assert len(window.session.dataset.corpus) == 1500
    window.commands["words"].trigger()
    word = window.words.distribution
    yield word.title.text
    window.words.list.search.setFocus()
    window.words.list.search.insert("canal")
    yield lambda: word.title.text() == "Canal"
    assert {"loglog", "unigram"} <= set(word.plot.profile.curves)
    for suffix in FORMATS:
        (folder / f"word.{suffix}").write_bytes(capture(word.plot.findChild(QGraphicsView), suffix)())


def train_every_classifier(window: Window) -> Steps:
    window.commands["models"].trigger()
    for entry in window.models.setup.entries:
        if not entry.tick.isChecked():
            entry.tick.click()
    window.models.setup.train_button.click()
    yield lambda: window.workspace.models.run
    accuracy = {r.classifier.name: r.metrics.accuracy.value for r in window.workspace.models.run.comparison.results}
    assert set(accuracy) == set(CLASSIFIERS), accuracy
    assert accuracy.pop("majority") < 0.25 < 0.6 < min(accuracy.values()), accuracy


def export(window: Window, path: Path) -> Steps:
    window.models.verdict.exporter.export(path.suffix[1:])
    [dialog] = [dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible()]
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    yield path.exists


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


def label_and_estimate_shares(window: Window) -> Steps:
    labelling = window.workspace.labelling
    window.commands["label"].trigger()
    labelling.practice.start()
    yield lambda: labelling.practice.is_on
    labelling.choose_queue(Strategy.RANDOM)
    is_old = [int(name.rpartition("/")[2][:4]) < 1900 for name in labelling.snapshot.corpus.documents.ids]
    for _ in range(60):
        yield lambda: labelling.current
        box = window.label.classes.box
        box.setText("old" if is_old[labelling.current.row] else "modern")
        QTest.keyClick(box, Qt.Key.Key_Return)
    yield lambda: labelling.cv_score.snapshot is labelling.snapshot
    assert len(labelling.snapshot.known_rows) == 60
    window.commands["results"].trigger()
    window.results.tabs.setCurrentIndex(0)
    yield lambda: window.workspace.shares.estimate.is_current
    [old] = [each for each in window.workspace.shares.outcome.to_json()["shares"] if each["class"] == "old"]
    assert old["low"] < sum(is_old) / len(is_old) < old["high"] < old["low"] + 0.25, old


def steps(window: Window, folder: Path) -> Steps:
    yield window.windowHandle().isExposed
    yield from draw_a_word(window, folder)
    yield from train_every_classifier(window)
    # The best model may be of a kind that has no ONNX form.
    window.workspace.models.pick(
        [result.classifier.name for result in window.workspace.models.run.comparison.results].index("svm")
    )
    yield from export(window, folder / "model.loglog")
    yield from export(window, folder / "model.onnx")
    yield from predict(window, folder / "model.loglog")
    yield from label_and_estimate_shares(window)
    (folder / "finished").touch()
    if not window.close():
        [box] = [box for box in window.findChildren(QMessageBox) if box.isVisible()]
        next(button for button in box.buttons() if button.text() == "Don't save").click()


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr, flush=True)
    os._exit(1)  # an exception would only open the crash dialog


class FailOnCrash(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fail(record.getMessage())


class DrivenWindow(Window):
    def show(self) -> None:
        super().show()
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        self.jobs.problem.connect(fail)
        self._steps, self._ready = steps(self, Path(sys.argv[2])), lambda: True
        QTimer(self, interval=100, timeout=self._advance).start()

    def _advance(self) -> None:
        try:
            if self.jobs.idle and self._ready():
                self._ready = next(self._steps, lambda: False)
        except Exception:
            fail(traceback.format_exc())


def main() -> int:
    logging.getLogger("loglog").addHandler(FailOnCrash())
    app.Window = DrivenWindow
    return app.main([])
