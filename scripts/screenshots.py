"""Retake the manual's pictures from the real window: `uv run scripts/screenshots.py`."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from loglog_gui.ui import theme
from loglog_gui.ui.app import prepare
from loglog_gui.ui.preferences import Preferences
from loglog_gui.ui.window import Window

IMAGES = Path(__file__).parent.parent / "docs" / "images"
TYPED = (
    "We will protect Medicare and create good jobs for working families, "
    "while our allies stand with us against the Soviet threat."
)


def settle(window, milliseconds=400):
    while True:
        labelling = QEventLoop()
        QTimer.singleShot(milliseconds, labelling.quit)
        labelling.exec()
        if window.jobs.idle:
            return


def label_by_year(window):
    """As the tutorial's reader does, and then on to a document that has a suggestion."""
    labelling = window.workspace.labelling
    while len(labelling.snapshot.known_rows) < 80 or not labelling.suggestion:
        year = int(labelling.snapshot.corpus.documents.short_name(labelling.current.row)[:4])
        labelling.give("old" if year < 1900 else "modern")
        settle(window, 20)


def main(home):
    app = QApplication([])
    prepare(app, "light")
    window = Window(Preferences(home))
    window.resize(1280, 800)
    window.show()

    def step(*actions, picture=""):
        for action in actions:
            action()
            settle(window)
        if picture:
            (QApplication.activeModalWidget() or window).grab().save(str(IMAGES / f"{picture}.png"))

    models, commands = window.models, window.commands
    IMAGES.mkdir(exist_ok=True)
    step(commands["sample"].trigger, picture="words")
    words = window.words
    step(words.distribution.picture.click, picture="figure")
    step(QApplication.activeModalWidget().reject, lambda: words.open_tab("trends"))
    step(lambda: words.list.search.setText("tariff, terrorism"), words.list.search.returnPressed.emit, picture="trends")
    step(commands["corpus"].trigger, picture="corpus")
    step(lambda: window.corpus.open_tab("mapped"), picture="themes")
    step(commands["learn"].trigger, lambda: window.learn.open_tab("score"), picture="learn")
    step(commands["train"].trigger, picture="models")
    step(models.verdict.use.click, lambda: window.results.open_tab("typed"))
    step(lambda: window.results.typed.editor.setPlainText(TYPED), picture="predict")
    step(commands["models"].trigger, lambda: theme.follow("dark"), lambda: models.open_tab("errors"))
    step(lambda: models.errors.view.selectRow(0), picture="errors")
    step(
        lambda: theme.follow("light"),
        lambda: window.workspace.models.find(window.workspace.models.findable[2], "recall", 0.95),
    )
    step(commands["train"].trigger, lambda: models.open_tab("threshold"), picture="threshold")
    step(commands["label"].trigger, window.workspace.labelling.practice.start)
    label_by_year(window)
    step(window.label.take_focus, lambda: None, picture="label")
    step(commands["results"].trigger, lambda: window.results.tabs.setCurrentIndex(0), picture="shares")
    window.jobs.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
