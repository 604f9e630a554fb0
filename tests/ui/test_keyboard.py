"""Getting about without pointing."""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from tests.support import topic_files, write_folder

Key = Qt.Key


def tab_to(user, control):
    """Returns what was passed on the way."""
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    passed = []
    while not control.hasFocus():
        QTest.keyClick(user.window.focusWidget(), Key.Key_Tab)
        assert user.window.focusWidget() not in passed, "Tab went round without reaching it"
        passed.append(user.window.focusWidget())
    return passed


def test_from_a_bar_to_a_document_to_one_of_its_words(opened, app):
    opened.shortcut("Ctrl+F")
    words = opened.window.words
    opened.type(words.list.search, "ship", enter=True)
    plot, documents = words.distribution.plot, words.distribution.behind.documents
    tab_to(opened, plot)
    opened.press(plot, Key.Key_Right, 2)
    twice = (plot.profile.subject.x == 2).sum()
    assert f"Occurrences: 2\nObserved: {twice} document" in plot.accessibleDescription()
    QTest.keySequence(plot, "Ctrl+C")
    assert app.clipboard().image().width() > plot.width()
    opened.press(plot, Key.Key_Return)
    assert opened.cells(documents, "occurrences") == [2] * twice
    tab_to(opened, documents)
    opened.press(documents, Key.Key_Down)
    opened.press(documents, Key.Key_Return)
    text = opened.window.corpus.documents.reader.text
    tab_to(opened, text)
    QTest.keySequence(text, "Ctrl+Home")
    first = text.toPlainText().split()[0].lower()
    opened.press(text, Key.Key_Return)
    assert words.distribution.isVisible()
    assert words.distribution.title.text().lower() == first != "ship"


def test_a_cell_of_the_confusion_matrix(opened):
    opened.shortcut("Ctrl+Return")
    models = opened.window.models
    opened.tab(models, "Confusion")
    plot = models.confusion.plot
    tab_to(opened, plot)
    for key in (Key.Key_End, Key.Key_Up, Key.Key_Left, Key.Key_Return):
        opened.press(plot, key)
    middle = opened.window.session.dataset.corpus.targets.classes[1]
    assert models.errors.isVisible()
    assert opened.cells(models.errors.view, "class") == [middle] * plot.counts[1, 1]
    assert set(opened.cells(models.errors.view, "predicted")) == {middle}


def test_many_classes_list_their_commonest_mix_ups(user, tmp_path):
    files = {f"{name.replace('/', f'{n % 10}/')}": text for n, (name, text) in enumerate(topic_files(50).items())}
    user.drop(write_folder(tmp_path / "c", files))
    user.page("models")
    user.tick_only("naive-bayes")
    user.click("Train")
    models = user.window.models
    user.tab(models, "Confusion")
    mix_ups, counts = models.confusion.mix_ups, models.confusion.plot.counts
    assert sum(user.cells(mix_ups, "documents")) == counts.sum() - counts.trace()
    true, said, documents = (user.cells(mix_ups, key)[0] for key in ("class", "predicted", "documents"))
    tab_to(user, mix_ups)
    user.press(mix_ups, Key.Key_Down)
    user.press(mix_ups, Key.Key_Return)
    assert user.cells(models.errors.view, "class") == [true] * documents
    assert set(user.cells(models.errors.view, "predicted")) == {said}


def test_tab_goes_down_the_settings_in_the_order_shown(opened):
    models, corpus = opened.window.models, opened.window.corpus
    opened.page("models")
    opened.click("Settings of SVM")
    opened.click("Add again with other settings")
    sides = {"models": (models.setup.entries[0].tick, models.setup.train_button)}
    sides["corpus"] = (corpus.sheet.shape.class_from, corpus.sheet.shape.classes)
    for page, (first, last) in sides.items():
        opened.page(page)
        if page == "corpus":
            opened.sheet()
        tab_to(opened, first)
        *passed, _ = tab_to(opened, last)
        heights = [each.mapTo(opened.window, each.rect().center()).y() for each in passed]
        assert len(heights) >= 3
        assert all(later > earlier - 5 for earlier, later in pairwise(heights))


def test_the_mouse_has_back_and_forward_too(opened):
    words = opened.page("words")
    over_the_table = words.list.view.mapTo(opened.window, QPoint(30, 60))
    for button, page in ((Qt.MouseButton.BackButton, "corpus"), (Qt.MouseButton.ForwardButton, "words")):
        QTest.mouseClick(opened.window.windowHandle(), button, pos=over_the_table)
        opened.wait()
        assert opened.window.page_name == page


def test_training_waits_for_settings_that_were_not_yet_applied(opened):
    corpus = opened.window.corpus
    opened.sheet()
    opened.type(corpus.sheet.text.form.editors["max_words"], "7")
    opened.shortcut("Ctrl+Return")
    assert opened.window.workspace.models.run.comparison.text_settings.max_words == 7
    assert {len(model.terms) for model in opened.window.workspace.models.run.models.values()} <= {0, 7}


def test_back_returns_to_earlier_searches_even_under_new_settings(opened):
    words = opened.page("words")
    for word in ("ship", "comet", "wheat"):
        opened.type(words.list.search, word, enter=True)
    opened.sheet()
    opened.click("Ignore accents")
    opened.click("Apply")
    seen = []
    for _ in range(3):
        opened.shortcut("Alt+Left")
        seen.append(words.distribution.title.text())
    assert seen == ["wheat", "comet", "ship"]


def test_a_table_is_sorted_from_its_menu(opened, app):
    view = opened.page("words").list.view
    tab_to(opened, view)

    def sort_by_the_first_column():
        for key in (Key.Key_Down, Key.Key_Right, Key.Key_Return):
            QTest.keyClick(app.activePopupWidget(), key)

    QTimer.singleShot(100, sort_by_the_first_column)  # the menu runs an event loop of its own
    opened.shortcut("Shift+F10")
    assert opened.cells(view, "word") == sorted(opened.cells(view, "word"), key=str.lower)
