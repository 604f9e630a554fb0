"""Labels are changed in the tables of the Corpus, Models and Results pages, and the user keeps their place."""

import bs4
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from loglog_gui.app.places import DocumentTarget
from loglog_gui.app.run_models import FINAL_MODEL
from loglog_gui.engine.labels.annotations import Strategy
from tests.support import arguments_of, result, topic_files, write_folder
from tests.ui.user import LEFT

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
LOOSE = {"loose1.txt": "wheat barley plough", "loose2.txt": "star comet orbit", "loose3.txt": "ship sail tide"}


def centre(view, place):
    index = view.model().index(place, 0)
    view.scrollTo(index)
    return view.visualRect(index).center()


def add_to_selection(user, view, place, modifier):
    QTest.mouseClick(view.viewport(), LEFT, modifier, centre(view, place))
    user.wait()


def right_click(view, place):
    point = centre(view, place)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=point)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.viewport().mapToGlobal(point))
    QApplication.sendEvent(view.viewport(), event)


def entries():
    return [
        action.text() for action in QApplication.activePopupWidget().actions() if action.isVisible() and action.text()
    ]


def choose(user, text):
    menu = QApplication.activePopupWidget()
    [action] = (each for each in menu.actions() if each.isVisible() and each.text() == text)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    assert not menu.isVisible()
    user.wait()


def press_in_menu(*keys):
    for key in keys:
        menu = QApplication.activePopupWidget()
        QTest.keyClick(menu.focusWidget() or menu, key)


def label_as(user, button, name):
    user.click(button, wait=False)
    press_in_menu(*name, Qt.Key.Key_Return)
    user.wait()


def labels_of(user, view):
    return list(zip(user.cells(view, "class"), user.cells(view, "given_by"), strict=True))


@pytest.fixture
def partly(user, tmp_path):
    user.drop(write_folder(tmp_path / "partly", topic_files(10) | LOOSE))
    return user


@pytest.fixture
def pile(user, tmp_path):
    """No labels, though each name begins with its document's topic."""
    user.drop(write_folder(tmp_path / "pile", {name.partition("/")[2]: text for name, text in topic_files().items()}))
    return user


@pytest.fixture
def mislabelled(user, tmp_path):
    """Three documents about the sea are filed under the sky."""
    wrong = {f"sky/wrong{number}.txt": "ship sail tide " * (5 + number) for number in range(3)}
    user.drop(write_folder(tmp_path / "wrong", topic_files(12) | wrong))
    user.page("models")
    user.tick_only("naive-bayes")
    return user


def test_several_documents_are_labelled_at_once_and_the_table_stays_as_it_was(opened):
    documents = opened.window.corpus.documents
    view = documents.view
    opened.type(documents.search, "s")
    opened.sort(view, "tokens")
    opened.pick(view, 40)
    add_to_selection(opened, view, 42, SHIFT)
    add_to_selection(opened, view, 44, CONTROL)

    def place():
        shown = view.table.rows.tolist(), view.selected_rows.tolist(), view.verticalScrollBar().value()
        return *shown, documents.search.text(), documents.reader.text.toPlainText()

    before, expected = place(), labels_of(opened, view)
    assert before[2] > 0
    label_as(opened, documents.label_as, "R&D")
    for each in (40, 41, 42, 44):
        expected[each] = ("R&D", "user")
    assert labels_of(opened, view) == expected
    assert place() == before
    assert opened.cells(opened.window.corpus.overview.classes, "class").count("R&D") == 1
    assert opened.window.corpus.overview.labels_note.text() == "4 labels were given in LogLog."
    opened.sort(view, "document")
    assert sorted(view.selected_rows) == sorted(before[1])


def test_the_tables_own_menu_labels_removes_and_opens_the_label_page(opened):
    view = opened.window.corpus.documents.view
    right_click(view, 2)
    assert {"sea", "sky", "Copy row", "Save table as CSV…"} < set(entries())
    choose(opened, "sky")
    assert labels_of(opened, view)[2] == ("sky", "user")
    right_click(view, 3)
    choose(opened, "Remove the label")
    assert labels_of(opened, view)[3] == ("", "")
    assert opened.window.session.dataset.corpus.targets.label(3) == ""
    right_click(view, 5)
    choose(opened, "Open on the Label page")
    assert (opened.window.page_name, opened.window.workspace.labelling.current.row) == ("label", 5)


