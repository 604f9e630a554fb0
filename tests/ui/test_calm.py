"""On a laptop's screen, each page shows its data and little else; the rest can be found."""

import csv

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QApplication, QPlainTextEdit, QTabBar

from loglog_gui.ui import theme
from loglog_gui.ui.finder import Finder
from loglog_gui.ui.menus import PAGES
from loglog_gui.ui.plots.plot import Plot
from loglog_gui.ui.widgets.shown import Frame, tabs_of
from tests.support import topic_files
from tests.ui.test_tasks_at_import import open_as_proposed
from tests.ui.user import controls

WIDTH, HEIGHT = 1366, 768


def test_few_tabs_few_controls_and_room_for_the_data(user, tmp_path):
    with (path := tmp_path / "posts.csv").open("w", newline="") as file:
        files = enumerate(topic_files(30).items())
        rows = ((text, name.split("/")[0], f"2020-{n % 6 + 1:02}-15", "NS"[n % 2]) for n, (name, text) in files)
        csv.writer(file).writerows([("text", "label", "date", "port"), *rows])
    user.window.resize(WIDTH, HEIGHT)
    open_as_proposed(user, path)
    tabs, counts = 0, {}

    def count(page, name):
        counts[name] = sum(not isinstance(each, QAbstractItemView | QPlainTextEdit | Plot) for each in controls(page))
        for frame in page.findChildren(Frame):
            if frame.isVisible():
                assert frame.body.itemAt(0).widget().width() == frame.width()

    for name in PAGES:
        count(page := user.page(name), name)
        if name == "models":
            user.click("Train")
        for tab in (each for each in tabs_of(page).values() if each.group == "tabs"):
            user.tab(page, tab.title)
            count(page, tab.title)
        tabs += sum(bar.count() for bar in page.findChildren(QTabBar)) * (name != "learn")
    assert 10 < tabs <= 16
    assert {name: number for name, number in counts.items() if not 0 < number <= 15} == {}

    words = user.page("words")
    plot = user.tab(words, "Distribution").plot
    assert plot.width() * plot.height() >= 0.35 * WIDTH * HEIGHT
    user.type(words.list.search, "the", enter=True)
    [lines] = [each for each in controls(user.tab(words, "Concordance")) if isinstance(each, QAbstractItemView)]
    assert lines.visualRect(lines.model().index(14, 0)).bottom() in range(1, lines.viewport().height())
    assert (user.window.width(), user.window.height()) == (WIDTH, HEIGHT)


def test_one_search_finds_commands_tabs_and_settings(opened):
    def take(text):
        opened.shortcut("Ctrl+K")
        [finder] = [each for each in opened.window.findChildren(Finder) if each.isVisible()]
        opened.until(lambda: not any(opened.window.page(name).unbuilt() for name in PAGES))
        opened.type(finder.search, text, enter=True)

    window = opened.window
    take("folds")
    assert window.models.setup.evaluation.editors["folds"].isVisible()
    take("n-grams words")
    assert window.words.ngrams.isVisible()
    take("two-word phrases")
    assert window.corpus.sheet.isVisible()
    assert window.focusWidget().accessibleName() == "Longest phrase"
    take("dark")
    assert theme.current() is theme.DARK


def test_the_text_size_is_set_and_remembered(user, start):
    usual, title = QApplication.font().pointSizeF(), user.window.welcome.findChild(type(user.window.problem.text))
    before = title.font().pointSizeF()
    try:
        user.shortcut("Ctrl+=")
        ratio = QApplication.font().pointSizeF() / usual
        assert ratio > 1.05
        assert title.font().pointSizeF() == pytest.approx(ratio * before)
        user.quit()
        assert start().window.preferences.text_scale == pytest.approx(ratio)
    finally:
        theme.scale_text(1)
    assert QApplication.font().pointSizeF() == pytest.approx(usual)


def test_no_model_has_the_colour_of_a_class(app):
    classes, models = (
        {QColor(theme.series_colour(series(place))).name() for place in range(12)}
        for series in (int, theme.model_series)
    )
    assert len(classes | models) == 24
