"""Drives the window with real clicks and keys."""

import math
import threading
import time
from contextlib import contextmanager

from PySide6 import __version_info__
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
)
from shiboken6 import isValid

from loglog_gui.ui.host import THREAD
from loglog_gui.ui.page import Page
from loglog_gui.ui.plots.plot import Plot
from loglog_gui.ui.widgets.shown import OPENER, Frame, ancestry, tabs_of

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
LONGEST_PAUSE = 300  # milliseconds, after which the window acts on what was typed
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


def _is_only_folded(widget):
    return all(not each.isHidden() or each.property(OPENER) for each in ancestry(widget))


def turn():
    """Of the event loop."""
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.crashes = qtbot, window, []
        window.jobs.crashed.connect(self.crashes.append)
        window.status.bar.setUpdatesEnabled(False)  # each of its steps would paint the window there and then
        window.resize(1280, 720)
        window.show()
        qtbot.waitExposed(window)

    def quit(self):
        if not self.window.close():
            self.dont_save()

    def dont_save(self):
        for box in self.window.findChildren(QMessageBox):
            if box.isVisible():
                self.click("Don't save", wait=False, within=box)

    @property
    def question(self):
        """What the box that is open lists as unsaved, or None."""
        return next((box.informativeText() for box in self.window.findChildren(QMessageBox) if box.isVisible()), None)

    def answer(self, text):
        [box] = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        self.click(text, within=box, wait=False)

    def until(self, condition):
        """Timers ring early when there is nothing else to wait for."""
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            self._let_jobs_work(0.01)
            turn()
            if self.window.jobs.idle and not condition():
                self._ring_timers()
                time.sleep(0.001)

    def wait(self):
        """Until no job is running, none follows from the last, and every pause in typing is over."""
        quiet = 0
        while quiet < 2 or self._ring_timers(LONGEST_PAUSE):
            self._let_jobs_work(0.5)
            turn()
            quiet = quiet + 1 if self.window.jobs.idle else 0

    @contextmanager
    def not_looking(self):
        """For many steps of one kind: the window is painted once, after the last."""
        self.window.setUpdatesEnabled(False)
        try:
            yield
        finally:
            self.window.setUpdatesEnabled(True)
        self.wait()

    def _let_jobs_work(self, seconds):
        """Takes their results but paints nothing, since painting every step of every job would double a test's time."""
        jobs, deadline = self.window.jobs, time.monotonic() + seconds
        while not jobs.idle and time.monotonic() < deadline:
            for thread in threading.enumerate():
                if thread.name.startswith(THREAD):
                    thread.join(deadline - time.monotonic())
            QApplication.sendPostedEvents(jobs.host)

    def _ring_timers(self, longest=math.inf):
        """Says whether any of ours was running."""
        rung = False
        for timer in self.window.findChildren(QTimer):
            is_due = isValid(timer) and timer.isActive() and timer.isSingleShot() and timer.interval() <= longest
            if is_due and type(timer.parent()).__module__.startswith("loglog_gui"):
                timer.stop()
                timer.timeout.emit()
                rung = True
        return rung

    def click(self, target, wait=True, within=None):
        """A widget, or the text of a button that is on show."""
        if isinstance(target, str):
            buttons = (within or self.window).findChildren(QAbstractButton)
            named = [b for b in buttons if target in (b.text(), b.accessibleName())]
            target = next(b for b in sorted(named, key=lambda b: not b.isVisible()) if _is_only_folded(b))
        assert self.unfold(target).isVisible()
        assert target.isEnabled()
        QTest.mouseClick(target, LEFT, NONE, QPoint(8, target.height() // 2))
        if wait:
            self.wait()

    def page(self, name):
        self.click(self.window.rail.buttons[self.window.commands[name]])
        return self.window.page(name)

    def tab(self, within, title):
        """A tab or a view of the page, which `within` is or is on."""
        page = next(each for each in ancestry(within) if isinstance(each, Page))
        name, tab = next((name, tab) for name, tab in tabs_of(page).items() if tab.title.startswith(title))
        if page is vars(self.window).get("corpus") and page.settings.isChecked():
            self.click("Done")
        if tab.group != "tabs":
            self.tab(page, tabs_of(page)[tab.group.removesuffix("_views")].title)
            if (views := getattr(page, tab.group)).isVisible():  # or the tab says what it lacks
                self.click(views.bar.buttons[name])
        else:
            QTest.mouseClick(page.tabs.bar, LEFT, NONE, page.tabs.bar.tabRect(page.tabs.place_of(name)).center())
            self.wait()
        return getattr(page, name)

    def sheet(self):
        """Of the classes, the text settings and the import report."""
        page = self.page("corpus")
        if not page.settings.isChecked():
            self.click(page.settings)
        return page.sheet

    def menu(self, button, text):
        """Opening it would block."""
        button.menu().aboutToShow.emit()
        [action] = [each for each in button.menu().actions() if each.text() == text]
        assert button.isVisible()
        assert action.isEnabled()
        action.trigger()
        self.wait()

    def unfold(self, widget):
        """Clicks the tabs and disclosures that hide it, if it is on the page on show."""
        page = self.window.page(self.window.page_name)
        for each in ancestry(widget) if page.isAncestorOf(widget) else ():
            if isinstance(each, Frame) and not each.isVisible():
                self.tab(page, each.title)
            if each.isHidden() and (opener := each.property(OPENER)) and not opener.isChecked():
                self.click(opener, wait=False)
                turn()
        return widget

    def type(self, field, text, enter=False):
        self.unfold(field).setFocus()
        QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def press(self, widget, key, times=1):
        for _ in range(times):
            QTest.keyClick(widget, key)
        self.wait()

    def choose(self, combo, text):
        assert self.unfold(combo).isVisible()
        QTest.mouseClick(combo, LEFT)
        QTest.keyClick(combo.view(), Qt.Key.Key_Home)
        for _ in range([combo.itemText(index) for index in range(combo.count())].index(text)):
            QTest.keyClick(combo.view(), Qt.Key.Key_Down)
        self.press(combo.view(), Qt.Key.Key_Return)

    def pick(self, view, place, double=False):
        index = self.unfold(view).model().index(place, 0)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), LEFT, NONE, view.visualRect(index).center())
        if double:
            QTest.mouseDClick(view.viewport(), LEFT, NONE, view.visualRect(index).center())
        self.wait()

    def sort(self, view, key):
        header, section = self.unfold(view).horizontalHeader(), [column.key for column in view.table.columns].index(key)
        view.scrollTo(view.model().index(0, section))
        QTest.mouseClick(header.viewport(), LEFT, NONE, QPoint(header.sectionViewportPosition(section) + 12, 8))
        self.wait()

    def cells(self, view, key):
        return [view.table.column(key).cell(row) for row in self.unfold(view).table.rows]

    def click_plot(self, plot, x, y):
        point = self.unfold(plot).view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(x, y)))
        QTest.mouseClick(plot.view.viewport(), LEFT, NONE, point)
        self.wait()

    def drag_plot(self, plot, start, end, let_go=True):
        """Between two points of its data."""
        surface = plot.view.viewport()
        QTest.mousePress(surface, LEFT, NONE, plot.pixel_of(*start))
        QTest.mouseMove(surface, plot.pixel_of(*end))
        if let_go:
            QTest.mouseRelease(surface, LEFT, NONE, plot.pixel_of(*end))
        self.wait()

    @property
    def file_dialogs(self):
        return [dialog for dialog in self.window.findChildren(QFileDialog) if dialog.isVisible()]

    def name_file(self, path, wait=True, replacing=False):
        """Answer the file dialog that is open."""
        self.until(lambda: self.file_dialogs)
        [dialog] = self.file_dialogs
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, replacing)  # Qt's own question would block
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setFocus()
        field.selectAll()
        field.insert(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        assert not dialog.isVisible()
        if wait:
            self.wait()

    def drop(self, path, wait=True, save=False):
        """And leave any unsaved work, or else leave the question open."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        place = (
            QPoint if __version_info__ < (6, 12) else QPointF
        )  # the older lack the one, the newer deprecate the other
        QApplication.sendEvent(
            self.window, QDragEnterEvent(place(300, 300), Qt.DropAction.CopyAction, data, LEFT, NONE)
        )
        QApplication.sendEvent(self.window, QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, LEFT, NONE))
        self.until(lambda: not self.window.jobs.running("look at file"))
        if not save:
            self.dont_save()
        if wait:
            self.wait()

    @property
    def problem(self):
        return self.window.problem.text.text() if self.window.problem.isVisible() else ""

    def untick(self, listed, place):
        box = listed.visualItemRect(listed.item(place))
        QTest.mouseClick(listed.viewport(), LEFT, NONE, QPoint(box.left() + 10, box.center().y()))
        self.wait()

    def tick_only(self, *names):
        """On the Models page."""
        self.unfold(self.window.models.setup.evaluation)
        for entry in self.window.models.setup.entries:
            if entry.tick.isChecked() != (entry.form.value.name in names):
                self.click(entry.tick, wait=False)

    @property
    def models_trained(self):
        return self.cells(self.page("models").leaderboard.view, "model")

    def shortcut(self, keys):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        QTest.keySequence(self.window, keys)
        self.wait()
