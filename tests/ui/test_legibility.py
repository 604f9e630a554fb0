"""What must stay readable: tooltips, numbers, the first column, right-to-left text, and figures in grey."""

import re

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from loglog_gui.engine.evaluation.command import quoted_for_windows
from loglog_gui.ui.dialogs import file_stem
from loglog_gui.ui.direction import unscrambled
from loglog_gui.ui.plots.confusion import ConfusionPlot
from loglog_gui.ui.widgets.frozen_column import INSET
from tests.support import topic_files, write_folder


def pixels(widget, area):
    image = widget.grab(area).toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()]


def test_a_plots_tooltip_stays_while_the_pointer_rests(opened):
    plot = opened.page("words").distribution.plot
    point, surface = plot.pixel_of(0.3, -1), plot.view.viewport()
    QTest.mouseMove(surface, point)
    opened.until(QToolTip.isVisible)
    QApplication.sendEvent(surface, QHelpEvent(QEvent.Type.ToolTip, point, surface.mapToGlobal(point)))
    opened.qtbot.wait(400)  # Qt takes 300 ms to hide one
    assert QToolTip.isVisible()
    QToolTip.hideText()


def test_no_number_or_match_is_cut_short_and_the_words_stay_in_view(user, tmp_path):
    files = topic_files() | {"sea/long": "zz " * 123_456 + "ship, unquestionably, extraordinarily"}
    user.drop(write_folder(tmp_path / "c", files))
    page = user.page("words")
    user.type(page.list.search, "ship")
    user.choose(page.list.scope, "sea")
    user.type(page.list.search, "")
    view = page.list.view
    for section, column in enumerate(view.table.columns):
        widest = max(view.fontMetrics().horizontalAdvance(column.text(row)) for row in view.table.rows)
        assert not column.format or widest + 2 * INSET <= view.columnWidth(section)
    user.sort(view, "q")
    assert user.cells(view, "q") == sorted(user.cells(view, "q"))
    view.horizontalScrollBar().setValue(10**4)
    assert view.frozen.isVisible()
    names = view.frozen.geometry()
    names.setWidth(60)
    scrolled = pixels(view, names)
    view.horizontalScrollBar().setValue(300)
    assert (scrolled == pixels(view, names)).all()
    assert scrolled.min() < 100  # there is ink

    user.type(page.list.search, "ship unq* ext*", enter=True)
    lines = user.tab(page, "Concordance").lines.view
    user.until(lambda: lines.model().index(0, 1).data())
    assert (
        lines.columnWidth(1)
        > lines.fontMetrics().horizontalAdvance("ship, unquestionably, extraordinarily") + 2 * INSET
    )


def test_a_search_shows_its_exact_match_in_a_long_sorted_list(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", {"a": " ".join(f"a{n}x a{n}x" for n in range(6000)), "b": "x y"}))
    page = user.page("words")
    user.sort(page.list.view, "documents")
    user.type(page.list.search, "x")
    view = page.list.view
    assert view.currentIndex().siblingAtColumn(0).data() == "x"
    assert 0 <= view.rowViewportPosition(view.currentIndex().row()) < view.viewport().height()
    user.type(page.list.search, "a59x", enter=True)
    user.type(page.list.search, "x", enter=True)
    assert 0 <= view.rowViewportPosition(view.currentIndex().row()) < view.viewport().height()


def test_a_class_that_lacks_the_word_opens_on_one_of_its_own(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", {"a/1": "apple apple", "b/1": "pear"}))
    page = user.page("words")
    assert page.distribution.title.text() == "apple"
    user.choose(page.list.scope, "b")
    assert page.distribution.title.text() == "pear"


def test_right_to_left_text_reads_from_the_right(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", {"a/1": "לפני שלום אחרי שלום", "b/1": "שלום עולם"}))
    lines = user.tab(user.page("words"), "Concordance").lines.view
    before, match, after = (lines.columnViewportPosition(section) for section in range(3))
    assert before > match > after
    user.pick(lines, 0, double=True)
    reader = user.window.corpus.documents.reader.text
    cursor = reader.textCursor()
    cursor.setPosition(0)
    assert reader.cursorRect(cursor).x() > 0.9 * reader.viewport().width()
    assert "“\u2068שלום\u2069”" in user.window.words.distribution.sentence.text()
    assert unscrambled(unscrambled("“שלום” 3")) == "\u200e“\u2068שלום\u2069” 3"
    assert unscrambled("“plain” 3") == "“plain” 3"


def test_overlaid_classes_differ_in_more_than_colour(opened):
    word = opened.page("words").distribution
    word.fits.classes.actions()[0].trigger()
    opened.wait()
    symbols = [item.opts["symbol"] for item in word.plot.item.items if isinstance(item, pg.ScatterPlotItem)]
    assert len(set(symbols)) == 3


def test_errors_show_their_text_and_the_two_sides_differ_in_more_than_colour(opened):
    page = opened.page("models")
    opened.tick_only("naive-bayes")
    opened.click(page.setup.train_button)
    opened.tab(page, "Errors")
    errors = page.errors
    name, begins = (opened.cells(errors.view, key)[0] for key in ("document", "begins"))
    assert topic_files()[name].startswith(begins[:30])
    text = errors.evidence.reader.text
    against = {mark.start: mark.strength < 0 for mark in errors.evidence.explanation.marked.marks}
    assert {each.cursor.selectionStart(): each.format.fontUnderline() for each in text.extraSelections()} == against
    assert set(against.values()) == {True, False}


def test_the_text_tabs_preview_leaves_the_room_to_the_settings(opened):
    page = opened.window.corpus
    opened.sheet()
    assert page.sheet.text.caption.height() < 2 * page.fontMetrics().height()


def test_the_documents_filter_finds_words_too(opened):
    documents = opened.window.corpus.documents
    opened.type(documents.search, "Harbour")
    assert sorted(opened.cells(documents.view, "document")) == sorted(
        name for name, text in topic_files().items() if "harbour" in re.findall(r"\w+", text.lower())
    )


def test_a_large_confusion_cell_keeps_its_number_among_many_classes(user):
    plot = ConfusionPlot(user.window.jobs)
    user.qtbot.addWidget(plot)
    plot.resize(520, 380)
    plot.show()

    def picture(largest):
        plot.set_matrix(np.diag([*[9] * 18, largest, *[9] * 18]), [f"c{n}" for n in range(37)], "class", str)
        return pixels(plot, plot.rect())

    assert (picture(1111) != picture(8888)).any()


@pytest.mark.parametrize(
    ("word", "typed"), [("a%PATH%b", '"a"^%"PATH"^%"b"'), ("dir\\%x", '"dir\\\\"^%"x"'), ("^a$", '"^a$"')]
)
def test_a_copied_command_expands_no_variable_on_windows(word, typed):
    assert quoted_for_windows(word) == typed


def test_no_device_of_windows_is_offered_as_a_file_name():
    assert [file_stem(name) for name in ("con", "LPT1.csv", "conifer")] == ["con file", "LPT1 file", "conifer"]
