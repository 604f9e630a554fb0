"""A page shows the open project as it is, however late the page is built."""

from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QPlainTextEdit, QTabWidget

from loglog_gui.app.words import Filter
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.corpus.settings import ShapeSettings
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.ui.corpus.page import CorpusPage
from loglog_gui.ui.label.page import LabelPage
from loglog_gui.ui.menus import PAGES
from loglog_gui.ui.models.page import ModelsPage
from loglog_gui.ui.plots.plot import Plot
from loglog_gui.ui.results.page import ResultsPage
from loglog_gui.ui.widgets.basics import ElidedLabel
from loglog_gui.ui.widgets.shown import Tabs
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
    seen = {"": on_show(page)}
    groups = page.findChildren(Tabs)
    for tabs in groups:
        for index in range(tabs.count()):  # which builds them, and the tabs within them
            tabs.setCurrentIndex(index)
    frames = [group.widget(index) for group in groups for index in range(group.count())]
    within = [tabs for frame in frames for tabs in frame.findChildren(QTabWidget)]
    for number, tabs in enumerate(groups + within):
        for index in reversed(range(tabs.count())):
            tabs.setCurrentIndex(index)
            user.wait()
            if tabs.tabText(index) == "Text":
                user.until(lambda: page.text.preview.toPlainText())
            seen[number, tabs.tabText(index)] = on_show(page)
    return seen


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
    user.tab(window.corpus.left, "Classes")
    user.untick(window.corpus.shape.classes, 2)
    user.tab(window.corpus.left, "Text")
    user.type(window.corpus.text.form.editors["max_words"], "30", enter=True)
    user.tab(window.corpus.left, "Summary")
    assert words.filter == Filter(Query(""), 3)

    work, ways = window.workspace, window._ways_to_open
    builders = {
        "corpus": lambda: CorpusPage(work, ways),
        "words": lambda: WordsPage(work, ways),
        "label": lambda: LabelPage(work, ways),
        "models": lambda: ModelsPage(work, ways, window.files.copy_command),
        "results": lambda: ResultsPage(work, ways, window.export_report, window.files.open),
    }
    early = {name: tour(user, window.page(name)) for name in builders}
    for name, build in builders.items():
        late = build()
        window._stack.addWidget(late)
        assert tour(user, late) == early[name], name
    source, text = window.session.draft
    assert (source.shape, text) == (ShapeSettings(exclude=("sky",)), TextSettings(max_words=30))


def test_the_main_job_with_each_page_built_only_when_it_is_first_shown(start, topics):
    user = start()
    user.drop(topics)
    assert user.page("words").word.plot.profile
    user.shortcut("Ctrl+Return")
    typed = user.page("results").typed
    user.type(typed.editor, "ship sail tide")
    assert typed.label.text() == "sea"
