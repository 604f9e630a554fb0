"""What must hold everywhere in the window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QLabel,
    QSplitter,
)

from loglog_gui.engine.analyses.active_learning.queues import TITLES
from loglog_gui.ui.menus import PAGES
from loglog_gui.ui.widgets.shown import Disclosure, tabs_of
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
        for tab in tabs_of(page).values():
            user.tab(page, tab.title)
            yield page
        for disclosure in page.findChildren(Disclosure):
            if user.unfold(disclosure).isVisible() and not disclosure.isChecked():
                user.click(disclosure)
                yield page


@pytest.mark.slow
def test_every_control_has_a_name_takes_the_keyboard_and_fits_the_smallest_window(user, tmp_path):
    long_name = "<b>一个非常长的类别名称" * 4
    user.drop(
        write_folder(
            tmp_path / "c",
            {
                name.replace("farm/", f"{long_name}/").replace("sky/", "sea/"): text
                for name, text in topic_files(8).items()
            },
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
        assert all(
            each.textFormat() == Qt.TextFormat.PlainText
            for each in page.findChildren(QLabel)
            if each.text() and page is not user.window.learn
        )
    assert len(checked) > 100
    assert "&lt;b&gt;一个" in user.window.learn.score.formulas.text()  # its formulas are HTML


def test_the_layout_is_remembered(start, topics):
    user = start()
    user.drop(topics)
    handle = user.page("words").findChild(QSplitter, "word list").handle(1)
    QTest.mousePress(handle, LEFT)
    QTest.mouseMove(handle, QPoint(80, 5))
    QTest.mouseRelease(handle, LEFT, pos=QPoint(4, 5))
    moved = user.window.words.list.width()
    user.quit()
    again = start()
    again.drop(topics)
    assert again.page("words").list.width() == moved > 380
