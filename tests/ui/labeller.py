"""A pile of posts with no labels, and a user who labels them from the keyboard."""

import csv

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from loglog_gui.ui.corpus.table_dialog import TableDialog
from tests.support import topic_files
from tests.ui.user import LEFT, NONE

TRUTH = {text: name.partition("/")[0] for name, text in topic_files(40).items()}


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def read_table(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_posts(path, texts=TRUTH):
    return write_table(path, [("text", "author"), *((text, f"<b>{len(text)} {text[:20]}") for text in texts)])


class Labeller:
    """Keys go to whatever has the focus, as a real keyboard's do."""

    def __init__(self, user, path=None):
        self.user = user
        self.window = user.window
        self.labelling = user.window.workspace.labelling
        self.window.activateWindow()
        if path:
            user.drop(path)
        if path and self.dialog:
            user.click("Open", within=self.dialog)
        self.page = user.page("label") if path else self.window.label
        if self.labelling.needs_purpose:
            user.click("A classifier")

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def import_labels(self, path, name="Bo"):
        self.more("Import another coder's labels")
        self.user.name_file(path)
        if isinstance(self.dialog, TableDialog):
            self.user.click("Open", within=self.dialog)
        self.fill({"Their name": name})
        self.user.click("Import", within=self.dialog)

    def fill(self, answers):
        boxes = {box.accessibleName(): box for box in self.dialog.findChildren(QLineEdit)}
        for name, text in answers.items():
            self.user.type(boxes[name], text)

    @property
    def text(self):
        assert self.page.document.isVisible()
        return self.page.document.reader.text.toPlainText()

    @property
    def classes(self):
        listed = self.page.classes.list
        return [(item.text(0), item.text(1)) for item in map(listed.topLevelItem, range(listed.topLevelItemCount()))]

    @property
    def given(self):
        snapshot = self.labelling.snapshot
        return {snapshot.corpus.documents.text(row): snapshot.label(row) for row in snapshot.known_rows.tolist()}

    @property
    def tinted(self):
        return [each.cursor.selectedText() for each in self.page.document.reader.text.extraSelections()]

    def keys(self, *keys, wait=True):
        """Each is a key, or a text to type. A line break is Enter."""
        self.window.activateWindow()
        self.user.until(self.window.isActiveWindow)
        for each in keys:
            for key in each if isinstance(each, str) else [each]:
                QTest.keyClick(self.window.focusWidget(), Qt.Key.Key_Return if key == "\n" else key)
        if wait:
            self.user.wait()

    def shortcut(self, keys):
        """Through the native window, so that a text box with the focus is asked first."""
        QTest.keySequence(self.window.windowHandle(), keys)
        self.user.wait()

    def hold(self, key, text=""):
        for is_repeat in (False, True, True, True):
            event = QKeyEvent(QEvent.Type.KeyPress, key, NONE, text, is_repeat)
            QApplication.sendEvent(self.window.focusWidget(), event)
            self.user.wait()

    def give(self, name):
        classes = self.labelling.snapshot.classes
        self.keys(str(classes.index(name) + 1) if name in classes else f"{name}\n")

    def label(self, count):
        for _ in range(count):
            self.give(TRUTH[self.text])

    def reach_suggestion(self):
        while not self.page.document.take.isVisible():
            self.label(1)

    def click_class(self, place, double=False):
        listed = self.page.classes.list
        point = listed.visualItemRect(listed.topLevelItem(place)).center()
        if double:  # through the native window, which makes the same events of it as a mouse does
            QTest.mouseDClick(self.window.windowHandle(), LEFT, NONE, listed.viewport().mapTo(self.window, point))
        else:
            QTest.mouseClick(listed.viewport(), LEFT, NONE, point)
        self.user.wait()

    def queue(self, title):
        self.user.choose(self.page.queues.queue, title)

    def more(self, text):
        menu = self.page.outputs.menu
        menu.popup(self.window.pos())
        [action] = (action for action in menu.actions() if action.text().startswith(text))
        assert action.isEnabled()
        QTest.mouseClick(menu, LEFT, NONE, menu.actionGeometry(action).center())
        self.user.wait()
