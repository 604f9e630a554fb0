"""A page shows the open project as it is, however late the page is built."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QPlainTextEdit, QTabWidget

from loglog_gui.app.words import Filter
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.corpus.settings import ShapeSettings
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.ui.corpus.page import CorpusPage
from loglog_gui.ui.label.page import LabelPage
from loglog_gui.ui.learn.page import LearnPage
from loglog_gui.ui.menus import PAGES
from loglog_gui.ui.models.page import ModelsPage
from loglog_gui.ui.plots.plot import Plot
from loglog_gui.ui.results.page import ResultsPage
from loglog_gui.ui.widgets.basics import ElidedLabel
from loglog_gui.ui.widgets.shown import tabs_of
from loglog_gui.ui.widgets.table_view import TableView
from loglog_gui.ui.words.page import WordsPage
from tests.support import topic_files, write_folder

READINGS = {
    QLabel: lambda widget: widget.text(),
    ElidedLabel: lambda widget: widget.text(),
    QLineEdit: lambda widget: widget.text(),
    QPlainTextEdit: lambda widget: widget.toPlainText(),
    QAbstractButton: lambda widget: (widget.text(), widget.isChecked(), widget.isEnabled()),
    QComboBox: lambda widget: (widget.currentText(), widget.count()),
    QTabWidget: lambda widget: [widget.tabText(index) for index in range(widget.count())],
    TableView: lambda widget: ([column.key for column in widget.table.columns], widget.table.rows.tolist()),
    Plot: lambda widget: (widget.accessibleName(), widget.stops().tolist()),
}


def on_show(page):
    return sorted(
        repr(read(widget))
        for kind, read in READINGS.items()
        for widget in page.findChildren(kind)
        if widget.isVisible()
    )


def tour(user, page):
    """What is on show under each tab."""
    user.window._stack.setCurrentWidget(page)
    page.enter()
    user.wait()
    seen = {} if tabs_of(page) else {"": on_show(page)}
    for name in tabs_of(page):
        page.open_tab(name)
        user.wait()
        seen[name] = on_show(page)
    if isinstance(page, CorpusPage):
        page.settings.setChecked(True)
        user.until(lambda: page.sheet.text.preview.toPlainText())
        user.wait()
        seen["sheet"] = on_show(page)
        page.settings.setChecked(False)
    return seen


@pytest.mark.slow
def test_a_page_built_after_the_work_shows_what_one_built_before_it_shows(start, tmp_path):
    user = start(pages=PAGES)
    window, words = user.window, user.window.workspace.words
    files = topic_files(10) | {"loose.txt": "wheat barley", "sea/broken.docx": b"PK\x03\x04 not a zip"}
    user.drop(write_folder(tmp_path / "corpus", files))
    user.page("words")
    for command in (
        lambda: words.fit(1),
        words.fit_rivals,
        lambda: words.toggle_pin("ship"),
        lambda: words.look_at("ship"),
        window.train,
        window.workspace.predict.classify_unlabelled,
    ):
        command()
        user.wait()
    user.type(user.page("words").list.least, "3", enter=True)
    user.page("corpus")
    user.sheet()
    user.untick(window.corpus.sheet.shape.classes, 2)
    user.type(window.corpus.sheet.text.form.editors["max_words"], "30", enter=True)
    user.click("Done")
    assert words.filter == Filter(Query(""), 3)

    work, ways = window.workspace, window._ways_to_open
    builders = {
        "corpus": lambda: CorpusPage(work, ways),
        "words": lambda: WordsPage(work, ways),
        "label": lambda: LabelPage(work, ways),
        "models": lambda: ModelsPage(work, ways, window.files.copy_command),
        "learn": lambda: LearnPage(work, ways),
        "results": lambda: ResultsPage(work, ways, window.export_report, window.files.open),
    }
    early = {name: tour(user, window.page(name)) for name in builders}
    for name, build in builders.items():
        late = build()
        window._stack.addWidget(late)
        assert tour(user, late) == early[name], name
    assert (window.session.source.shape, window.session.text) == (
        ShapeSettings(exclude=("sky",)),
        TextSettings(max_words=30),
    )


def test_the_main_job_with_each_page_built_only_when_it_is_first_shown(start, topics):
    user = start()
    user.drop(topics)
    assert user.page("words").distribution.plot.profile
    user.shortcut("Ctrl+Return")
    typed = user.page("results").typed
    user.type(typed.editor, "ship sail tide")
    assert typed.label.text() == "sea"
