"""What must hold everywhere in the window."""

import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QSplitter,
    QTabBar,
    QTabWidget,
)

from loglog_gui.ui.menus import PAGES
from loglog_gui.ui.plots.plot import Plot
from loglog_gui.ui.widgets.basics import Choice
from tests.support import topic_files, write_folder

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    Plot,
)
LEFT = Qt.MouseButton.LeftButton


def controls(root):
    """Those on show, without the inner parts of other controls."""
    found = [
        widget for kind in CONTROLS for widget in root.findChildren(kind) if widget.isVisible() and widget.isEnabled()
    ]
    outer = (
        w
        for w in found
        if not isinstance(w, QHeaderView | QScrollBar) and not isinstance(w.parent(), (*CONTROLS, QTabBar))
    )
    return [widget for widget in outer if widget.objectName() != "qt_menubar_ext_button"]


def every_view(user):
    for name in PAGES:
        page = user.page(name)
        yield page
        for tabs in page.findChildren(QTabWidget):
            for index in range(tabs.count()):
                tabs.setCurrentIndex(index)
                user.wait()
                yield page
            tabs.setCurrentIndex(0)


def test_every_control_has_a_name_takes_the_keyboard_and_fits_the_smallest_window(user, tmp_path):
    long_name = "<b>一个非常长的类别名称" * 4
    user.drop(
        write_folder(
            tmp_path / "c", {name.replace("sea/", f"{long_name}/"): text for name, text in topic_files(8).items()}
        )
    )
    user.page("models")
    user.click("Train")
    checked = set()
    for page in every_view(user):
        assert user.window.minimumSizeHint().width() <= 1280
        assert user.window.minimumSizeHint().height() <= 720
        for control in controls(page):
            assert control.accessibleName() or control.text(), control
            # Of a row of exclusive buttons, Tab reaches the one that is down and the arrows the rest.
            assert control.focusPolicy() & Qt.FocusPolicy.TabFocus or control.autoExclusive(), control.accessibleName()
            checked.add(control)
        assert all(each.textFormat() == Qt.TextFormat.PlainText for each in page.findChildren(QLabel) if each.text())
    assert len(checked) > 100


class Monkey:
    def __init__(self, start, folder):
        self.start, self.user, self.folder, self.rng = start, start(), folder, random.Random(0)
        table = "text,label\n" + "".join(f"{text},{name[:3]}\n" for name, text in topic_files(6).items())
        self.sources = [
            write_folder(folder / "three", topic_files(8) | {"loose": "ship"}),
            write_folder(
                folder / "split",
                {
                    f"{part}/{name}": text
                    for seed, part in enumerate(("train", "test"))
                    for name, text in topic_files(4, seed).items()
                },
            ),
            write_folder(folder / "tiny", {"a/1": "x", "a/2": "", "b/3": "y y"}),
            write_folder(folder / "empty", {}),
            write_folder(folder, {"table.csv": table}) / "table.csv",
        ]

    def answer(self, dialog):
        if not isinstance(dialog, QFileDialog):
            QTest.mouseClick(self.rng.choice([c for c in controls(dialog) if isinstance(c, QAbstractButton)]), LEFT)
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            self.user.name_file(self.folder / f"{self.rng.getrandbits(40)}", wait=False)
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            self.user.name_file(self.rng.choice(self.sources[:4]), wait=False)
        else:
            self.user.name_file(self.rng.choice(sorted(self.folder.glob("[!.]*.*"))), wait=False)

    def use(self, control):
        rng = self.rng
        point = QPoint(rng.randrange(max(control.width(), 1)), rng.randrange(max(control.height(), 1)))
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
            QTest.mouseClick(control, LEFT, pos=control.tabRect(rng.randrange(control.count())).center())
        else:
            surface = control.view.viewport() if isinstance(control, Plot) else control.viewport()
            QTest.mouseClick(surface, LEFT, pos=point)
            if rng.random() < 0.2:
                QTest.mouseDClick(surface, LEFT, pos=point)

    def act(self):
        window, rng = self.user.window, self.rng
        dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        roll = rng.random()
        if not window.isVisible():
            self.user = self.start()
        elif dialogs:
            self.answer(dialogs[-1])
        elif roll < 0.003:
            window.close()
        elif roll < 0.02 or (window.session.source is None and roll < 0.5):
            window.files.open(
                str(rng.choice([*self.sources, *self.sources[:2], *sorted(self.folder.glob("*.llproj"))]))
            )
        elif window.lab.result is None and roll > 0.85:  # or a slow machine might seldom get as far as a result
            if rng.random() < 0.8:
                window.commands["train"].trigger()
            else:
                window.files.open(str(self.sources[0]))
        elif roll < 0.08:
            window.commands[
                rng.choice(["train", "train", "train", "cancel", "save", "export", "report", "back", "forward"])
            ].trigger()
        elif roll < 0.16:
            window.commands[rng.choice(["corpus", "words", "models", "predict"])].trigger()
        else:
            page = window.page(window.page_name)
            tabs = [bar for bar in page.findChildren(QTabBar) if bar.isVisible()]
            usable = [c for c in controls(page) if not isinstance(c, QAbstractButton) or c.text() != "Try the sample"]
            self.use(
                rng.choice(tabs if tabs and roll < 0.33 else usable or [window.rail.buttons[window.commands["corpus"]]])
            )


def test_a_thousand_random_actions(start, qtbot, tmp_path):
    """The fixtures fail the test on any exception, on a hang, and on a thread left running."""
    monkey, results_seen = Monkey(start, tmp_path / "files"), 0
    for _ in range(1000):
        monkey.act()
        qtbot.wait(monkey.rng.choice([0, 0, 5, 25]))  # often not long enough for a job to end
        results_seen += monkey.user.window.lab.result is not None
    for dialog in monkey.user.window.findChildren(QDialog):
        dialog.reject()
    assert results_seen > 100


def test_the_layout_is_remembered(start, topics):
    user = start()
    user.drop(topics)
    handle = user.page("words").findChild(QSplitter, "words").handle(1)
    QTest.mousePress(handle, LEFT)
    QTest.mouseMove(handle, QPoint(80, 5))
    QTest.mouseRelease(handle, LEFT, pos=QPoint(4, 5))
    moved = user.window.words.list.width()
    user.quit()
    again = start()
    again.drop(topics)
    assert again.page("words").list.width() == moved > 400