def test_among_many_classes_typing_and_arrows_find_one(user, tmp_path):
    user.drop(write_folder(tmp_path / "many", {f"kind{n}/{n}.txt": f"word{n} text" for n in range(30)}))
    documents = user.window.corpus.documents
    user.click(documents.label_as, wait=False)
    assert "and 18 more: type to find one" in entries()
    press_in_menu(Qt.Key.Key_Down, *"d2")
    assert entries()[:3] == ["kind2", "kind20", "kind21"]
    assert "New class “d2”" in entries()
    press_in_menu(Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    user.wait()
    assert labels_of(user, documents.view)[0] == ("kind20", "user")
    label_as(user, documents.label_as, "KIND1")
    assert labels_of(user, documents.view)[0] == ("kind1", "user")
    assert len(user.window.session.log.edits) == 2


def test_a_labelled_row_leaves_the_filter_only_once_the_user_has_left(partly):
    page = partly.window.corpus
    documents = page.documents
    partly.choose(documents.scope, "No class")
    assert "3 documents have no label, starting with this one." in partly.cells(page.sheet.report.view, "reason")
    partly.pick(documents.view, 0)
    label_as(partly, documents.label_as, "aardvark")
    assert partly.cells(documents.view, "class") == ["aardvark", "", ""]
    assert set(partly.cells(page.sheet.report.view, "reason")) == {
        "2 documents have no label, starting with this one.",
        "This class has only 1 document.",
    }
    partly.pick(documents.view, 1)
    label_as(partly, documents.label_as, "sky")
    partly.page("models")
    partly.window.workspace.labels.undo()
    partly.page("corpus")
    assert documents.scope.currentText() == "No class"
    assert partly.cells(documents.view, "document") == ["loose2.txt", "loose3.txt"]


def test_back_returns_to_a_document_after_a_label_edit(opened):
    documents = opened.window.corpus.documents
    opened.pick(documents.view, 7)
    opened.page("words")
    opened.page("corpus")
    opened.pick(documents.view, 1)
    label_as(opened, documents.label_as, "sky")
    for _ in range(2):
        opened.click(opened.window.rail.buttons[opened.window.commands["back"]])
    assert opened.window.workspace.corpus.shown == DocumentTarget(7)


def test_errors_are_corrected_one_after_another(mislabelled):
    user, page = mislabelled, mislabelled.window.models
    user.click("Train")
    user.tab(page, "Errors")
    errors, view = page.errors, page.errors.view
    listed = user.cells(view, "document")
    assert view.isColumnHidden(2)
    for number in range(3):
        name = f"sky/wrong{number}.txt"
        user.pick(view, listed.index(name))
        assert errors.evidence.reader.title.text() == name
        evidence = errors.evidence.explanation
        assert [evidence.model.classes[label] for label in (evidence.label, evidence.rival)] == ["sea", "sky"]
        label_as(user, errors.label_as, "sea")
        assert errors.evidence.explanation is evidence
        assert view.selected_rows.tolist() == [view.table.rows[listed.index(name)]]
    assert user.cells(view, "document") == listed
    rows = zip(listed, user.cells(view, "class"), user.cells(view, "now"), strict=True)
    assert sorted(row for row in rows if row[1] != row[2]) == [(f"sky/wrong{n}.txt", "sky", "sea") for n in range(3)]
    assert not view.isColumnHidden(2)
    assert "Out of date: the labels have changed" in page.verdict.stale.text.text()
    user.click("Train")
    assert "3 labels have been corrected" in page.verdict.notes.text.text()
    assert not [name for name in user.cells(view, "document") if "wrong" in name]


def test_a_final_model_still_in_training_outlasts_a_label_edit(mislabelled, hold):
    user, window = mislabelled, mislabelled.window
    gate = hold("on all training documents")
    user.click("Train", wait=False)
    user.until(gate.reached.is_set)
    window.workspace.labels.give({0: "sky"})
    assert window.jobs.running(FINAL_MODEL)
    gate.release()
    user.wait()
    assert sorted(window.workspace.models.run.models[0].card["class_sizes"].values()) == [
        12,
        12,
        15,
    ]  # as they were scored


def test_predictions_are_accepted_as_the_models_or_replaced_by_the_users(partly):
    partly.page("models")
    partly.click("Train")
    page = partly.page("results")
    partly.tab(page, "Many documents")
    partly.click("Classify the 3 unlabelled documents")
    batch, view = page.batch, page.batch.view
    predicted = partly.cells(view, "predicted")
    partly.pick(view, 1)
    evidence = batch.evidence.explanation
    label_as(partly, batch.label_as, "sea")
    assert not batch.accept.isEnabled()
    assert (view.chosen, batch.evidence.explanation) == (view.table.rows[1], evidence)
    assert "Out of date" not in batch.warning.text.text()
    QTest.keyClick(view, Qt.Key.Key_A, CONTROL)
    partly.click(batch.accept)
    expected = [(predicted[0], "model"), ("sea", "user"), (predicted[2], "model")]
    assert labels_of(partly, view) == expected
    assert partly.window.session.dataset.corpus.targets.class_sizes().sum() == 31
    corpus = partly.page("corpus")
    assert [each for each in labels_of(partly, corpus.documents.view) if each[1] != "file"] == expected
    assert "2 documents have only a model's label" in corpus.overview.labels_note.text()


def test_another_folders_predictions_cannot_label_the_open_corpus(partly, tmp_path):
    partly.page("models")
    partly.click("Train")
    page = partly.page("results")
    partly.tab(page, "Many documents")
    partly.click("Classify a folder…")
    partly.name_file(write_folder(tmp_path / "other", LOOSE))
    assert not page.batch.label_as.isVisible()
    assert not page.batch.accept.isVisible()
    right_click(page.batch.view, 0)
    assert entries() == ["Sort by", "Copy row", "Save table as CSV…"]
    press_in_menu(Qt.Key.Key_Escape)


def test_the_words_page_keeps_its_word_class_and_order(opened):
    state, documents = opened.window.workspace.words, opened.window.corpus.documents
    page = opened.page("words")
    opened.choose(page.list.scope, "sea")
    opened.choose(opened.tab(page, "Keywords").against, "vs sky")
    opened.sort(page.list.view, "word")
    opened.pick(page.list.view, 25)

    def place():
        choices = page.list.scope.currentText(), page.keywords.against.currentText(), page.distribution.title.text()
        return *choices, opened.cells(page.list.view, "word"), page.list.view.verticalScrollBar().value()

    def relabel(name_begins, name):
        opened.page("corpus")
        names = opened.cells(documents.view, "document")
        opened.pick(documents.view, next(at for at, each in enumerate(names) if each.startswith(name_begins)))
        label_as(opened, documents.label_as, name)
        opened.page("words")

    before, fit = place(), state.lexicon.fits["loglog"]
    relabel("sky/", "aardvark")  # which gives every class another number
    assert place() == before
    assert state.lexicon.fits["loglog"] is fit
    relabel("sea/", "sky")
    assert place() == before
    assert page.distribution.subtitle.text().endswith("of 29 documents")


def test_a_label_refits_nothing_of_the_whole_corpus_but_shows_in_its_evidence(opened):
    state, documents = opened.window.workspace.words, opened.window.corpus.documents
    evidence = opened.page("words").distribution.behind
    opened.click("List its documents")
    opened.pick(evidence.documents, 1, double=True)
    before = state.lexicon.fits["loglog"], state.model_comparison, state.table
    label_as(opened, documents.label_as, "odd")
    opened.page("words")
    assert (state.lexicon.fits["loglog"], state.model_comparison, state.table) == before
    assert opened.cells(evidence.documents, "class")[1] == "odd"
    assert evidence.documents.currentIndex().row() == 1


def test_hiding_the_labels_leads_to_the_label_page(opened):
    page = opened.window.corpus
    assert not page.overview.go_label.isVisible()
    opened.sheet()
    opened.choose(page.sheet.shape.class_from, "None (hide the labels)")
    opened.click("Apply")
    opened.tab(page, "Documents")
    assert set(labels_of(opened, page.documents.view)) == {("", "")}
    for name in ("corpus", "models"):
        opened.page(name)
        opened.click("Label documents")
        assert opened.window.page_name == "label"


def test_only_random_labels_score_and_the_report_says_where_they_came_from(pile, tmp_path):
    labels = pile.window.workspace.labels
    ids, draws = labels.snapshot.corpus.documents.ids, labels.snapshot.draws.tolist()
    labels.give({row: ids[row][:3] for row in draws[-12:]}, Strategy.USEFUL)
    page = pile.page("models")
    assert "Give at least 10 more" in page.results.advice.text()
    pile.click("Label documents")
    assert pile.window.page_name == "label"
    labels.give({row: ids[row][:3] for row in draws[:30]}, Strategy.RANDOM)
    labels.accept(dict.fromkeys(draws[40:45], "sea"))
    pile.page("models")
    pile.tick_only("svm")
    svm = next(entry for entry in page.setup.entries if entry.form.value.name == "svm")
    pile.click(svm.unfold)
    pile.choose(svm.form.editors["meaning"], "Learned from this corpus")
    assert svm.form.editors["meaning"].width() > svm.fontMetrics().horizontalAdvance("Learned from this corpus")
    pile.click("Train")
    assert "on 30 documents" in page.verdict.method.text()
    assert "12 labels were not drawn at random" in page.verdict.notes.text.text()
    assert "5 labels that a model gave" in page.verdict.notes.text.text()
    pile.choose(page.charts.kind, "Learning curves")
    pile.click("Draw the learning curves")
    [curve] = pile.window.workspace.models.learning_curves.values()
    assert len(curve.x) > 3
    assert curve.x[-1] == 42 - 30 / 5

    pile.window.commands["command"].trigger()
    pile.name_file(tmp_path / "study")
    [repeated] = result(*arguments_of(QApplication.clipboard().text()))["results"]
    assert repeated["accuracy"] == pile.window.workspace.models.result.metrics.accuracy.value
    pile.shortcut("Ctrl+R")
    pile.name_file(tmp_path / "report")
    report = bs4.BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser").text
    for said in (
        "Of 42 labels, 0 came with the source and 42 were given or reviewed in LogLog.",
        "The scores are on 30 of them",
        "5 labels that a model gave were used neither for training nor for scoring",
        "the text of any unlabelled training documents",
        "loglog compare study.llproj --run=1",
    ):
        assert said in report
