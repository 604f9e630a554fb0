"""What must hold everywhere in the window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QLabel,
    QSplitter,
    QTabWidget,
)

from loglog_gui.engine.analyses.active_learning.queues import TITLES
from loglog_gui.ui.menus import PAGES
from tests.support import topic_files, write_folder
from tests.ui.user import LEFT, controls


def every_view(user):
    for name in PAGES:
        page = user.page(name)
        yield page
        if name == "label":
            user.window.workspace.labelling.visit(0)
            yield page
            for queue in TITLES:
                user.window.workspace.labelling.choose_queue(queue)
                user.wait()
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
    equations = user.window.words.paper.formula, user.window.words.paper.gradients  # of numbers alone
    for page in every_view(user):
        assert user.window.minimumSizeHint().width() <= 1280
        assert user.window.minimumSizeHint().height() <= 720
        for control in controls(page):
            assert control.accessibleName() or control.text(), control
            # Of a row of exclusive buttons, Tab reaches the one that is down and the arrows the rest.
            assert control.focusPolicy() & Qt.FocusPolicy.TabFocus or control.autoExclusive(), control.accessibleName()
            checked.add(control)
        assert all(
            each.textFormat() == Qt.TextFormat.PlainText
            for each in page.findChildren(QLabel)
            if each.text() and each not in equations
        )
    assert len(checked) > 100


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
